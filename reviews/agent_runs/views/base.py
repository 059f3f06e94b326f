"""Base views that refuse secrets, and that serve the crawldex-report client."""

from itertools import islice
from typing import Any

from reviews.core.authentication import ReportingClientAuthentication
from reviews.core.problems import Problem
from reviews.core.serializers import Document
from reviews.core.views import Resource, WritableResource
from reviews.lib import limits
from reviews.lib.errors import Invalid
from reviews.lib.sensitive import find_sensitive


def _redact(value: Any, pointers: set[str], pointer: str = "") -> Any:
    """Replace the values at these JSON pointers, so that a form is shown again without its secrets."""
    if isinstance(value, dict):
        return {key: _redact(item, pointers, f"{pointer}/{key}") for key, item in value.items()}
    if isinstance(value, list) and pointer not in pointers:
        return [_redact(item, pointers, f"{pointer}/{index}") for index, item in enumerate(value)]
    return "[taken out]" if pointer in pointers else value


class SecretCheckingResource(WritableResource):
    max_body_size = limits.RUN_BYTES

    def read_request(self) -> tuple[bool, dict[str, Any]]:
        """Refuse a body that holds a secret. This precedes validation, whose messages may quote the body."""
        dry_run, body = super().read_request()
        if found := list(islice(find_sensitive(body), limits.ERRORS_LISTED)):
            if self.submitted_data is not None:
                self.submitted_data = _redact(body, {each.pointer for each in found})
            error = Invalid(*found)
            error.code = "sensitive_data"
            error.suggestion = "Nothing was stored. If this was a secret, revoke it."
            raise error
        return dry_run, body


class ReportingClientResource(Resource):
    """crawldex-report sends its token in a header of its own, and shows an error's `message`."""

    authentication_classes = (ReportingClientAuthentication, *Resource.authentication_classes)  # type: ignore[assignment]

    def get_problem_document(self, problem: Problem) -> Document:
        document = super().get_problem_document(problem)
        return {**document, "message": document["detail"]}
