"""Base serializers for background jobs."""

from typing import Literal

from rest_framework.serializers import CharField, SerializerMethodField

from reviews.accounts.serializers import Author
from reviews.core.fields import DateTimeField, IntegerField, TypedMethodField
from reviews.core.links import path_to
from reviews.core.serializers import OutputSerializer
from reviews.models import Job


class Progress(OutputSerializer):
    ref = CharField()
    state = TypedMethodField(Literal["waiting", "running", "done", "failed"])
    finished = SerializerMethodField()
    done = IntegerField()
    total = IntegerField(help_text="0 while it is not known.")
    error = CharField(allow_null=True)

    def get_state(self, job: Job) -> str:
        return "running" if job.is_running else job.state

    def get_finished(self, job: Job) -> bool:
        return job.state != Job.State.WAITING


class JobDocument(Progress):
    """A job that has a page. The page's route name is the job's kind."""

    id = IntegerField()
    href = SerializerMethodField()
    author = Author(allow_null=True, help_text="Null for the schedule.")
    created_at = DateTimeField()

    def get_href(self, job: Job) -> str:
        return path_to(job.kind, self.context["project"].slug, job.pk)
