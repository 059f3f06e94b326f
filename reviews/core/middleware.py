from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]


def read_as_utf8(get_response: Handler) -> Handler:
    """Django would decode with any codec that a Content-Type names, and some of those are not for text."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        request.encoding = "utf-8"
        return get_response(request)

    return middleware
