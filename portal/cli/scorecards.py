"""The `score`, `import` and `export` commands for scorecard files."""

import base64
import io
import time
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from portal.cli.connecting import connect, project_option, url_option
from portal.cli.files import display_name, encoding_option, expand_folders, read_file
from portal.cli.output import ExitCode, dry_run_option, json_option, report
from reviews.lib import limits
from reviews.lib.errors import PortalError, TooLarge, Unreadable

if TYPE_CHECKING:
    from reviews.scorecards.formats.cards import Card
    from scoring.rubric import Rubric

_POLL_SECONDS = 0.5
_date_order_option = click.option(
    "--date-order", type=click.Choice(["day-first", "month-first"]), help="For a date like 03/04/2026."
)


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--check", is_flag=True, help="Exit 6 if a card states what its rows do not give.")
@click.option(
    "--rubric", "rubric_files", multiple=True, metavar="FILE", help="One more, as the portal downloads it."
)
@_date_order_option
@encoding_option
@json_option
def score(
    files: tuple[str, ...],
    check: bool,
    rubric_files: tuple[str, ...],
    date_order: str | None,
    encoding: str,
    as_json: bool,
) -> None:
    """Recompute the scorecards in files or folders, and list their discrepancies. It needs no server."""
    from reviews.scorecards.formats.cells import DateOrder
    from reviews.scorecards.formats.reading import SUFFIXES, NoScorecard, raise_card_errors, read_scorecards
    from scoring.shipped import shipped_rubrics

    rubrics, cards = [*shipped_rubrics(), *map(_read_rubric, rubric_files)], []
    order = DateOrder(date_order) if date_order else None
    for name, is_optional in expand_folders(files, SUFFIXES):
        try:
            raw = read_file(name, limits.IMPORT_BYTES)
            cards += read_scorecards(raw, display_name(name), rubrics, order, encoding=encoding)
        except NoScorecard:
            if not is_optional:
                raise
    if not cards:
        raise NoScorecard("No file there holds a scorecard.", suggestion="Check the folder.")
    raise_card_errors(cards)
    text = "\n\n".join("\n".join(_format_card(card)) for card in cards) if not as_json else ""
    report({"scorecards": [_with_content(card) for card in cards]}, text, as_json=as_json)
    if check and any(card.discrepancies for card in cards):
        raise SystemExit(ExitCode.GATE_FAILED)


@click.command("import")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--subject", metavar="NAME", help="For a card that names none.")
@click.option("--site", metavar="URL", help="Makes an address of a subject like /pricing.")
@click.option("--date", metavar="YYYY-MM-DD", help="For a card that has none.")
@_date_order_option
@encoding_option
@project_option
@url_option
@json_option
@dry_run_option
def import_(
    files: tuple[str, ...],
    url: str | None,
    project: str | None,
    as_json: bool,
    dry_run: bool,
    **options: str | None,
) -> None:
    """Import the scorecards in files or folders, all or none. With --dry-run, preview them."""
    client = connect(url, project, dry_run=dry_run, scope="review")
    name, raw = _as_one_file(files)
    given = {key: value for key, value in options.items() if value}
    job = client.post_import({"file": {"name": name, "base64": base64.b64encode(raw).decode()}, **given})
    shown = ""
    while not (dry_run or job["finished"]):
        if (progress := f"{job['step']}: {job['done']:,} of {job['total']:,}") != shown:
            click.echo(shown := progress, err=True)
        time.sleep(_POLL_SECONDS)
        job = client.get(f"imports/{job['id']}/", expecting="counts")
    if job["error"]:
        raise PortalError(job["error"], code="import_failed", suggestion="Nothing was stored.")
    report(job, "\n".join(_format_import(job)), as_json=as_json)


