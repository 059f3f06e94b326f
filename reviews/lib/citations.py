"""Evidence citations: detect a location's kind, parse its lines, and link to it on a forge."""

import hashlib
import re
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import quote, urlsplit

from reviews.lib import limits
from reviews.lib.url_parsing import check_url

_LINES = re.compile(r"(:L?|#L)(?P<first>\d+)(C\d+)?(\s?[-–]\s?L?(?P<last>\d+)(C\d+)?)?([:,][\d\s,–-]*)?$")
_LAST_LINE = 10_000_000


class Kind(StrEnum):
    FILE = "file"
    URL = "url"
    GREP = "grep"
    GLOB = "glob"
    COMMAND = "command"
    OBSERVATION = "observation"


# The first match gives a location's kind. The review screen also runs these as a reviewer types.
KIND_PATTERNS = {
    Kind.URL: r"^[a-zA-Z][a-zA-Z0-9+.-]*://",
    Kind.GREP: r"^(\$ )?(grep|rg|git grep) ",
    Kind.COMMAND: r"^(\$|curl|wget|git|npm|npx|pnpm|uv|uvx|python3?|node) ",
    Kind.FILE: r"^([^\s:#/]*/[^:#]+|[^\s:#/]+)(:L?|#L)\d[\d\s,:LC–-]*$",
    Kind.GLOB: r"^(?=\S*\*)\S+$",
}
COMMIT_PATTERN = r"[0-9a-f]{7,64}"


class Forge(StrEnum):
    GITHUB = "github"
    GITLAB = "gitlab"


class BadLocation(ValueError):
    pass


@dataclass(frozen=True)
class Citation:
    kind: str
    location: str
    note: str = ""
    commit: str = ""

    @property
    def fingerprint(self) -> str:
        """Hash what it says of which place."""
        return hashlib.sha256(f"{self.location}\n{self.note}".encode()).hexdigest()[:16]


@dataclass(frozen=True)
class FileSpan:
    path: str
    first_line: int | None = None
    last_line: int | None = None


def detect_kind(location: str) -> Kind:
    matching = (kind for kind, pattern in KIND_PATTERNS.items() if re.match(pattern, location))
    return next(matching, Kind.OBSERVATION)


def check_location(kind: str, location: str) -> None:
    if kind == Kind.URL:
        check_url(location)
    elif kind == Kind.FILE:
        parse_file(location)


def parse_file(location: str) -> FileSpan:
    """Read `path`, `path:12`, `path:12-30` or `path#L12-L30`. Of several ranges, the first is kept."""
    lines = _LINES.search(location)
    path = location[: lines.start()] if lines else location
    path = path.replace("\\", "/").removeprefix("./").rstrip("/")
    if not path or re.match(KIND_PATTERNS[Kind.URL], path):
        raise BadLocation(
            "Give the file's path in the repository, like src/app.py:12-30, or change the kind."
        )
    if len(path) > limits.PATH:
        raise BadLocation(f"A file's path has at most {limits.PATH} characters. Put the rest in the note.")
    if not lines:
        return FileSpan(path)
    first, last = int(lines["first"]), int(lines["last"] or lines["first"])
    if not 1 <= first <= last <= _LAST_LINE:
        raise BadLocation(f"Lines run upwards from 1 to {_LAST_LINE:,}, like src/app.py:12-30.")
    return FileSpan(path, first, last)


def detect_forge(repository_url: str) -> Forge | None:
    labels = re.split(r"[.-]", urlsplit(repository_url).hostname or "")
    return next((forge for forge in Forge if forge in labels), None)


def link_to_file(repository_url: str, forge: str, span: FileSpan, commit: str) -> str | None:
    """Return the URL of a file's lines. None without a known forge, or for a path outside the repository."""
    provider = forge or detect_forge(repository_url)
    if not repository_url or not provider or span.path.startswith(("/", "~")) or ".." in span.path.split("/"):
        return None
    blob, range_mark = ("blob", "-L") if provider == Forge.GITHUB else ("-/blob", "-")
    link = f"{repository_url}/{blob}/{commit or 'HEAD'}/{quote(span.path)}"
    if span.first_line is None:
        return link
    # Both forges render markup files, without their lines, unless asked for the source.
    if span.path.lower().endswith((".md", ".mdx", ".markdown", ".rst", ".adoc")):
        link += "?plain=1"
    link += f"#L{span.first_line}"
    return link if span.last_line == span.first_line else f"{link}{range_mark}{span.last_line}"


def link_to_pull(repository_url: str, forge: str, number: int) -> str | None:
    provider = forge or detect_forge(repository_url)
    if not repository_url or not provider:
        return None
    return f"{repository_url}/{'pull' if provider == Forge.GITHUB else '-/merge_requests'}/{number}"
