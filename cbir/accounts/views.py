"""Signing in, with a password or with a one-time link."""

from __future__ import annotations

from typing import Any

from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from cbir.accounts import throttle
from cbir.accounts.models import Account, SignInLink

SPENT_LINK = "That link was used already or has expired. `cbir account link` prints a new one."


class PasswordForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        if self.errors:
            raise ValidationError("Enter a user name and a password.")
        assert self.request
        username = self.cleaned_data["username"][:150]
        if not throttle.admit(self.request, username):
            raise ValidationError(throttle.MESSAGE, code="throttled")
        cleaned = super().clean()
        throttle.forgive(self.request, username)
        return cleaned


class SpentLinkForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        raise ValidationError(SPENT_LINK)


class SignIn(LoginView):
    template_name = "frontend/sign_in.html"
    form_class = PasswordForm

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not (key := request.GET.get("key")):
            return self._onward() or super().get(request, *args, **kwargs)
        if not SignInLink.live(key).exists():
            return self._onward() or self._spent_link()
        # Link previews and prefetching also GET, so only the POST from this page uses the key up.
        response = self.render_to_response(self.get_context_data(key=key))
        response["Referrer-Policy"] = "strict-origin"
        return response

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not (key := request.POST.get("key")):
            return super().post(request, *args, **kwargs)
        if account := SignInLink.redeem(key):
            return self._sign_in(account)
        return self._onward() or self._spent_link()

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        return self._sign_in(form.get_user())

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        status = 429 if form.has_error(NON_FIELD_ERRORS, "throttled") else 200
        return self.render_to_response(self.get_context_data(form=form), status=status)

    def _sign_in(self, account: Account) -> HttpResponse:
        SessionStore.clear_expired()
        login(self.request, account)
        return HttpResponseRedirect(self.get_success_url())

    def _onward(self) -> HttpResponse | None:
        """Someone who is signed in already has no need of the form."""
        signed_in = self.request.user.is_authenticated
        return HttpResponseRedirect(self.get_success_url()) if signed_in else None

    def _spent_link(self) -> HttpResponse:
        return self.form_invalid(SpentLinkForm(self.request, data={}))
