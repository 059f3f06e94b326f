"""Edit forms that change only what their user changed, however long the page was open."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from reviews.core.fields import one_line_ending
from reviews.core.forms import Form
from reviews.lib import strict_json
from reviews.lib.errors import Conflict, FieldError, Unreadable

CONFLICT = "changed_meanwhile"
Values = dict[str, Any]


@dataclass(frozen=True)
class Edit:
    """The fields that a user changed, and what their form showed in each before that."""

    changes: Values
    initial: Values

    @classmethod
    def from_form(cls, submitted: Form, initial: Values) -> Self:
        values = snapshot(submitted)
        changes = {
            name: value
            for name, value in submitted.values.items()
            # An unknown key is kept, for validation to refuse.
            if name not in values
            or values[name] != initial.get(name)
            # A snapshot has no secret, so one that was typed is always a change.
            or (value and submitted[name].widget == "password")
        }
        return cls(changes, {name: initial[name] for name in changes if name in initial})

    def apply_to(self, current: Form) -> Values:
        """Return the values to store over the current ones. Refuse to overwrite an unseen change."""
        theirs, ours = snapshot(current), snapshot(Form(current.serializer, self.changes))
        values, errors = dict(self.changes), []
        for name, before in self.initial.items():
            if name not in theirs or theirs[name] in (before, ours[name]):
                continue
            if isinstance(before, list) and isinstance(ours[name], list):
                values[name] = _merge_lists(before, ours[name], theirs[name])
            else:
                errors.append(FieldError(f"/{name}", _describe_conflict(current, name)))
        if errors:
            raise Conflict(errors[0].detail, code=CONFLICT, errors=errors)
        return values

    def initial_for_retry(self, current: Form, problem: Mapping[str, Any]) -> Values:
        """Keep what the user first saw, except where a conflict has now shown them the newer value."""
        shown = {each["pointer"] for each in problem["errors"]} if problem.get("code") == CONFLICT else set()
        return snapshot(current) | {
            name: old for name, old in self.initial.items() if f"/{name}" not in shown
        }


def snapshot(form: Form) -> Values:
    """Return each field's value in one format, whether it came from a document or from a browser."""
    values: Values = {}
    for field in form:
        if field.widget == "checkbox":
            values[field.name] = field.ticked
        elif isinstance(field.value, list):
            values[field.name] = [str(each).strip() for each in field.value]
        else:
            values[field.name] = one_line_ending(field.text).strip()
    return values


def load_initial(text: str) -> Values:
    try:
        values = strict_json.loads(text.encode())
    except ValueError:
        values = None
    if not isinstance(values, dict):
        raise Unreadable("The form's hidden `_initial` field is damaged.", suggestion="Reload the page.")
    return values


def _merge_lists(before: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    """Apply our additions and removals to their list."""
    kept = [each for each in theirs if each in ours or each not in before]
    return [*kept, *(each for each in ours if each not in before and each not in kept)]


def _describe_conflict(current: Form, name: str) -> str:
    field = current[name]
    label = next((label for _, label, is_selected in field.options if is_selected), field.text)
    change = f"changed this to “{label}”" if field.text else "cleared this"
    return f"Someone {change} while your page was open. Save again to replace that with your value."
