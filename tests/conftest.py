import os

import pytest
import time_machine
from celery.canvas import Signature
from hypothesis import HealthCheck, settings

from reviews.operations.feed import waiting_reads
from scoring.models import load_rubric
from tests.world import Clock, World

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail a test that would be skipped.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


def pytest_runtest_setup(item):
    if item.get_closest_marker("services") and not (
        os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL")
    ):
        pytest.skip("needs PostgreSQL and Redis: set DATABASE_URL and REDIS_URL, or run .ci/run")


@pytest.fixture
def clock():
    with time_machine.travel(Clock.START, tick=False) as traveller:
        yield Clock(traveller)


@pytest.fixture
def broker_is_down(monkeypatch):
    def refuse(*_):
        raise ConnectionRefusedError

    monkeypatch.setattr(Signature, "delay", refuse)


@pytest.fixture
def world(db, request):
    if "clock" in request.fixturenames:
        request.getfixturevalue("clock")
    # An earlier test may have published another rubric under the same id.
    load_rubric.cache_clear()
    # Read once in a process, which would otherwise make query counts depend on the order of the tests.
    for key in ("agent-first-page", "agent-surface", "agent-experience"):
        load_rubric(f"{key}@1")
    waiting_reads.clear()
    return World()
