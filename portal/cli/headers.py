"""Headers that sign a probe in."""

import re
from collections.abc import Iterable

import click

from reviews.lib.errors import FieldError, Invalid

_HEADER = re.compile(r"([A-Za-z0-9!#$%&'*+.^_`|~-]+):[ \t]*([!-~][ -~]*)")

header_option = click.option(
    "--header",
    "-H",
    "headers",
    multiple=True,
    metavar="'NAME: VALUE'",
    help="Sent to a probed page's origin alone.",
)


def read_headers(typed: Iterable[str]) -> dict[str, str]:
    headers = {}
    for line in typed:
        if (found := _HEADER.fullmatch(line.strip())) is None:
            # Without the value, which is likely a secret.
            raise Invalid(FieldError("/header", "Write a header as 'Name: value', on one line and in ASCII."))
        headers[found[1]] = found[2]
    return headers
