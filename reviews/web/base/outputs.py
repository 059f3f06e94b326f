"""What output serializers are made of."""

from typing import Any

from rest_framework import serializers

Document = dict[str, Any]


class Output(serializers.Serializer[Any]):
    pass


class OptionalText(serializers.CharField):
    """Null where the table holds an empty string."""

    def to_representation(self, value: str) -> Any:
        return value or None
