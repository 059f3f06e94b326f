"""Renderers, content negotiation and caching headers."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.cache import get_conditional_response, patch_vary_headers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request

from reviews.core.viewer import Viewer
from reviews.lib.errors import FieldError, Invalid

PROBLEM_JSON = "application/problem+json"


@dataclass(frozen=True)
class Page:
    template: str
    context: dict[str, Any]


class PageRenderer(BaseRenderer):
    """Render a `Page`. DRF's HTML renderer would replace an invalid form with a bare error."""

    media_type = "text/html"
    format = "html"

    def render(
        self,
        data: Page,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> str:
        return render_to_string(data.template, data.context, (renderer_context or {})["request"]._request)


class FastJSONRenderer(JSONRenderer):
    """Render JSON in a fraction of DRF's time. A type that msgspec does not know is left to DRF.

    The two differ on decimals, durations, bytes and NaN, which no document has.
    """

    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None
    ) -> bytes:
        try:
            content = b"" if data is None else msgspec.json.encode(data)
        except TypeError:
            return bytes(super().render(data, accepted_media_type, renderer_context))
        # These two end a line in older JavaScript.
        return content.replace("\u2028".encode(), rb"\u2028").replace("\u2029".encode(), rb"\u2029")


RENDERERS = (FastJSONRenderer, PageRenderer)


class Negotiation(DefaultContentNegotiation):
    """Content negotiation that honours q-values, unlike DRF's, and gives HTML to htmx."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        by_format = {renderer.format: renderer for renderer in renderers}
        wanted = request.query_params.get("format") or _preferred_format(request, by_format.values())
        if wanted is None:
            # Django's matcher rejects a type with a charset, which DRF's accepts.
            wanted = super().select_renderer(request, by_format.values())[0].format
        if wanted not in by_format:
            raise Invalid(FieldError("/format", f"Use one of: {', '.join(by_format)}."))
        return by_format[wanted], by_format[wanted].media_type


def _preferred_format(request: Request, renderers: Iterable[BaseRenderer]) -> str | None:
    if is_htmx(request):
        return "html"
    formats = {**{each.media_type: each.format for each in renderers}, PROBLEM_JSON: "json"}
    if not request.headers.get("Accept"):
        return "json"
    return formats.get(request.get_preferred_type(list(formats)) or "")


def is_htmx(request: Request) -> bool:
    return bool(getattr(request, "htmx", False))


def is_background(request: Request) -> bool:
    """Recognise htmx saving a form or renewing one part of a page, which stays open meanwhile."""
    return is_htmx(request) and (request.method == "POST" or "HX-Target" in request.headers)


def make_cacheable(
    request: Request, response: HttpResponse, viewer: Viewer, *, is_html: bool
) -> HttpResponse:
    """Add caching headers to a rendered response, or replace it with a 304."""
    patch_vary_headers(response, ["Accept", "Authorization", "Cookie", "HX-Request"])
    # A 304 for such a page would bring back an old CSRF token, or a secret that is shown once.
    personal_page = is_html and (not viewer.is_anonymous or request.META.get("CSRF_COOKIE_NEEDS_UPDATE"))
    is_plain_read = response.status_code == 200 and request.method in ("GET", "HEAD")
    if personal_page or response.streaming or not is_plain_read:
        response["Cache-Control"] = "no-store"
        return response
    response["Cache-Control"] = "no-cache" if viewer.is_anonymous else "private, no-cache"
    reader = viewer.account_id or 0
    digest = hashlib.sha256(b"%d:%b" % (reader, response.content)).hexdigest()
    response["ETag"] = etag = f'"{digest[:32]}"'
    return get_conditional_response(request._request, etag=etag, response=response) or response


class Csv(BaseRenderer):
    media_type = "text/csv"
    format = "csv"


class Markdown(BaseRenderer):
    media_type = "text/markdown"
    format = "md"


class Svg(BaseRenderer):
    media_type = "image/svg+xml"
    format = "svg"


class Yaml(BaseRenderer):
    media_type = "application/yaml"
    format = "yaml"


class Zip(BaseRenderer):
    media_type = "application/zip"
    format = "zip"
