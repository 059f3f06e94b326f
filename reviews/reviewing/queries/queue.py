"""The review queue. It reads subjects, not standings, so it is current without the worker."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce

from reviews.core.queries.counting import count_each
from reviews.core.viewer import Viewer
from reviews.models import CurrentScore, Link, Project, Proposal, Review, Run, Scope, Subject
from reviews.models.tasks import WAITS_FOR_TRUST
from reviews.projects.queries.projects import reviewable_projects

REASONS = {
    "assigned": "Assigned to me",
    "another_look": "Needs another look",
    "outdated": "Outdated",
    "partly_reviewed": "Partly reviewed",
    "never_reviewed": "Never reviewed",
}
"""Why a subject is in the queue, in the order that the queue lists them."""
_ROWS = (
    Subject.objects.select_related("project", "adoption", "owner", "team")
    .prefetch_related("current_scores")
    .annotate(disagreement=Exists(Link.objects.filter(subject=OuterRef("pk")).exclude(disagrees_since=None)))
)


class Queue:
    def __init__(
        self,
        viewer: Viewer,
        now: datetime,
        project: Project | None = None,
        scope: Scope = Scope.REVIEW,
        only: Q | None = None,
    ) -> None:
        self._viewer, self._now = viewer, now
        self._projects = [each for each in reviewable_projects(viewer, scope) if project in (None, each)]
        self._subjects = Subject.objects.filter(only or Q(), _in(self._projects), archived_at=None)
        self._conditions = _conditions(viewer, self._projects, now)

    def first(
        self, count: int, *conditions: Q, reason: str = "", after: tuple[int, int] = (0, 0)
    ) -> list[Subject]:
        """Return the first queued subjects, or those that come after a place and an id.

        Each has `place`: the index of the first reason that applies. Each place is read from its own index.
        """
        places: dict[int, int] = {}
        last_place, last_id = after
        for place, (name, subjects) in enumerate(self.by_first_reason()):
            if place >= last_place:
                subjects = subjects.filter(*conditions, self._conditions[reason] if reason else Q())
                later = subjects.filter(pk__gt=last_id) if last_id and place == last_place else subjects
                ids = later.values_list("id", flat=True)
                places |= dict.fromkeys(ids.order_by("id")[: count - len(places)], place)
            if len(places) == count or name == reason:
                break
        found = _ROWS.in_bulk(places)
        for pk, place in places.items():
            vars(found[pk])["place"] = place
        return [found[pk] for pk in places]

    def not_proposed(self) -> Q:
        """Return a filter for the subjects for which the viewer has not just proposed.

        A decided one counts until the code or the rubric moves on, or a review is due. Otherwise a rejected
        one would return nightly.
        """
        own = Proposal.objects.filter(subject=OuterRef("pk"), author=self._viewer.signed_in)
        head = Coalesce(OuterRef("repository__head"), Value(""))
        same = Q(head=head, review__rubric_version=OuterRef("adoption__rubric_version"))
        stale = _older_than_interval("created_at", self._projects, self._now)
        return ~Q(Exists(own.filter(Q(state=Proposal.State.OPEN) | (same & ~stale))))

    def by_first_reason(self) -> Iterator[tuple[str, QuerySet[Subject]]]:
        """Yield each reason with its subjects, less those that an earlier reason has."""
        remaining = self._subjects
        for reason, condition in self._conditions.items():
            yield reason, remaining.filter(condition)
            # The viewer's own come first, whatever their reason. The last three reasons exclude one another.
            if reason == "assigned":
                remaining = remaining.exclude(owner=self._viewer.account_id or 0)
            elif reason == "another_look":
                remaining = remaining.exclude(condition)

    def counts(self) -> dict[str, int]:
        """Count subjects by reason. A subject counts under every reason that applies."""
        counts = count_each(self._subjects.filter(each).values("pk") for each in self._conditions.values())
        return dict(zip(self._conditions, counts, strict=True))

    def runs_to_trust(self) -> dict[str, int]:
        """Count the unverified runs of each project, by slug."""
        waiting = Run.objects.filter(WAITS_FOR_TRUST, _in(self._projects))
        return dict(waiting.values_list("project__slug").annotate(Count("pk")).order_by("project__slug"))

    def place_of(self, subject: Subject) -> int | None:
        cases = (When(each, then=number) for number, each in enumerate(self._conditions.values()))
        place: int | None = self._subjects.filter(pk=subject.pk).values_list(Case(*cases), flat=True).first()
        return place

    def after(self, subject: Subject, place: int | None, reason: str = "") -> Subject | None:
        """Return the subject that follows this one's place in the queue, wrapping around at the end."""
        first = partial(self.first, 1, ~Q(pk=subject.pk), reason=reason)
        following = [] if place is None else first(after=(place, subject.pk))
        return next(iter(following or first()), None)


def _in(projects: list[Project]) -> Q:
    return Q(project__among=frozenset(each.pk for each in projects))


def _older_than_interval(column: str, projects: list[Project], now: datetime) -> Q:
    by_interval: dict[timedelta, list[Project]] = defaultdict(list)
    for project in projects:
        by_interval[project.review_interval].append(project)
    too_old = Q(pk=0)
    for interval, alike in by_interval.items():
        too_old |= Q(_in(alike), **{f"{column}__lte": now - interval})
    # This bound and `fully_scored=False` below change no result, but let an index find the rows.
    return too_old & Q(**{f"{column}__lte": now - min(by_interval, default=timedelta())})


def _conditions(viewer: Viewer, projects: list[Project], now: datetime) -> dict[str, Q]:
    too_old = _older_than_interval("reviewed_at", projects, now)
    flagged = CurrentScore.objects.exclude(another_look="")
    contradicted = Link.objects.filter(
        disagrees_since__isnull=False, disagrees_since__gte=F("subject__reviewed_at")
    )
    others = {
        "another_look": Q(pk__in=flagged.values("subject").union(contradicted.values("subject"))),
        "outdated": Q(fully_scored=True) & too_old,
        "partly_reviewed": Q(fully_scored=False, version__gt=0),
        "never_reviewed": Q(fully_scored=False, version=0),
    }
    # An assignment stays queued until the owner reviews it, and comes back only for one of the other reasons.
    me = viewer.account_id or 0
    reviewed_since_assigned = Review.objects.filter(
        Q(author=me) | Q(accepted_by=me),
        subject=OuterRef("pk"),
        version__gt=0,
        recorded_at__gte=OuterRef("assigned_at"),
    )
    pending = ~Q(Exists(reviewed_since_assigned))
    for condition in others.values():
        pending |= condition
    # Nobody reviews a task. Having no scores, it could wait only for these two reasons.
    others["never_reviewed"] &= Q(task=None)
    return {"assigned": Q(owner=me, task=None) & pending, **others}
