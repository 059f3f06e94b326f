"""What output serializers are made of."""

from typing import Any

from rest_framework import serializers

Document = dict[str, Any]


class Output(serializers.Serializer[Any]):
    pass


class Ratio(serializers.FloatField):
    """To three places, which is all that the samples behind one can bear."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(allow_null=True, **kwargs)

    def to_representation(self, value: Any) -> Any:
        return round(float(value), 3)


class OptionalText(serializers.CharField):
    """Null where the table holds an empty string."""

    def to_representation(self, value: str) -> Any:
        return value or None
