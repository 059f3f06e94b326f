from typing import Any

from rest_framework.serializers import CharField, DateTimeField, DictField

from reviews.queries.projects import require_something_visible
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


class HomeDocument(Output):
    drafts = OpenDraft(many=True)
    waiting = SubjectSummary(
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
            "waiting": review_queue(self.viewer)[:_ROWS],
            "links": {name: path_to(name) for name in ("backlog", "projects", "rubrics")},
        }

    def frame(self) -> dict[str, Any]:
        return {"backlog": self.panel(Backlog, limit=_ROWS), "projects": self.panel(ProjectList, limit=_ROWS)}
