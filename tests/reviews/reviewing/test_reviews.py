import pytest

from reviews.core.views import lists
from reviews.lib import limits
from reviews.models import Event, Evidence, Review, Score
from scoring.publishing import publish
from scoring.shipped import shipped_definitions, shipped_rubric
from tests.bodies import PAGE, SURFACE, page_scores, score
from tests.world import everything_stored, form_values, html, pointers, text

MANY = "/projects/acme/score-many/"


def levels(world, subject):
    return list(world.manager.read(subject)["levels"].values())


def test_a_review_answers_with_its_result_and_lands_in_the_backlog(world):
    subject = world.subject()
    review = world.bot.write(f"{subject}reviews/", {"scores": page_scores(3, 2, 2, 3, 3), "summary": "First"})
    expected = {"total": 13, "max": 20, "bucket": "P2", "capped_by": [], "complete": True}
    assert review["result"].items() >= expected.items()
    assert (review["version"], review["author"]["username"], review["cause"]) == (1, "acme/ci", "review")
    assert (
        world.viewer.read(f"{subject}reviews/")["results"] == [review] == [world.viewer.read(review["href"])]
    )
    [row] = world.viewer.read("/backlog/")["results"]
    assert (row["project"], row["subject"], row["bucket"], row["total"]) == ("acme", "pricing", "P2", 13)
    assert row["ref"] == world.viewer.read(subject)["ref"]
    assert row["ref"].endswith("@1")


def test_a_later_review_changes_only_what_it_names(world):
    subject = world.subject("Pricing", 4, 4, 4, 4, 4)
    review = world.reviewer.write(
        f"{subject}reviews/", {"scores": [score("write-path", 0, confidence="low")]}
    )
    assert review["changes"] == [{"dimension": "write-path", "before": 4, "after": 0}]
    document = world.viewer.read(subject)
    assert (document["result"]["bucket"], document["result"]["capped_by"]) == ("P1", ["write-path"])
    assert [each["author"]["username"] for each in document["scores"]] == [
        "mana",
        "mana",
        "remy",
        "mana",
        "mana",
    ]
    assert (document["next_bucket"]["bucket"], document["next_bucket"]["steps"]) == ("P2", 1)
    history = world.viewer.read(f"{subject}reviews/")["results"]
    assert [(each["version"], each["result"]["total"]) for each in history] == [(2, 16), (1, 20)]
    event = Event.objects.filter(type="review.recorded").latest("id")
    assert (event.before["levels"]["write-path"], event.after["levels"]["write-path"]) == (4, 0)
    assert (event.before["bucket"], event.after["bucket"], event.after["version"]) == ("Healthy", "P1", 2)


def test_a_reviews_scores_are_in_the_rubrics_order(world):
    review = world.bot.write(f"{world.subject()}reviews/", {"scores": page_scores(0, 1, 2, 3, 4)[::-1]})
    assert [each["level"] for each in world.viewer.read(review["href"])["scores"]] == [0, 1, 2, 3, 4]


@pytest.mark.slow
def test_the_subject_page_shows_the_document(world):
    subject = world.subject("Pricing", 4, 4, 4, 4, 4)
    world.reviewer.write(f"{subject}reviews/", {"scores": [score("write-path", 0, "forms.py:9")]})
    page = world.viewer.open(subject)
    for expected in (
        "P1 16/20",
        "caps it at P1",
        "forms.py:9",
        "remy",
        "Shortest way to P2",
        "Write path 4 → 0",
    ):
        assert expected in text(page)
    assert len(html(page).css("svg.chart circle")) == 2


def test_history_is_append_only(world):
    world.subject("Pricing", 1)
    for row in (Review.objects.get(), Score.objects.get(), Evidence.objects.get(), Event.objects.first()):
        for change in (row.save, row.delete):
            with pytest.raises(TypeError):
                change()


