from typing import TypedDict

from reviews.core.fields import IntegerField, ListField, SingleLineField, TypedJSONField
from reviews.core.serializers import InputSerializer
from reviews.lib import limits
from reviews.projects.serializers.jobs import JobDocument


class BatchSummary(JobDocument):
    failed = IntegerField(source="result.failed", default=0, help_text="Pages that could not be probed.")
    flagged = IntegerField(source="result.flagged", default=0, help_text="Pages that need another look now.")


class ProbeFailure(TypedDict):
    subject: str
    title: str
    error: str


class ProbeBatch(BatchSummary):
    failures = TypedJSONField(
        list[ProbeFailure], source="result.failures", default=list, help_text="The first 100, each with why."
    )


class PagesToProbe(InputSerializer):
    subjects = ListField(
        child=SingleLineField(max_length=limits.SLUG),
        max_length=limits.PAGES_PER_BATCH,
        allow_empty=False,
        required=False,
        help_text="Slugs. Left out, the pages that have gone longest without a probe.",
    )
