"""Find the blind rounds that hide scores from a reviewer."""

from django.db.models import Prefetch, QuerySet

from reviews.core.viewer import Viewer
from reviews.models import Round, Seat


def rounds_awaiting(viewer: Viewer) -> QuerySet[Round]:
    """Return the open rounds that the viewer has not yet submitted to, oldest first."""
    if viewer.account is None:
        return Round.objects.none()
    seats = Seat.objects.filter(submission=None, reviewer=viewer.account)
    rounds = Round.objects.filter(
        viewer.member_of("project__"), state=Round.State.OPEN, pk__in=seats.values("round")
    )
    return with_seats(rounds).order_by("id")


def with_seats(rounds: QuerySet[Round]) -> QuerySet[Round]:
    seats = Prefetch("seats", Seat.objects.select_related("reviewer"))
    return rounds.select_related("subject__project", "manager", "review").prefetch_related(seats)
