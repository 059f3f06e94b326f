from typing import Any

from django.db.models import QuerySet
from rest_framework.serializers import BooleanField, DictField, IntegerField

from reviews.core.fields import Choice, Line, Parsed, WholeNumber, parse_slug
from reviews.core.links import path_to
from reviews.core.serializers import Document, Input
from reviews.core.viewer import Viewer
from reviews.core.views.lists import ListResource
from reviews.lib import limits
from reviews.lib.citations import Forge
from reviews.lib.url_parsing import repository_page
from reviews.models import Project
from reviews.operations.projects import create_project, edit_project
from reviews.queries.backlog import count_by_project
from reviews.queries.projects import require_something_visible, visible_projects
from reviews.web.backlog import Backlog
from reviews.web.documents import ProjectDocument
from reviews.web.scoped import InProject


class Days(WholeNumber):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"min_value": 1, "max_value": limits.SETTING_DAYS, "required": False, **kwargs})


class ProjectChanges(Input):
    name = Line(max_length=limits.TITLE, style={"placeholder": "Company website"})
    repository_url = Parsed(
        repository_page,
        max_length=limits.URL,
        required=False,
        allow_blank=True,
        allow_null=True,
        label="Repository",
        help_text="With a GitHub or GitLab address, file evidence links to its lines.",
        style={"placeholder": "https://github.com/company/website"},
    )
    forge = Choice(
        [(Forge.GITHUB.value, "GitHub"), (Forge.GITLAB.value, "GitLab")],
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="Needed only for a self-hosted one whose address does not tell.",
        style={"blank_label": "Tell from the address"},
    )
    public = BooleanField(
        required=False, help_text="Anyone who can reach this server may read its scores and evidence."
    )
    anonymous_reports = BooleanField(
        required=False,
        label="Take reports of runs with no token",
        help_text="They count only once a reviewer trusts them.",
    )
    p0_days = Days(label="P0")
    p1_days = Days(label="P1")
    p2_days = Days(label="P2")
    review_days = Days(label="Days between reviews", help_text="After that, a subject is outdated.")
    probe_days = Days(
        min_value=0, label="Days between probes", help_text="For pages that were probed once. 0 is never."
    )


class NewProject(ProjectChanges):
    slug = Parsed(
        parse_slug,
        max_length=limits.SLUG,
        required=False,
        help_text="The project's name in addresses, which never changes. Left empty, it comes from the name.",
    )


class CountedProject(ProjectDocument):
    counts = DictField(child=IntegerField(), help_text="Subjects by where the backlog lists them.")


def _with_counts(viewer: Viewer, projects: list[Project]) -> list[Project]:
    counts = count_by_project(viewer, projects)
    for project in projects:
        vars(project)["counts"] = counts[project.pk]
    return projects


class ProjectList(ListResource):
    template = "projects.html"
    output = CountedProject
    order = ("slug",)
    input = NewProject

    def read(self) -> QuerySet[Project]:
        require_something_visible(self.viewer)
        return visible_projects(self.viewer)

    def enrich(self, rows: list[Project]) -> list[Project]:
        return _with_counts(self.viewer, rows)

    def path(self) -> str:
        return path_to("projects")

    def write(self, **data: Any) -> Project:
        return self.enrich([create_project(viewer=self.viewer, **data)])[0]

    def landing(self, answer: Document) -> tuple[str, str]:
        return path_to("subjects", answer["slug"]), f"Created {answer['name']}. Now add something to score."


class ProjectDetail(InProject):
    template = "project.html"
    tab = "overview"
    output = CountedProject
    input = ProjectChanges
    edits = True

    def read(self) -> Project:
        return _with_counts(self.viewer, [self.project])[0]

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "backlog": self.panel(Backlog, project=self.project.slug, limit=8)}

    def write(self, **changes: Any) -> Project:
        edit_project(viewer=self.viewer, project=self.project, **changes)
        return self.read()
