"""Reading a request's body, within the limits."""

import re
from collections.abc import Mapping
from typing import IO, Any

from django.core.exceptions import SuspiciousOperation, TooManyFieldsSent
from django.http import QueryDict
from rest_framework.parsers import BaseParser, FormParser, MultiPartParser
from rest_framework.request import Request

from reviews.lib import limits, strict_json
from reviews.lib.errors import TooLarge, Unreadable


class StrictJSONParser(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        try:
            body = strict_json.loads(stream.read())
        except strict_json.TooDeep as error:
            raise Unreadable(f"The body cannot be read: {error}.", code="too_deep") from None
        except ValueError as error:
            raise Unreadable(f"The body is not valid JSON: {error}.") from None
        if not isinstance(body, dict):
            raise Unreadable("The body must be a JSON object, in braces.")
        return body


PARSERS = (StrictJSONParser, FormParser, MultiPartParser)


def check_size(request: Request, limit: int) -> None:
    length = request.META.get("CONTENT_LENGTH") or "0"
    if not re.fullmatch(r"[0-9]{1,20}", str(length)):
        raise Unreadable("Content-Length is not a number of bytes.")
    if int(length) > limit:
        raise TooLarge(f"A request's body has at most {limit:,} bytes here.")


def read_body(request: Request, *, with_files: bool = False) -> dict[str, Any] | QueryDict:
    """Return the body as a dict for JSON, or a QueryDict for a form."""
    try:
        body = request.data
    except TooManyFieldsSent:
        raise TooLarge(f"A form has at most {limits.FORM_FIELDS:,} fields.") from None
    except SuspiciousOperation:
        raise Unreadable("The form cannot be read.") from None
    if isinstance(body, QueryDict) and request.FILES and not with_files:
        raise Unreadable("Nothing here takes a file. Send its content as the body.")
    if isinstance(body, QueryDict) and any(name.lstrip().startswith("{") for name in body):
        raise Unreadable("This looks like JSON, but it was sent as a form.")
    return body
