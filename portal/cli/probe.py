"""Gathering evidence, with no server. The parsers are imported only by the command that needs them."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from portal.cli.output import json_option, report_table
from reviews.addresses import BadAddress, complete_url
from reviews.errors import FieldError, Invalid

if TYPE_CHECKING:
    from reviews.probes.findings import Findings

_HEADER = re.compile(r"([A-Za-z0-9!#$%&'*+.^_`|~-]+):[ \t]*([!-~][ -~]*)")


@click.group()
def probe() -> None:
    """Gather cited facts, and suggest levels for a reviewer to confirm."""


@probe.command()
@click.argument("url")
@click.option(
    "--rubric",
    type=click.Choice(["agent-first-page", "agent-surface"]),
    default="agent-first-page",
    show_default=True,
    help="Whose dimensions to suggest levels for.",
)
@click.option(
    "--header",
    "-H",
    "headers",
    multiple=True,
    metavar="'NAME: VALUE'",
    help="Sent to the page's origin alone.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0.1, 300),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="For each request.",
)
@click.option("--this-host-only", is_flag=True, help="Follow no link or redirect to another host.")
@json_option
def page(
    url: str, rubric: str, headers: tuple[str, ...], timeout: float, this_host_only: bool, as_json: bool
) -> None:
    """Probe a page, and the site around it, from outside."""
    from reviews.probes.page import probe_page
    from reviews.probes.page.fetching import Fetcher

    try:
        url = complete_url(url.strip())
    except BadAddress as error:
        raise Invalid(FieldError("/url", str(error))) from None
    fetcher = Fetcher(url, dict(map(_header, headers)), seconds=timeout, other_hosts=not this_host_only)
    _show(probe_page(url, fetcher, rubric), as_json=as_json)


@probe.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@json_option
def repo(folder: Path, as_json: bool) -> None:
    """Probe a checkout. Nothing in it is run."""
    from reviews.probes.repo import probe_repo

    _show(probe_repo(folder), as_json=as_json)


def _header(typed: str) -> tuple[str, str]:
    if (found := _HEADER.fullmatch(typed.strip())) is None:
        # Without the value, which is likely a secret.
        raise Invalid(FieldError("/header", "Write a header as 'Name: value', on one line and in ASCII."))
    return found[1], found[2]


def _show(findings: "Findings", *, as_json: bool) -> None:
    document = findings.as_json()
    rows = [
        (
            name,
            each["outcome"],
            f"{each['detail']} ({each['location']})" if each["outcome"] == "found" else each["detail"],
        )
        for name, each in document["signals"].items()
    ]
    lines = [
        "Suggested levels, for a reviewer to confirm:"
        if document["suggestions"]
        else "No level can be suggested."
    ]
    for each in document["suggestions"]:
        lines += [
            f"  {each['dimension']}: {each['level']}",
            *(f"      Check: {text}" for text in each["unverified"]),
        ]
    report_table(document, rows, lines, as_json=as_json)
