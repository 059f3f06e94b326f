"""What output serializers are made of."""

from collections.abc import Callable, Iterable
from copy import copy, deepcopy
from datetime import UTC, datetime
from functools import cached_property
from operator import attrgetter
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from rest_framework import serializers

AnyField = serializers.Field[Any, Any, Any, Any]
Document = dict[str, Any]
SHOWN_ONCE = "A secret, given only this once. Null in a repeat or a dry run."


class Output(serializers.Serializer[Any]):
    """It gives what any serializer would, by a shorter way: DRF's own is a third of a list's time."""

    def get_fields(self) -> dict[str, AnyField]:
        # DRF would construct each anew. Only a nested one has state of its own to lose.
        return {
            name: deepcopy(field) if isinstance(field, serializers.BaseSerializer) else copy(field)
            for name, field in self._declared_fields.items()
        }

    def to_representation(self, instance: Any) -> Document:
        document = {}
        for name, field, get, convert in self._steps:
            try:
                value = get(instance)
            except (AttributeError, ObjectDoesNotExist):
                value = field.get_attribute(instance)
            # Mappings, defaults and methods are left to DRF.
            if callable(value):
                value = field.get_attribute(instance)
            document[name] = None if value is None else convert(value)
        return document

    @cached_property
    def _steps(self) -> list[tuple[str, AnyField, Callable[[Any], Any], Callable[[Any], Any]]]:
        return [
            (
                name,
                field,
                _itself if field.source == "*" else attrgetter(str(field.source)),
                _converter(field),
            )
            for name, field in self.fields.items()
            if not isinstance(field, Later)
        ]


def _itself(value: Any) -> Any:
    return value


def _in_utc(moment: datetime | str) -> str:
    return moment if isinstance(moment, str) else moment.astimezone(UTC).isoformat().replace("+00:00", "Z")


def _converter(field: AnyField) -> Callable[[Any], Any]:
    plain: dict[type, Callable[[Any], Any]] = {
        serializers.CharField: str,
        serializers.IntegerField: int,
        serializers.BooleanField: bool,
        serializers.DateTimeField: _in_utc,
    }
    return plain.get(type(field), field.to_representation)


class Ratio(serializers.FloatField):
    """To three places, which is all that the samples behind one can bear."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(allow_null=True, **kwargs)

    def to_representation(self, value: Any) -> Any:
        return round(float(value), 3)


class OptionalText(serializers.CharField):
    """Null where the table holds an empty string."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"allow_null": True, **kwargs})

    def to_representation(self, value: str) -> Any:
        return value or None


class OneOf(OptionalText):
    """Text whose values the schema lists."""

    def __init__(self, values: Iterable[str], **kwargs: Any) -> None:
        super().__init__(**{"allow_null": False, **kwargs})
        self.values = list(map(str, values))


class Shaped(serializers.Field[Any, Any, Any, Any]):
    """A value that is JSON already. For the schema, its shape is a type, in which serializers may stand."""

    def __init__(self, shape: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.shape = shape

    def to_representation(self, value: Any) -> Any:
        return value


class Computed(serializers.SerializerMethodField):
    """For a method whose annotation is too loose to be its shape."""

    def __init__(self, shape: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.shape = shape


class Later(Shaped):
    """A key that is added to the finished document."""
