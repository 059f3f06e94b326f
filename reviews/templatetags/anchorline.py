"""Tags and filters for showing documents. They are built in, so no template loads them."""

import json
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlsplit

from django import template
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import capfirst
from django.utils.timesince import timesince

from reviews.core.forms import shortened
from reviews.disputes.queries.calibration import own_brier_score, rejections_in
from reviews.lib.findings.titles import signal_title
from reviews.templatetags import charts, query_strings
from reviews.templatetags.code import diff_lines, numbered_lines
from reviews.templatetags.icons import icon
from reviews.templatetags.navigation import Navigation
from scoring.explanation import spell_level
from scoring.models import load_rubric
from scoring.rubric import Dimension, Levels
from scoring.shipped import shipped_definitions

_STEPS_SHOWN = 3

register = template.Library()
register.inclusion_tag("reviewing/parts/chart.html")(charts.history_chart)
register.inclusion_tag("agent_runs/parts/aes_chart.html")(charts.aes_chart)
register.inclusion_tag("dashboards/parts/trend.html")(charts.trend_chart)
register.inclusion_tag("dashboards/parts/shares.html")(charts.share_bar)
register.inclusion_tag("follow_ups/parts/burn_down.html")(charts.burn_down_chart)
register.simple_tag(charts.badge_shape)
register.simple_tag(charts.direction)
register.simple_tag(query_strings.query)
register.simple_tag(query_strings.scope_query)
register.simple_tag(query_strings.backlog_link)
register.simple_tag(query_strings.subject_name)
register.filter(query_strings.as_query)
register.filter(query_strings.as_parameter)
register.filter(query_strings.including)
# Tags, so that the footer in `core` need not import `disputes`.
register.simple_tag(rejections_in)
register.simple_tag(own_brier_score)
register.filter("level", spell_level)
register.filter("as_json", json.dumps)
register.filter(signal_title)
register.filter(shortened)
register.simple_tag(icon)
register.simple_tag(numbered_lines)
register.simple_tag(diff_lines)


@register.simple_tag(takes_context=True)
def navigation(context: template.Context) -> Navigation:
    return Navigation(context["viewer"], context.get("view"))


@register.filter
def query_mark(url: str) -> str:
    """Return what joins one more parameter to a URL."""
    return "&" if "?" in url else "?"


@register.simple_tag
def option_tags(options: Iterable[Sequence[Any]], chosen: str) -> SafeString:
    """Render the options of a select, from each one's value and label. A loop in a template is far slower."""
    return SafeString("".join(_option(value, label, value == chosen) for value, label, *_ in options))


@lru_cache(maxsize=4096, typed=True)
def _option(value: str, label: str, is_chosen: bool) -> SafeString:
    return format_html('<option value="{}"{}>{}</option>', value, " selected" * is_chosen, label)


@register.filter
def host(url: str | None) -> str:
    return urlsplit(url or "").netloc


@register.simple_tag
@lru_cache(maxsize=32)
def bucket(name: str | None, outdated: bool = False) -> SafeString:
    if outdated and name in ("Healthy", None):
        return SafeString('<span class="bucket bucket-unscored">Outdated</span>')
    name = name or "Unscored"
    return format_html('<span class="bucket bucket-{}">{}</span>', name.lower(), name)


@register.simple_tag
def strip(row: Mapping[str, Any]) -> SafeString:
    """Render a subject's levels as a row of labelled cells, or a task's blockers."""
    if row["task"]:
        codes = row["result"]["known_blockers"] if "result" in row else row["task"]["known_blockers"]
        return format_html('<span class="friction" title="{0}">{0}</span>', ", ".join(map(words, codes)))
    rubric = f"{row['rubric']}@{row['rubric_version']}"
    return _strip(rubric, tuple(row["levels"].items()), tuple(row["contested"]))


@lru_cache(maxsize=1024)
def _strip(rubric: str, levels: tuple[tuple[str, int | None], ...], contested: tuple[str, ...]) -> SafeString:
    dimensions = load_rubric(rubric).dimensions
    cells = [_cell(dimension, dict(levels), contested) for dimension in dimensions]
    labels = _short_titles(tuple(each.title for each in dimensions))
    return format_html(
        '<span class="strip" role="img" aria-label="{}">{}</span>',
        ", ".join(label for _, label, _ in cells),
        SafeString("".join(map(_strip_cell, cells, labels))),
    )


