"""Each account's daily quotas."""

import math
from datetime import UTC, datetime

from django.db.models import Case, F, IntegerField, Q, Value, When

from reviews.core.queries.quotas import Quota, QuotaKind, quota_of
from reviews.core.viewer import Viewer
from reviews.lib.errors import RateLimited
from reviews.models import Account


def check_quota(*, viewer: Viewer, kind: QuotaKind, now: datetime) -> None:
    """Before the work, from the account as the request found it. Only `use_quota` is exact."""
    if (quota := quota_of(viewer, kind, now)) and not quota.remaining:
        raise _spent(quota, now)


def use_quota(*, viewer: Viewer, kind: QuotaKind, now: datetime) -> None:
    """Last in a write's transaction, since the account's other writes wait for its row from here on."""
    if (quota := quota_of(viewer, kind, now)) is None:
        return
    account, today = viewer.signed_in, now.astimezone(UTC).date()
    # Or later, for a server whose clock is a little behind another's.
    same_day = Q(quota_day__gte=today)
    counts = {
        each.column: Case(When(same_day, then=F(each.column)), default=Value(0), output_field=IntegerField())
        + int(each is kind)
        for each in QuotaKind
    }
    with_room = Account.objects.filter(~same_day | Q(**{f"{kind.column}__lt": quota.limit}), pk=account.pk)
    counted = with_room.update(quota_day=Case(When(same_day, then=F("quota_day")), default=today), **counts)
    account.refresh_from_db(fields=["quota_day", *counts])
    if not counted:
        raise _spent(quota, now)


def _spent(quota: Quota, now: datetime) -> RateLimited:
    return RateLimited(
        f"You have used today's {quota.limit:,} {quota.kind}. The count starts again at midnight UTC.",
        retry_after=math.ceil((quota.resets_at - now).total_seconds()),
        code="over_quota",
        suggestion="Wait, change many subjects in one request, or ask the operator for a larger quota.",
    )
