"""Explain a result in words."""

from collections.abc import Sequence

from scoring.engine import Result
from scoring.rubric import Levels, Rubric


def explain(result: Result) -> str:
    if not result.levels:
        return "No dimension has been scored yet."
    return _explain_complete(result) if result.complete else _explain_partial(result)


def spell_level(level: int | None) -> str:
    return "N/A" if level is None else str(level)


def warnings_for(rubric: Rubric, levels: Levels) -> list[str]:
    return [
        f"{dimension.title} applies to every {rubric.subject_noun}, says the rubric's publisher. "
        "If it is only not built yet, score it 0."
        for dimension in rubric.dimensions
        if dimension.always_applies and levels.get(dimension.key, 0) is None
    ]


def _explain_complete(result: Result) -> str:
    band = result.lowest.band
    score = f"{result.total} of {result.max}"
    if result.scaled is not None and result.max != result.rubric.scale:
        score += f", scaled to {result.scaled} of {result.rubric.scale},"
    verdict = f"{band.bucket} ({band.lowest}–{band.highest})"
    opening = f"{score} rates {band.rating} and" if band.rating else score
    if result.capped_by:
        capping = _capping(result, result.capped_by)
        return f"{opening} would fall in {verdict}, but {capping} it at {result.bucket}."
    return f"{opening} falls in {verdict}."


def _explain_partial(result: Result) -> str:
    lowest, highest = result.lowest, result.highest
    buckets = f"{lowest.bucket} to {highest.bucket}"
    if lowest.bucket is highest.bucket:
        buckets = f"{lowest.bucket} either way"
    sentence = (
        f"With {len(result.unscored)} of {len(result.rubric.dimensions)} dimensions still open, "
        f"the total can end from {lowest.total} to {highest.total} of {result.max}: {buckets}"
    )
    if capping := [key for key in highest.capped_by if key in result.levels]:
        sentence += f", as {_capping(result, capping)} it"
    return f"{sentence}."


def _capping(result: Result, keys: Sequence[str]) -> str:
    *others, last = (f"the {result.levels[key]} in {result.rubric.by_key[key].title}" for key in keys)
    return f"{', '.join(others)} and {last} cap" if others else f"{last} caps"
