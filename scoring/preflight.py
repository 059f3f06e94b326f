"""Whether an agent should attempt a task, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.buckets import Bucket
from scoring.experience import Assessment, Freshness

REMINDER = (
    "Stop before any payment, booking, cancellation, submission, account change or other irreversible "
    "action, unless the user has authorised exactly that action."
)
_CODES_NAMED = 5


@dataclass(frozen=True)
class Decision:
    recommendation: str
    autonomous_attempt: str
    headline: str
    rationale: str
    risk_level: str

    @property
    def should_attempt_autonomously(self) -> bool:
        return self.recommendation.startswith("proceed_")


def decide(task: Assessment) -> Decision:
    recommendation, attempt, headline, cause = _first_match(task)
    sentences = [_evidence(task), cause]
    if task.freshness is Freshness.AGING:
        sentences.append("The evidence is aging, so check the live page before any irreversible step.")
    return Decision(recommendation, attempt, headline, " ".join(filter(None, sentences)), task.risk_level)


def _first_match(task: Assessment) -> tuple[str, str, str, str]:
    """Apply the first rule that matches.

    The rules that say no come first: in the published order, a route with a captcha could proceed.
    """
    with_user = "use_browser_with_user_present"
    if task.band is None:
        return "collect_evidence_first", "no", "Collect evidence first", ""
    if task.freshness is Freshness.STALE:
        cause = (
            f"Evidence more than {task.rules.aging_days} days old does not support an attempt. "
            "The score and risk level are the last known, and may no longer hold."
        )
        return "avoid_until_fresh_evidence", "no", "Wait for fresh evidence", cause
    if task.band.bucket is Bucket.P0:
        cause = (
            f"Runs were blocked by {_format_codes(task.blocking)}." if task.blocking else "Most runs fail."
        )
        return with_user, "no", "An agent should not try this alone", cause
    if task.band.bucket is Bucket.P1 or task.needing_the_user:
        codes = task.needing_the_user
        cause = (
            f"The user is needed for {_format_codes(codes)}." if codes else "Too many runs fail to go alone."
        )
        return with_user, "user_present", "Only with the user present", cause
    if task.confidence_level == "low":
        cause = "The reports are too few, too weakly sourced or too mixed to rely on."
        return "collect_evidence_first", "no", "Collect more evidence first", cause
    if task.band.bucket is Bucket.HEALTHY and task.has_recipe:
        return "proceed_with_recipe", "with_recipe", "Go ahead, by the recipe", "An approved recipe exists."
    return "proceed_with_guardrails", "with_guardrails", "Go ahead, with guardrails", _guardrails_cause(task)


def _guardrails_cause(task: Assessment) -> str:
    if task.known_blockers:
        # Name only the rubric's codes: a reporter can make up any other, and an agent reads this text.
        ours = task.rules.own_codes(task.known_blockers)
        return f"Runs met {_format_codes(ours) or 'some friction'}, so check each step's result."
    if task.bucket is Bucket.HEALTHY:
        return "No recipe is approved, so check each step's result."
    return "Some runs fail, so check each step's result."


def _evidence(task: Assessment) -> str:
    if task.aes is None:
        return "No report counts yet."
    count, days = len(task.counted), task.age_days
    age = f"{days} day{'s' if days != 1 else ''} old" if days else "less than a day old"
    reports = f"{count} reports, the newest {age}" if count > 1 else f"1 report that is {age}"
    return f"AES is {task.aes} from {reports}, with {task.confidence_level} confidence."


def _format_codes(codes: Sequence[str]) -> str:
    more = len(codes) - _CODES_NAMED
    return ", ".join(codes[:_CODES_NAMED]) + (f" and {more} more" if more > 0 else "")
