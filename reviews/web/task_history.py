from django.utils import timezone
from rest_framework.serializers import CharField, DateField, IntegerField

from reviews.core.fields import OneOf, WholeNumber
from reviews.core.serializers import Input, Output
from reviews.lib import limits
from reviews.projects.views.base import InSubject
from reviews.queries.tasks import Reading, readings
from scoring.buckets import Bucket


class HistoryFilters(Input):
    days = WholeNumber(min_value=1, max_value=limits.TREND_DAYS, default=60)


class ReadingDocument(Output):
    day = DateField()
    aes = IntegerField(source="result.aes")
    band = CharField(source="result.band_key")
    bucket = OneOf(Bucket, source="result.bucket", allow_null=True)
    freshness = CharField(source="result.freshness")
    sample_size = IntegerField(source="result.sample_size")


class HistoryDocument(Output):
    days = ReadingDocument(source="*", many=True, help_text="The end of each day in UTC, oldest first.")


class TaskHistory(InSubject):
    template = "task_history.html"
    filters = HistoryFilters
    output = HistoryDocument

    def read(self) -> list[Reading]:
        return readings(self.viewer, self.subject, timezone.now(), self.chosen["days"])
