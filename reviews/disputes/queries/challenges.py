from django.db.models import QuerySet

from reviews.core.queries.lookup import get_one
from reviews.core.viewer import Viewer
from reviews.lib.errors import NotPermitted
from reviews.models import Challenge, Project, Scope, Score, Subject


def challenges_in(viewer: Viewer, project: Project) -> QuerySet[Challenge]:
    viewer.require(Scope.READ, project)
    sides = ("contested", "proposed")
    related = ("subject__project", "challenger", "ruling__manager", "ruling__review")
    challenges = Challenge.objects.filter(project=project)
    challenges = challenges.select_related(*related, *(f"{side}__review__author" for side in sides))
    return challenges.prefetch_related(*(f"{side}__evidence" for side in sides))


def find_challenge(viewer: Viewer, subject: Subject, challenge_id: int) -> Challenge:
    challenges = challenges_in(viewer, subject.project).filter(subject=subject, pk=challenge_id)
    return get_one(challenges, f"{subject.title} has no such challenge.")


def require_judge(viewer: Viewer, challenge: Challenge) -> None:
    """Require a manager who did not open the challenge, nor give or confirm the contested score."""
    viewer.require(Scope.MANAGE, challenge.subject.project)
    viewer.refuse_bots("rule on a challenge")
    since = Score.objects.filter(
        review__subject=challenge.subject_id,
        review__version__gte=challenge.contested.review.version,
        review__author=viewer.signed_in,
        dimension=challenge.dimension,
    )
    if challenge.ended_at:
        since = since.filter(review__recorded_at__lt=challenge.ended_at)
    # A settled round's review is in the manager's name, so look for the blind reviewers behind it too.
    gave_it_blind = Score.objects.filter(
        review__seat__round__review=challenge.contested.review_id,
        review__author=viewer.signed_in,
        dimension=challenge.dimension,
        level=challenge.contested.level,
    )
    if challenge.challenger == viewer.account:
        detail = "This is your own challenge."
    elif since.exists() or gave_it_blind.exists():
        detail = "You gave or confirmed the score that is challenged."
    else:
        return
    suggestion = "Ask another manager to rule or, if the project has none, a site admin."
    raise NotPermitted(detail, code="own_case", suggestion=suggestion)


def challenges_to_rule(viewer: Viewer) -> QuerySet[Challenge]:
    """Return the open challenges that wait for the viewer's ruling, oldest first."""
    managed = [each for each in Project.objects.filter(viewer.member_of()) if viewer.can(Scope.MANAGE, each)]
    waiting = Challenge.objects.filter(
        project__in=managed, state=Challenge.State.OPEN, subject__archived_at=None
    )
    others = waiting.exclude(challenger=viewer.account).exclude(contested__review__author=viewer.account)
    return others.select_related("subject__project", "proposed__review").order_by("id")
