from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.serializers import CharField, ListField, SerializerMethodField

from reviews.accounts.serializers import Author
from reviews.agent_runs.views.recipes import RecipeList
from reviews.agent_runs.views.runs import RunList
from reviews.agent_runs.views.tasks import LinkList, TaskHistory
from reviews.backlog.serializers.backlog import DeadlineDocument
from reviews.core.fields import Computed, Later
from reviews.core.serializers import Document, NoInput
from reviews.core.views.lists import ListResource
from reviews.disputes.views.challenges import SubjectChallenges
from reviews.follow_ups.views import SubjectFollowUps
from reviews.models import Scope, Subject
from reviews.probing.views.findings import SubjectFindings
from reviews.projects.operations.subjects import (
    create_subject,
    edit_subject,
    set_archived,
)
from reviews.projects.queries.subjects import find_subject, matching, subjects_of
from reviews.projects.serializers.subjects import SubjectChanges, SubjectFilters, SubjectInput, SubjectSummary
from reviews.projects.views.base import InProject, InSubject
from reviews.reviewing.serializers.documents import ScoredSubject
from reviews.reviewing.views.reviews import ReviewList
from reviews.rubrics.serializers.results import RouteDocument
from reviews.waivers.queries import covers_to_show
from reviews.waivers.serializers import WaiverSummary
from scoring.explanation import warnings_for
from scoring.steps import route_to_next_bucket


class StandingWaiver(WaiverSummary):
    ending = Later(str | None)


class SubjectDocument(ScoredSubject):
    next_bucket = Computed(RouteDocument | None, help_text="The fewest level steps to a better bucket.")
    warnings = SerializerMethodField()
    owner = Author(allow_null=True)
    tags = ListField(child=CharField(), source="tag_names")
    deadline = DeadlineDocument(source="standing", allow_null=True, help_text="As the backlog has it.")
    waivers = Computed(
        list[StandingWaiver], help_text="Those that cover it, or with an `ending`, would have."
    )

    def get_waivers(self, subject: Subject) -> list[Document]:
        summary = WaiverSummary(context=self.context)
        covers = covers_to_show(self.context["viewer"], subject, timezone.now())
        return [
            {**summary.to_representation(cover.waiver), "ending": cover.ending or None} for cover in covers
        ]

    def get_next_bucket(self, subject: Subject) -> Document | None:
        route = None if subject.is_task else route_to_next_bucket(subject.result)
        return RouteDocument(route).data if route else None

    def get_warnings(self, subject: Subject) -> list[str]:
        return warnings_for(subject.rubric, subject.levels)


class SubjectList(InProject, ListResource):
    template = "subjects.html"
    fragment = "results"
    tab = "subjects"
    filters = SubjectFilters
    output = SubjectSummary
    write_scope = Scope.REVIEW
    input = SubjectInput
    answer = SubjectDocument

    def read(self) -> QuerySet[Subject]:
        subjects = subjects_of(self.viewer, self.project).filter(
            archived_at__isnull=not self.chosen["archived"]
        )
        return matching(subjects, self.chosen["q"]) if "q" in self.chosen else subjects

    def write(self, **data: Any) -> Subject:
        created = create_subject(viewer=self.viewer, project=self.project, **data)
        return find_subject(self.viewer, self.project, created.slug)

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], f"Added {answer['title']}."


class SubjectDetail(InSubject):
    output = SubjectDocument
    write_scope = Scope.REVIEW
    shows_gate = True
    input = SubjectChanges
    edits = True

    def read(self) -> Subject:
        return self.subject

    def frame(self) -> dict[str, Any]:
        panels: dict[str, Any] = {"follow_ups": self.panel(SubjectFollowUps), "links": self.panel(LinkList)}
        if not self.subject.is_task:
            findings = self.panel(SubjectFindings) if self.viewer.role_in(self.project) else None
            history = self.panel(ReviewList, limit=20)
            panels |= {"history": history, "findings": findings}
            if self.subject.contested:
                panels["challenges"] = self.panel(SubjectChallenges, state="open")
            return {**super().frame(), **panels}
        route = {"site": self.subject.task.site, "task": self.subject.task.key}
        return {
            **super().frame(),
            **panels,
            "route": route,
            "history": self.panel(TaskHistory),
            "runs": self.panel(RunList, **route, limit=20),
            "recipes": self.panel(RecipeList, **route, limit=5),
            "approved": self.panel(RecipeList, **route, state="approved"),
        }

    def template_name(self) -> str:
        return "task.html" if self.subject.is_task else "subject.html"

    @property
    def serializer_context(self) -> dict[str, Any]:
        return {**super().serializer_context, "owner": self.subject.owner}

    def write(self, **changes: Any) -> Subject:
        edit_subject(viewer=self.viewer, subject=self.subject, **changes)
        return find_subject(self.viewer, self.project, self.subject.slug)


class ArchiveSubject(InSubject):
    template = "subject_archive.html"
    output = SubjectDocument
    input = NoInput
    archives = True

    def read(self) -> Subject:
        return self.subject

    def write(self) -> Subject:
        return set_archived(viewer=self.viewer, subject=self.subject, archived=self.archives)

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], f"{'Archived' if self.archives else 'Restored'} {answer['title']}."


class RestoreSubject(ArchiveSubject):
    template = "subject_restore.html"
    archives = False
