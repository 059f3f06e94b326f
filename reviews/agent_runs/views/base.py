"""What the resources about runs share: naming a task, refusing secrets, and the reporting client's ways."""

from itertools import islice
from typing import Any

from reviews.core.authentication import ReportingClientAuthentication
from reviews.core.problems import Problem
from reviews.core.serializers import Document
from reviews.core.views import Resource, WritableResource
from reviews.lib import limits
from reviews.lib.errors import Invalid
from reviews.lib.sensitive import find_sensitive


def _without(value: Any, pointers: set[str], pointer: str = "") -> Any:
    """A refused form is shown again with all that was typed, but for these lines."""
    if isinstance(value, dict):
        return {key: _without(item, pointers, f"{pointer}/{key}") for key, item in value.items()}
    if isinstance(value, list) and pointer not in pointers:
        return [_without(item, pointers, f"{pointer}/{index}") for index, item in enumerate(value)]
    return "[taken out]" if pointer in pointers else value


class SecretCheckingResource(WritableResource):
    max_body_size = limits.RUN_BYTES

    def read_request(self) -> tuple[bool, dict[str, Any]]:
        """Before validation, whose messages may quote what was sent."""
        dry_run, body = super().read_request()
        if found := list(islice(find_sensitive(body), limits.ERRORS_LISTED)):
            if self.submitted_data is not None:
                self.submitted_data = _without(body, {each.pointer for each in found})
            refusal = Invalid(*found)
            refusal.code, refusal.suggestion = (
                "sensitive_data",
                "Nothing was stored. If this was a secret, revoke it.",
            )
            raise refusal
        return dry_run, body


class ReportingClientResource(Resource):
    """crawldex-report sends its token in a header of its own, and shows an error's `message`."""

    authentication_classes = (ReportingClientAuthentication, *Resource.authentication_classes)  # type: ignore[assignment]

    def get_problem_document(self, problem: Problem) -> Document:
        document = super().get_problem_document(problem)
        return {**document, "message": document["detail"]}
