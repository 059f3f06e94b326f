import pytest

from scoring.shipped import shipped_rubric
from tests.world import PAGE, SURFACE, html, page_scores, pointers, score, text


def titles(world, query=""):
    return [row["title"] for row in world.manager.read(f"/backlog/?{query}")["results"]]


@pytest.fixture
def mixed(world):
    world.subject("Healthy", 4, 4, 4, 4, 4)
    world.subject("Never")
    world.subject("Promising", 4, 4)
    world.subject("P2", 3, 3, 3, 3, 3)
    world.subject("Capped", 4, 4, 0, 4, 4)
    world.subject("Ærø P1", 2, 2, 2, 1, 1)
    world.subject("Doomed", 0, 1)
    world.subject("P0", 1, 1, 1, 1, 1)
    world.manager.write("/projects/", {"name": "Other"})
    api = world.subject("API", rubric=SURFACE, project="other")
    world.manager.write(
        f"{api}reviews/", {"scores": [score(key, 1) for key in shipped_rubric(SURFACE).by_key]}
    )


def test_worst_first_by_bucket_then_share_of_the_maximum(world, mixed):
    assert titles(world) == ["P0", "Doomed", "API", "Ærø P1", "Capped", "P2", "Never", "Promising", "Healthy"]


def test_a_partial_review_counts_where_it_cannot_escape(world, mixed):
    backlog = world.manager.read("/backlog/?bucket=P1")
    doomed = backlog["results"][0]
    assert (doomed["bucket"], doomed["listed_under"], doomed["partly_reviewed"]) == (None, "P1", True)
    assert backlog["counts"] == {"P0": 1, "P1": 4, "P2": 1, "Unscored": 2, "Healthy": 1}
    assert "P1 Doomed partly reviewed" in text(world.manager.open("/backlog/"))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("bucket=healthy", ["Healthy"]),
        ("bucket=Unscored", ["Never", "Promising"]),
        ("project=other", ["API"]),
        (f"rubric={SURFACE}&bucket=&q=", ["API"]),
        (f"project=acme&bucket=P1&rubric={PAGE}", ["Doomed", "Ærø P1", "Capped"]),
        ("q=æRØ", ["Ærø P1"]),
        ("q=%25", []),
    ],
)
def test_filters(world, mixed, query, expected):
    assert titles(world, query) == expected


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ("bucket=P9", "P0, P1, P2, Unscored, Healthy"),
        ("rubric=speed", f"{PAGE}, {SURFACE}"),
        ("buckett=P0", "Did you mean “bucket”"),
        ("bucket=P0&bucket=P1", "once"),
        ("limit=201", "at most 200"),
        ("limit=0", "at least 1"),
        ("cursor=nonsense", "not from this list"),
        ("cursor=ImEi", "not from this list"),
    ],
)
def test_a_bad_filter_says_what_is_valid(world, query, says):
    assert says in pointers(world.manager.get(f"/backlog/?{query}"))[f"/{query.split('=')[0]}"]


def test_paging_loses_no_row_among_more_than_a_thousand_ties(world):
    for start in (0, 600):
        urls = [f"https://example.com/{number}" for number in range(start, start + 600)]
        world.bot.write("/projects/acme/add-subjects/", {"rubric": PAGE, "urls": urls})
    seen, address = [], "/backlog/?limit=200&bucket=Unscored"
    while address:
        page = world.viewer.read(address)
        seen, address = seen + [row["subject"] for row in page["results"]], page["next"]
    assert seen == [str(number) for number in range(1200)]


def test_a_row_that_leaves_a_page_shifts_no_other(world):
    first, *_ = [world.subject(title, 1, 1, 1, 1, 1) for title in "ABCD"]
    following = world.manager.read("/backlog/?limit=2")["next"]
    world.manager.write(f"{first}reviews/", {"scores": page_scores(0)})
    world.manager.write(f"{first}archive/")
    assert [row["title"] for row in world.manager.read(following)["results"]] == ["C", "D"]


def test_links_keep_the_filters_and_use_the_public_address(world, mixed, settings):
    settings.PUBLIC_URL = "https://anchorline.example"
    page = html(world.manager.open("/backlog/?project=acme&limit=2"))
    assert (
        page.css_first("[rel=next]")
        .attributes["href"]
        .startswith("https://anchorline.example/backlog/?project=acme&limit=2&cursor=")
    )
    assert page.css(".counts a")[1].attributes["href"] == "?project=acme&limit=2&bucket=P0"
