"""Which ladders hold for a rubric."""

from functools import cache
from typing import Any

from reviews.lib.findings import page_ladders as of_pages
from reviews.lib.findings import repo_ladders as of_checkouts
from reviews.lib.findings.signals import Signals, Source, signals_as_json
from reviews.lib.findings.suggestions import Ladders, suggest_all
from scoring.rubric import Rubric
from scoring.shipped import shipped_rubric

_LADDERS: dict[str, dict[str, Ladders]] = {
    Source.PAGE: {"agent-first-page": of_pages.PAGE, "agent-surface": of_pages.SURFACE},
    Source.REPO: {"agent-surface": of_checkouts.SURFACE},
}
_shipped = cache(shipped_rubric)


def ladders_for(source: str, rubric: Rubric) -> Ladders:
    """A ladder follows the shipped anchors, and says nothing of a dimension whose anchors are others."""
    ladders = _LADDERS[source].get(rubric.key, {})
    return {
        key: ladders[key]
        for key, dimension in rubric.by_key.items()
        if key in ladders and dimension.anchors == _shipped(rubric.key).by_key[key].anchors
    }


def report_on(source: str, rubric_key: str, signals: Signals) -> dict[str, Any]:
    """What the `probe` commands print."""
    suggestions = suggest_all(_LADDERS[source][rubric_key], signals)
    return {
        "rubric": rubric_key,
        "signals": signals_as_json(signals),
        "suggestions": [each.as_json() for each in suggestions],
    }
