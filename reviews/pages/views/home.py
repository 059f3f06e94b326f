from typing import Any

from django.utils import timezone

from reviews.core.links import path_to
from reviews.core.serializers import Document
from reviews.core.views import ApiDocs, Resource
from reviews.disputes.queries.challenges import challenges_to_rule
from reviews.disputes.queries.rounds import rounds_to_score, rounds_to_settle
from reviews.pages.serializers.home import HomeDocument
from reviews.pages.views.inbox import InboxList
from reviews.projects.queries.projects import require_something_visible
from reviews.projects.views.projects import ProjectList
from reviews.pulls.queries.pulls import pulls_to_decide
from reviews.reviewing.queries.queue import Queue
from reviews.reviewing.queries.reviews import open_drafts

_ROWS = 6
_LINKS = (
    "backlog",
    "dashboard",
    "regressions",
    "follow-ups",
    "report",
    "queue",
    "projects",
    "rubrics",
    "inbox",
)


class Home(Resource):
    template_name = "pages/home.html"
    serializer_class = HomeDocument
    api_section = "Backlog"
    read_docs = ApiDocs(
        "get_home",
        "you want a short view of the drafts, subjects and decisions that wait for you",
        not_for="all that waits for you, which `list_inbox` gives",
    )

    def read(self) -> dict[str, Any]:
        require_something_visible(self.viewer)
        return {
            "rounds": [] if self.viewer.is_anonymous else rounds_to_score(self.viewer)[:_ROWS],
            "rounds_to_settle": [] if self.viewer.is_anonymous else rounds_to_settle(self.viewer)[:_ROWS],
            "challenges": [] if self.viewer.is_anonymous else challenges_to_rule(self.viewer)[:_ROWS],
            "drafts": [] if self.viewer.is_anonymous else open_drafts(self.viewer)[:_ROWS],
            "pulls": [] if self.viewer.is_anonymous else pulls_to_decide(self.viewer)[:_ROWS],
            "waiting": Queue(self.viewer, timezone.now()).first(_ROWS),
            "links": {name: path_to(name) for name in _LINKS},
        }

    def get_document(self) -> Document:
        if not self.wants_html:
            return super().get_document()
        # The page shows the inbox in place of these lists.
        require_something_visible(self.viewer)
        return {}

    def get_context_data(self) -> dict[str, Any]:
        return {
            **super().get_context_data(),
            "inbox": self.viewer.account and self.get_panel(InboxList, limit=_ROWS),
            "projects": self.get_panel(ProjectList, limit=_ROWS),
        }
