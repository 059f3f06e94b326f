"""Recompute standings. These functions take no viewer, since they only derive data from stored facts."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from reviews.agent_runs.operations.links import update_disagreements
from reviews.backlog.net_changes import by_subject, rows_to_store
from reviews.backlog.notices import notify_of_standings
from reviews.backlog.operations.derivation import Derivation, Facts
from reviews.backlog.operations.rollups import update_tallies
from reviews.backlog.webhook_messages import send_standing_messages
from reviews.core.operations.bulk_insert import insert, row_of
from reviews.core.operations.events import event, log_all
from reviews.core.queries.lookup import lock_in_order
from reviews.core.viewer import Viewer
from reviews.evidence.queries import IS_VERIFIED
from reviews.models import (
    Cover,
    CurrentScore,
    FollowUp,
    Move,
    NetChange,
    Pause,
    PullRequest,
    Review,
    Score,
    Standing,
    Subject,
)
from reviews.models.subjects import STANDING_IS_DUE
from reviews.repositories.watching import ask_forge_about
from reviews.trackers.operations.requests import follow_standings
from reviews.trackers.queries import MAY_BE_TRACKED

logger = logging.getLogger(__name__)

# Small enough that a write on SQLite waits about a tenth of a second for one.
BATCH = 100


def recompute(subject_ids: list[int]) -> int:
    """Recompute those subjects that are due. Safe to repeat or reorder, since it reads the current facts."""
    batches = (subject_ids[start : start + BATCH] for start in range(0, len(subject_ids), BATCH))
    return sum(map(_recompute_batch, batches))


def recompute_all_due() -> int:
    """Recompute the subjects that a write has changed, then those whose standing has expired."""
    expired = Standing.objects.filter(valid_until__lte=timezone.now())
    return _recompute_each(Subject.objects.filter(STANDING_IS_DUE)) + _recompute_each(expired)


def _recompute_each(rows: QuerySet[Subject] | QuerySet[Standing]) -> int:
    done, last_id = 0, 0
    while batch := list(rows.filter(pk__gt=last_id).order_by("pk").values_list("pk", flat=True)[:BATCH]):
        done += _recompute_skipping_failures(batch)
        last_id = batch[-1]
    return done


def _recompute_skipping_failures(subject_ids: list[int]) -> int:
    """Halve a batch that fails, so that one bad subject blocks no other. That subject stays due."""
    try:
        return _recompute_batch(subject_ids)
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        if len(subject_ids) == 1:
            logger.exception("The standing of subject %s cannot be computed.", subject_ids[0])
            return 0
    half = len(subject_ids) // 2
    return _recompute_skipping_failures(subject_ids[:half]) + _recompute_skipping_failures(subject_ids[half:])


@transaction.atomic
def _recompute_batch(subject_ids: list[int]) -> int:
    due = Subject.objects.filter(STANDING_IS_DUE | Q(standing__valid_until__lte=timezone.now()))
    # The lock makes a second worker wait and then find nothing due, and keeps writes out meanwhile.
    # Prefetch projects: a join would return their settings from before a write that we waited for.
    locked = lock_in_order(due.filter(pk__in=subject_ids)).annotate(may_be_tracked=MAY_BE_TRACKED)
    claimed = list(locked.prefetch_related("project", "adoption", "task"))
    if not claimed:
        return 0
    now = timezone.now()
    derivations = [Derivation(facts, now) for facts in _load_facts(claimed)]
    _store_standings(derivations)
    _store_net_changes(claimed)
    _store_waivers(derivations)
    _store_follow_ups(derivations)
    update_disagreements([subject.pk for subject in claimed], now)
    send_standing_messages(derivations, now)
    notify_of_standings(derivations, now)
    follow_standings([subject.pk for subject in claimed if subject.may_be_tracked])
    done = Subject.objects.filter(pk__in=[subject.pk for subject in claimed]).update(
        computed_revision=F("revision"), computed_version=F("version"), computed_at=now, due_since=None
    )
    if repositories := {subject.repository_id for subject in claimed if subject.repository_id}:
        # After the commit, since a watch is locked last of all.
        transaction.on_commit(
            partial(ask_forge_about, PullRequest.objects.filter(repository__in=repositories))
        )
    # Last, since every worker waits for these same few rows.
    update_tallies(derivations)
    return done


def _load_facts(subjects: Iterable[Subject]) -> list[Facts]:
    facts = {subject.pk: Facts(subject) for subject in subjects}
    of_subjects = Q(subject__in=list(facts))
    columns = ("subject", "dimension", "level", "score__confidence", "contested", "is_verified")
    scores = CurrentScore.objects.filter(of_subjects).annotate(is_verified=IS_VERIFIED).values_list(*columns)
    for pk, dimension, level, confidence, contested, is_verified in scores:
        facts[pk].verified |= {dimension} if is_verified else set()
        facts[pk].contested += [dimension] if contested else []
        facts[pk].levels[dimension] = level
        facts[pk].low_confidence |= confidence == Score.Confidence.LOW
    for pk, name in Subject.tags.through.objects.filter(of_subjects).values_list("subject", "tag__name"):
        facts[pk].tags.append(name)
    for standing in Standing.objects.filter(of_subjects):
        facts[standing.subject_id].standing = standing
    unseen = Review.objects.filter(of_subjects, version__gt=F("subject__computed_version"))
    for review in unseen.defer("summary").order_by("version"):
        facts[review.subject_id].unseen_reviews.append(review)
    unlisted = [pk for pk, each in facts.items() if each.standing is None and each.subject.computed_at]
    for move in Move.objects.filter(subject__in=unlisted).order_by("id"):
        facts[move.subject_id].moves.append(move)
    for follow_up in FollowUp.objects.filter(of_subjects):
        facts[follow_up.subject_id].follow_ups.append(follow_up)
    for cover in Cover.objects.filter(of_subjects).select_related("waiver__tag"):
        facts[cover.subject_id].covers.append(cover)
    covered = [pk for pk, each in facts.items() if each.covers]
    for pause in Pause.objects.filter(subject__in=covered).order_by("since"):
        facts[pause.subject_id].pauses.append(pause.period)
    return list(facts.values())


def _store_standings(derivations: list[Derivation]) -> None:
    if archived := [each.subject.pk for each in derivations if each.standing is None]:
        Standing.objects.filter(subject__in=archived).delete()
    rows = [row_of(each.standing) for each in derivations if each.standing]
    insert(Standing, rows, replacing=["subject_id"])
    insert(Move, [row_of(move) for each in derivations for move in each.history.new_moves])


def _store_net_changes(subjects: Iterable[Subject]) -> None:
    NetChange.objects.filter(subject__in=subjects).delete()
    active = {subject.pk: subject for subject in subjects if not subject.archived_at}
    histories = by_subject(Move.objects.filter(subject__in=active))
    insert(NetChange, [row for pk, moves in histories for row in rows_to_store(active[pk], moves)])


def _store_waivers(derivations: list[Derivation]) -> None:
    ended = [(each.subject, cover) for each in derivations for cover in each.ended_covers]
    Cover.objects.bulk_update([cover for _, cover in ended], ["until", "ending"])
    server = Viewer()
    events = [
        event(server, "waiver.ended", cover.waiver.ref, subject, known_as=cover.waiver.known_as)
        for subject, cover in ended
    ]
    log_all(events)
    if changed := [each for each in derivations if each.pauses != each.facts.pauses]:
        Pause.objects.filter(subject__in=[each.subject for each in changed]).delete()
        rows = [{"subject_id": each.subject.pk, **vars(pause)} for each in changed for pause in each.pauses]
        insert(Pause, rows)


def _store_follow_ups(derivations: list[Derivation]) -> None:
    changed = [follow_up for each in derivations for follow_up in each.changed_follow_ups]
    insert(FollowUp, [row_of(follow_up) for follow_up in changed if not follow_up.pk])
    by_state: dict[str, list[int]] = defaultdict(list)
    for follow_up in (each for each in changed if each.pk):
        by_state[follow_up.state].append(follow_up.pk)
    for state, ids in by_state.items():
        closed_at = timezone.now() if state == FollowUp.State.CLOSED else None
        FollowUp.objects.filter(pk__in=ids).update(state=state, closed_at=closed_at, version=F("version") + 1)
