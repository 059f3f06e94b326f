"""Tags and filters for showing documents. They are built in, so no template loads them."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urlencode

from django import template
from django.utils import timezone
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.timesince import timesince

from reviews.templatetags.charts import history_chart
from scoring.explanation import spell_level
from scoring.models import load_rubric
from scoring.rubric import Dimension, Levels

register = template.Library()
register.inclusion_tag("parts/chart.html")(history_chart)
register.filter("level", spell_level)


@register.simple_tag
def bucket(name: str | None) -> SafeString:
    name = name or "Unscored"
    return format_html('<span class="bucket bucket-{}">{}</span>', name.lower(), name)


@register.simple_tag
def strip(row: Mapping[str, Any]) -> SafeString:
    """A subject's dimensions as a row of cells."""
    dimensions = load_rubric(f"{row['rubric']}@{row['rubric_version']}").dimensions
    cells = [_cell(dimension, row["levels"]) for dimension in dimensions]
    return format_html(
        '<span class="strip" role="img" aria-label="{}">{}</span>',
        ", ".join(label for _, label, _ in cells),
        format_html_join("", '<span class="cell cell-{}" title="{}">{}</span>', cells),
    )


@register.simple_tag
def cell(dimension: Dimension, levels: Levels) -> SafeString:
    return format_html(
        '<span class="cell cell-{0}" role="img" title="{1}" aria-label="{1}">{2}</span>',
        *_cell(dimension, levels),
    )


def _cell(dimension: Dimension, levels: Levels) -> tuple[str, str, str]:
    """The shade, the words and the mark for one level."""
    if dimension.key not in levels:
        return "open", f"{dimension.title}: unscored", ""
    level = levels[dimension.key]
    if level is None:
        return "na", f"{dimension.title}: N/A", "–"
    shade = -(-4 * level // dimension.top)
    return str(shade), f"{dimension.title}: {level} of {dimension.top}", str(level)


@register.filter
def when(stamp: str | None) -> SafeString:
    """A document's time: how long ago if that is recent, else its date."""
    if not stamp:
        return SafeString("Never")
    moment = datetime.fromisoformat(stamp).astimezone(UTC)
    age = timezone.now() - moment
    text = f"{moment.day} {moment:%b %Y}"
    if timedelta(0) <= age < timedelta(days=7):
        text = "just now" if age < timedelta(minutes=1) else f"{timesince(moment, depth=1)} ago"
    return format_html(
        '<time datetime="{}" title="{}">{}</time>', stamp, f"{moment:%Y-%m-%d %H:%M} UTC", text
    )


@register.filter
def code(text: str) -> SafeString:
    """Text in which backticks mark code."""
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))  # noqa: S308 (escaped first)


@register.filter
def get(mapping: Mapping[str, Any], key: str) -> Any:
    return mapping.get(key)


@register.filter
def of_dimension(documents: Iterable[Mapping[str, Any]], key: str) -> list[Mapping[str, Any]]:
    return [document for document in documents if document["dimension"] == key]


@register.filter
def as_query(filters: Mapping[str, Any]) -> str:
    return urlencode(filters)
