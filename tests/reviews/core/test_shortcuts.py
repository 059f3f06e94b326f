"""Each faster way of reading or writing gives just what Django and DRF would."""

from datetime import UTC, date, datetime, timedelta

import pytest
from django.contrib.sessions.backends.db import SessionStore as DjangosSessionStore
from django.db.models import Q
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy
from rest_framework.renderers import JSONRenderer
from rest_framework.serializers import Serializer

from reviews.backlog.queries import all_backlog_rows, backlog_rows
from reviews.backlog.serializers.backlog import BacklogRow
from reviews.core.queries.compiling import compiled_once
from reviews.core.renderers import FastJSONRenderer
from reviews.core.sessions import SessionStore
from reviews.core.viewer import Viewer
from reviews.models import Role, Severity, Subject
from reviews.projects.queries.selection import select


def test_a_backlog_row(world):
    world.team("web")
    world.subject("Größe", 0, 1, 2, 3, 4, tags=["docs"], owner="mana", team="web", url="https://a.example/")
    world.subject("Unscored")
    world.waive(world.rows()[0]["subject"], until=str(datetime.now(UTC).date()))
    world.run()
    selection, serializer = select(Viewer(world.manager.account)), BacklogRow()
    fast, plain = backlog_rows(selection, count=9), list(all_backlog_rows(selection, order=["rank"]))
    assert len(fast) == 3
    for ours, djangos in zip(fast, plain, strict=True):
        assert ours._asdict() == djangos._asdict()
        expected = Serializer.to_representation(serializer, djangos)
        assert JSONRenderer().render(serializer.to_representation(ours)) == JSONRenderer().render(expected)


def test_a_query_is_compiled_once_and_read_each_time(world):
    built = []

    @compiled_once
    def titles(condition):
        built.append(condition)
        return Subject.objects.filter(condition).values_list("title")

    own, none = (Q(project__among=frozenset(ids)) for ids in ([world.project.pk], []))
    assert titles(own) == []
    world.subject("Pricing")
    assert [row.title for row in titles(Q(project__among=frozenset([world.project.pk])))] == ["Pricing"]
    assert (titles(none), built) == ([], [own, none])


@pytest.mark.parametrize(
    "value",
    [
        {
            "text": 'ü "\\ \x00\x7f \u2028\u2029 😀 </script>',
            "numbers": [10**30, -1, 0.125, 2.0],
            1: (None, True),
        },
        [Role.VIEWER, Severity.P1, date(2030, 1, 2), datetime(2030, 1, 2, 3, 4, 5, 600, UTC)],
        [SafeString("<b>"), gettext_lazy("text")],
        None,
    ],
)
def test_json(value):
    assert FastJSONRenderer().render(value) == JSONRenderer().render(value)


def test_a_session_that_django_stored_works_until_it_expires(db, clock):
    stored = DjangosSessionStore()
    stored["name"] = "mana"
    stored.save()
    assert SessionStore(stored.session_key)["name"] == "mana"
    clock.traveller.shift(timedelta(days=15))
    assert SessionStore(stored.session_key).get("name") is None
