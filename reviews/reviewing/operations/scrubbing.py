"""Cut a secret out of every text of a project.

The tables and columns come from the models, so a new one is covered unless it is listed here.
"""

import base64
import json
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import quote, quote_plus

from django.apps import apps
from django.db.models import CharField, Field, JSONField, Model, Q, QuerySet, SlugField, TextField

from reviews.core.operations.bulk_insert import insert, row_of
from reviews.core.operations.enqueueing import outdate_all
from reviews.core.operations.slugs import first_free, slug_stem
from reviews.lib.url_parsing import InvalidURL, check_url
from reviews.models import (
    Account,
    CitationCheck,
    FilterTally,
    Job,
    OAuthAccessToken,
    OAuthCode,
    OAuthDeviceCode,
    OAuthRefreshToken,
    Project,
    Redaction,
    Repository,
    Standing,
    StoredAnswer,
    Subject,
    Tag,
    Task,
    Webhook,
)

_PLAIN_MARK = Redaction.MARK.strip("[]")
"""For names and URLs, in which brackets are not valid."""
_NAMES: Mapping[type[Model], tuple[str, ...]] = {Subject: ("slug",), Tag: ("name",), Task: ("site", "key")}
"""Columns that identify a row, and so must stay valid and distinct."""
_CREDENTIALS: Mapping[type[Model], tuple[str, ...]] = {
    Account: ("username", "password", "sso_identity"),
    CitationCheck: ("key", "cited_commit"),
    Repository: ("url", "encrypted_token"),
    StoredAnswer: ("key",),
    Webhook: ("url", "secret"),
}
_OAUTH_SECRETS = (OAuthAccessToken, OAuthCode, OAuthDeviceCode, OAuthRefreshToken)
"""Their grant may be for one project, but they hold none of its text."""
_HASHES = {
    "address_key",
    "card_digest",
    "commit",
    "content",
    "digest",
    "fingerprints",
    "head",
    "request_digest",
    "trace_id",
}
_CODES = {
    *("best_possible", "bucket", "minimum_bucket", "case", "ref", "type", "kind", "state", "role", "scopes"),
    *("events", "confidence", "dimension", "dimensions", "waived_dimensions", "contested", "left_alone"),
    *("tier", "claimed_tier", "highest_tier", "outcome", "known", "fixes", "fell", "clocks"),
}
"""Columns and JSON keys for the portal's own words, which a secret like `success` must not break."""
_OWN_KEY = re.compile(r"[a-z][a-z0-9_-]*")
_OWN_WORD = re.compile(r"[A-Za-z][a-z_.-]*")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+(Z|\+00:00)")
_SLUG_START = 8
_ROOM_FOR_SUFFIX = 6


class Replacements:
    """The forms of a secret, each with the text that replaces it."""

    def __init__(self, secret: str, names: Mapping[str, str]) -> None:
        encoded = (quote(secret), quote(secret, safe=""), quote_plus(secret))
        self._new = {**names, **dict.fromkeys((secret, *encoded), Redaction.MARK)}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(map(re.escape, sorted(self._new, key=len, reverse=True))))

    def candidates(self, column: str) -> Q:
        """Return a filter for rows that may hold a form. It uses only characters that JSON never escapes."""
        runs = {max(re.findall(r"[A-Za-z0-9]*", old), key=len) for old in self._new}
        return Q(*((f"{column}__icontains", run) for run in runs), _connector=Q.OR)

    def in_text(self, text: str) -> str:
        return self._pattern.sub(lambda found: self._new[found[0]], text)

    def in_url(self, url: str) -> str:
        """Return the URL without the secret, or nothing if what is left is no URL."""
        if not self._pattern.search(url):
            return url
        url = self._pattern.sub(_PLAIN_MARK, url)
        try:
            check_url(url)
        except InvalidURL:
            return ""
        return url

    def in_json(self, value: Any, key: str = "") -> Any:
        if isinstance(value, list):
            return [self.in_json(item, key) for item in value]
        if isinstance(value, dict):
            return {
                name if _OWN_KEY.fullmatch(name) else self.in_text(name): self.in_json(item, name)
                for name, item in value.items()
            }
        if not isinstance(value, str) or _TIMESTAMP.fullmatch(value):
            return value
        return value if key in _CODES and _OWN_WORD.fullmatch(value) else self.in_text(value)


def scrub_project(project: Project, secret: str) -> None:
    """Replace the secret wherever the project holds it. The project and its subjects must be locked."""
    urls = dict(project.subjects.values_list("id", "url"))
    replacements = Replacements(secret, _rename(project, secret))
    for model in apps.get_app_config("reviews").get_models():
        for field in _text_fields(model):
            # The backlog searches a copy of titles and URLs that has no capitals.
            is_folded = (model, field.name) == (Standing, "search_text")
            _scrub_column(
                project, model, field, Replacements(secret.casefold(), {}) if is_folded else replacements
            )
    _scrub_tag_tallies(project, replacements)
    _scrub_uploads(project, secret)
    _update_address_keys(project, urls)
    outdate_all(project.subjects.filter(archived_at=None))


