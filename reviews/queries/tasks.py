from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import F, Q, QuerySet, Window
from django.db.models.functions import RowNumber

from reviews.core.queries.lookup import one
from reviews.core.viewer import Viewer
from reviews.lib.errors import NotFound
from reviews.models import Link, Project, Recipe, Run, Scope, Subject, Task, Token
from reviews.models.waivers import end_of
from reviews.projects.queries.projects import find_project
from reviews.rubrics.queries.versions import find_rubric
from scoring.experience import Assessment, Report, contenders
from scoring.models import load_rubric
from scoring.rubric import Rubric
from scoring.shipped import TASK_RUBRIC


@dataclass(frozen=True)
class Reading:
    day: date
    result: Assessment


def find_project_to_report_to(viewer: Viewer, slug: str) -> Project:
    """One that takes reports with no token is found by anyone who sends one, private or not."""
    if viewer.is_anonymous and (project := Project.objects.filter(slug=slug, anonymous_reports=True).first()):
        return project
    return find_project(viewer, slug)


def require_reporter(viewer: Viewer, project: Project) -> None:
    if not (viewer.is_anonymous and project.anonymous_reports):
        viewer.require(Scope.REPORT, project)


def require_proposer(viewer: Viewer, project: Project) -> None:
    """Recipes come from agents that report, and from reviewers."""
    viewer.require(Scope.REVIEW if viewer.can(Scope.REVIEW, project) else Scope.REPORT, project)


def task_rubric(viewer: Viewer, project: Project) -> Rubric:
    """The version that the project has adopted, or would."""
    adopted = (
        project.adoptions.filter(rubric_key=TASK_RUBRIC).values_list("rubric_version", flat=True).first()
    )
    return load_rubric(adopted) if adopted else find_rubric(viewer, TASK_RUBRIC)


def task_at(viewer: Viewer, project: Project, site: str, key: str) -> Task | None:
    viewer.require(Scope.READ, project)
    return (
        project.tasks.select_related("subject__adoption", "recipe__author").filter(site=site, key=key).first()
    )


def task_of(viewer: Viewer, subject: Subject) -> Task:
    viewer.require(Scope.READ, subject.project)
    if not subject.is_task:
        raise NotFound(f"{subject.title} is scored by reviewers, not by runs.")
    return subject.task


def runs_in(viewer: Viewer, project: Project) -> QuerySet[Run]:
    viewer.require(Scope.READ, project)
    return (
        Run.objects.filter(project=project)
        .select_related("sender")
        .prefetch_related("task__subject__adoption")
    )


def find_run(viewer: Viewer, project: Project, run_id: int) -> Run:
    return one(runs_in(viewer, project).filter(pk=run_id), "There is no such run.")


def readings(viewer: Viewer, subject: Subject, now: datetime, days: int) -> list[Reading]:
    """What the reports that are believed today came to at the end of each day that had one."""
    task, rubric = task_of(viewer, subject), subject.rubric
    rules, first = rubric.run_rules, now.date() - timedelta(days=days - 1)
    eligible = task.runs.filter(eligible=True)
    newest_first = [F("occurred_at").desc(), F("id").desc()]
    cap = max(tier.cap for tier in rules.tiers.values())
    # Only a tier's newest of a day can count at its end, and only its newest before the first day at all.
    daily = eligible.filter(occurred_at__gte=end_of(first)).annotate(
        place=Window(RowNumber(), partition_by=[F("day"), F("tier")], order_by=newest_first)
    )
    earlier = eligible.filter(occurred_at__lt=end_of(first)).order_by(*newest_first)
    carried = Q(pk=0)
    for tier in rules.tiers.values():
        carried |= Q(pk__in=earlier.filter(tier=tier.key).values("pk")[: tier.cap])

    by_day: dict[date, list[Report]] = defaultdict(list)
    for rows in (Run.objects.filter(carried), daily.filter(place__lte=cap)):
        for pk, tier_key, outcome, friction, at in rows.values_list(
            "pk", "tier", "outcome", "friction", "occurred_at"
        ):
            by_day[max(at.date(), first)].append(
                Report(pk, tier_key, outcome, tuple(friction), at, trusted=True)
            )
    found: list[Reading] = []
    standing: list[Report] = []
    for day in (first + timedelta(days=number) for number in range(days)):
        if standing := contenders(rules, [*standing, *by_day[day]]):
            found.append(Reading(day, Assessment(rubric, standing, min(end_of(day), now), has_recipe=False)))
    return found


def recipes_in(viewer: Viewer, project: Project) -> QuerySet[Recipe]:
    viewer.require(Scope.READ, project)
    return (
        Recipe.objects.filter(task__project=project)
        .select_related("task__subject", "author")
        .defer("task__contenders")
    )


def find_recipe(viewer: Viewer, project: Project, recipe_id: int) -> Recipe:
    return one(recipes_in(viewer, project).filter(pk=recipe_id), "There is no such recipe.")


def links_of(viewer: Viewer, subject: Subject) -> QuerySet[Link]:
    """From either end. Both are always in one project."""
    viewer.require(Scope.READ, subject.project)
    links = Link.objects.filter(Q(task=subject) | Q(subject=subject))
    ends = [f"{end}__{each}" for end in ("task", "subject") for each in ("project", "adoption")]
    return links.select_related(*ends, "task__task").prefetch_related("subject__current_scores")


def find_link(viewer: Viewer, subject: Subject, link_id: int) -> Link:
    return one(links_of(viewer, subject).filter(pk=link_id), "There is no such link.")


def reporting_tokens(viewer: Viewer, project: Project, now: datetime) -> list[Token]:
    """Those confined to the project. One that reaches other projects too is not for its managers to raise."""
    viewer.require(Scope.MANAGE, project)
    live = Token.objects.filter(Token.live_at(now), project=project).select_related("account", "project")
    return [token for token in live if token.grants(Scope.REPORT)]


def find_reporting_token(viewer: Viewer, project: Project, token_id: int, now: datetime) -> Token:
    for token in reporting_tokens(viewer, project, now):
        if token.pk == token_id:
            return token
    raise NotFound("No such token reports to this project alone.")
