"""The backlog and a report for use elsewhere, written from their JSON documents."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from reviews.lib.markdown import as_text
from reviews.lib.spreadsheets import Cell, as_csv
from reviews.pulls.comment import Document
from scoring.explanation import spell_level

_COLUMNS = (
    *(
        "ref",
        "project",
        "subject",
        "title",
        "url",
        "rubric",
        "rubric_version",
        "bucket",
        "listed_under",
        "total",
    ),
    *(
        "max",
        "scaled",
        "rating",
        "capped_by",
        "coverage",
        "low_confidence",
        "disagreement",
        "contested",
        "owner",
        "tags",
        "open_since",
    ),
    *("due_at", "overdue", "waived_until", "waived_dimensions", "reviewed_at", "changed_at"),
)
_TASK_COLUMNS = {
    "site": "site",
    "task": "key",
    "aes": "aes",
    "freshness": "freshness",
    "known_blockers": "known_blockers",
}
_TIMES = ("open_since", "due_at", "waived_until", "reviewed_at", "changed_at")
SECTION_TITLES = {
    "fixed": "Fixed",
    "regressed": "Regressed",
    "newly_reviewed": "Newly reviewed",
    "overdue": "Overdue",
}


def backlog_as_csv(rows: Iterable[Document], dimensions: Sequence[str], origin: str) -> Iterator[bytes]:
    def cells(row: Document) -> list[Cell]:
        levels = row["levels"]
        return [
            *(_cell(name, row[name]) for name in _COLUMNS),
            *(_cell(name, row["task"] and row["task"][name]) for name in _TASK_COLUMNS.values()),
            origin + row["href"],
            *(spell_level(levels[key]) if key in levels else None for key in dimensions),
        ]

    return as_csv([*_COLUMNS, *_TASK_COLUMNS, "link", *dimensions], map(cells, rows))


def _cell(name: str, value: Any) -> Cell:
    if isinstance(value, list):
        return ", ".join(value)
    if value and name == "owner":
        return str(value["username"])
    if value and name in _TIMES:
        # A spreadsheet takes this for a time, and one with a T and a zone for text.
        return f"{value[:10]} {value[11:19]}"
    cell: Cell = value
    return cell


def report_as_markdown(report: Document, origin: str) -> str:
    scope = [f"{name} {as_text(report[name])}" for name in ("project", "tag", "owner") if report[name]]
    lines = [f"# Agent readiness, {report['from']} to {report['to']}", ""]
    lines += [f"For {', '.join(scope) or 'all projects'}.", ""]
    for name, title in SECTION_TITLES.items():
        section = report[name]
        lines += [f"## {title} ({section['count']:,})", ""]
        lines += _table(section["results"], origin, overdue=name == "overdue") or ["None."]
        if left_out := section["count"] - len(section["results"]):
            lines += ["", f"And {left_out:,} more, none of them worse."]
        lines.append("")
    return "\n".join(lines)


def _table(rows: Sequence[Document], origin: str, *, overdue: bool) -> list[str]:
    def line(row: Document) -> str:
        facts = (
            [_spell(row["after"]), row["due_at"][:10]]
            if overdue
            else [_spell(row["before"]), _spell(row["after"]), row["reason"]["text"]]
        )
        owner = as_text(row["owner"]["name"]) if row["owner"] else "Unassigned"
        link = f"[{as_text(row['title'])}]({origin}{row['href']})"
        link += " (contested)" if row["contested"] else ""
        return f"| {' | '.join([link, as_text(row['project_name']), owner, *facts])} |"

    header = ["Subject", "Project", "Owner", *(["Bucket", "Was due"] if overdue else ["From", "To", "Why"])]
    return [f"| {' | '.join(header)} |", "| --- " * len(header) + "|", *map(line, rows)] if rows else []


def _spell(position: Document) -> str:
    if position["listed_under"] == "Unscored":
        return "Unscored"
    if not position["complete"]:
        return f"{position['listed_under']}, partly reviewed"
    return f"{position['listed_under']} {position['total']}/{position['max']}"
