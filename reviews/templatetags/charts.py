"""The geometry of server-drawn charts."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from scoring.rubric import Rubric

_WIDTH, _HEIGHT = 340, 170
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 326, 10, 146


def history_chart(reviews: Sequence[Mapping[str, Any]], rubric: Rubric) -> dict[str, Any]:
    """The score after each review that left it complete, over the rubric's bands."""
    scored = [review for review in reversed(reviews) if review["result"]["complete"]]
    if len(scored) < 2:
        return {}
    ceiling = rubric.bands[-1].highest

    def y_of(score: float) -> int:
        # Half a point of room at each end, so that no score sits on the line between two bands.
        return round(_BOTTOM - (score + 0.5) / (ceiling + 1) * (_BOTTOM - _TOP))

    # Evenly spaced, since a burst of reviews on one day would otherwise hide each other.
    gap = (_RIGHT - _LEFT - 16) / (len(scored) - 1)
    points = [
        {
            "x": round(_LEFT + 8 + index * gap),
            "y": y_of(review["result"]["total" if rubric.scale is None else "scaled"]),
            "result": review["result"],
            "date": datetime.fromisoformat(review["observed_at"]),
        }
        for index, review in enumerate(scored)
    ]
    bands = [
        {
            "bucket": band.bucket,
            "y": y_of(band.highest + 0.5),
            "height": y_of(band.lowest - 0.5) - y_of(band.highest + 0.5),
            "middle": y_of((band.lowest + band.highest) / 2),
        }
        for band in rubric.bands
    ]
    frame = {"width": _WIDTH, "height": _HEIGHT, "left": _LEFT, "right": _RIGHT, "span": _RIGHT - _LEFT}
    return {**frame, "points": points, "bands": bands, "first": points[0], "last": points[-1]}
