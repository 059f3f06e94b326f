"""Read the files that a command is given."""

from pathlib import Path

import click

from reviews.lib.errors import NotFound, Unreadable


def _check_encoding(context: click.Context, parameter: click.Parameter, name: str | None) -> str:
    if not name:
        return ""
    from reviews.lib.decoding import encoding_named

    try:
        return encoding_named(name)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


encoding_option = click.option(
    "--encoding", metavar="NAME", callback=_check_encoding, help="Of text files, such as utf-8 or cp1250."
)


def read_file(name: str, max_bytes: int, *, hint: str = "Check its path.") -> bytes:
    """Read a file, or standard input for `-`. Read one byte past the limit, for the parser to refuse."""
    try:
        with click.open_file(name, "rb") as file:
            return bytes(file.read(max_bytes + 1))
    except FileNotFoundError:
        raise NotFound(f"There is no file {name}.", suggestion=hint) from None
    except OSError as error:
        raise Unreadable(f"{name} cannot be read: {error.strerror}.", suggestion="Name a file.") from None


def expand_folders(names: tuple[str, ...], suffixes: tuple[str, ...]) -> list[tuple[str, bool]]:
    """Expand folders. Return each file, and whether it was found in a folder rather than named."""
    found = []
    for name in names:
        if Path(name).is_dir():
            below = (each for each in sorted(Path(name).rglob("*")) if each.is_file())
            found += [(str(each), True) for each in below if each.suffix.lower() in suffixes]
        else:
            found.append((name, False))
    return found


def display_name(name: str) -> str:
    """Return a file's name without the folders above the working one, since evidence may cite it."""
    if name == "-":
        return "Standard input"
    path = Path(name).resolve()
    return path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else path.name