def test_not_applicable_leaves_the_denominator_and_may_warn(world):
    subject = world.subject("API", rubric=SURFACE)
    scores = [score(key, 2) for key in shipped_rubric(SURFACE).by_key if key not in ("cli-design", "testing")]
    scores += [{"dimension": key, "not_applicable": "None here"} for key in ("cli-design", "testing")]
    review = world.bot.write(f"{subject}reviews/", {"scores": scores})
    assert review["result"].items() >= {"total": 16, "max": 24, "scaled": 20, "rating": "Agent-ready"}.items()
    assert [each["code"] for each in review["cautions"]] == ["defect_counted_twice"]
    assert review["warnings"][0].startswith("Testing & evaluation applies to every project")


def test_all_not_applicable_is_refused_even_in_two_steps(world):
    path = f"{world.subject('API', rubric=SURFACE)}reviews/"
    *most, last = ({"dimension": key, "not_applicable": "No"} for key in shipped_rubric(SURFACE).by_key)
    world.bot.write(path, {"scores": most})
    assert "Every dimension would be N/A" in pointers(world.bot.post(path, {"scores": [last]}))["/scores"]


def cited(**evidence):
    return score(evidence=[{"kind": "file", "location": "a.py", **evidence}])


@pytest.mark.parametrize(
    ("scores", "pointer", "says"),
    [
        ([], "", "at least one dimension"),
        ([score(evidence=[])], "/0/evidence", "Cite at least one"),
        ([{"dimension": "write-path", "level": 0}], "/0/evidence", "say where you looked"),
        ([score(level=5)], "/0/level", "from 0 to 4"),
        ([score(level=2.5)], "/0/level", "whole number"),
        ([score(level=True)], "/0/level", "whole number"),
        ([score(level=None)], "/0/level", "Choose a level"),
        ([score("speed")], "/0/dimension", "Use one of: discoverability"),
        ([score(), score()], "/1/dimension", "twice"),
        ([score(level=None, not_applicable="Static")], "/0/not_applicable", "has no N/A"),
        ([score(not_applicable="Static")], "/0/not_applicable", "not both"),
        ([score(confidence="sure")], "/0/confidence", "high, medium, low"),
        ([score(levle=1)], "/0/levle", "Did you mean “level”"),
        ([cited(location=" ")], "/0/evidence/0/location", "Say where"),
        ([cited(kind="hunch")], "/0/evidence/0/kind", "file, url, grep"),
        ([cited(kind="url", location="javascript:alert(1)")], "/0/evidence/0/location", "http://"),
        ([cited(location="a.py:30-12")], "/0/evidence/0/location", "upwards"),
        ([cited(commit="main")], "/0/evidence/0/commit", "hexadecimal"),
        ([cited(note="n" * (limits.NOTE + 1))], "/0/evidence/0/note", "at most 2000"),
        (
            [score(evidence=[{"location": "x"}] * (limits.EVIDENCE_PER_SCORE + 1))],
            "/0/evidence",
            "at most 20",
        ),
        ([score()] * (limits.SCORES_PER_REVIEW + 1), "", "at most 50"),
    ],
)
def test_bad_scores_are_named_and_nothing_is_stored(world, scores, pointer, says):
    path, bot = f"{world.subject()}reviews/", world.bot
    before = everything_stored()
    assert says in pointers(bot.post(path, {"scores": scores}))[f"/scores{pointer}"]
    assert everything_stored() == before


def test_not_applicable_needs_its_reason(world):
    path = f"{world.subject('API', rubric=SURFACE)}reviews/"
    response = world.bot.post(path, {"scores": [{"dimension": "cli-design", "not_applicable": " "}]})
    assert "Say why" in pointers(response)["/scores/0/not_applicable"]


