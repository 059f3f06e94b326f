"""The base classes of input and output serializers."""

from collections.abc import Callable, Container, Iterator, Mapping
from copy import deepcopy
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, ClassVar

import msgspec
from django.core.exceptions import ObjectDoesNotExist
from rest_framework import serializers
from rest_framework.settings import api_settings

from reviews.core.fields import (
    AnyField,
    BooleanField,
    DateTimeField,
    DeferredField,
    Described,
    IntegerField,
    ListField,
    TypedJSONField,
)
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid

Document = dict[str, Any]
SHOWN_ONCE = "A secret, given only this once. Null in a repeat or a dry run."


def copy_fields(declared: Mapping[str, AnyField]) -> dict[str, AnyField]:
    """Copy a serializer's fields. DRF would rebuild each, but only nested ones have state to keep apart."""
    return {
        name: deepcopy(field) if isinstance(field, serializers.BaseSerializer) else _copy(field)
        for name, field in declared.items()
    }


def _copy(field: AnyField) -> AnyField:
    # As `copy.copy` does, in a quarter of its time.
    new = object.__new__(type(field))
    vars(new).update(vars(field))
    return new


class OutputSerializer(serializers.Serializer[Any]):
    """A faster serializer with the same output. DRF's own takes a third of a list response's time."""

    def get_fields(self) -> dict[str, AnyField]:
        return copy_fields(self._declared_fields)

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
            (name, field, _getter(field), _converter(field))
            for name, field in self.fields.items()
            if not isinstance(field, DeferredField)
        ]


class RowSerializer(OutputSerializer):
    """A serializer for named tuples from the database, most of whose values are fit for JSON as they are.

    Its fields are built once, and get no context.
    """

    def to_representation(self, instance: Any) -> Document:
        names, get_all, converters = self._row_steps()
        document = dict(zip(names, get_all(instance), strict=True))
        for name, convert, takes_row in converters:
            if (value := instance if takes_row else document[name]) is not None:
                document[name] = convert(value)
        return document

    @classmethod
    @cache
    def _row_steps(cls) -> tuple[list[str], Callable[[Any], Any], list[tuple[str, Any, bool]]]:
        fields = cls().fields
        as_stored = (serializers.CharField, IntegerField, BooleanField, ListField, TypedJSONField)
        # A field that takes the whole row gets any attribute at first, which keeps the keys in order.
        sources = (str(field.source).replace("*", "_fields") for field in fields.values())
        converters = [
            (name, _converter(field), field.source == "*")
            for name, field in fields.items()
            if type(field) not in as_stored
        ]
        return list(fields), attrgetter(*sources), converters


def _getter(field: AnyField) -> Callable[[Any], Any]:
    return (lambda instance: instance) if field.source == "*" else attrgetter(str(field.source))


def _in_utc(moment: datetime | str) -> str:
    return moment if isinstance(moment, str) else str(msgspec.to_builtins(moment.astimezone(UTC)))


def _converter(field: AnyField) -> Callable[[Any], Any]:
    plain: dict[type, Callable[[Any], Any]] = {
        serializers.CharField: str,
        IntegerField: int,
        BooleanField: bool,
        DateTimeField: _in_utc,
    }
    if isinstance(field, serializers.SerializerMethodField):
        return getattr(field.parent, field.method_name)  # type: ignore[no-any-return]
    return plain.get(type(field), field.to_representation)


class InputSerializer(Described, serializers.Serializer[Any]):
    """A serializer for both a JSON body and its form. It rejects unknown keys."""

    null_differs: ClassVar[Container[str]] = ()
    """Keys for which null and empty text mean different things."""

    def to_internal_value(self, data: Any) -> Any:
        unknown = [key for key in data if key not in self.fields] if isinstance(data, Mapping) else []
        listed = (key[:100] for key in unknown[: limits.ERRORS_LISTED])
        key_errors: dict[str, Any] = {key: [self._unknown_key_message(key)] for key in listed}
        try:
            values = super().to_internal_value(data)
        except serializers.ValidationError as error:
            raise serializers.ValidationError({**key_errors, **error.detail}) from None  # type: ignore[dict-item]
        if key_errors:
            raise serializers.ValidationError(key_errors)
        # Responses show empty text as null, so accept null as empty text.
        return {key: "" if value is None and self._is_text(key) else value for key, value in values.items()}

    def _is_text(self, key: str) -> bool:
        return key not in self.null_differs and getattr(self.fields[key], "allow_blank", False)

    def validated(self) -> dict[str, Any]:
        if not self.is_valid():
            raise Invalid(*field_errors(self.errors, ""))
        return dict(self.validated_data)

    def _unknown_key_message(self, key: str) -> str:
        if close := get_close_matches(key, list(self.fields), n=1):
            return f"Unknown key “{key}”. Did you mean “{close[0]}”?"
        return f"Unknown key “{key}”. Leave it out; the keys here are: {', '.join(self.fields) or 'none'}."


class MappingInput(InputSerializer):
    """A mapping in a YAML file."""

    default_error_messages = {"invalid": "Give keys and their values here."}


class NoInput(InputSerializer):
    """The input of an action that takes no keys."""


def field_errors(detail: Any, pointer: str) -> Iterator[FieldError]:
    if isinstance(detail, str):
        yield FieldError(pointer, str(detail))
        return
    for key, nested in detail.items() if isinstance(detail, Mapping) else enumerate(detail):
        is_message = isinstance(nested, str) and not isinstance(detail, Mapping)
        step = "/" + str(key).replace("~", "~0").replace("/", "~1")
        is_about_parent = is_message or key == api_settings.NON_FIELD_ERRORS_KEY
        yield from field_errors(nested, pointer if is_about_parent else pointer + step)
