"""The files that a command is given."""

from pathlib import Path

import click

from reviews.lib.errors import NotFound, Unreadable


def read_file(name: str, largest: int, *, hint: str = "Check its path.") -> bytes:
    """`-` is standard input. One byte past the limit is read, for the parser to refuse."""
    try:
        with click.open_file(name, "rb") as file:
            return bytes(file.read(largest + 1))
    except FileNotFoundError:
        raise NotFound(f"There is no file {name}.", suggestion=hint) from None
    except OSError as error:
        raise Unreadable(f"{name} cannot be read: {error.strerror}.", suggestion="Name a file.") from None


def files_named(names: tuple[str, ...], suffixes: tuple[str, ...]) -> list[tuple[str, bool]]:
    """Each file, and whether it was only found in a folder that was named."""
    found = []
    for name in names:
        if Path(name).is_dir():
            below = (each for each in sorted(Path(name).rglob("*")) if each.is_file())
            found += [(str(each), True) for each in below if each.suffix.lower() in suffixes]
        else:
            found.append((name, False))
    return found


def shown_as(name: str) -> str:
    """Without the folders above the working one, since it may be cited as evidence."""
    if name == "-":
        return "Standard input"
    path = Path(name).resolve()
    return path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else path.name
