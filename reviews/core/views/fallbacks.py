"""Views for unknown URLs and for Django's error handlers."""

import sys
from typing import Any

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.urls import resolve
from rest_framework.request import Request

from reviews.core.views.resource import Resource
from reviews.lib.errors import NotFound, PortalError, Unreadable


class NotFoundView(Resource):
    @property
    def allowed_methods(self) -> list[str]:
        return [str(self.request.method)]

    def get(self, request: Request, **kwargs: Any) -> HttpResponse:
        if not request.path.endswith("/") and resolve(f"{request.path_info}/").url_name != "nowhere":
            # 308 keeps a POST a POST, where Django's own 301 would turn it into a GET and lose the write.
            return HttpResponsePermanentRedirect(request.get_full_path(force_append_slash=True), status=308)
        raise NotFound(
            "Nothing is at this address.", suggestion="Check the address, or start from the home page."
        )

    post = patch = put = delete = get


class ErrorView(Resource):
    """The response of Django's error handlers. It reads no session, since the database may be down."""

    authentication_classes = ()  # type: ignore[assignment]
    error: Exception = PortalError("")

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self.format_kwarg = None
        negotiated = self.perform_content_negotiation(request, force=True)
        request.accepted_renderer, request.accepted_media_type = negotiated
        raise self.error


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    error = Unreadable("The request cannot be read.")
    if isinstance(exception, DisallowedHost):
        error = Unreadable(
            "This server does not answer to that host name.",
            code="unknown_host",
            suggestion="Start the server with ANCHORLINE_PUBLIC_URL set to the address that people use.",
        )
    return ErrorView.as_view(error=error)(request)


def server_error(request: HttpRequest) -> HttpResponse:
    # The database may fail outside any view, such as while a page is rendered or a session is saved.
    if isinstance(error := sys.exception(), OperationalError | InterfaceError):
        return ErrorView.as_view(error=error)(request)
    error = PortalError(
        "Something went wrong on our side.",
        code="server_error",
        suggestion="Try again. If it keeps happening, give the trace id to whoever runs this server.",
    )
    return ErrorView.as_view(error=error)(request)
