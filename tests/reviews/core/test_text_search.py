"""The trigram indexes only rule rows out, and follow every change of the text."""

import pytest
from django.db import connection
from hypothesis import example, given
from hypothesis import strategies as st

from reviews.core.operations.text_indexes import create_text_indexes
from reviews.core.queries import text_search
from reviews.core.queries.text_search import EVIDENCE, INDEXES, STANDINGS, SUBJECTS, contains_word
from reviews.models import Evidence, Standing, Subject
from tests.bodies import score

# Letters whose cases are irregular, unknown to FTS5 or absent, and signs that mean something in a query.
TEXT = st.text("aAbiI \"'%_*\\(-^:.ßẞİıÜüΣςσДдᲐა漢😀", min_size=1, max_size=7)


def titles(*words):
    return list(Subject.objects.filter(SUBJECTS.contains(*words)).values_list("title", flat=True))


def test_the_matches_are_those_of_the_plain_condition(world):
    world.subject("Pricing")

    @given(TEXT, TEXT, st.sampled_from([str, str.upper, str.lower, str.swapcase]))
    @example("აბგ", "x", str.upper)
    @example('a"b"c', "x", str)
    @example("größe", "x", str)
    def check(word, around, change_case):
        title = around + change_case(word) + around
        Subject.objects.update(title=title)
        Standing.objects.update(search_text=title.casefold())
        plain = Subject.objects.filter(contains_word(word, *SUBJECTS.fields))
        assert titles(word) == [each.title for each in plain]
        assert change_case is not str or titles(word) == [title]
        assert Standing.objects.filter(STANDINGS.contains(word)).exists() == (
            word.casefold() in title.casefold()
        )

    check()


def test_a_new_title_is_found_and_a_common_word_too(world, monkeypatch):
    world.subject("Harbour two")
    world.manager.write(world.subject("Pricing", slug="one"), {"title": "Harbour one"})
    assert (titles("pricing"), titles("harbour", "one")) == ([], ["Harbour one"])
    assert (world.titles("q=pricing"), world.titles("q=bour one")) == ([], ["Harbour one"])
    world.review("/projects/acme/subjects/one/", 0, 0, 0, 0, 0)
    assert world.titles("q=harbour") == ["Harbour one", "Harbour two"]
    monkeypatch.setattr(text_search, "_MOST_CANDIDATES", 1)
    assert len(titles("harbour")) == len(world.titles("q=harbour")) == 2


@pytest.mark.parametrize("word", ["nowhere", "nöwhere"])
@pytest.mark.parametrize("index", INDEXES, ids=lambda each: each.name)
def test_a_word_that_is_nowhere_reads_no_row(db, django_assert_num_queries, index, word):
    rows = index.model._base_manager.filter(index.contains(word))
    if connection.vendor == "sqlite" and index is STANDINGS:
        assert index.name in rows.explain()
    elif connection.vendor == "sqlite":
        with django_assert_num_queries(0):
            assert list(rows) == []
    else:
        connection.cursor().execute("SET LOCAL enable_seqscan = off")
        assert index.name in rows.order_by().explain()


def test_a_lost_index_is_built_again_with_what_it_missed(world):
    # SQLite loses a table's triggers whenever a migration alters it.
    statements = [f"DROP TRIGGER {SUBJECTS.name}_{each}" for each in ("insert", "update", "delete")]
    for statement in statements if connection.vendor == "sqlite" else [f"DROP INDEX {SUBJECTS.name}"]:
        connection.cursor().execute(statement)
    world.subject("Harbour")
    connection.check_constraints()
    create_text_indexes()
    world.subject("Harbour two")
    assert sorted(titles("harbour")) == ["Harbour", "Harbour two"]


def test_blanking_leaves_no_trigram_of_the_secret(world):
    def holds_a_trigram():
        if connection.vendor != "sqlite":
            # Only its vacuum removes them there, with the old row.
            return Evidence.objects.filter(EVIDENCE.contains("~qz")).exists()
        blocks = connection.cursor().execute(f"SELECT block FROM {EVIDENCE.name}_data").fetchall()
        return any(b"~qz" in block for (block,) in blocks)

    cited = score(evidence=[{"location": "config.py:1", "note": "The key is ~qzxw"}])
    world.manager.write(f"{world.subject()}reviews/", {"scores": [cited]})
    assert holds_a_trigram()
    world.manager.write(f"/projects/acme/evidence/{Evidence.objects.get().pk}/blank/")
    assert not holds_a_trigram()
