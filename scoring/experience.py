"""The Agent Experience Score of a task, from reports of runs, in exact arithmetic."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

from scoring.buckets import Bucket
from scoring.engine import divide_half_up
from scoring.rubric import Band, Rubric
from scoring.run_rules import RunRules

UNKNOWN = "unknown"
_DAY = timedelta(days=1)


class Freshness(StrEnum):
    UNKNOWN = "unknown"
    FRESH = "fresh"
    AGING = "aging"
    STALE = "stale"


class LeftOut(StrEnum):
    """Why a report does not count."""

    DISMISSED = "dismissed"
    UNTRUSTED = "untrusted"
    TOO_OLD = "too_old"
    OVER_CAP = "over_cap"


@dataclass(frozen=True)
class Report:
    id: int
    """Breaks ties in time: the higher id is the newer report."""
    tier: str
    outcome: str
    friction: tuple[str, ...]
    occurred_at: datetime
    trusted: bool = False
    dismissed: bool = False

    def age_at(self, now: datetime) -> int:
        return max((now - self.occurred_at).days, 0)

    def barred_under(self, rules: RunRules) -> LeftOut | None:
        if self.dismissed:
            return LeftOut.DISMISSED
        return LeftOut.UNTRUSTED if rules.tiers[self.tier].needs_trust and not self.trusted else None


def contenders(rules: RunRules, reports: Iterable[Report]) -> list[Report]:
    """Return each tier's newest reports up to its cap, newest first. No other report can ever count."""
    taken = Counter[str]()
    kept = []
    for report in sorted(reports, key=lambda each: (each.occurred_at, each.id), reverse=True):
        if not report.barred_under(rules) and taken[report.tier] < rules.tiers[report.tier].cap:
            taken[report.tier] += 1
            kept.append(report)
    return kept


class Assessment:
    """A task's score at one moment. It shares `Result`'s main attributes, so the backlog can list both."""

    max = 100
    scaled = None
    unscored = ()

    def __init__(self, rubric: Rubric, reports: Iterable[Report], now: datetime, *, has_recipe: bool) -> None:
        self.rubric, self.rules, self.now, self.has_recipe = rubric, rubric.run_rules, now, has_recipe
        self._contenders = contenders(self.rules, reports)
        self.updated_at = self._contenders[0].occurred_at if self._contenders else None
        self.age_days = self._contenders[0].age_at(now) if self._contenders else None
        # With no recent report, end the window at the newest one, to keep the last known result.
        self._window_ends = self.updated_at if self.updated_at and self.freshness is Freshness.STALE else now
        self.counted = [each for each in self._contenders if not self._is_too_old(each)]

        self._weight_by_score: dict[Fraction, Fraction] = defaultdict(Fraction)
        for (tier, outcome), count in Counter((each.tier, each.outcome) for each in self.counted).items():
            self._weight_by_score[self.rules.outcomes[outcome]] += count * self.rules.tiers[tier].weight
        self.weight = sum(self._weight_by_score.values(), Fraction())
        self.known_blockers = sorted({code for report in self.counted for code in report.friction})

    @cached_property
    def outcome_rate(self) -> Fraction | None:
        earned = sum(score * weight for score, weight in self._weight_by_score.items())
        return earned / self.weight if self.counted else None

    @cached_property
    def aes(self) -> int | None:
        return None if self.outcome_rate is None else _hundredths(self.outcome_rate)

    @cached_property
    def confidence(self) -> Fraction:
        if not self.counted:
            return Fraction()
        agreement = max(self._weight_by_score.values()) / self.weight
        return Fraction(_hundredths(min(Fraction(1), self.weight / self.rules.full_weight) * agreement), 100)

    @property
    def sample_size(self) -> int:
        return len(self.counted)

    @property
    def confidence_level(self) -> str:
        if self.confidence <= self.rules.low_confidence_to:
            return "low"
        return "medium" if self.confidence <= self.rules.medium_confidence_to else "high"

    @property
    def freshness(self) -> Freshness:
        if self.age_days is None:
            return Freshness.UNKNOWN
        if self.age_days <= self.rules.fresh_days:
            return Freshness.FRESH
        return Freshness.AGING if self.age_days <= self.rules.aging_days else Freshness.STALE

    @property
    def blocking(self) -> list[str]:
        return [code for code in self.rules.blocking_friction if code in self.known_blockers]

    @property
    def needing_the_user(self) -> list[str]:
        return [code for code in self.rules.user_presence_friction if code in self.known_blockers]

    @property
    def dimensions(self) -> dict[str, int] | None:
        if self.aes is None:
            return None
        penalties = self.penalties
        return {
            each.key: max(self.aes - each.penalty * len(penalties[each.key]), 0)
            for each in self.rules.dimensions
        }

    @property
    def penalties(self) -> dict[str, list[str]]:
        """Return the friction codes that lower each dimension."""
        return {
            each.key: [code for code in each.friction if code in self.known_blockers]
            for each in self.rules.dimensions
        }

    @cached_property
    def band(self) -> Band | None:
        if (by_score := self._band_by_score) is None:
            return None
        ceiling = Bucket.P0 if self.blocking else Bucket.P2 if self.known_blockers else Bucket.HEALTHY
        capped = next(band for band in self.rubric.bands if band.bucket is ceiling)
        return capped if ceiling.is_worse_than(by_score.bucket) else by_score

    @property
    def band_key(self) -> str:
        return self.band.key if self.band else UNKNOWN

    @property
    def risk_level(self) -> str:
        return self.band.risk_level if self.band else UNKNOWN

    @property
    def bucket(self) -> Bucket | None:
        is_proven = self.freshness is not Freshness.STALE and self.confidence_level != "low"
        if self.band is None or (self.band.bucket is Bucket.HEALTHY and not is_proven):
            return None
        return self.band.bucket

    @property
    def capped_by(self) -> tuple[str, ...]:
        """Return the blocking friction, if that rather than the score made this a P0."""
        return tuple(self.blocking) if self.band is not self._band_by_score else ()

    @property
    def total(self) -> int:
        return self.aes or 0

    @property
    def complete(self) -> bool:
        return self.bucket is not None

    @property
    def rating(self) -> str | None:
        return self.band.rating if self.band else None

    @property
    def best_possible(self) -> Bucket:
        return self.bucket or Bucket.HEALTHY

    @property
    def worst_possible(self) -> Bucket:
        return self.bucket or Bucket.P0

    @property
    def valid_until(self) -> datetime | None:
        """Return when the passing of time will next change anything but the age."""
        if self.updated_at is None:
            return None
        ages = self.updated_at + (self.rules.fresh_days + 1) * _DAY
        drops = (report.occurred_at + (self.rules.aging_days + 1) * _DAY for report in self.counted)
        return min((moment for moment in (ages, *drops) if moment > self.now), default=None)

    def why_left_out(self, report: Report) -> LeftOut | None:
        if any(each.id == report.id for each in self.counted):
            return None
        barred = report.barred_under(self.rules)
        return barred or (LeftOut.TOO_OLD if self._is_too_old(report) else LeftOut.OVER_CAP)

    def _is_too_old(self, report: Report) -> bool:
        return report.age_at(self._window_ends) > self.rules.aging_days

    @property
    def _band_by_score(self) -> Band | None:
        bands = () if self.aes is None else self.rubric.bands
        return next((band for band in bands if band.lowest <= self.total <= band.highest), None)


def _hundredths(share: Fraction) -> int:
    return divide_half_up(100 * share.numerator, share.denominator)
