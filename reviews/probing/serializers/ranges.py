from rest_framework.serializers import CharField, DateTimeField, IntegerField

from reviews.core.fields import Line, Parsed
from reviews.core.serializers import Input, Output
from reviews.lib import limits
from reviews.lib.networks import parse_range


class RangeDocument(Output):
    ref = CharField()
    id = IntegerField()
    network = CharField()
    note = CharField()
    created_at = DateTimeField()


class RangeInput(Input):
    network = Parsed(
        parse_range, max_length=limits.TITLE, label="Range", style={"placeholder": "10.1.0.0/16"}
    )
    note = Line(max_length=limits.TITLE, required=False, allow_blank=True, help_text="What is there.")
