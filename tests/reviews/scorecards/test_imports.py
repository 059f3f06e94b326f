import base64
import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from reviews import tasks
from reviews.lib import limits
from reviews.lib.citations import Kind
from reviews.models import Job, Review, Score
from reviews.reviewing.operations.ledger import PreparedReviews
from reviews.scorecards.formats.reading import read_scorecards
from reviews.scorecards.queries import imports as planning
from scoring.shipped import shipped_rubric
from tests.bodies import PAGE, SURFACE, score
from tests.reviews.scorecards.test_reading import CASES
from tests.reviews.test_every_route import undone
from tests.world import committing, everything_stored, form_values, pointers, text

IMPORTS = "/projects/acme/imports/"
SUBJECT = "/projects/acme/subjects/pricing/"
CITED = ("kind", "location", "note", "commit", "quote", "absent")


def work():
    with committing():
        tasks.run_jobs(Job.Kind.IMPORT)


def bring_in(world, content, name="cards.csv", path=IMPORTS, **options):
    raw = content if isinstance(content, bytes) else content.encode()
    job = world.manager.write(
        path, {"file": {"name": name, "base64": base64.b64encode(raw).decode()}, **options}
    )
    work()
    return world.manager.read(job["href"])


def sheet(*rows):
    return "Page,Date,Dimension,Score,Evidence\n" + "\n".join(rows)


def actions(job):
    assert job["state"] == "done", job["error"]
    return [each["action"] for each in job["scorecards"]]


def test_a_preview_stores_nothing_and_the_import_is_harmless_to_repeat(world):
    content = (CASES / "page-forgets-the-cap.md").read_bytes()
    world.reviewer.open(IMPORTS)
    before = everything_stored()
    preview = world.reviewer.submit(
        f"{IMPORTS}?dry_run=true", {"file": SimpleUploadedFile("harbours.md", content)}
    )
    assert "P1 /harbours new subject" in text(preview)
    assert "It states P2, but the 0" in text(preview)
    assert everything_stored() == before

    job = world.reviewer.submit(IMPORTS, form_values(preview))["Location"]
    assert world.rows() == []
    work()
    assert (world.viewer.read(job)["done"], world.row("harbours")["bucket"], Job.objects.get().payload) == (
        1,
        "P1",
        {},
    )
    subject = world.viewer.read("/projects/acme/subjects/harbours/")
    assert subject["scores"][0]["evidence"][0]["path"] == "src/sitemap.ts"

    again = content.replace(b"\n", b"\r\n\r\n", 1)
    assert actions(bring_in(world, again, "again.md")) == ["unchanged"]
    world.review(subject["href"], 1)
    assert actions(bring_in(world, again, "again.md")) == ["outdated"]
    assert (Review.objects.count(), world.row("harbours")["total"]) == (2, 11)


def test_a_card_keeps_its_date_and_never_displaces_a_newer_review(world, clock):
    world.subject("Pricing", 4, url="https://shop.example/plans")
    job = bring_in(world, sheet("/plans,2029-06-01,Discoverability,1,a.py:1", ",,Write Path,2,"))
    assert (actions(job), "stay: discoverability" in job["scorecards"][0]["warnings"][0]) == (
        ["reviewed"],
        True,
    )
    subject = world.viewer.read(SUBJECT)
    kept, added = subject["scores"]
    assert (kept["level"], added["level"], added["observed_at"], subject["reviewed_at"][:10]) == (
        4,
        2,
        "2029-06-01T00:00:00Z",
        "2030-01-01",
    )
    assert (added["evidence"][0]["location"], bool(added["another_look"])) == ("cards.csv:3", True)

    clock.advance(2)
    assert actions(bring_in(world, sheet("pricing,,Discoverability,0,a.py:1"))) == ["outdated"]
    assert actions(bring_in(world, sheet("pricing,,Write Path,3,a.py:1"))) == ["outdated"]
    assert actions(bring_in(world, sheet("Pricing,,Discoverability,0,a.py:1"), date="2030-01-02")) == [
        "reviewed"
    ]
    assert world.viewer.read(SUBJECT)["levels"] == {"discoverability": 0, "write-path": 2}


