"""SQLite's writers take turns."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
from django.db import connection, transaction
from django.utils import timezone
from filelock import FileLock, Timeout

from reviews.models import RateCounter
from tests.live import eventually

pytestmark = pytest.mark.django_db(transaction=True)


def someone_waits():
    try:
        with FileLock(connection.turnstile.lock_file, blocking=False):
            return False
    except Timeout:
        return True


@pytest.mark.parametrize("around", [transaction.atomic, nullcontext])
def test_a_waiting_writer_goes_between_two_batches(around):
    if connection.vendor != "sqlite":
        return

    def write():
        try:
            with around():
                RateCounter.objects.create(key="waited", expires_at=timezone.now())
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        with transaction.atomic():
            waiter = pool.submit(write)
            eventually(someone_waits, 20)
        with transaction.atomic():
            assert RateCounter.objects.filter(key="waited").exists()
        waiter.result()
    assert not someone_waits()


def test_a_writer_whose_turn_never_comes_gets_503_and_readers_go_on(world, monkeypatch):
    if connection.vendor != "sqlite":
        return
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.05)
    with FileLock(connection.turnstile.lock_file):
        assert world.manager.post("/projects/", {"name": "Late"}).status_code == 503
        assert world.manager.read("/projects/acme/")["name"] == "Acme"
    monkeypatch.undo()
    assert world.manager.post("/projects/", {"name": "Late"}).status_code == 201


def test_percent_signs_are_no_placeholders():
    with connection.cursor() as cursor:
        cursor.execute("SELECT '100%%s', %s", ["%s"])
        assert cursor.fetchone() == ("100%s", "%s")