def _short_titles(titles: tuple[str, ...]) -> tuple[str, ...]:
    """Cut titles to their first words, if there are too many to fit and those words differ."""
    firsts = tuple(title.split()[0] for title in titles)
    return firsts if len(titles) > 6 and len(set(firsts)) == len(titles) else titles


@lru_cache(maxsize=1024)
def _strip_cell(cell: tuple[str, str, str], label: str) -> SafeString:
    return format_html('<span title="{1}"><b class="cell cell-{0}">{2}</b>{3}</span>', *cell, label)


@register.simple_tag
def total(row: Mapping[str, Any]) -> SafeString:
    if row["levels"] or (row["task"] and row["task"]["aes"] is not None):
        return SafeString(f'{row["total"]:d}<span class="muted">/{row["max"]:d}</span>')
    return SafeString()


@register.simple_tag
def remarks(row: Mapping[str, Any], detailed: bool) -> SafeString:
    """Render the labels after a backlog row's title. A template would take a fifth of the page's time."""
    coverage, is_task = row["coverage"], bool(row["task"])
    is_uncovered = coverage != "current" and (coverage != "outdated" or row["bucket"])
    criticality = row["criticality"]
    labels = [
        ("tag alarm", criticality == "critical" and "critical"),
        ("tag", criticality in ("high", "low") and f"{criticality} criticality"),
        ("tag", is_uncovered and not is_task and words(coverage)),
        ("tag", row["capped_by"] and "capped"),
        ("tag disputed", row["contested"] and "contested"),
        ("tag alarm", row["disagreement"] and f"{'reviews' if is_task else 'runs'} disagree"),
    ]
    if detailed:
        labels += [("tag", row["low_confidence"] and not is_task and "low confidence")]
        labels += [("tag verified", row["verified_scores"] and f"{row['verified_scores']} verified")]
        labels += (("tag", f"{words(name)} waived") for name in row["waived_dimensions"])
        labels += (("tag given", name) for name in row["tags"])
    held = f"Held down by {', '.join(row['capped_by'])}"
    return SafeString(" ".join(_span(kind, text, held * (text == "capped")) for kind, text in labels if text))


@lru_cache(maxsize=1024)
def _span(kind: str, text: str, title: str) -> SafeString:
    title_attribute = title and format_html(' title="{}"', title)
    return format_html('<span class="{}"{}>{}</span>', kind, title_attribute, text)


@register.simple_tag
def cell(dimension: Dimension, levels: Levels, contested: Container[str] = ()) -> SafeString:
    return format_html(
        '<span class="cell cell-{0}" role="img" title="{1}" aria-label="{1}">{2}</span>',
        *_cell(dimension, levels, contested),
    )


@register.inclusion_tag("dashboards/parts/heat_map.html")
def heat_map(document: Mapping[str, Any], project: str | None) -> dict[str, Any]:
    columns = load_rubric(f"{document['rubric']}@{document['rubric_version']}").dimensions
    rows = []
    for row in document["rows"]:
        # A row may be under an older version of the rubric, whose top levels differ.
        own = load_rubric(f"{row['rubric']}@{row['rubric_version']}").by_key
        cells = [_cell(own.get(each.key, each), row["levels"], row["contested"]) for each in columns]
        rows.append({**row, "cells": cells})
    return {"columns": document["columns"], "rows": rows, "project": project}


