"""Rate limits, counted in the database so that they hold across processes and without Redis."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils.crypto import salted_hmac

from reviews.lib.errors import RateLimited
from reviews.models import RateCounter


@dataclass(frozen=True)
class Allowance:
    name: str
    limit: int
    window: timedelta

    @property
    def key(self) -> str:
        # Hashed, since people do type their password into the user name field.
        return salted_hmac("rate", self.name, algorithm="sha256").hexdigest()


@transaction.atomic
def spend(*allowances: Allowance, what: str, now: datetime) -> None:
    """Count one use against every allowance. If any is used up, raise and count none."""
    for allowance in allowances:
        window_end = now + allowance.window
        counters = RateCounter.objects.select_for_update()
        counter, _ = counters.get_or_create(key=allowance.key, defaults={"expires_at": window_end})
        if counter.expires_at <= now:
            counter.count, counter.expires_at = 0, window_end
        if counter.count >= allowance.limit:
            wait = math.ceil((counter.expires_at - now).total_seconds())
            raise RateLimited(f"Too many {what}. Try again in {math.ceil(wait / 60)} min.", retry_after=wait)
        counter.count += 1
        counter.save()


def refund(*allowances: Allowance) -> None:
    for allowance in allowances:
        RateCounter.objects.filter(key=allowance.key, count__gt=0).update(count=F("count") - 1)
