"""Grant and end waivers. Their effect on deadlines is worked out when standings are recomputed."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviews.core.operations.bulk_insert import insert
from reviews.core.operations.changes import change, lock
from reviews.core.operations.enqueueing import outdate_all, outdate_standings
from reviews.core.operations.events import event, log, log_all
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.lib.errors import Conflict, FieldError, Invalid, one_of
from reviews.models import Cover, Ending, Project, Scope, Subject, Waiver
from reviews.projects.operations.locking import lock_across_projects
from reviews.projects.queries.projects import adopted_rubrics
from reviews.waivers.webhook_messages import send_expiry_message

_MAX_SUBJECTS_LISTED = 50


@transaction.atomic
def waive_subjects(
    *, viewer: Viewer, subject_ids: Sequence[int], reason: str, expires_on: date
) -> list[Waiver]:
    """Waive whole subjects, with one waiver for each project that they are in."""
    by_project = lock_across_projects(viewer, Scope.MANAGE, subject_ids)
    now = timezone.now()
    _check_expiry(expires_on, now)
    waivers = []
    for project, subjects in by_project.items():
        waiver = project.waivers.create(granted_by=viewer.account, reason=reason, expires_on=expires_on)
        _add_covers(waiver, [subject.pk for subject in subjects], now)
        terms = _terms(waiver)
        log_all([event(viewer, "waiver.granted", waiver.ref, each, after=terms, at=now) for each in subjects])
        waivers.append(waiver)
    outdate_standings(subject for subjects in by_project.values() for subject in subjects)
    return waivers


@transaction.atomic
def waive_dimension(
    *, viewer: Viewer, project: Project, tag: str, dimension: str, reason: str, expires_on: date
) -> Waiver:
    """Waive one dimension for the subjects that have the tag, now or later."""
    viewer.require(Scope.MANAGE, project)
    # Tagging locks the project too, so no subject can be tagged, and missed, before this commits.
    lock(project)
    now = timezone.now()
    _check_expiry(expires_on, now)
    known = [key for rubric in adopted_rubrics(viewer, project).values() for key in rubric.by_key]
    if dimension not in known:
        raise Invalid(FieldError("/dimension", one_of(known)))
    tags = {each.name: each for each in project.tags.order_by("name")}
    if tag not in tags:
        raise Invalid(FieldError("/tag", f"No subject here has this tag. {one_of(tags)}"))
    waiver = project.waivers.create(
        granted_by=viewer.account, reason=reason, expires_on=expires_on, tag=tags[tag], dimension=dimension
    )
    outdate_all(tags[tag].subjects.all())
    cover_tagged(waiver, tags[tag].subjects.all(), timezone.now())
    log(viewer, "waiver.granted", waiver.ref, project, known_as=waiver.known_as, after=_terms(waiver))
    return waiver


@transaction.atomic
def extend_waiver(
    *, viewer: Viewer, waiver: Waiver, expires_on: date, reason: str = "", seen_ref: str | None = None
) -> Waiver:
    """Move an active waiver's last day later, for the subjects that it still covers."""
    viewer.require(Scope.MANAGE, waiver.project)
    lock(waiver.project)
    lock(waiver)
    outdate_all(Subject.objects.filter(pk__in=waiver.covers.values("subject")))
    now = timezone.now()
    running = waiver.covers.filter(until__gt=now)
    if waiver.ending or waiver.expires_at <= now or not (waiver.tag_id or running.exists()):
        raise Conflict("This waiver has ended, so it cannot be extended.", suggestion="Grant a new one.")
    if seen_ref not in (None, waiver.ref):
        raise Conflict(
            "Someone extended this waiver while your page was open.",
            code="changed_meanwhile",
            suggestion="Its new last day and reason are below. Send the form again to replace them.",
        )
    if expires_on <= waiver.expires_on:
        detail = f"It already lasts until {waiver.expires_on}. Choose a later day."
        raise Invalid(FieldError("/expires_on", detail))
    _check_expiry(expires_on, now)
    terms = {"expires_on": expires_on, "reason": reason or waiver.reason}
    change(viewer, "waiver.extended", waiver, waiver.project, terms)
    running.filter(ending="").update(until=waiver.expires_at)
    return waiver


@transaction.atomic
def revoke_waiver(*, viewer: Viewer, waiver: Waiver) -> Waiver:
    viewer.require(Scope.MANAGE, waiver.project)
    lock(waiver.project)
    lock(waiver)
    if not waiver.ending and timezone.now() < waiver.expires_at:
        outdate_all(Subject.objects.filter(pk__in=waiver.covers.values("subject")))
        end_covers(waiver.covers.all(), Ending.REVOKED, timezone.now())
        change(viewer, "waiver.revoked", waiver, waiver.project, {"ending": Ending.REVOKED})
    return waiver


def expire_waivers(*, now: datetime) -> None:
    """Log and announce the waivers that have expired. Their covers already end on that date."""
    expired = Waiver.objects.filter(ending="", expires_on__lt=now.date())
    for waiver in expired.select_related("project", "tag"):
        with transaction.atomic():
            lock(waiver)
            # Another worker may have expired it meanwhile, or a manager extended it at the last moment.
            if not waiver.ending and waiver.expires_at <= now:
                change(Viewer(), "waiver.expired", waiver, waiver.project, {"ending": Ending.EXPIRED})
                _announce_expiry(waiver, now)


def _announce_expiry(waiver: Waiver, now: datetime) -> None:
    """Send the webhook message, leaving out subjects that another waiver still covers."""
    renewed = Cover.objects.filter(
        waiver__project=waiver.project_id, waiver__dimension=waiver.dimension, until__gt=now
    )
    expired = waiver.covers.filter(ending="")
    subjects = Subject.objects.filter(pk__in=expired.values("subject"), archived_at=None)
    uncovered = subjects.exclude(pk__in=renewed.values("subject")).order_by("id")
    if first := list(uncovered[:_MAX_SUBJECTS_LISTED]):
        send_expiry_message(waiver, first, uncovered.count())


def _add_covers(waiver: Waiver, subject_ids: Iterable[int], now: datetime) -> None:
    terms = {"waiver_id": waiver.pk, "since": now, "until": waiver.expires_at, "ending": ""}
    insert(Cover, [{**terms, "subject_id": subject_id} for subject_id in subject_ids])


def cover_tagged(waiver: Waiver, tagged: QuerySet[Subject], now: datetime) -> None:
    """Cover tagged subjects, except those that already lost this waiver by getting worse."""
    adoptions = waiver.project.adoptions.all()
    adoption_ids = [each.pk for each in adoptions if waiver.dimension in each.rubric.by_key]
    forfeited = waiver.covers.filter(ending=Ending.WORSENED).values("subject")
    eligible = tagged.filter(adoption__in=adoption_ids).exclude(pk__in=forfeited)
    _add_covers(waiver, eligible.values_list("id", flat=True), now)


def end_covers(covers: QuerySet[Cover], ending: Ending, now: datetime) -> None:
    covers.filter(until__gt=now).update(until=now, ending=ending)


def _check_expiry(expires_on: date, now: datetime) -> None:
    today = now.date()
    last = today + timedelta(days=limits.WAIVER_DAYS)
    if not today <= expires_on <= last:
        raise Invalid(FieldError("/expires_on", f"Choose a day from {today} to {last}."))


def _terms(waiver: Waiver) -> dict[str, Any]:
    return {"reason": waiver.reason, "expires_on": waiver.expires_on}
