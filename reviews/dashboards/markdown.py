"""Write a report as Markdown, from its JSON document."""

from collections.abc import Sequence

from reviews.lib.markdown import as_text
from reviews.pulls.comment import Document

SECTION_TITLES = {
    "fixed": "Fixed",
    "regressed": "Regressed",
    "newly_reviewed": "Newly reviewed",
    "overdue": "Overdue",
}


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
        after = _format_position(row["after"])
        if overdue:
            facts = [after, row["due_at"][:10]]
        else:
            facts = [_format_position(row["before"]), after, row["reason"]["text"]]
        owner = as_text(row["owner"]["name"]) if row["owner"] else "Unassigned"
        link = f"[{as_text(row['title'])}]({origin}{row['href']})"
        link += " (contested)" if row["contested"] else ""
        return f"| {' | '.join([link, as_text(row['project_name']), owner, *facts])} |"

    header = ["Subject", "Project", "Owner", *(["Bucket", "Was due"] if overdue else ["From", "To", "Why"])]
    return [f"| {' | '.join(header)} |", "| --- " * len(header) + "|", *map(line, rows)] if rows else []


def _format_position(position: Document) -> str:
    if position["listed_under"] == "Unscored":
        return "Unscored"
    if not position["complete"]:
        return f"{position['listed_under']}, partly reviewed"
    return f"{position['listed_under']} {position['total']}/{position['max']}"
