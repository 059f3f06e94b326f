"""The ways in which Anchorline says no. The web turns them into problems, and the command into exit codes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

_VALUES_LISTED = 100


@dataclass(frozen=True)
class FieldError:
    pointer: str
    """A JSON Pointer into the request, such as `/scores/0/level`."""
    detail: str


class PortalError(Exception):
    code = "refused"
    suggestion = ""

    def __init__(
        self,
        detail: str,
        *,
        code: str | None = None,
        suggestion: str | None = None,
        errors: Iterable[FieldError] = (),
        **extra: Any,
    ) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code or self.code
        self.suggestion = suggestion or self.suggestion
        self.errors = list(errors)
        self.extra = extra

    def with_prefix(self, pointer: str) -> Self:
        """This refusal, for when what it is about lies at a pointer inside a larger request."""
        return self._repointed([replace(error, pointer=pointer + error.pointer) for error in self.errors])

    def without_prefix(self, pointer: str) -> Self:
        """The reverse of `below`."""
        return self._repointed(
            [replace(each, pointer=each.pointer.removeprefix(pointer)) for each in self.errors]
        )

    def _repointed(self, errors: list[FieldError]) -> Self:
        self.errors = errors
        return self


class Unreadable(PortalError):
    code = "unreadable"
    suggestion = "Send one JSON object in UTF-8, with Content-Type: application/json."


class SignInNeeded(PortalError):
    code = "sign_in_needed"
    suggestion = "Sign in, or send Authorization: Bearer TOKEN."


class NotPermitted(PortalError):
    code = "not_permitted"
    suggestion = "Ask a manager of the project for a stronger role."


class NotFound(PortalError):
    code = "not_found"
    suggestion = "Check how it is spelt."


class Conflict(PortalError):
    code = "conflict"
    suggestion = "Read the current state, then try again."


class TooLarge(PortalError):
    code = "too_large"
    suggestion = "Split the request into smaller ones."


class Invalid(PortalError):
    code = "invalid"
    suggestion = "Correct the fields that are named, and send it again."

    def __init__(self, *errors: FieldError) -> None:
        super().__init__(self._summarise(list(errors)), errors=errors)

    def _repointed(self, errors: list[FieldError]) -> Self:
        return type(self)(*errors)

    @staticmethod
    def _summarise(errors: list[FieldError]) -> str:
        first, *others = errors
        detail = f"{first.pointer.lstrip('/') or 'The request'}: {first.detail}"
        return f"{detail} ({len(others)} more to fix.)" if others else detail


class Unreachable(PortalError):
    """A server or the database cannot be reached."""

    code = "unreachable"


class RateLimited(PortalError):
    code = "rate_limited"
    suggestion = "Wait, then try again."

    def __init__(self, detail: str, *, retry_after: int, **more: Any) -> None:
        super().__init__(detail, **more)
        self.retry_after = retry_after


def already_exists(pointer: str, detail: str) -> Conflict:
    """The conflict of a field whose value must be unique."""
    return Conflict(
        detail,
        code="already_exists",
        suggestion="Use the one that exists, or choose another value.",
        errors=[FieldError(pointer, detail)],
    )


def one_of(valid: Iterable[object]) -> str:
    """The sentence that lists the values a field takes."""
    values = list(map(str, valid))
    more = f", and {len(values) - _VALUES_LISTED:,} more" if len(values) > _VALUES_LISTED else ""
    return (
        f"Use one of: {', '.join(values[:_VALUES_LISTED])}{more}." if values else "There is none to use yet."
    )
