"""Record agents' runs, and decide which of them count."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from reviews.agent_runs.queries.tasks import require_reporter
from reviews.core.operations.changes import change, lock
from reviews.core.operations.enqueueing import outdate_standings
from reviews.core.operations.events import log
from reviews.core.operations.rates import Allowance, spend
from reviews.core.queries.lookup import lock_in_order
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.lib.errors import Conflict, FieldError, Invalid
from reviews.models import Project, Run, Scope, Task
from reviews.projects.operations.subjects import NewSubject, insert_subjects
from scoring.run_rules import RunRules
from scoring.shipped import TASK_RUBRIC


def limit_anonymous_reports(*, project: Project, address: str) -> None:
    """Rate-limit anonymous reports. Call it before reading the body, so that errors and dry runs count."""
    window = limits.ANONYMOUS_REPORT_WINDOW
    spend(
        Allowance(f"reports to {project.pk} from {address}", limits.ANONYMOUS_REPORTS_PER_ADDRESS, window),
        Allowance(f"reports to {project.pk}", limits.ANONYMOUS_REPORTS_PER_PROJECT, window),
        what="reports with no token",
        now=timezone.now(),
    )


@transaction.atomic
def report_run(
    *,
    viewer: Viewer,
    project: Project,
    site: str,
    task: str,
    outcome: str,
    friction: Sequence[str] = (),
    source_tier: str = "",
    occurred_at: datetime | None = None,
    **details: Any,
) -> Run:
    require_reporter(viewer, project)
    now = timezone.now()
    if viewer.is_anonymous:
        occurred_at = now
    elif occurred_at and occurred_at > now + limits.CLOCK_SKEW:
        detail = f"This is in the future: the server's time is {now:%Y-%m-%dT%H:%M:%SZ}. Check its time zone."
        raise Invalid(FieldError("/occurred_at", detail))
    occurred_at = min(occurred_at or now, now)

    locked_task = lock_or_create_task(viewer, project, site, task)
    rules = locked_task.subject.rubric.run_rules
    tier = _tier_for(viewer, rules, source_tier)
    run = Run.objects.create(
        task=locked_task,
        project=project,
        sender=viewer.account,
        tier=tier,
        claimed_tier=source_tier,
        outcome=outcome,
        friction=list(dict.fromkeys(map(rules.spell_friction, friction))),
        occurred_at=occurred_at,
        day=occurred_at.date(),
        details=details,
        eligible=not rules.tiers[tier].needs_trust,
    )
    type_ = "run.received" if viewer.is_anonymous else "run.reported"
    after = {"outcome": outcome, "tier": tier}
    log(viewer, type_, run.ref, locked_task.subject, known_as=run.known_as, after=after)
    if run.eligible:
        _update_contenders(locked_task, tier)
    return run


@transaction.atomic
def trust_run(*, viewer: Viewer, run: Run) -> Run:
    _lock_for_reviewer(viewer, run)
    if not run.task.subject.rubric.run_rules.tiers[run.tier].needs_trust:
        raise Conflict(f"A report of the tier {run.tier} needs no trust.", suggestion="Leave it as it is.")
    if run.dismissal:
        raise Conflict("This report was dismissed.", suggestion="Restore it first.")
    return _update_run(viewer, "run.trusted", run, {"trusted": True})


@transaction.atomic
def dismiss_run(*, viewer: Viewer, run: Run, reason: str, erase: bool = False) -> Run:
    """Stop a run from counting. A manager may also `erase` it, if it holds a secret that was not detected."""
    _lock_for_reviewer(viewer, run)
    if erase:
        viewer.require(Scope.MANAGE, run.project)
        _erase(viewer, run)
    return _update_run(viewer, "run.dismissed", run, {"dismissal": reason})


@transaction.atomic
def restore_run(*, viewer: Viewer, run: Run) -> Run:
    _lock_for_reviewer(viewer, run)
    return _update_run(viewer, "run.restored", run, {"dismissal": ""})


def lock_or_create_task(viewer: Viewer, project: Project, site: str, key: str) -> Task:
    """Lock a task, creating it if it is new. The caller checks permissions.

    An archived task is returned too: archiving only hides it from the backlog, and preflight needs its runs.
    """
    subject_ids = project.tasks.filter(site=site, key=key).values_list("subject", flat=True)
    subject_id = subject_ids.first()
    if subject_id is None:
        # If two first reports race, the second waits here and then finds the task.
        lock(project)
        subject_id = subject_ids.first() or _add_task(viewer, project, site, key)
    task = lock_task(project, subject_id)
    if not task.vouched_for and not viewer.is_anonymous:
        task.vouched_for = True
        task.save(update_fields=["vouched_for"])
        outdate_standings([task.subject])
    return task


def lock_task(project: Project, subject_id: int) -> Task:
    subject = lock_in_order(project.subjects.select_related("adoption")).get(pk=subject_id)
    # A separate query: a join would return the task as it was before the wait for the lock.
    task = Task.objects.get(subject=subject)
    task.subject = subject
    return task


def _add_task(viewer: Viewer, project: Project, site: str, key: str) -> int:
    new = NewSubject(f"{key} on {site}"[: limits.TITLE])
    [subject] = insert_subjects(viewer, project, TASK_RUBRIC, [new]).created
    Task.objects.create(subject=subject, project=project, site=site, key=key)
    return subject.pk


def _tier_for(viewer: Viewer, rules: RunRules, claimed: str) -> str:
    if viewer.is_anonymous:
        return rules.anonymous_tier
    if viewer.token is None and not viewer.is_operator:
        return rules.observed_tier
    claimed = claimed or rules.default_tier
    if viewer.token is None or viewer.is_full_admin:
        return claimed
    return rules.no_higher_than(claimed, viewer.token.highest_tier or rules.default_tier)


def _lock_for_reviewer(viewer: Viewer, run: Run) -> None:
    viewer.require(Scope.REVIEW, run.project)
    viewer.refuse_bots("decide whether a report counts")
    task = lock_task(run.project, run.task_id)
    lock(run)
    run.task = task


def _update_run(viewer: Viewer, type_: str, run: Run, values: dict[str, Any]) -> Run:
    task = run.task
    if change(viewer, type_, run, task.subject, values):
        run.eligible = run.report.barred_under(task.subject.rubric.run_rules) is None
        run.save(update_fields=["eligible"])
        _update_contenders(task, run.tier)
    return run


def _erase(viewer: Viewer, run: Run) -> None:
    run.details, run.friction = {}, run.task.subject.rubric.run_rules.own_codes(run.friction)
    run.save(update_fields=["details", "friction"])
    _update_contenders(run.task, run.tier)
    log(viewer, "run.erased", run.ref, run.task.subject, known_as=run.known_as)


def _update_contenders(task: Task, tier: str) -> None:
    """Store a tier's newest eligible runs on the task. This reads at most the tier's cap from an index."""
    cap = task.subject.rubric.run_rules.tiers[tier].cap
    eligible = Run.objects.filter(task=task.pk, tier=tier, eligible=True)
    newest = eligible.defer("details").order_by("-occurred_at", "-id")
    others = [each for each in task.contenders if each["tier"] != tier]
    task.contenders = [*others, *(Task.as_contender(run.report) for run in newest[:cap])]
    task.counted_at, task.vouched_for = timezone.now(), task.vouched_for or bool(task.contenders)
    task.save(update_fields=["contenders", "counted_at", "vouched_for"])
    outdate_standings([task.subject])
