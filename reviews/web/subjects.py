from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.serializers import CharField, ListField, SerializerMethodField, ValidationError

from reviews.accounts.serializers import Author
from reviews.core.fields import Choice, Computed, Flag, Later, Line, Many, Parsed, parse_slug
from reviews.core.serializers import Document, Input, NoInput
from reviews.core.views.lists import ListResource, PageFilters
from reviews.lib import limits
from reviews.lib.url_parsing import complete_url
from reviews.models import CurrentScore, Scope, Subject
from reviews.operations.subjects import (
    create_subject,
    edit_subject,
    set_archived,
)
from reviews.queries.subjects import find_subject, matching, subjects_of
from reviews.queries.waivers import covers_to_show
from reviews.rubrics.queries.versions import newest_rubrics
from reviews.rubrics.serializers.results import RouteDocument
from reviews.web.backlog import DeadlineDocument
from reviews.web.challenges import SubjectChallenges
from reviews.web.documents import ScoreDocument, SubjectSummary
from reviews.web.findings import SubjectFindings
from reviews.web.follow_ups import SubjectFollowUps
from reviews.web.ownership import Owner, Tags
from reviews.web.recipes import RecipeList
from reviews.web.reviews import ReviewList
from reviews.web.runs import RunList
from reviews.web.scoped import InProject, InSubject
from reviews.web.task_history import TaskHistory
from reviews.web.task_links import LinkList
from reviews.web.waivers import WaiverSummary
from scoring.explanation import warnings_for
from scoring.shipped import TASK_RUBRIC
from scoring.steps import route_to_next_bucket

PAGE_RUBRIC = "agent-first-page"
# The real one can tell what a probe found, which is for members.
_SOME_REASON = "Something that it rests on has changed."


class OfficialScore(ScoreDocument):
    changed_at_version = Later(int)
    another_look = Later(str | None, help_text="Why it should be checked again, if it should.")
    contested = Later(bool)


class StandingWaiver(WaiverSummary):
    ending = Later(str | None)


class ScoredSubject(SubjectSummary):
    scores = Computed(list[OfficialScore], help_text="The official score of each dimension that has one.")

    def get_scores(self, subject: Subject) -> list[Document]:
        score, is_member = (
            ScoreDocument(context=self.context),
            self.context["viewer"].role_in(subject.project),
        )

        def official(current: CurrentScore) -> Document:
            return {
                **score.to_representation(current.score),
                "changed_at_version": current.changed_at_version,
                "another_look": (current.another_look if is_member else _SOME_REASON)
                if current.another_look
                else None,
                "contested": current.contested,
            }

        return [official(current) for current in subject.current.values()]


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


class SubjectChanges(Input):
    title = Line(max_length=limits.TITLE, style={"placeholder": "Pricing"})
    url = Parsed(
        complete_url,
        max_length=limits.URL,
        required=False,
        allow_blank=True,
        allow_null=True,
        label="Address",
        style={"placeholder": "https://example.com/pricing"},
    )
    paths = Many(
        child=Line(max_length=limits.PATH),
        max_length=limits.PATHS_PER_SUBJECT,
        required=False,
        help_text="The repository's files that make it up, as globs, one a line.",
        style={"placeholder": "src/routes/pricing/**"},
    )
    tags = Tags(help_text="Separated by commas.")
    owner = Owner()


class ReviewedRubric(Choice):
    def to_internal_value(self, data: Any) -> Any:
        if data == TASK_RUBRIC:
            raise ValidationError("A task is added by its first run or recipe. Post that to the project.")
        return super().to_internal_value(data)


class UnderRubric(Input):
    def get_fields(self) -> dict[str, Any]:
        def choices() -> list[tuple[str, str]]:
            return [
                (each.key, f"A {each.subject_noun}: {each.title}, {len(each.dimensions)} dimensions")
                for each in newest_rubrics(self.context["viewer"]).values()
                if each.runs is None
            ]

        rubric = ReviewedRubric(choices, initial=PAGE_RUBRIC, label="Score it as", style={"widget": "radios"})
        return {**super().get_fields(), "rubric": rubric}


class SubjectInput(UnderRubric, SubjectChanges):
    slug = Parsed(
        parse_slug,
        max_length=limits.SLUG,
        required=False,
        help_text="Its name in addresses, which never changes. Left empty, it comes from the title.",
    )


class SubjectFilters(PageFilters):
    q = Line(max_length=limits.TITLE, required=False)
    archived = Flag(default=False, help_text="List the archived subjects, in place of the others.")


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
