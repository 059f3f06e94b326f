from typing import Any

from rest_framework.serializers import CharField

from reviews.core.fields import EnumField, IntegerField, TypedJSONField
from reviews.core.serializers import OutputSerializer
from reviews.pages.queries.refs import REF_TYPES


class RefDocument(OutputSerializer):
    ref = CharField(help_text="With its version, even if none was asked for.")
    type = EnumField(REF_TYPES)
    version = IntegerField()
    latest = CharField(help_text="The ref of its newest version.")
    href = CharField(help_text="Its own page, or that of what holds it.")
    as_it_was = TypedJSONField(
        dict[str, Any] | None,
        help_text="For an old version: a subject's `levels`, `result` and `review`, or the changed fields.",
    )
    document = TypedJSONField(dict[str, Any], help_text="What `href` answers now.")
