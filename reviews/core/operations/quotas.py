"""Each account's daily quotas."""

import math
from datetime import UTC, datetime

from django.db.models import Case, F, IntegerField, Q, Value, When

from reviews.core.queries.quotas import Quota, QuotaKind, quota_of
from reviews.core.viewer import Viewer
from reviews.lib.errors import RateLimited
from reviews.models import Account


def check_quota(*, viewer: Viewer, kind: QuotaKind, now: datetime) -> None:
    """Refuse early if the quota was used up when the request began. Only `use_quota` is exact."""
    if (quota := quota_of(viewer, kind, now)) and not quota.remaining:
        raise _over_quota(quota, now)


def use_quota(*, viewer: Viewer, kind: QuotaKind, now: datetime) -> None:
    """Count one use. Call it last in the transaction, since its row lock blocks the account's writes."""
    if (quota := quota_of(viewer, kind, now)) is None:
        return
    account, today = viewer.signed_in, now.astimezone(UTC).date()
    # A later day counts too, in case this server's clock is a little behind another's.
    same_day = Q(quota_day__gte=today)
    counts = {
        each.column: Case(When(same_day, then=F(each.column)), default=Value(0), output_field=IntegerField())
        + int(each is kind)
        for each in QuotaKind
    }
    under_limit = Account.objects.filter(~same_day | Q(**{f"{kind.column}__lt": quota.limit}), pk=account.pk)
    counted = under_limit.update(quota_day=Case(When(same_day, then=F("quota_day")), default=today), **counts)
    account.refresh_from_db(fields=["quota_day", *counts])
    if not counted:
        raise _over_quota(quota, now)


def _over_quota(quota: Quota, now: datetime) -> RateLimited:
    return RateLimited(
        f"You have used today's {quota.limit:,} {quota.kind}. The count starts again at midnight UTC.",
        retry_after=math.ceil((quota.resets_at - now).total_seconds()),
        code="over_quota",
        suggestion="Wait, change many subjects in one request, or ask the operator for a larger quota.",
    )
