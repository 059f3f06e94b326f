from collections.abc import Callable
from uuid import uuid4

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]


def trace_id_of(request: HttpRequest) -> str:
    return str(request.META.setdefault("anchorline.trace_id", uuid4().hex))


def trace_requests(get_response: Handler) -> Handler:
    """Give each answer the id that its problem and its events carry."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response["X-Trace-Id"] = trace_id_of(request)
        return response

    return middleware


def read_as_utf8(get_response: Handler) -> Handler:
    """Django would decode with any codec that a Content-Type names, and some of those are not for text."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        request.encoding = "utf-8"
        return get_response(request)

    return middleware
