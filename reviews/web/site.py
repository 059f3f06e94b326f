"""Resources of the site as a whole: its health, and the answers to requests that reach no other."""

import sys
from typing import Any, ClassVar

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.urls import resolve
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.serializers import CharField, IntegerField

from reviews.lib.errors import NotFound, Refusal, Unreadable
from reviews.queries.health import broker_state, recompute_lag
from reviews.web.base.outputs import OneOf, Output
from reviews.web.base.resource import Resource


class HealthDocument(Output):
    status = CharField()


class Health(Resource):
    authentication_classes = ()  # type: ignore[assignment]
    template = "health.html"
    output: ClassVar[type[Output]] = HealthDocument
    layout = "layouts/narrow.html"
    observed = False

    def read(self) -> dict[str, str]:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        return {"status": "ok"}


class ReadinessDocument(Output):
    status = OneOf(["ready", "degraded"], help_text="Degraded still serves, but the backlog falls behind.")
    database = OneOf(["ok"], help_text="Otherwise the answer is 503.")
    broker = OneOf(["ok", "down", "none"])
    recompute_lag_seconds = IntegerField()


class Readiness(Health):
    template = "readiness.html"
    output = ReadinessDocument

    def read(self) -> dict[str, Any]:
        lag, broker = recompute_lag(timezone.now()).seconds, broker_state()
        is_behind = broker == "down" or lag > 3 * settings.SWEEP_SECONDS
        status = "degraded" if is_behind else "ready"
        return {"status": status, "database": "ok", "broker": broker, "recompute_lag_seconds": lag}


class Nowhere(Resource):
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


class Failure(Resource):
    """Answers for Django's error handlers. It reads no session, since the database may be what failed."""

    authentication_classes = ()  # type: ignore[assignment]
    refusal: Exception = Refusal("")

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self.format_kwarg = None
        request.accepted_renderer, request.accepted_media_type = self.perform_content_negotiation(
            request, force=True
        )
        raise self.refusal


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    refusal = Unreadable("The request cannot be read.")
    if isinstance(exception, DisallowedHost):
        refusal = Unreadable(
            "This server does not answer to that host name.",
            code="unknown_host",
            suggestion="Start the server with ANCHORLINE_PUBLIC_URL set to the address that people use.",
        )
    return Failure.as_view(refusal=refusal)(request)


def server_error(request: HttpRequest) -> HttpResponse:
    # The database may fail outside any view, as while a page is drawn or a session is saved.
    if isinstance(error := sys.exception(), OperationalError | InterfaceError):
        return Failure.as_view(refusal=error)(request)
    refusal = Refusal(
        "Something went wrong on our side.",
        code="server_error",
        suggestion="Try again. If it keeps happening, give the trace id to whoever runs this server.",
    )
    return Failure.as_view(refusal=refusal)(request)