def test_cards_of_one_subject_become_its_history_in_order_of_date(world):
    rows = ("/a,2026-03-01,Write Path,3,a.py:1", "/a,2026-01-01,Write Path,1,a.py:1")
    assert actions(bring_in(world, sheet(*rows), site="shop.example")) == ["reviewed", "added"]
    history = world.viewer.read("/projects/acme/subjects/a/reviews/")["results"]
    assert [(each["cause"], each["result"]["total"]) for each in history] == [("import", 3), ("import", 1)]
    assert world.row("a")["url"] == "https://shop.example/a"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (
            sheet("/ok,,Write Path,1,", "/a,,Write Path,2.5,"),
            "Pasted text: Line 3: Write path: “2.5” is between",
        ),
        (sheet("/a,2999-01-01,Write Path,1,"), "in the future"),
        (sheet("Twin,,Write Path,1,"), "fits several subjects: twin, twin-2"),
        (
            "Page,Write Path,Quality Gate\n/a,1,1\n/a,2,1",
            "Line 3: Pasted text:2 gives this subject another write-path",
        ),
        ("Dimension,Score\nWrite Path,1", "names no subject"),
        ("Hello", "holds no scorecard"),
    ],
)
def test_one_fault_refuses_the_whole_file(world, content, said):
    world.subject("Twin")
    world.subject("Twin")
    assert said in pointers(world.manager.post(IMPORTS, {"text": content}))["/file"]
    refused = world.manager.submit(f"{IMPORTS}?dry_run=true", {"text": content})
    assert (
        refused.status_code,
        said.partition("Pasted text: ")[2] in text(refused),
        Job.objects.count(),
    ) == (422, True, 0)


def test_nothing_is_stored_if_the_last_chunk_fails_or_the_right_is_gone(world, monkeypatch):
    monkeypatch.setattr(planning, "CHUNK", 2)
    content, append = sheet(*(f"/{number},,Write Path,1," for number in range(3))), PreparedReviews.append
    monkeypatch.setattr(
        PreparedReviews, "append", lambda *given, **more: len(append(*given, **more)) == 2 or 1 / 0
    )
    assert (bring_in(world, content)["state"], world.manager.read("/projects/acme/subjects/")["results"]) == (
        "failed",
        [],
    )
    job = world.reviewer.write(IMPORTS, {"text": content})
    world.reviewer.account.memberships.update(role="viewer")
    work()
    assert "reviewer role" in world.manager.read(job["href"])["error"]
    assert [each.payload for each in Job.objects.all()] == [{}, {}]


@pytest.mark.parametrize("count", [1, 3])
def test_an_import_takes_as_many_queries_for_three_as_for_one(world, django_assert_num_queries, count):
    world.subject()
    world.manager.write(IMPORTS, {"text": sheet(*(f"/{number},,Write Path,1," for number in range(count)))})
    with django_assert_num_queries(79):
        work()


def exports_of(world, slug):
    def whole(query):
        return b"".join(world.manager.get(f"/projects/acme/scorecards/?{query}").streaming_content)

    one = f"/projects/acme/subjects/{slug}/scorecard/"
    return {
        "one.md": world.manager.get(f"{one}?format=md").content,
        "one.json": world.manager.get(one).content,
        "list.json": world.manager.get("/projects/acme/scorecards/").content,
        "all.csv": whole("format=csv"),
        "md.zip": whole("format=zip"),
        "json.zip": whole("format=zip&files=json"),
    }


def entry_for(subject):
    return [
        (
            [each[key] for key in ("dimension", "level", "not_applicable", "confidence")],
            [[cited[key] for key in CITED] for cited in each["evidence"]],
        )
        for each in subject["scores"]
    ]


