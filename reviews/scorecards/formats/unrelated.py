"""Tell a file's cards from its other tables, which may share a word with a rubric."""

from reviews.scorecards.formats.cells import BadCell, read_level
from reviews.scorecards.formats.names import Names
from reviews.scorecards.formats.sketches import Sketch

_CHANCE_MATCHES = 2
"""How many of a checklist's rows may be named like dimensions by chance."""


def split_unrelated(sketches: list[Sketch], names: Names) -> tuple[list[Sketch], list[Sketch]]:
    """Return the cards and the other tables. With no sure card, all count as cards, to get their errors."""
    sure = [each for each in sketches if not _is_doubtful(each, names)]
    if len(sure) in (0, len(sketches)):
        return sketches, []
    in_use = {rubric.key for each in sure for rubric in names.likeliest([row.name for row in each.rows])}
    cards: list[Sketch] = []
    others: list[Sketch] = []
    for sketch in sketches:
        known = [row.name for row in sketch.rows if names.knows(row.name)]
        is_like_them = any(rubric.key in in_use for rubric in names.likeliest(known))
        is_card = not _is_doubtful(sketch, names) or (is_like_them and 2 * len(known) >= len(sketch.rows))
        (cards if is_card else others).append(sketch)
    return cards, others


def _is_doubtful(sketch: Sketch, names: Names) -> bool:
    known = [row for row in sketch.rows if names.knows(row.name)]
    if sketch.shares_table or sketch.rubric in names.rubrics or len(known) > _CHANCE_MATCHES:
        return False
    if 2 * len(known) <= len(sketch.rows):
        return True
    rubrics = names.likeliest([row.name for row in known])
    try:
        for row in known:
            read_level(
                row.score, max((each.top for rubric in rubrics for each in rubric.dimensions), default=0)
            )
    except BadCell:
        return True
    return False
