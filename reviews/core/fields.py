"""What input serializers are made of. Each message says how to fix the value."""

import re
from collections.abc import Callable, Iterable
from datetime import date, datetime
from types import FunctionType
from typing import Any

from rest_framework import serializers

from reviews.lib import limits
from reviews.lib.errors import one_of
from reviews.models.accounts import USERNAME_PATTERN

_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")


class Described:
    """Add to a DRF field what the schema says of it and, for a filter, what it selects.

    `description` goes only into the schema, where `help_text` is shown in forms too.
    """

    def __init__(
        self, *args: Any, description: str = "", example: Any = None, lookup: str = "", **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.description, self.example, self.lookup = description, example, lookup


class TextField(Described, serializers.CharField):
    default_error_messages = {
        "required": "Fill this in.",
        "blank": "Fill this in.",
        "invalid": "Give this as text.",
        "max_length": "Shorten this to at most {max_length} characters.",
        "min_length": "Give at least {min_length} characters.",
    }

    def to_internal_value(self, data: Any) -> str:
        return one_line_ending(super().to_internal_value(data))


def one_line_ending(text: str) -> str:
    # Browsers send CRLF, and the same text must compare equal however it came.
    return text.replace("\r\n", "\n").replace("\r", "\n")


class SingleLineField(TextField):
    def to_internal_value(self, data: Any) -> str:
        line = super().to_internal_value(data)
        if _CONTROL.search(line):
            raise serializers.ValidationError("Keep this to one line, with no control characters.")
        return line


class ParsedField(SingleLineField):
    """A line that a function tidies, or refuses with a ValueError that says why."""

    def __init__(self, parse: Callable[[str], str], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.parse = parse

    def to_internal_value(self, data: Any) -> str:
        line = super().to_internal_value(data)
        if self.max_length is not None and len(line) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        try:
            return self.parse(line)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None


def pattern_parser(pattern: str, fix: str, *, lower: bool = False) -> Callable[[str], str]:
    def parse(text: str) -> str:
        text = text.lower() if lower else text
        if not re.fullmatch(pattern, text):
            raise ValueError(fix)
        return text

    return parse


parse_slug = pattern_parser(
    r"[a-z0-9][a-z0-9_-]*", "Use lower-case letters, digits and hyphens, like my-site."
)
parse_username = pattern_parser(
    USERNAME_PATTERN, "Use letters, digits and @ . _ + -, with no spaces.", lower=True
)


class PasswordField(TextField):
    def __init__(self, *, new: bool = False, **kwargs: Any) -> None:
        style = {"widget": "password", "autocomplete": "new-password" if new else "current-password"}
        if new:
            kwargs.setdefault("help_text", "At least 10 characters, and not a common password.")
        super().__init__(max_length=limits.PASSWORD, trim_whitespace=False, style=style, **kwargs)


class ChoiceField(Described, serializers.ChoiceField):
    """Any letter case is accepted. Choices that take a query are given as a function."""

    offer: Callable[[], Any] | None = None

    def __init__(self, choices: Any, **kwargs: Any) -> None:
        is_offered = isinstance(choices, FunctionType)
        super().__init__([] if is_offered else choices, **kwargs)
        self.offer = choices if is_offered else None

    @property
    def choices(self) -> Any:
        if offer := self.offer:
            self.offer = None
            self.choices = offer()
        return self._choices

    @choices.setter
    def choices(self, choices: Any) -> None:
        self._set_choices(choices)

    def to_internal_value(self, data: Any) -> Any:
        if data == "" and self.allow_blank:
            return ""
        for value in self.choices:
            if isinstance(data, str) and str(value).lower() == data.strip().lower():
                return value
        raise serializers.ValidationError(one_of(self.choices))


class IntegerField(Described, serializers.IntegerField):
    default_error_messages = {
        "invalid": "Give a whole number.",
        "min_value": "Give at least {min_value}.",
        "max_value": "Give at most {max_value}.",
    }


class BooleanField(Described, serializers.BooleanField):
    default_error_messages = {"invalid": one_of(["true", "false"])}


class DateField(Described, serializers.DateField):
    default_error_messages = {"required": "Fill this in.", "invalid": "Give a day, like 2027-01-31."}

    def to_internal_value(self, value: Any) -> date:
        day = super().to_internal_value(value)
        # Years at either end of what Python holds leave no room to add or take days.
        if not 1970 <= day.year < 3000:
            self.fail("invalid")
        return day


class DateTimeField(Described, serializers.DateTimeField):
    default_error_messages = dict.fromkeys(
        ("invalid", "overflow", "make_aware"),
        "Give a time like 2027-01-31T09:30:00Z. With no zone, it is UTC.",
    )

    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        if moment.year < 1970:
            self.fail("invalid")
        return moment


class ListField(Described, serializers.ListField):
    default_error_messages = {
        "required": "Give at least one.",
        "empty": "Give at least one.",
        "not_a_list": "Give a list.",
        "max_length": "Give at most {max_length}.",
    }

    def to_internal_value(self, data: Any) -> list[Any]:
        # DRF would validate every item before it counts them.
        if isinstance(data, list) and self.max_length is not None and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)


AnyField = serializers.Field[Any, Any, Any, Any]


class RatioField(serializers.FloatField):
    """To three places, which is all that the samples behind one can bear."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(allow_null=True, **kwargs)

    def to_representation(self, value: Any) -> Any:
        return round(float(value), 3)


class NullableTextField(serializers.CharField):
    """Null where the table holds an empty string."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"allow_null": True, **kwargs})

    def to_representation(self, value: str) -> Any:
        return value or None


class EnumField(NullableTextField):
    """Text whose values the schema lists."""

    def __init__(self, values: Iterable[str], **kwargs: Any) -> None:
        super().__init__(**{"allow_null": False, **kwargs})
        self.values = list(map(str, values))


class TypedJSONField(serializers.Field[Any, Any, Any, Any]):
    """A value that is JSON already. For the schema, its shape is a type, in which serializers may stand."""

    def __init__(self, shape: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.shape = shape

    def to_representation(self, value: Any) -> Any:
        return value


class TypedMethodField(serializers.SerializerMethodField):
    """For a method whose annotation is too loose to be its shape."""

    def __init__(self, shape: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.shape = shape


class DeferredField(TypedJSONField):
    """A key that is added to the finished document."""


OPTIONAL: dict[str, Any] = {"required": False, "allow_blank": True, "allow_null": True}