def test_file_evidence_is_stored_in_parts_and_links_to_its_lines(world):
    world.manager.write("/projects/acme/", {"repository_url": "https://github.com/acme/site"})
    subject = world.subject()
    evidence = [
        {"location": "src/app.py:12-30", "commit": "ABC1234"},
        {"kind": "observation", "location": "javascript:x"},
    ]
    world.bot.write(f"{subject}reviews/", {"scores": [score(evidence=evidence)]})
    file, observation = world.viewer.read(subject)["scores"][0]["evidence"]
    assert [file[key] for key in ("kind", "path", "first_line", "last_line")] == [
        "file",
        "src/app.py",
        12,
        30,
    ]
    assert (file["link"], observation["link"]) == (
        "https://github.com/acme/site/blob/abc1234/src/app.py#L12-L30",
        None,
    )
    assert [link.attributes["href"] for link in html(world.viewer.open(subject)).css(".cited a")] == [
        file["link"]
    ]


def test_a_base_version_conflicts_only_on_a_dimension_that_changed(world):
    subject = world.subject("Pricing", 1, 1, 1)
    path = f"{subject}reviews/"
    world.reviewer.write(path, {"scores": page_scores(3, 1), "base_version": 1})
    response = world.bot.post(path, {"scores": page_scores(0, 2), "base_version": 1})
    assert list(pointers(response, 409)) == ["/scores/0"]
    [conflict] = response.json()["conflicts"]
    assert (conflict["yours"], conflict["theirs"], conflict["author"], conflict["version"]) == (
        0,
        3,
        "remy",
        2,
    )
    # The second dimension was only confirmed, and the third not named.
    world.bot.write(path, {"scores": page_scores(None, 2, 2), "base_version": 1})
    assert levels(world, subject) == [3, 2, 2]
    assert "/base_version" in pointers(world.bot.post(path, {"scores": [score()], "base_version": 9}))
    assert pointers(world.bot.post(path, {"scores": [score()], "base_version": 4})) == {
        "/base_version": "Pricing is only at version 3. Send the version that you read."
    }


def test_new_evidence_alone_is_a_change_that_conflicts(world):
    path = f"{world.subject('Pricing', 2)}reviews/"
    world.reviewer.write(path, {"scores": [score(location="better.py:1")], "base_version": 1})
    assert pointers(world.bot.post(path, {"scores": [score()], "base_version": 1}), 409) == {
        "/scores/0": "remy scored Discoverability 2 on “Pricing” meanwhile, on evidence of their own."
    }
    assert [each["version"] for each in world.viewer.read(path)["results"]] == [2, 1]


def test_a_project_keeps_the_rubric_version_that_it_adopted(world):
    world.subject("Before")
    [page] = (each for each in shipped_definitions() if each["key"] == PAGE)
    publish({**page, "version": 2, "title": "Reworded"})
    world.manager.write("/projects/", {"name": "Later"})
    subjects = [world.subject("After", 1), world.subject("After", 1, project="later")]
    assert [world.manager.read(each)["scores"][0]["rubric_version"] for each in subjects] == [1, 2]
    assert [world.manager.read(f"/rubrics/{PAGE}/{query}")["version"] for query in ("", "?version=1")] == [
        2,
        1,
    ]


@pytest.mark.slow
def test_scoring_many_gives_each_its_own_review(world):
    subjects = [world.subject("A", 1, 1), world.subject("B"), world.subject("C", 1)]
    answer = world.bot.write(MANY, {"subjects": ["a@1", "b"], "scores": [score(level=4)]})
    assert [(each["subject"], each["version"]) for each in answer["reviews"]] == [("a", 2), ("b", 1)]
    assert [levels(world, each) for each in subjects] == [[4, 1], [4], [1]]


@pytest.mark.slow
@pytest.mark.parametrize(("other", "status"), [("missing", 422), ("api", 422), ("b@0", 409), ("old", 409)])
def test_scoring_many_is_all_or_nothing(world, other, status):
    first, *_ = world.subject("A"), world.subject("B", 1), world.subject("API", rubric=SURFACE)
    world.manager.write(f"{world.subject('Old')}archive/")
    assert world.bot.post(MANY, {"subjects": ["a", other], "scores": [score()]}).status_code == status
    assert levels(world, first) == []


