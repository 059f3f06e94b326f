"""Granting and ending waivers. What one does to a deadline is derived with the standing."""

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
from reviews.lib.errors import FieldError, Invalid, one_of
from reviews.models import Cover, Ending, Project, Scope, Subject, Waiver
from reviews.projects.operations.locking import lock_across_projects
from reviews.projects.queries.projects import adopted_rubrics
from reviews.waivers.webhook_messages import send_expiry_message

_SUBJECTS_NAMED = 50


@transaction.atomic
def waive_subjects(
    *, viewer: Viewer, subject_ids: Sequence[int], reason: str, expires_on: date
) -> list[Waiver]:
    """One waiver for each project that the subjects are in."""
    held = lock_across_projects(viewer, Scope.MANAGE, subject_ids)
    now = timezone.now()
    _check_expiry(expires_on, now)
    waivers = []
    for project, subjects in held.items():
        waiver = project.waivers.create(granted_by=viewer.account, reason=reason, expires_on=expires_on)
        cover(waiver, [subject.pk for subject in subjects], now)
        log_all(
            [event(viewer, "waiver.granted", waiver.ref, each, after=_terms(waiver)) for each in subjects]
        )
        waivers.append(waiver)
    outdate_standings(subject for subjects in held.values() for subject in subjects)
    return waivers


@transaction.atomic
def waive_dimension(
    *, viewer: Viewer, project: Project, tag: str, dimension: str, reason: str, expires_on: date
) -> Waiver:
    """For the subjects that have the tag, now or later."""
    viewer.require(Scope.MANAGE, project)
    # Tagging holds the project too, so no subject gets the tag unseen between here and the commit.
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
    """Log and announce each that has run out. Its covers end by themselves."""
    for waiver in Waiver.objects.filter(ending="", expires_on__lt=now.date()).select_related(
        "project", "tag"
    ):
        with transaction.atomic():
            # False for the second of two sweeps that meet here.
            if change(Viewer(), "waiver.expired", waiver, waiver.project, {"ending": Ending.EXPIRED}):
                _announce_expiry(waiver, now)


def _announce_expiry(waiver: Waiver, now: datetime) -> None:
    """Not for subjects that a renewal goes on covering."""
    renewed = Cover.objects.filter(
        waiver__project=waiver.project_id, waiver__dimension=waiver.dimension, until__gt=now
    )
    lasted = Subject.objects.filter(
        pk__in=waiver.covers.filter(ending="").values("subject"), archived_at=None
    )
    lasted = lasted.exclude(pk__in=renewed.values("subject")).order_by("id")
    if first := list(lasted[:_SUBJECTS_NAMED]):
        send_expiry_message(waiver, first, lasted.count())


def cover(waiver: Waiver, subject_ids: Iterable[int], now: datetime) -> None:
    terms = {"waiver_id": waiver.pk, "since": now, "until": waiver.expires_at, "ending": ""}
    insert(Cover, [{**terms, "subject_id": subject_id} for subject_id in subject_ids])


def cover_tagged(waiver: Waiver, tagged: QuerySet[Subject], now: datetime) -> None:
    """A subject that lost this waiver by getting worse does not win it back by being tagged again."""
    with_it = [each.pk for each in waiver.project.adoptions.all() if waiver.dimension in each.rubric.by_key]
    forfeited = waiver.covers.filter(ending=Ending.WORSENED).values("subject")
    eligible = tagged.filter(adoption__in=with_it).exclude(pk__in=forfeited)
    cover(waiver, eligible.values_list("id", flat=True), now)


def end_covers(covers: QuerySet[Cover], ending: Ending, now: datetime) -> None:
    covers.filter(until__gt=now).update(until=now, ending=ending)


def _check_expiry(expires_on: date, now: datetime) -> None:
    today = now.date()
    last = today + timedelta(days=limits.WAIVER_DAYS)
    if not today <= expires_on <= last:
        raise Invalid(FieldError("/expires_on", f"Choose a day from {today} to {last}."))


def _terms(waiver: Waiver) -> dict[str, Any]:
    return {"reason": waiver.reason, "expires_on": waiver.expires_on}
