from collections.abc import Mapping
from typing import Any

from django.db.models import Q
from rest_framework.serializers import CharField, SerializerMethodField

from reviews.core.fields import (
    DateField,
    DateTimeField,
    EnumField,
    IntegerField,
    ParsedField,
    SingleLineField,
)
from reviews.core.serializers import InputSerializer, OutputSerializer
from reviews.lib import limits
from reviews.lib.url_parsing import site_of
from reviews.models import Link
from reviews.projects.serializers.subjects import SubjectSummary
from scoring.buckets import Bucket


def parse_task_key(text: str) -> str:
    key = " ".join(text.lower().split())
    if len(key) > limits.TASK_KEY:
        raise ValueError(f"Shorten this to at most {limits.TASK_KEY} characters.")
    if not any(map(str.isalnum, key)):
        raise ValueError("Give a key like subscriptions.cancel.")
    return key


class Site(ParsedField):
    def __init__(self, **kwargs: Any) -> None:
        style = {"placeholder": "example.com"}
        super().__init__(site_of, max_length=limits.RUN_ADDRESS, style=style, **kwargs)


class TaskKey(ParsedField):
    def __init__(self, **kwargs: Any) -> None:
        style = {"placeholder": "subscriptions.cancel"}
        super().__init__(parse_task_key, max_length=limits.TASK_KEY, style=style, **kwargs)


class Route(InputSerializer):
    site = Site(help_text="A host, or any address on it.")
    task = TaskKey()


class RouteFilters(InputSerializer):
    site = Site(required=False)
    task = TaskKey(required=False)


def on_route(chosen: Mapping[str, Any]) -> Q:
    """Those filters, for rows that have a `task`."""
    return Q(
        **{
            path: chosen[name]
            for name, path in (("site", "task__site"), ("task", "task__key"))
            if name in chosen
        }
    )


class LinkDocument(OutputSerializer):
    ref = CharField()
    id = IntegerField()
    task = SubjectSummary()
    subject = SubjectSummary(help_text="The page or project that it runs through.")
    disagreement = SerializerMethodField(
        help_text="Reviewers rate it P2 or better, and the task is P0 or P1."
    )
    disagrees_since = DateTimeField(allow_null=True)

    def get_disagreement(self, link: Link) -> bool:
        return link.disagrees_since is not None


class LinkInput(InputSerializer):
    subject = SingleLineField(
        max_length=limits.SLUG, help_text="The slug of the other end.", style={"suggestions": "linkable"}
    )


class HistoryFilters(InputSerializer):
    days = IntegerField(min_value=1, max_value=limits.TREND_DAYS, default=60)


class ReadingDocument(OutputSerializer):
    day = DateField()
    aes = IntegerField(source="result.aes")
    band = CharField(source="result.band_key")
    bucket = EnumField(Bucket, source="result.bucket", allow_null=True)
    freshness = CharField(source="result.freshness")
    sample_size = IntegerField(source="result.sample_size")


class HistoryDocument(OutputSerializer):
    days = ReadingDocument(source="*", many=True, help_text="The end of each day in UTC, oldest first.")
