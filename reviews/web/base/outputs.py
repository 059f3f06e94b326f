"""What output serializers are made of."""

from collections.abc import Iterable
from typing import Any

from rest_framework import serializers
from rest_framework.fields import SkipField

Document = dict[str, Any]
SHOWN_ONCE = "A secret, given only this once. Null in a repeat or a dry run."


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

    def get_attribute(self, instance: Any) -> Any:
        raise SkipField
