from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from enum import StrEnum

from django.conf import settings

from reviews.core.viewer import Viewer


class QuotaKind(StrEnum):
    """The things that have a daily quota."""

    WRITES = "writes"
    REPORTS = "reports"

    @property
    def column(self) -> str:
        return f"{self}_used"


@dataclass(frozen=True)
class Quota:
    kind: QuotaKind
    limit: int
    remaining: int
    resets_at: datetime


def quota_of(viewer: Viewer, kind: QuotaKind, now: datetime) -> Quota | None:
    """Return the viewer's quota for today, or None without an account."""
    if (account := viewer.account) is None:
        return None
    today, limit = now.astimezone(UTC).date(), settings.DAILY_QUOTAS[kind]
    used = getattr(account, kind.column) if account.quota_day and account.quota_day >= today else 0
    return Quota(kind, limit, max(limit - used, 0), datetime.combine(today + timedelta(days=1), time(), UTC))
