"""Jobs that are interrupted, or whose author has lost the right to them."""

import threading

import pytest
from django.db import OperationalError

from reviews import tasks
from reviews.core.operations import jobs
from reviews.core.viewer import Viewer
from reviews.models import Account, Job, Subject
from reviews.scorecards.operations import imports as importing
from tests.reviews.scorecards.test_imports import IMPORTS, sheet, work


@pytest.fixture
def queued(world):
    return world.reviewer.write(IMPORTS, {"text": sheet("/a,,Write Path,1,")})["href"]


@pytest.fixture(autouse=True)
def stopping(monkeypatch):
    monkeypatch.setattr(jobs, "stopping", threading.Event())
    return jobs.stopping


def while_checking(monkeypatch, action):
    """Run an action during the first reading of an import's file."""
    read = importing.read_scorecards

    def interrupted(*arguments, **options):
        monkeypatch.setattr(importing, "read_scorecards", read)
        action()
        return read(*arguments, **options)

    monkeypatch.setattr(importing, "read_scorecards", interrupted)


def outcome(world, href):
    job = world.manager.read(href)
    return job["state"], job["error"], Subject.objects.count()


def deactivate(caller):
    Account.objects.filter(pk=caller.account.pk).update(is_active=False)


def test_an_import_resumes_after_its_worker_exits(world, clock, queued, monkeypatch):
    def leave():
        raise SystemExit

    while_checking(monkeypatch, leave)
    with pytest.raises(SystemExit):
        work()
    assert outcome(world, queued) == ("running", None, 0)
    clock.advance(minutes=2)
    work()
    assert (outcome(world, queued), Job.objects.get().payload) == (("done", None, 1), {})


def test_an_import_resumes_after_the_server_stops(world, queued, monkeypatch, stopping):
    while_checking(monkeypatch, stopping.set)
    work()
    assert outcome(world, queued) == ("waiting", None, 0)
    stopping.clear()
    work()
    assert outcome(world, queued) == ("done", None, 1)


def test_an_import_outlasts_a_database_that_was_away(world, clock, queued, monkeypatch):
    def refuse():
        raise OperationalError("database is locked")

    while_checking(monkeypatch, refuse)
    work()
    clock.advance(seconds=5)
    work()
    assert outcome(world, queued) == ("done", None, 1)


def test_an_import_without_its_file_is_not_done(world, queued):
    Job.objects.update(payload={})
    work()
    assert outcome(world, queued) == ("failed", "Its file is no longer kept. Import it again.", 0)


@pytest.mark.parametrize("kind", [Job.Kind.PROBE, Job.Kind.BATCH, Job.Kind.SITE, Job.Kind.ADOPTION])
def test_an_error_during_shutdown_fails_no_job(world, kind, stopping):
    def runner(job):
        stopping.set()
        raise RuntimeError("cannot schedule new futures after interpreter shutdown")

    jobs.start(Viewer(world.manager.account), kind, world.project, {})
    jobs.run_due_jobs(kind, runner)
    assert Job.objects.values_list("state", "tries", "claimed_until").get() == ("waiting", 0, None)


def test_an_import_stores_nothing_once_its_author_is_deactivated(world, queued, monkeypatch):
    while_checking(monkeypatch, lambda: deactivate(world.reviewer))
    work()
    assert outcome(world, queued) == ("failed", "remy, who asked for it, has been deactivated.", 0)
    assert Job.objects.get().payload == {}


@pytest.mark.parametrize(
    ("kind", "state"),
    [
        ("import", "failed"),
        ("probe", "failed"),
        ("batch", "failed"),
        ("site", "failed"),
        ("adoption", "done"),
    ],
)
def test_a_deactivated_persons_job_does_not_start_unless_it_only_recomputes(world, kind, state):
    jobs.start(Viewer(world.reviewer.account), kind, world.project, {"adoption": 0})
    deactivate(world.reviewer)
    tasks.run_jobs(kind)
    job = Job.objects.get()
    assert (job.state, "deactivated" in (job.error or "")) == (state, state == "failed")