def test_the_batch_form_names_every_conflict_keeps_the_typing_and_unticks_them(world):
    subjects = [world.subject(title) for title in "ABC"]
    fields = form_values(world.reviewer.open(f"{MANY}?dimension={PAGE}/write-path"))
    fields |= {"scores.write-path.level": "0", "scores.write-path.evidence.0.location": "No form"}
    world.bot.write(MANY, {"subjects": ["a", "b"], "scores": [score("write-path", 3)]})
    refused = world.reviewer.submit(MANY, fields | {"subjects": ["a@0", "b@0", "c@0"]})
    assert refused.status_code == 409
    assert all(f"ci scored Write path 3 on “{title}”" in text(refused) for title in "AB")
    assert world.reviewer.submit(MANY, form_values(refused)).status_code == 303
    assert [levels(world, each) for each in subjects] == [[3], [3], [0]]


def test_short_lists_are_paged_like_the_others(world):
    first = world.anonymous.read("/rubrics/?limit=2")
    second = world.anonymous.read(first["next"])
    assert ([each["key"] for each in first["results"] + second["results"]], second["next"]) == (
        ["agent-experience", PAGE, "agent-ready-docs", SURFACE],
        None,
    )


def test_the_calculator_needs_no_evidence_and_no_sign_in(world):
    path = f"/rubrics/{PAGE}/calculate/"
    scores = [{"dimension": each["dimension"], "level": each["level"]} for each in page_scores(4, 4, 0, 4)]
    result = world.anonymous.write(path, {"scores": scores})["result"]
    assert (result["bucket"], result["complete"], result["best_possible"], result["highest_total"]) == (
        None,
        False,
        "P1",
        16,
    )
    assert "/scores/0/level" in pointers(world.anonymous.post(path, {"scores": [score(level=7)]}))
    page = world.anonymous.submit(f"/rubrics/{SURFACE}/calculate/", {"scores.testing.level": "na"})
    assert "–/27" in text(page, "#outcome")
    assert form_values(page) == {"scores.testing.level": "na"}


def test_a_page_of_large_reviews_ends_early_and_next_has_the_rest(world, monkeypatch):
    subject = world.subject("Pricing", 0)
    for level in (1, 2, 3, 4):
        world.review(subject, level)
    address, pages = f"{subject}reviews/", []
    monkeypatch.setattr(limits, "PAGE_BYTES", 1.5 * len(world.viewer.get(f"{address}?limit=1").content))
    while address:
        page = world.viewer.read(address)
        address = page["next"]
        pages.append([each["version"] for each in page["results"]])
    assert pages == [[5, 4], [3, 2], [1]]


@pytest.mark.parametrize(
    ("limit", "expected"), [(3, [[5, 4, 3], [2, 1]]), (4, [[5, 4, 3, 2], [1]]), (5, [[5, 4, 3, 2, 1]])]
)
def test_the_history_is_loaded_a_few_reviews_at_a_time(world, monkeypatch, limit, expected):
    subject = world.subject("Pricing", 0)
    for level in (1, 2, 3, 4):
        world.review(subject, level)
    monkeypatch.setattr(lists, "_LARGE_ROWS_AT_ONCE", 2)
    address, pages = f"{subject}reviews/?limit={limit}", []
    while address:
        page = world.viewer.read(address)
        address = page["next"]
        pages.append([each["version"] for each in page["results"]])
    assert pages == expected

    loaded, from_db = set(), Review.from_db
    monkeypatch.setattr(Review, "from_db", lambda *row: loaded.add((made := from_db(*row)).version) or made)
    monkeypatch.setattr(limits, "PAGE_BYTES", 1)
    assert len(world.viewer.read(f"{subject}reviews/?limit={limit}")["results"]) == 1
    assert loaded == {5, 4, 3}