def rows_of(project: Project, model: type[Model]) -> QuerySet[Any]:
    """Return a table's rows that belong to the project."""
    condition = Q(*((path, project.pk) for path in _paths_to_project(model)), _connector=Q.OR)
    if model is StoredAnswer:
        # A bulk action may span projects, so its response is stored under none.
        condition |= Q(project=None, document__regex=rf'["/]{project.slug}["/]')
    return model._default_manager.filter(condition) if condition else model._default_manager.none()


def _paths_to_project(model: type[Model]) -> list[str]:
    if model is Project:
        return ["pk"]
    if model in _OAUTH_SECRETS:
        return []
    parents = {
        field: field.related_model
        for field in model._meta.fields
        if isinstance(field.related_model, type) and field.related_model is not Account
    }
    if direct := [field.name for field, parent in parents.items() if parent is Project]:
        return direct
    paths = []
    for field, parent in parents.items():
        through = [f"{field.name}__{path}" for path in _paths_to_project(parent)]
        if through and not field.null:
            return through
        paths += through
    return paths


def _text_fields(model: type[Model]) -> Iterator["Field[Any, Any]"]:
    if model is FilterTally:
        return
    skipped = {*_HASHES, *_CODES, *_NAMES.get(model, ()), *_CREDENTIALS.get(model, ())}
    for field in model._meta.fields:
        is_text = isinstance(field, CharField | TextField | JSONField) and not isinstance(field, SlugField)
        if is_text and not field.choices and field.name not in skipped:
            yield field


def _scrub_column(
    project: Project, model: type[Model], field: "Field[Any, Any]", replacements: Replacements
) -> None:
    def scrub(value: Any) -> Any:
        if isinstance(field, JSONField):
            return replacements.in_json(value)
        if model is StoredAnswer:
            document = json.loads(value or "null")
            scrubbed = replacements.in_json(document)
            return value if scrubbed == document else json.dumps(scrubbed)
        replace = replacements.in_url if field.name.endswith("url") else replacements.in_text
        # The mark may be longer than the secret.
        return replace(value)[: field.max_length]

    rows = rows_of(project, model).filter(replacements.candidates(field.name))
    for pk, value in rows.values_list("pk", field.name):
        if (scrubbed := scrub(value)) != value:
            model._default_manager.filter(pk=pk).update(**{field.name: scrubbed})


def _rename(project: Project, secret: str) -> dict[str, str]:
    """Rename what is named after the secret, and return each new name by the old one."""
    renamed: dict[str, str] = {}
    for model, columns in _NAMES.items():
        rows = rows_of(project, model)
        for column in columns:
            names = set(rows.values_list(column, flat=True))
            length = getattr(model, column).field.max_length - _ROOM_FOR_SUFFIX
            for old, pattern in _names_with_secret(rows, column, secret):
                new = first_free(re.sub(pattern, _PLAIN_MARK, old, flags=re.IGNORECASE)[:length], names)
                rows.filter(**{column: old}).update(**{column: new})
                names.add(new)
                renamed[old] = new
    return renamed


def _names_with_secret(rows: QuerySet[Any], column: str, secret: str) -> list[tuple[str, str]]:
    """Return each name that holds the secret, with a pattern for the part that does."""
    holding = rows.filter(**{f"{column}__icontains": secret}).values_list(column, flat=True)
    found = dict.fromkeys(holding, re.escape(secret))
    if rows.model is Subject and (start := slug_stem(secret, "")[:_SLUG_START]):
        # A slug that was made from a title or URL has the secret in another spelling, and perhaps cut short.
        derived = rows.filter(Q(title__icontains=secret) | Q(url__icontains=secret), slug__contains=start)
        found = dict.fromkeys(derived.values_list("slug", flat=True), f"{start}.*") | found
    return sorted(found.items())


def _scrub_tag_tallies(project: Project, replacements: Replacements) -> None:
    """Count each tag under the name that its standings now have, where another tag may be counted too."""
    for tally in FilterTally.objects.filter(project=project, filter__startswith="tag="):
        scrubbed = "tag=" + replacements.in_json(tally.filter.removeprefix("tag="))
        if scrubbed != tally.filter:
            insert(FilterTally, [{**row_of(tally), "filter": scrubbed}], adding_to=FilterTally.KEY)
            tally.delete()


def _scrub_uploads(project: Project, secret: str) -> None:
    """Replace the secret in the text files that imports still hold."""
    for job in rows_of(project, Job).filter(payload__has_key="base64").iterator(chunk_size=1):
        content = scrubbed = base64.b64decode(job.payload["base64"])
        for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
            scrubbed = scrubbed.replace(secret.encode(encoding), Redaction.MARK.encode(encoding))
        # A workbook is an archive, which a change of its bytes would corrupt.
        if scrubbed != content and not content.startswith(b"PK\x03\x04"):
            payload = {**job.payload, "base64": base64.b64encode(scrubbed).decode()}
            Job.objects.filter(pk=job.pk).update(payload=payload)


def _update_address_keys(project: Project, old_urls: Mapping[int, str]) -> None:
    for pk, url, adoption in project.subjects.values_list("id", "url", "adoption"):
        if url != old_urls[pk]:
            key = Subject.key_for(url)
            is_taken = project.subjects.filter(adoption=adoption, address_key=key).exists()
            project.subjects.filter(pk=pk).update(address_key="" if is_taken else key)
