"""Recompute every subject, and print the seconds and the peak megabytes that it took."""

import resource
import time

from portal.startup import start_django

if __name__ == "__main__":
    start_django()
    from django.db.models import F

    from reviews.backlog.operations.standings import recompute_all_due
    from reviews.models import Subject

    due = Subject.objects.update(revision=F("revision") + 1)
    started = time.perf_counter()
    assert recompute_all_due() >= due
    print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