AWKWARD = st.sampled_from(
    [*"|`\\*_<>&#;'=\",:[]", "<br>", "&amp;", "\\|", " at ", "N/A: ", "reason: ", "é", "😀", "a", " ", "\xa0"]
)
lines = st.lists(AWKWARD, min_size=1, max_size=6).map("".join).filter(str.strip)
prose = st.lists(AWKWARD | st.sampled_from(["\n", "\n  ", "\t", "\x85", "\u2028"]), max_size=8).map("".join)
citations = st.fixed_dictionaries(
    {"kind": st.sampled_from([Kind.GREP, Kind.COMMAND, Kind.OBSERVATION]), "location": lines, "note": prose},
    optional={"quote": prose},
) | st.sampled_from(
    [
        {"kind": "file", "location": "src/a|b.py:1-2", "commit": "abc1234"},
        {"kind": "glob", "location": "**/*.md", "commit": "abc1234", "absent": True},
    ]
)
entries = st.fixed_dictionaries(
    {"level": st.integers(0, 3), "evidence": st.lists(citations, min_size=1, max_size=3)},
    optional={"confidence": st.sampled_from(["high", "low"])},
) | st.fixed_dictionaries(
    {"not_applicable": prose.filter(str.strip), "evidence": st.lists(citations, max_size=1)}
)


@settings(max_examples=25)
@given(
    lines,
    st.dictionaries(st.sampled_from(list(shipped_rubric(SURFACE).by_key)), entries, min_size=1, max_size=4),
    st.data(),
)
@pytest.mark.slow
def test_export_then_import_gives_the_same_levels_and_evidence(world, title, scores, data):
    with undone():
        href = world.subject(title, rubric=SURFACE, slug="one")
        world.manager.write(
            f"{href}reviews/", {"scores": [{"dimension": key, **each} for key, each in scores.items()]}
        )
        original, files = world.manager.read(href), exports_of(world, "one")
        [first, *others] = (
            read_scorecards(raw, name, [shipped_rubric(SURFACE)])[0] for name, raw in files.items()
        )
        for card in (first, *others):
            assert (card.errors, card.discrepancies, card.subject, card.entries) == (
                [],
                [],
                original["title"],
                first.entries,
            )

        name = data.draw(st.sampled_from(list(files)))
        assert actions(bring_in(world, files[name], name)) == ["unchanged"]
        world.manager.write("/projects/", {"name": "Other"})
        assert actions(bring_in(world, files[name], name, "/projects/other/imports/")) == ["added"]
        copy = world.manager.read("/projects/other/subjects/one/")
        assert (entry_for(copy), copy["reviewed_at"]) == (entry_for(original), original["reviewed_at"])


def test_a_quote_and_an_absence_go_out_and_come_back(world):
    evidence = [
        {"location": "a.py:1-2", "note": "Two\nlines", "quote": "if a | b:\n    return `<br>`\nreason: x"},
        {"location": "llms.txt", "absent": True, "commit": "abc1234", "note": "quoted text: none"},
        {"location": "https://shop.invalid/", "quote": "Hello"},
    ]
    world.manager.write(f"{world.subject()}reviews/", {"scores": [score(evidence=evidence)]})
    stored = Score.objects.get().entry
    files = exports_of(world, "pricing")
    for name, raw in files.items():
        [card] = read_scorecards(raw, name, [shipped_rubric(PAGE)])
        assert (card.errors, card.entries["discoverability"]) == ([], stored), name
    assert actions(bring_in(world, files["all.csv"])) == ["unchanged"]


@pytest.mark.parametrize(
    ("cell", "error"),
    [
        ("file `a.py:1` (cited as absent)", "What is absent has no lines"),
        ("glob `*.py`\nquoted text: x", "A glob has no quote"),
        ("file `a.py`\nquoted text: " + "x" * (limits.NOTE + 1), "a quote or a reason has at most"),
    ],
    ids=["absent", "glob", "long"],
)
def test_a_card_cannot_say_what_a_review_could_not(world, cell, error):
    refused = world.manager.post(IMPORTS, {"text": sheet(f'Pricing,,Write Path,2,"{cell}"')})
    assert error in "".join(pointers(refused).values())


