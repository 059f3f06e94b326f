"""Walk a repository's own files, without following symlinks or running anything."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from reviews.lib.citations import Kind
from reviews.lib.findings.signals import Place
from reviews.probing.engine.documents import as_text

Rules = tuple[tuple[str, GitIgnoreSpec], ...]
"""Each .gitignore, with the path of its folder."""

LARGEST_FILE = 20 * 1024 * 1024
_SKIPPED_FOLDERS = (
    {".git", ".hg", ".svn"}
    | {".next", ".nuxt", ".tox", ".yarn", ".venv", "__pycache__", "dist"}
    | {"node_modules", "bower_components", "site-packages"}
    | {"vendor", "vendored", "third_party", "third-party"}
    | {"fixtures", "__fixtures__", "testdata", "test-data", "test_data", "__snapshots__", "__mocks__"}
    | {"examples", "example", "samples"}
)
_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests__|e2e|evals?)/|(?:^|/)(?:conftest\.py|test_[^/]*)$|[._](?:test|spec|eval)\.(?:[cm]?[jt]sx?|py|go)$"
)


@dataclass(frozen=True)
class File:
    path: str
    """From the root, with forward slashes."""
    on_disk: str
    link: str | None = None

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        return self.name.rpartition(".")[2].lower()

    @property
    def is_test(self) -> bool:
        return _TEST.search(self.path) is not None

    def at(self, line: int = 1) -> Place:
        return Place(Kind.FILE, f"{self.path}:{line}")

    def read(self, largest: int = LARGEST_FILE) -> str | None:
        """Return the text, or None for a symlink or a file that is too large or cannot be opened."""
        if self.link is not None:
            return None
        try:
            with Path(self.on_disk).open("rb") as stream:
                return as_text(stream.read()) if os.fstat(stream.fileno()).st_size <= largest else None
        except OSError:
            return None


def walk(root: Path) -> Iterator[File]:
    """Yield files breadth first, so that the first one cited is the likeliest to matter."""
    above, inherited = _inherited(root)
    level: list[tuple[str, str, Rules]] = [("", str(root), inherited)]
    while level:
        below = []
        for prefix, folder, rules in level:
            entries = _entries(folder)
            if prefix and "pyvenv.cfg" in entries:
                continue
            if (own := entries.get(".gitignore")) and own.is_file(follow_symlinks=False):
                rules = (*rules, (above + prefix, _rules(File(prefix + own.name, own.path))))
            for name, entry in entries.items():
                path, is_folder = prefix + name, entry.is_dir(follow_symlinks=False)
                is_skipped = is_folder and name.lower() in _SKIPPED_FOLDERS
                if is_skipped or _is_ignored(above + path + "/" * is_folder, rules):
                    continue
                if is_folder:
                    below.append((f"{path}/", entry.path, rules))
                elif entry.is_symlink():
                    yield File(path, entry.path, str(Path(entry.path).readlink()))
                elif entry.is_file():
                    yield File(path, entry.path)
        level = below


def _inherited(root: Path) -> tuple[str, Rules]:
    """Return a folder's path from the top of its repository, and the .gitignore rules above it."""
    root = root.resolve()
    top = next((each for each in (root, *root.parents) if (each / ".git").exists()), root)
    rules, above = [], ""
    for name in root.relative_to(top).parts:
        if (file := top / above / ".gitignore").is_file() and not file.is_symlink():
            rules.append((above, _rules(File(file.name, str(file)))))
        above += f"{name}/"
    # If git ignores the folder itself, the rules above it were not meant for its contents.
    return ("", ()) if _is_ignored(above, tuple(rules)) else (above, tuple(rules))


def _entries(folder: str) -> dict[str, os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return {entry.name: entry for entry in sorted(found, key=lambda entry: entry.name)}
    except OSError:
        return {}


def _rules(file: File) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(filter(_is_a_pattern, (file.read() or "").split("\n")))


def _is_a_pattern(line: str) -> bool:
    """Check a .gitignore line, since git skips invalid ones and pathspec raises."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _is_ignored(path: str, rules: Rules) -> bool:
    """Apply the nearest .gitignore that has a matching rule."""
    for prefix, spec in reversed(rules):
        if (ignored := spec.check_file(path.removeprefix(prefix)).include) is not None:
            return ignored
    return False