def _cell(dimension: Dimension, levels: Levels, contested: Container[str]) -> tuple[str, str, str]:
    """Return the CSS class suffix, the label and the visible text for one level."""
    if dimension.key not in levels:
        return "open", f"{dimension.title}: unscored", ""
    level = levels[dimension.key]
    shade, words, mark = "na", f"{dimension.title}: N/A", "–"
    if level is not None:
        shade, mark = str(-(-4 * level // dimension.top)), str(level)
        words = f"{dimension.title}: {level} of {dimension.top}"
    if dimension.key in contested:
        return f"{shade} contested", f"{words}, contested", mark
    return shade, words, mark


@register.filter
def percent(ratio: float | None) -> str:
    return "–" if ratio is None else f"{float(ratio):.0%}"


@register.filter
def figure(ratio: float | None, sign: str = "") -> str:
    """Format a number to two places. Pass "+" to always show its sign."""
    return "–" if ratio is None else format(ratio, f"{sign}.2f")


@register.filter
def when(stamp: str | None) -> SafeString:
    """Render a timestamp as its age if it is under a week old, or else as its date."""
    if not stamp:
        return SafeString("Never")
    then = datetime.fromisoformat(stamp).astimezone(UTC)
    age = timezone.now() - then
    text = day(stamp)
    if timedelta(0) <= age < timedelta(days=7):
        text = "just now" if age < timedelta(minutes=1) else f"{timesince(then, depth=1)} ago"
    return format_html('<time datetime="{}" title="{}">{}</time>', stamp, f"{then:%Y-%m-%d %H:%M} UTC", text)


@register.filter
def day(stamp: str) -> str:
    given = date.fromisoformat(stamp[:10])
    return f"{given.day} {given:%b %Y}"


@register.filter
def last_day(stamp: str) -> str:
    """Format the last day of a period that ends at midnight."""
    return day((datetime.fromisoformat(stamp) - timedelta(seconds=1)).isoformat())


@register.filter
def moment(stamp: str) -> SafeString:
    return format_html('<time datetime="{}">{}, {}</time>', stamp, day(stamp), stamp[11:16])


@register.simple_tag
def due(deadline: Mapping[str, Any]) -> SafeString:
    if deadline["waived_until"]:
        return format_html('<span class="muted">waived until {}</span>', last_day(deadline["waived_until"]))
    if not (due_at := deadline["due_at"]):
        return SafeString("")
    left = datetime.fromisoformat(due_at) - timezone.now()
    late = left <= timedelta(0)
    # To the nearest day, so that a new P0 has its 7 days and not 6.
    days = (abs(left) + timedelta(hours=12)).days
    span = f"{days:,} day{pluralize(days)}"
    text = (f"{span} overdue" if days else "overdue") if late else f"due in {span if days else 'hours'}"
    css = "late" if late else "muted"
    return format_html('<time class="{}" datetime="{}" title="{}">{}</time>', css, due_at, day(due_at), text)


@register.filter
def code(text: str) -> SafeString:
    """Escape text, and turn its backtick spans into code elements."""
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))  # noqa: S308 (escaped first)


@register.simple_tag
def plan_parts(follow_ups: list[Mapping[str, Any]]) -> dict[str, list[Mapping[str, Any]]]:
    """Split a plan into what is shown at once, the way up and what reviewers added, and the rest."""
    open_ones = [each for each in follow_ups if each["state"] == "open"]
    way_up = [each for each in follow_ups if each["lift"]] or open_ones[:_STEPS_SHOWN]
    first = [each for each in follow_ups if each in way_up or (each["author"] and each in open_ones)]
    return {"first": first, "rest": [each for each in follow_ups if each not in first]}


@register.filter
def get(mapping: Mapping[str, Any], key: str) -> Any:
    return mapping.get(key) if mapping else None


@register.filter
def by_name(mapping: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """Return sorted items. In a template, `.items` would find a user's key named "items" instead."""
    return sorted(mapping.items())


@register.filter
def of_dimension(documents: Iterable[Mapping[str, Any]] | None, key: str) -> list[Mapping[str, Any]]:
    return [document for document in documents or () if document["dimension"] == key]


@register.filter
def any_checked(evidence: Iterable[Mapping[str, Any]]) -> bool:
    return any(each["check"]["state"] != "unchecked" for each in evidence)


@register.filter
def words(key: str) -> str:
    return key.replace("_", " ").replace("-", " ")


@register.filter
def dimension_title(key: str) -> str:
    """Name a dimension on a page that does not have its rubric."""
    return _shipped_titles().get(key) or capfirst(words(key))


@cache
def _shipped_titles() -> dict[str, str]:
    return {each["key"]: each["title"] for rubric in shipped_definitions() for each in rubric["dimensions"]}


@register.filter
def field_name(key: str) -> str:
    plain = {"forge": "repository host", "slug": "short name", **_shipped_titles()}
    return plain.get(key) or words(key)


@register.filter
def flattened(document: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Flatten nested objects into dotted names and their values."""
    for name, value in document.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