@pytest.mark.slow
def test_a_whole_project_goes_out_and_comes_back(world):
    world.subject("Pricing", 4, 4, 0, 3, 3, url="https://shop.example/a_b?c=1&d=2")
    world.subject("Pricing")
    api = world.subject("=API", rubric=SURFACE)
    world.manager.write(
        f"{api}reviews/", {"scores": [score(key, 2) for key in shipped_rubric(SURFACE).by_key]}
    )
    world.run()
    files = exports_of(world, "pricing")
    assert zipfile.ZipFile(io.BytesIO(files["md.zip"])).namelist() == ["pricing.md", "pricing-2.md", "api.md"]
    assert b"**Total: 14/20 \xe2\x86\x92 P1**" in files["one.md"]
    assert b"\n'=API," in files["all.csv"]

    def listed(project):
        subjects = world.manager.read(f"/projects/{project}/subjects/")["results"]
        return sorted(
            (each["slug"], each["title"], each["url"], each["levels"])
            for each in subjects
            if not each["task"]
        )

    assert [(slug, list(levels.values())) for slug, *_, levels in listed("acme")] == [
        ("api", [2] * 10),
        ("pricing", [4, 4, 0, 3, 3]),
        ("pricing-2", []),
    ]
    for name in ("all.csv", "md.zip", "json.zip", "list.json"):
        project = world.manager.write("/projects/", {"name": name})["slug"]
        job = bring_in(world, files[name], name, f"/projects/{project}/imports/")
        assert (listed(project), job["counts"]["with_discrepancies"]) == (listed("acme"), 0)


def test_a_card_with_no_date_replaces_only_another_such(world):
    def level_after(date, level):
        bring_in(world, sheet(f"Pricing,{date},Write Path,{level},"))
        return world.manager.read(SUBJECT)["levels"]["write-path"]

    steps = [("", 1), ("", 2), ("2024-01-05", 3), ("", 0)]
    assert [level_after(*each) for each in steps] == [1, 2, 3, 3]


def test_a_card_is_here_already_only_while_its_scores_are_current(world):
    first, second = (sheet(f"Pricing,,Write Path,{level},a.py:1") for level in (1, 2))
    assert [actions(bring_in(world, each))[0] for each in (first, second, first, first)] == [
        "added",
        "reviewed",
        "reviewed",
        "unchanged",
    ]
    assert world.manager.read(SUBJECT)["levels"] == {"write-path": 1}


def test_a_history_imported_again_passes_over_its_older_cards(world):
    history = sheet("/a,2026-01-01,Write Path,1,a.py:1", "/a,2026-03-01,Write Path,3,a.py:1")
    bring_in(world, history)
    job = bring_in(world, history)
    assert (actions(job), Review.objects.count()) == (["outdated", "unchanged"], 2)
    assert job["scorecards"][0]["warnings"] == [
        "Line 2: It was imported before. These scores have changed since, and stay: write-path."
    ]


def test_a_summary_that_no_review_takes_is_named(world):
    card = (
        "# Page: /a\n\n| Dimension | Score | Evidence |\n| --- | --- | --- |\n| Write Path | 2 | a.py:1 |\n"
    )
    world.subject("/a")
    world.manager.write("/projects/acme/subjects/a/reviews/", {"scores": [score("write-path", 2, "a.py:1")]})
    body = {"text": f"{card}\nSummary: The form is being rebuilt.\n"}
    [preview] = world.reviewer.write("/projects/acme/imports/?dry_run=true", body)["scorecards"]
    assert preview["action"] == "unchanged"
    assert "its summary and notes are not taken" in preview["warnings"][-1]


def test_a_form_that_was_changed_after_its_preview_is_previewed_again(world):
    preview = world.reviewer.submit(f"{IMPORTS}?dry_run=true", {"text": sheet("/a,,Write Path,1,")})
    changed = world.reviewer.submit(IMPORTS, {**form_values(preview), "text": sheet("/a,,Write Path,3,")})
    assert (changed.status_code, world.manager.read(IMPORTS)["results"]) == (200, [])
    assert "You changed the form after the preview" in text(changed)
    assert world.reviewer.submit(IMPORTS, form_values(changed)).status_code == 303
    work()
    assert world.manager.read("/projects/acme/subjects/a/")["levels"] == {"write-path": 3}
