from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]


def read_as_utf8(get_response: Handler) -> Handler:
    """Decode requests as UTF-8. Django would use any codec in Content-Type, even one not meant for text."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        request.encoding = "utf-8"
        return get_response(request)

    return middleware