@click.command()
@click.argument("target", metavar="PATH")
@click.option("--format", "suffix", type=click.Choice(["md", "json", "csv"]), default="md", show_default=True)
@click.option("--subject", "slugs", multiple=True, metavar="SLUG", help="Only this one.")
@project_option
@url_option
@json_option
def export(
    target: str, suffix: str, slugs: tuple[str, ...], url: str | None, project: str | None, as_json: bool
) -> None:
    """Write a project's scorecards into the folder PATH, one file a subject, or as CSV into the file PATH."""
    from reviews.scorecards.formats.writing import WRITERS, as_spreadsheet

    client = connect(url, project, dry_run=False, scope="read")
    cards, written = client.scorecards(slugs), []
    try:
        if suffix == "csv":
            Path(target).write_bytes(b"".join(as_spreadsheet(cards)))
            written.append(target)
        else:
            Path(target).mkdir(parents=True, exist_ok=True)
            for card in cards:
                path = Path(target, Path(f"{card['project']['slug']}.{suffix}").name)
                path.write_bytes(WRITERS[suffix](card).encode())
                written.append(str(path))
    except OSError as error:
        detail = f"{target} cannot be written: {error.strerror}."
        raise PortalError(detail, suggestion="Name another path.") from None
    text = f"Wrote {len(written):,} file{'s' * (len(written) != 1)} to {target}."
    report({"files": written}, text, as_json=as_json)


def _with_content(card: "Card") -> dict[str, Any]:
    """Add what an import would keep. An import's own document omits it, since that is stored."""
    entries = card.entries.items()
    return {
        **card.as_json(),
        "evidence": {key: entry.as_json()["evidence"] for key, entry in entries},
        "not_applicable": {key: entry.not_applicable for key, entry in entries if entry.level is None},
        "notes": card.notes,
    }


def _read_rubric(name: str) -> "Rubric":
    import yaml

    from scoring.rubric import Rubric

    try:
        return Rubric.from_definition(yaml.safe_load(read_file(name, 4 * limits.RUBRIC_TEXT)))
    except (yaml.YAMLError, LookupError, TypeError, ValueError, AttributeError):
        detail = f"{name} is not a published rubric."
        raise Unreadable(detail, suggestion="Download its YAML from the portal.") from None


def _as_one_file(names: tuple[str, ...]) -> tuple[str, bytes]:
    """Return one file's name and content. Several are zipped, so that all or none are imported."""
    from reviews.scorecards.formats.reading import SUFFIXES

    files = [name for name, _ in expand_folders(names, SUFFIXES)]
    if len(files) == 1:
        name, raw = display_name(files[0]), read_file(files[0], limits.IMPORT_BYTES)
    else:
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for each in files:
                inside = display_name(each) + ("" if Path(each).suffix.lower() in SUFFIXES else ".txt")
                archive.writestr(inside, read_file(each, limits.IMPORT_UNPACKED_BYTES))
        name, raw = f"{len(files):,} files", packed.getvalue()
    if len(raw) > limits.IMPORT_BYTES:
        detail = f"One import takes at most {limits.IMPORT_BYTES // 2**20} MiB."
        raise TooLarge(detail, suggestion="Split it.")
    return name, raw


def _format_card(card: "Card") -> Iterator[str]:
    from scoring.explanation import spell_level

    document, rubric = card.as_json(), card.rubric
    dated = f", {card.date:%Y-%m-%d}" if card.date else ""
    yield f"{card.subject or 'Unnamed'} ({rubric.key}{dated}; {card.file}:{card.line})"
    width = max(len(each.title) for each in rubric.dimensions)
    for key, dimension in rubric.by_key.items():
        level = spell_level(card.levels[key]) if key in card.levels else "unscored"
        yield f"  {dimension.title:{width}}  {level}{f'/{dimension.top}' * level.isdecimal()}"
    yield f"  {document['result']['explanation']}"
    yield from _remarks(document)


def _format_import(job: Mapping[str, Any]) -> Iterator[str]:
    for card in job["scorecards"]:
        result = card["result"]
        standing = f"{result['total']}/{result['max']} {result['bucket'] or 'Unscored'}"
        yield f"{card['subject']}: {standing}, {card['action_text'].lower()}"
        yield from _remarks(card)
    yield job["summary"] + (" Dry run: nothing was stored." if job.get("dry_run") else "")


def _remarks(card: Mapping[str, Any]) -> Iterator[str]:
    yield from (f"  Discrepancy: {each}" for each in card["discrepancies"])
    yield from (f"  Warning: {each}" for each in card["warnings"])
