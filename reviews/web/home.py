from typing import Any

from rest_framework.serializers import (
    CharField,
    DateTimeField,
    DictField,
    IntegerField,
    SerializerMethodField,
)

from reviews.models import Subject
from reviews.queries.projects import require_something_visible
from reviews.queries.pulls import pulls_to_decide
from reviews.queries.reviews import open_drafts
from reviews.queries.subjects import review_queue
from reviews.web.backlog import Backlog
from reviews.web.base.links import path_to
from reviews.web.base.outputs import Output
from reviews.web.base.resource import Resource
from reviews.web.documents import SubjectSummary
from reviews.web.projects import ProjectList

_ROWS = 6


class OpenDraft(Output):
    subject = SubjectSummary()
    saved_at = DateTimeField()


class WaitingSubject(SubjectSummary):
    another_look = SerializerMethodField(help_text="The dimensions that need one.")

    def get_another_look(self, subject: Subject) -> list[str]:
        return [key for key, current in subject.current.items() if current.another_look]


class WaitingPull(Output):
    ref = CharField()
    project = CharField(source="project.slug")
    number = IntegerField()
    state = CharField()


class HomeDocument(Output):
    pulls = WaitingPull(
        many=True, help_text="The first pull requests with a delta that the viewer could decide."
    )
    drafts = OpenDraft(many=True)
    waiting = WaitingSubject(
        many=True, help_text="The first subjects with a dimension that the viewer could score."
    )
    links = DictField(child=CharField())


class Home(Resource):
    template = "home.html"
    output = HomeDocument

    def read(self) -> dict[str, Any]:
        require_something_visible(self.viewer)
        return {
            "drafts": [] if self.viewer.is_anonymous else open_drafts(self.viewer)[:_ROWS],
            "pulls": [] if self.viewer.is_anonymous else pulls_to_decide(self.viewer)[:_ROWS],
            "waiting": review_queue(self.viewer)[:_ROWS],
            "links": {name: path_to(name) for name in ("backlog", "projects", "rubrics")},
        }

    def frame(self) -> dict[str, Any]:
        return {"backlog": self.panel(Backlog, limit=_ROWS), "projects": self.panel(ProjectList, limit=_ROWS)}
