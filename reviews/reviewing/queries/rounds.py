"""Find the blind rounds that hide scores from a reviewer."""

from django.db.models import Prefetch, Q, QuerySet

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


def hidden_seats(viewer: Viewer) -> QuerySet[Seat]:
    """Return the seats whose submissions the viewer may not see.

    Those are a cancelled round's, since it is often asked again, and all about a subject that awaits them.
    """
    awaited = Q(round__subject__in=rounds_awaiting(viewer).values("subject"))
    return Seat.objects.filter(awaited | Q(round__state=Round.State.CANCELLED)).exclude(submission=None)


def with_seats(rounds: QuerySet[Round]) -> QuerySet[Round]:
    seats = Prefetch("seats", Seat.objects.select_related("reviewer"))
    return rounds.select_related("subject__project", "manager", "review").prefetch_related(seats)
