from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from reviews.core.viewer import Viewer
from reviews.lib.errors import NotFound
from reviews.models import Comment, FollowUp, Scope, Score, Subject
from reviews.projects.queries.selection import Selection
from reviews.waivers.queries import waived_in
from scoring.steps import route_to_next_bucket


def stored_follow_ups(selection: Selection) -> QuerySet[FollowUp]:
    """Return the saved follow-ups: steps up from 0, and any that someone added, edited or commented on."""
    stored = FollowUp.objects.filter(
        selection.mostly_in_projects, selection.tagged(), selection.in_team("subject__")
    )
    if selection.owner_key is not None:
        # A follow-up with no owner belongs to its subject's owner.
        inherited = Q(owner=None) & selection.owned("subject__owner")
        stored = stored.filter(inherited | selection.owned() if selection.owner_key else inherited)
    listed = stored.filter(subject__archived_at=None)
    return _with_details(listed).select_related(
        "subject__project", "subject__adoption", "subject__owner", "subject__team"
    )


def follow_ups_of(viewer: Viewer, subject: Subject) -> list[FollowUp]:
    """Return a subject's saved follow-ups and those that its levels imply, each in its current state."""
    viewer.require(Scope.READ, subject.project)
    levels, dimensions = subject.levels, subject.rubric.by_key
    implied = [
        FollowUp.step(subject, key, level + 1)
        for key, level in levels.items()
        if level is not None and level < dimensions[key].top
    ]
    follow_ups = {each.key: each for each in (*implied, *_with_details(subject.follow_ups.all()))}
    waived = waived_in(viewer, subject, timezone.now())
    for follow_up in follow_ups.values():
        follow_up.state = follow_up.state_at(levels, waived)
    if route := None if subject.is_task else route_to_next_bucket(subject.result):
        for lift in route.lifts:
            first = follow_ups[FollowUp.step_key(lift.dimension.key, lift.before + 1)]
            first.lift, first.lifts_to = lift, route.bucket
    return list(follow_ups.values())


def plan_of(viewer: Viewer, subject: Subject) -> list[FollowUp]:
    """Return a subject's open follow-ups, first those that lift it out of its bucket."""
    open_ones = (each for each in follow_ups_of(viewer, subject) if each.state == FollowUp.State.OPEN)
    return sorted(open_ones, key=lambda each: each.place_in_plan)


def find_follow_up(viewer: Viewer, subject: Subject, key: str) -> FollowUp:
    by_key = {each.key: each for each in follow_ups_of(viewer, subject)}
    if key not in by_key and (step := _past_step(viewer, subject, key)):
        return step
    if key not in by_key:
        keys = ", ".join(by_key) or "none"
        raise NotFound(f"{subject.title} has no such follow-up.", suggestion=f"It has these: {keys}.")
    return by_key[key]


def _with_details(follow_ups: QuerySet[FollowUp]) -> QuerySet[FollowUp]:
    comments = Comment.objects.filter(follow_up=OuterRef("pk")).exclude(text="").values("follow_up")
    counted = Subquery(comments.annotate(count=Count("*")).values("count"))
    return follow_ups.select_related("owner", "author").annotate(comment_count=Coalesce(counted, 0))


def _past_step(viewer: Viewer, subject: Subject, key: str) -> FollowUp | None:
    """Find a step that an earlier level implied, so that links to it keep working."""
    official = Score.objects.filter(review__subject=subject, review__version__isnull=False).exclude(
        level=None
    )
    for dimension, level in official.values_list("dimension", "level").distinct():
        step = FollowUp.step(subject, dimension, (level or 0) + 1)
        if step.key == key and step.text:
            step.state = step.state_at(subject.levels, waived_in(viewer, subject, timezone.now()))
            return step
    return None
