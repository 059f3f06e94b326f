from typing import Any

from django.db.models import QuerySet
from rest_framework.serializers import (
    BooleanField,
    DateTimeField,
    IntegerField,
    SerializerMethodField,
)

from reviews.accounts.serializers import Author
from reviews.core.fields import OneOf, Shaped
from reviews.core.links import path_to
from reviews.core.serializers import Output
from reviews.core.views.lists import ListResource, PageFilters
from reviews.models import Move, Severity
from reviews.projects.serializers.filters import ScopeFilters
from reviews.projects.serializers.subjects import AboutSubject
from reviews.projects.views.base import AcrossProjects
from reviews.queries.dashboards import regressions
from reviews.reviewing.serializers.documents import ReasonDocument
from reviews.rubrics.serializers.results import ChangeDocument
from scoring.buckets import Bucket


class PositionDocument(Output):
    bucket = OneOf(Bucket, allow_null=True)
    listed_under = OneOf(Severity.labels, source="severity.label")
    total = IntegerField()
    max = IntegerField()
    complete = BooleanField()


class Movement(AboutSubject):
    owner = Author(source="subject.owner", allow_null=True)
    before = PositionDocument(allow_null=True)
    after = PositionDocument()
    at = DateTimeField(allow_null=True)
    reason = ReasonDocument(allow_null=True)
    contested = SerializerMethodField(help_text="The subject's dimensions that have an open challenge now.")

    def get_contested(self, row: Any) -> list[str]:
        # A subject that was just restored has no standing yet.
        return list(row.subject.standing.contested) if hasattr(row.subject, "standing") else []


class Regression(Movement):
    fell = Shaped(list[ChangeDocument], help_text="The dimensions that went down.")
    recovered = SerializerMethodField(help_text="It is now no worse than it was before.")

    def get_recovered(self, move: Move) -> bool:
        now = move.subject.standing.position
        return now.complete >= move.before.complete and not now.is_regression_from(move.before)


class RegressionFilters(ScopeFilters, PageFilters):
    pass


class RegressionList(AcrossProjects, ListResource):
    template = "regressions.html"
    layout = "layouts/remediation.html"
    fragment = "results"
    filters = RegressionFilters
    output = Regression
    order = ("-at", "-id")

    def read(self) -> QuerySet[Move]:
        return regressions(self.selection)

    def path(self) -> str:
        return path_to("regressions")

    def frame(self) -> dict[str, Any]:
        return {"options": self.scope_options()}
