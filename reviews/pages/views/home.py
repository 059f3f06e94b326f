from typing import Any

from django.utils import timezone

from reviews.backlog.views.backlog import Backlog
from reviews.core.links import path_to
from reviews.core.views import ApiDocs, Resource
from reviews.dashboards.views.reports import RegressionList
from reviews.disputes.queries.challenges import challenges_to_rule
from reviews.disputes.queries.rounds import rounds_to_score, rounds_to_settle
from reviews.models import Role
from reviews.pages.serializers.home import HomeDocument
from reviews.projects.queries.projects import require_something_visible
from reviews.projects.views.projects import ProjectList
from reviews.pulls.queries.pulls import pulls_to_decide
from reviews.reviewing.queries.queue import Queue
from reviews.reviewing.queries.reviews import open_drafts

_ROWS = 6
_LINKS = ("backlog", "dashboard", "regressions", "follow-ups", "report", "queue", "projects", "rubrics")


class Home(Resource):
    template_name = "pages/home.html"
    serializer_class = HomeDocument
    api_section = "Backlog"
    read_docs = ApiDocs(
        "get_home",
        "you want a short view of the drafts, subjects and decisions that wait for you",
        not_for="the whole of any of those, which each have a list",
    )

    def read(self) -> dict[str, Any]:
        require_something_visible(self.viewer)
        return {
            "rounds": [] if self.viewer.is_anonymous else rounds_to_score(self.viewer)[:_ROWS],
            "rounds_to_settle": [] if self.viewer.is_anonymous else rounds_to_settle(self.viewer)[:_ROWS],
            "challenges": [] if self.viewer.is_anonymous else challenges_to_rule(self.viewer)[:_ROWS],
            "drafts": [] if self.viewer.is_anonymous else open_drafts(self.viewer)[:_ROWS],
            "pulls": [] if self.viewer.is_anonymous else pulls_to_decide(self.viewer)[:_ROWS],
            "waiting": Queue(self.viewer, timezone.now()).waiting()[:_ROWS],
            "links": {name: path_to(name) for name in _LINKS},
        }

    def get_context_data(self) -> dict[str, Any]:
        context = {
            **super().get_context_data(),
            "backlog": self.get_panel(Backlog, limit=_ROWS),
            "projects": self.get_panel(ProjectList, limit=_ROWS),
        }
        if self.viewer.is_admin or Role.MANAGER in self.viewer.roles.values():
            context["regressions"] = self.get_panel(RegressionList, limit=_ROWS)
            context["overdue"] = self.get_panel(Backlog, overdue="true", sort="due", limit=_ROWS)
        return context
