"""Invented subjects and reviews for the demo. The same number always gives the same subject."""

import sys
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

import yaml

from reviews.lib.citations import Citation, Kind
from reviews.lib.entries import Entry
from scoring.buckets import Bucket
from scoring.engine import calculate
from scoring.rubric import Dimension, Rubric

REVIEWERS = "ABC"
OLDEST = timedelta(days=300)
"""No invented review is older."""
_TAGS = ("public", "docs", None, "billing", "public", None, "internal")
_EVERY_NTH_IS_OUTDATED = 14
HOST = "invented.example"
_SITE = f"https://{HOST}/"
_EVERY_NTH_IS_A_PROJECT = 6
_PARTLY_REVIEWED = "partly reviewed"
# The first four give even the smallest demo every bucket. None is a subject that was never reviewed.
_FATES = (
    *(Bucket.P1, Bucket.P0, Bucket.P2, Bucket.HEALTHY, Bucket.P1, Bucket.P2, Bucket.P1, Bucket.P2, Bucket.P1),
    *(Bucket.P2, _PARTLY_REVIEWED, Bucket.P1, Bucket.P0, Bucket.P2, Bucket.P1, Bucket.HEALTHY, None),
)
_TYPICAL_SHARE = {Bucket.P0: 0.15, Bucket.P1: 0.5, Bucket.P2: 0.68, Bucket.HEALTHY: 0.95}


@dataclass(frozen=True)
class InventedSubject:
    number: int
    rubric: str
    title: str
    slug: str
    url: str
    paths: list[str]

    @property
    def owner(self) -> int | None:
        """One of the reviewers, or nobody."""
        place = self.number % (len(REVIEWERS) + 1)
        return place if place < len(REVIEWERS) else None

    @property
    def tag(self) -> str | None:
        return _TAGS[self.number % len(_TAGS)]


@dataclass(frozen=True)
class InventedReview:
    reviewer: int
    age: timedelta
    summary: str
    entries: list[Entry]


@dataclass(frozen=True)
class InventedRun:
    age: timedelta
    tier: str
    outcome: str
    friction: list[str]


@dataclass(frozen=True)
class InventedTask:
    key: str
    runs_through: str
    runs: list[InventedRun]
    recipe: dict[str, Any]

    @property
    def slug(self) -> str:
        return f"{self.key} on {HOST}".replace(".", "-").replace(" ", "-")


def invent_tasks(count: int) -> dict[int, InventedTask]:
    """The few of the first `count` numbers that stand for a task, in place of a page."""
    return {
        each["number"]: InventedTask(
            each["key"],
            each["runs_through"],
            [
                InventedRun(timedelta(days=days, hours=2), tier, outcome, friction)
                for days, tier, outcome, *friction in each["runs"]
            ],
            each.get("recipe", {}),
        )
        for each in _words()["tasks"]
        if each["number"] < count
    }


def invent_subject(number: int) -> InventedSubject:
    cycle, place = divmod(number, _EVERY_NTH_IS_A_PROJECT)
    is_project = place == _EVERY_NTH_IS_A_PROJECT - 1
    rubric, folder, nth = (
        ("agent-surface", "packages", cycle) if is_project else ("agent-first-page", "routes", number - cycle)
    )
    names, editions = _words()["names"][rubric], _words()["editions"]
    lap, index = divmod(nth, len(names))
    title = names[index]
    if lap:
        series, edition = divmod(lap - 1, len(editions))
        title += f" ({editions[edition]}{f' {series + 1}' if series else ''})"
    slug = "-".join(title.lower().replace("(", "").replace(")", "").split())
    return InventedSubject(number, rubric, title, slug, _SITE + slug, [f"{folder}/{slug}/**"])


def is_invented(slug: str, url: str) -> bool:
    return url == _SITE + slug or any(slug == task.slug for task in invent_tasks(sys.maxsize).values())


def invent_history(subject: InventedSubject, rubric: Rubric, count: int = 0) -> list[InventedReview]:
    """Reviews that lead to the subject's bucket, oldest first. With no `count`, there are up to three."""
    fate = _FATES[subject.number % len(_FATES)]
    if fate is None and not count:
        return []
    dice = Random(subject.number)  # noqa: S311 (repeatable, not secret)
    if isinstance(fate, Bucket):
        levels = _levels_for(rubric, fate, dice)
    else:
        levels = {each.key: dice.randint(0, 2) for each in dice.sample(rubric.dimensions, 2)}

    # Worked backwards from today's levels: each later review moved one dimension.
    later: list[InventedReview] = []
    age = timedelta(days=dice.randint(0, 30), minutes=dice.randint(5, 1400))
    if subject.number % _EVERY_NTH_IS_OUTDATED == _EVERY_NTH_IS_OUTDATED - 1:
        age += timedelta(days=100)
    usual = dice.choice((0, 1, 1, 2)) if subject.number >= len(Bucket) else 2
    for _ in range(count - 1 if count else usual):
        key = dice.choice([key for key, level in levels.items() if level is not None])
        level = levels[key] or 0
        fell = level == 0 or (level < rubric.by_key[key].top and dice.random() < 0.2)
        summary = dice.choice(_words()["summaries"]["fell" if fell else "rose"])
        later.append(_review(subject, rubric, {key: level}, age, summary, dice))
        levels[key] = level + 1 if fell else level - 1
        age += timedelta(days=dice.randint(12, 60))
    return [_review(subject, rubric, levels, age, "First review.", dice), *reversed(later)]


def _levels_for(rubric: Rubric, bucket: Bucket, dice: Random) -> dict[str, int | None]:
    def roll(dimension: Dimension) -> int | None:
        if dimension.not_applicable_when and dice.random() < 0.2:
            return None
        return min(max(round(dice.gauss(_TYPICAL_SHARE[bucket], 0.22) * dimension.top), 0), dimension.top)

    while True:
        levels = {dimension.key: roll(dimension) for dimension in rubric.dimensions}
        if calculate(rubric, levels).bucket is bucket:
            return levels


def _review(
    subject: InventedSubject,
    rubric: Rubric,
    levels: dict[str, int | None],
    age: timedelta,
    summary: str,
    dice: Random,
) -> InventedReview:
    entries = [_entry(subject, rubric.by_key[key], level, dice) for key, level in levels.items()]
    return InventedReview(dice.randrange(len(REVIEWERS)), age, summary, entries)


def _entry(subject: InventedSubject, dimension: Dimension, level: int | None, dice: Random) -> Entry:
    if level is None:
        return Entry(dimension.key, not_applicable=dimension.not_applicable_when)
    file, *findings = _words()["findings"][dimension.key]
    if level == 0:
        cited = Citation(Kind.URL.value, subject.url, findings[0])
    else:
        line = dice.randint(3, 120)
        location = f"{subject.paths[0].removesuffix('**')}{file}:{line}-{line + dice.randint(2, 30)}"
        cited = Citation(Kind.FILE.value, location, findings[level])
    return Entry(
        dimension.key, level, confidence=dice.choice(("high", "high", "medium", "low")), evidence=(cited,)
    )


@cache
def _words() -> Any:
    return yaml.safe_load((files("reviews.pages") / "demo_data.yaml").read_bytes())
