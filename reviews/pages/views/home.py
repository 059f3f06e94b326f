from typing import Any

from django.utils import timezone

from reviews.backlog.views.backlog import Backlog
from reviews.core.links import path_to
from reviews.core.views.resource import Resource
from reviews.dashboards.views.reports import RegressionList
from reviews.disputes.queries.challenges import challenges_to_rule
from reviews.models import Role
from reviews.pages.serializers.home import HomeDocument
from reviews.projects.queries.projects import require_something_visible
from reviews.projects.views.projects import ProjectList
from reviews.pulls.queries.pulls import pulls_to_decide
from reviews.reviewing.queries.queue import Queue
from reviews.reviewing.queries.reviews import open_drafts
from reviews.reviewing.queries.rounds import rounds_awaiting

_ROWS = 6
_LINKS = ("backlog", "dashboard", "regressions", "follow-ups", "report", "queue", "projects", "rubrics")


class Home(Resource):
    template = "pages/home.html"
    output = HomeDocument

    def read(self) -> dict[str, Any]:
        require_something_visible(self.viewer)
        return {
            "rounds": rounds_awaiting(self.viewer)[:_ROWS],
            "challenges": [] if self.viewer.is_anonymous else challenges_to_rule(self.viewer)[:_ROWS],
            "drafts": [] if self.viewer.is_anonymous else open_drafts(self.viewer)[:_ROWS],
            "pulls": [] if self.viewer.is_anonymous else pulls_to_decide(self.viewer)[:_ROWS],
            "waiting": Queue(self.viewer, timezone.now()).waiting()[:_ROWS],
            "links": {name: path_to(name) for name in _LINKS},
        }

    def frame(self) -> dict[str, Any]:
        frame = {
            "backlog": self.panel(Backlog, limit=_ROWS),
            "projects": self.panel(ProjectList, limit=_ROWS),
        }
        if self.viewer.is_admin or Role.MANAGER in self.viewer.roles.values():
            frame["regressions"] = self.panel(RegressionList, limit=_ROWS)
            frame["overdue"] = self.panel(Backlog, overdue="true", sort="due", limit=_ROWS)
        return frame
