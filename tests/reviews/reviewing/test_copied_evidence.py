import pytest

from reviews.reviewing.copying import retarget
from tests.bodies import score
from tests.reviews.reviewing.test_review_screen import sheet

SITE = "https://example.com"


@pytest.mark.parametrize(
    ("old", "location", "expected"),
    [
        ("/", "@/.well-known/api-catalog", "@/.well-known/api-catalog"),
        ("", "@.au/", "@.au/"),
        ("", "@:8443/", "@:8443/"),
        ("/", "@/.json", "@/.json"),
        ("/", "curl -I '@'", "curl -I '@/pricing'"),
        ("/docs", "See @/docs/, then @/docs/.env.", "See @/pricing, then @/docs/.env."),
        ("/docs/", "@/docs.md?raw=1", "@/pricing.md?raw=1"),
        ("/docs", "@/docs.v2/start", "@/docs.v2/start"),
        ("/docs", "https://check.example/?url=@/docs", "https://check.example/?url=@/pricing"),
    ],
)
def test_only_the_pages_own_address_is_replaced(old, location, expected):
    assert retarget(location.replace("@", SITE), SITE + old, f"{SITE}/pricing") == expected.replace("@", SITE)


def upload(world, subject, outcome, detail):
    signal = {"kind": "url", "location": f"{SITE}/sitemap.xml", "outcome": outcome, "detail": detail}
    robots = {"kind": "url", "location": f"{SITE}/robots.txt", "outcome": "found", "detail": "Allowed."}
    signals = {"in_sitemap": signal, "robots_allows": robots}
    world.reviewer.write(f"{subject}findings/", {"source": "page", "signals": signals})


def notes(draft):
    return [each["note"] for each in draft["scores"][0]["evidence"]]


def test_a_probes_facts_are_not_copied_to_a_page_that_it_did_not_see(world):
    source, target = world.subject("Source", url=f"{SITE}/a"), world.subject("Copy", url=f"{SITE}/b")
    upload(world, source, "found", "It lists the page.")
    evidence = [{"location": f"{SITE}/sitemap.xml", "note": note} for note in ("It lists the page.", "Mine")]
    world.reviewer.write(f"{source}reviews/", {"scores": [score(evidence=evidence)]})
    upload(world, source, "missing", "No sitemap lists the page.")
    assert notes(world.reviewer.write(f"{target}draft/", {"start_from": "source"})) == ["Mine"]
    upload(world, target, "found", "It lists the page.")
    assert notes(world.reviewer.write(f"{target}draft/", {"start_from": "source"})) == [
        "It lists the page.",
        "Mine",
    ]


def test_accepting_again_replaces_the_earlier_facts(world):
    subject = world.subject(url=f"{SITE}/a")
    world.reviewer.write(
        f"{subject}draft/", {"scores": [score(evidence=[{"location": "x", "note": "Mine"}])]}
    )
    for outcome, detail in (("found", "It lists the page."), ("missing", "No sitemap lists the page.")):
        upload(world, subject, outcome, detail)
        world.reviewer.submit(
            f"{subject}draft/", sheet(world.reviewer, subject) | {"_accept": "discoverability"}
        )
        assert sorted(notes(world.reviewer.read(f"{subject}draft/"))) == sorted(["Allowed.", detail, "Mine"])
