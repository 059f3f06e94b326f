from typing import Any

from django.db.models import QuerySet

from reviews.agent_runs.views.recipes import RecipeList
from reviews.agent_runs.views.runs import RunList
from reviews.agent_runs.views.tasks import LinkList, TaskHistory
from reviews.core.serializers import Document, NoInput
from reviews.core.views.lists import ListResource
from reviews.disputes.views.challenges import SubjectChallenges
from reviews.follow_ups.views import SubjectFollowUps
from reviews.models import Scope, Subject
from reviews.pages.serializers.subjects import SubjectDocument
from reviews.probing.views.findings import SubjectFindings
from reviews.projects.operations.subjects import (
    create_subject,
    edit_subject,
    set_archived,
)
from reviews.projects.queries.subjects import find_subject, matching, subjects_of
from reviews.projects.serializers.subjects import SubjectChanges, SubjectFilters, SubjectInput, SubjectSummary
from reviews.projects.views.base import ProjectResource, SubjectResource
from reviews.reviewing.views.reviews import ReviewList


class SubjectList(ProjectResource, ListResource):
    template = "pages/subjects.html"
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


class SubjectDetail(SubjectResource):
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
        return "pages/task.html" if self.subject.is_task else "pages/subject.html"

    @property
    def serializer_context(self) -> dict[str, Any]:
        return {**super().serializer_context, "owner": self.subject.owner}

    def write(self, **changes: Any) -> Subject:
        edit_subject(viewer=self.viewer, subject=self.subject, **changes)
        return find_subject(self.viewer, self.project, self.subject.slug)


class ArchiveSubject(SubjectResource):
    template = "pages/subject_archive.html"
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
    template = "pages/subject_restore.html"
    archives = False
