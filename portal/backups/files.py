"""The backup file: gzipped JSON lines with a header, each table's name and rows, and a final row count."""

import gzip
import json
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import Any

from reviews.lib.errors import NotFound, PortalError, Unreadable

FORMAT, VERSION = "anchorline-backup", 1
_ROWS_PER_BATCH = 2000
_LONGEST_LINE = 128 * 1024 * 1024


@dataclass(frozen=True)
class Header:
    created_at: str
    migrations: dict[str, str]
    """Each app's last migration, which identifies the schema."""


@dataclass(frozen=True)
class Rows:
    table: str
    columns: Sequence[str]
    values: Iterable[Sequence[Any]]


def write_file(path: Path, header: Header, tables: Iterable[Rows]) -> int:
    """Write a backup and return its row count. Only its owner can read it, and it appears atomically."""
    count, encode = 0, json.JSONEncoder(separators=(",", ":"), default=_as_text).encode
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
            (partial := Path(folder, path.name)).touch(mode=0o600)
            with gzip.open(partial, "wt", compresslevel=3, encoding="ascii", newline="\n") as file:
                file.write(encode({"format": FORMAT, "version": VERSION, **asdict(header)}) + "\n")
                for rows in tables:
                    file.write(encode({"table": rows.table, "columns": rows.columns}) + "\n")
                    for row in rows.values:
                        file.write(encode(row) + "\n")
                        count += 1
                file.write(encode({"rows": count}) + "\n")
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            partial.replace(path)
    except OSError as error:
        detail = f"{path} cannot be written: {error.strerror}."
        raise PortalError(detail, suggestion="Name another path.") from None
    return count


def is_backup(path: Path) -> bool:
    """Say whether the file is a backup, or is empty, as `mktemp` leaves it."""
    with suppress(PortalError):
        return _is_header(next(_lines(path), None)) or (path.is_file() and not path.stat().st_size)
    return False


def check_file(path: Path) -> tuple[Header, int]:
    """Validate the whole file. Return its header and its row count."""
    first: Any = next(_lines(path), None)
    if not _is_header(first):
        raise Unreadable(f"{path} is not a backup.", suggestion="Name a file that `anchorline backup` wrote.")
    if first.get("version") != VERSION:
        raise from_later_release(path)
    if not isinstance(first.get("migrations"), dict):
        raise damaged(path)
    header = Header(str(first.get("created_at")), first["migrations"])
    return header, sum(len(list(rows.values)) for rows in read_batches(path))


def read_batches(path: Path) -> Iterator[Rows]:
    lines, count = _lines(path), 0
    next(lines)
    table: dict[str, Any] = {}
    batch: list[list[Any]] = []
    for line in lines:
        if batch and (not isinstance(line, list) or len(batch) == _ROWS_PER_BATCH):
            yield Rows(table["table"], table["columns"], batch)
            batch = []
        if isinstance(line, list) and table and len(line) == len(table["columns"]):
            batch.append(line)
            count += 1
        elif isinstance(line, dict) and isinstance(line.get("columns"), list) and "table" in line:
            table = line
        # gzip verifies its checksum only at the end of the file.
        elif line == {"rows": count} and next(lines, None) is None:
            return
        else:
            break
    raise damaged(path)


def damaged(path: Path) -> Unreadable:
    suggestion = "Nothing was restored. Use another copy."
    return Unreadable(f"{path} is damaged or cut short.", suggestion=suggestion)


def from_later_release(path: Path) -> Unreadable:
    return Unreadable(f"{path} is from a later release.", suggestion="Upgrade Anchorline, then restore it.")


def _is_header(line: Any) -> bool:
    return isinstance(line, dict) and line.get("format") == FORMAT


def _lines(path: Path) -> Iterator[Any]:
    try:
        with path.open("rb") as file:
            if file.read(2) != b"\x1f\x8b":
                return
            file.seek(0)
            with gzip.open(file) as unpacked:
                while line := unpacked.readline(_LONGEST_LINE):
                    yield json.loads(line)
    except FileNotFoundError:
        raise NotFound(f"There is no file {path}.", suggestion="Check its path.") from None
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, RecursionError):
        raise damaged(path) from None
    except OSError as error:
        raise Unreadable(f"{path} cannot be read: {error.strerror}.", suggestion="Name a file.") from None


def _as_text(value: date) -> str:
    # Django's own encoder would drop microseconds.
    return value.isoformat()
