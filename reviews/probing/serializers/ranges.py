from rest_framework.serializers import CharField

from reviews.core.fields import DateTimeField, IntegerField, ParsedField, SingleLineField
from reviews.core.serializers import InputSerializer, OutputSerializer
from reviews.lib import limits
from reviews.lib.networks import parse_range


class RangeDocument(OutputSerializer):
    ref = CharField()
    id = IntegerField()
    network = CharField()
    note = CharField()
    created_at = DateTimeField()


class RangeInput(InputSerializer):
    network = ParsedField(
        parse_range,
        max_length=limits.TITLE,
        label="Range",
        style={"placeholder": "10.1.0.0/16"},
        description="In CIDR notation.",
    )
    note = SingleLineField(
        max_length=limits.TITLE, required=False, allow_blank=True, help_text="What is there."
    )
