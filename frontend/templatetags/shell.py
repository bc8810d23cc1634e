"""Tags for the parts that every page repeats."""

from __future__ import annotations

from typing import Any

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def icon(name: str) -> str:
    sprite = static("frontend/vendor/lucide/icons.svg")
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name
    )


@register.inclusion_tag("frontend/parts/page_link.html", takes_context=True)
def page_link(context: template.RequestContext, page: str, label: str, icon: str) -> dict[str, Any]:
    url = reverse(f"frontend:{page}")
    section = context.request.path.split("/")[1]
    return {"url": url, "label": label, "icon": icon, "current": section == url.strip("/")}
