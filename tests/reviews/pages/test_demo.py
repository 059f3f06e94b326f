import pytest
from django.utils import timezone

from reviews.lib.errors import Conflict
from reviews.models import Account, Review, Score, Subject
from reviews.pages.demo_data import invent_subject
from reviews.pages.operations import fill_demo
from tests.bodies import PAGE
from tests.world import OPERATOR


def fill(count):
    return fill_demo(viewer=OPERATOR, count=count, now=timezone.now())


def counts(world):
    return world.admin.read("/backlog/?project=demo")["counts"]


def test_even_four_subjects_fill_every_bucket(world):
    fill(4)
    assert counts(world) == {"P0": 1, "P1": 1, "P2": 1, "Unscored": 0, "Healthy": 1}


def test_the_demo_has_history_and_evidence_and_says_that_it_is_invented(world):
    fill(30)
    assert sum(counts(world).values()) == 30
    assert Review.objects.filter(version=3).exists()
    assert not Score.objects.filter(level__isnull=False, evidence=None).exists()
    assert Account.objects.filter(bot_of__slug="demo").exists()
    assert all("Invented" in bot.name for bot in Account.objects.filter(bot_of__slug="demo"))
    assert b"are invented" in world.admin.open("/projects/demo/").content
    for subject in Subject.objects.exclude(version=0):
        history = list(subject.reviews.order_by("version"))
        assert (history[-1].levels_after, history[-1].version) == (subject.levels, subject.version)
        assert history == sorted(history, key=lambda review: review.observed_at)


def test_running_again_gives_exactly_the_number_and_deletes_nothing(world):
    fill(10)
    world.admin.write("/projects/demo/subjects/", {"title": "Mine", "rubric": PAGE})
    for count in (10, 4, 12):
        fill(count)
        assert sum(counts(world).values()) == count + 1
    assert Subject.objects.count() == 13


def test_a_real_project_called_demo_is_left_alone(world):
    world.manager.write("/projects/", {"name": "Demo"})
    with pytest.raises(Conflict, match="made by a person"):
        fill(4)
    assert not Subject.objects.exists()


def test_invented_slugs_never_repeat():
    assert len({invent_subject(number).slug for number in range(3000)}) == 3000
