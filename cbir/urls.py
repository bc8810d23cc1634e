"""Every address that the server answers."""

from django.contrib.auth.views import LogoutView
from django.urls import include, path, re_path

from cbir.accounts.views import SignIn
from cbir.api import errors, monitoring

urlpatterns = [
    path("healthz", monitoring.health),
    path("sign-in/", SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("api/v1/", include("cbir.api.urls")),
    re_path("^api/", errors.unknown_endpoint),
    path("", include("frontend.urls")),
]
handler400 = errors.bad_request
handler500 = errors.server_error
