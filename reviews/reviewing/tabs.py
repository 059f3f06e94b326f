"""Merge what one browser tab shows into a draft that other tabs save too.

A draft's parts are its dimensions and its summary. Each is compared by a fingerprint, which is "" if absent.
"""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from reviews.lib.entries import Entry
from reviews.models import Draft

SUMMARY = "_summary"
Fingerprints = Mapping[str, str]


def fingerprints(entries: Iterable[Entry], summary: str) -> dict[str, str]:
    parts = {entry.dimension: entry.fingerprint for entry in entries}
    if summary:
        parts[SUMMARY] = hashlib.sha256(summary.encode()).hexdigest()[:16]
    return parts


def pack(parts: Fingerprints) -> str:
    """Write fingerprints as the value of one hidden field."""
    return " ".join(f"{part}:{fingerprint}" for part, fingerprint in parts.items() if fingerprint)


def unpack(text: str) -> dict[str, str]:
    return {part: fingerprint for part, _, fingerprint in (each.partition(":") for each in text.split())}


@dataclass(frozen=True)
class Tab:
    key: str
    base: Fingerprints
    """What the tab showed when it was loaded or last saved."""

    def has_seen(self, draft: Draft) -> set[str]:
        """Return the stored parts that this tab loaded or wrote, and so may replace."""
        return {
            part
            for part, stored in draft_fingerprints(draft).items()
            # The tab's base lags behind its own save if the response never arrived.
            if stored == self.base.get(part) or (self.key and draft.written_by.get(part) == self.key)
        }

    def changes(self, draft: Draft, shown: Fingerprints) -> set[str]:
        """Return the parts that take what the tab shows, which may be nothing."""
        stored = draft_fingerprints(draft)
        added = self._edited(shown) - stored.keys()
        return self.has_seen(draft) | added | {part for part in shown if shown[part] == stored.get(part)}

    def clashes(self, draft: Draft, shown: Fingerprints) -> set[str]:
        """Return the parts that were edited both here and elsewhere."""
        return self._edited(shown) - self.changes(draft, shown)

    def _edited(self, shown: Fingerprints) -> set[str]:
        return {part for part in shown if shown[part] != self.base.get(part)}


def draft_fingerprints(draft: Draft) -> dict[str, str]:
    return fingerprints(draft.entries, draft.summary)
