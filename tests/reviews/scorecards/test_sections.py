import pytest

from reviews.scorecards.formats.reading import read_scorecards
from scoring.shipped import shipped_rubric
from tests.bodies import PAGE

TABLE = "| Dimension | Score | Evidence |\n|---|---|---|\n| Write Path | 2 | a.py:1 |\n"
WIDE = "| {} | Write Path | Quality Gate |\n|---|---|---|\n| {} | 1 | 2 |\n"


def read(text):
    return read_scorecards(text.encode(), "card.md", [shipped_rubric(PAGE)])


@pytest.mark.parametrize("heading", ["Reviews", "Scores", "Past reviews", "Latest review", "Findings"])
def test_a_section_takes_the_name_of_the_heading_above_it(heading):
    cards = read("".join(f"## {name}\n### {heading}\n{TABLE}\n" for name in ("Pricing", "Docs")))
    assert [(card.subject, card.warnings) for card in cards] == [("Pricing", []), ("Docs", [])]


@pytest.mark.parametrize(("column", "value"), [("Date", "2026-01-01"), ("Reviewer", "Ann")])
def test_a_date_or_a_reviewer_is_no_subject(column, value):
    assert [card.subject for card in read(f"# Pricing\n## Reviews\n{WIDE.format(column, value)}")] == [
        "Pricing"
    ]


def test_a_note_beside_the_total_is_kept():
    [card] = read(f"# Pricing\n{TABLE}| Total | 2/20 | blocked on legal |\n")
    assert "Total: blocked on legal" in card.notes


def test_a_link_on_a_score_is_its_evidence():
    [card] = read(f"# Pricing\n{TABLE}".replace("| 2 | a.py:1 |", "| [2](https://example.com/e) | |"))
    entry = card.entries["write-path"]
    assert (entry.level, [each.location for each in entry.evidence]) == (2, ["https://example.com/e"])
