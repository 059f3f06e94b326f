"""The server's probes go to sites of the test's own, on loopback."""

import sys
from datetime import timedelta

import pytest

from reviews import tasks
from reviews.lib import limits
from reviews.models import Evidence, Probe
from reviews.probing.operations import probes
from tests.bodies import SURFACE, score
from tests.reviews.probing.sites import PAGE, ROBOTS, Site, page, pages, route, sitemap
from tests.world import committing, everything_stored, form_values, html, pointers, text

SITES = "/projects/acme/sites/"


def work():
    with committing():
        for kind in ("site", "probe", "batch"):
            tasks.run_jobs(kind)


@pytest.fixture
def site(world):
    world.admin.write("/allowed-ranges/", {"network": "127.0.0.1"})
    with Site([page(), ROBOTS, sitemap(PAGE)]) as site:
        site.subject = world.subject("Guide", url=site.url)
        yield site


def gather(world, subject):
    world.reviewer.write(f"{subject}probe/")
    work()
    return world.viewer.read(f"{subject}findings/")


def levels(findings):
    return {each["dimension"]: each["level"] for each in findings["suggestions"]}


def looks(world, subject):
    return {
        each["dimension"]: each["another_look"]
        for each in world.viewer.read(subject)["scores"]
        if each["another_look"]
    }


def test_gathering_shows_its_progress_and_suggests_without_scoring(world, site, monkeypatch):
    first, second = (world.reviewer.write(f"{site.subject}probe/")["gathering"] for _ in range(2))
    assert (first, first["state"], site.seen) == (second, "waiting", [])
    steps, advance = [], probes.jobs.advance

    def watch(job, **progress):
        advance(job, **progress)
        steps.append(world.viewer.read(f"{site.subject}findings/")["gathering"])

    monkeypatch.setattr(probes.jobs, "advance", watch)
    work()
    assert [(each["state"], each["done"], each["total"]) for each in steps if each] == [
        ("running", n, 5) for n in range(5)
    ]
    findings = world.viewer.read(f"{site.subject}findings/")
    assert (findings["gathering"], levels(findings)) == (
        None,
        {"discoverability": 2, "machine-readability": 0},
    )
    assert world.viewer.read(site.subject)["levels"] == {}


def test_the_server_fetches_no_private_address_once_its_range_is_removed(world, site):
    [allowed] = world.admin.read("/allowed-ranges/")["results"]
    world.admin.write(f"/allowed-ranges/{allowed['id']}/remove/")
    assert "site admin" in gather(world, site.subject)["error"]
    assert site.seen == []


def test_nothing_is_proposed_for_a_page_while_it_is_gone(world, site):
    first, routes = gather(world, site.subject)["proposal"], site.routes
    site.routes = []
    assert gather(world, site.subject)["proposal"] is None
    assert world.reviewer.read(first)["state"] == "lapsed"
    site.routes = routes
    assert "discoverability" in world.reviewer.read(gather(world, site.subject)["proposal"])["undecided"]


def test_a_new_address_takes_back_what_the_probe_said_of_the_old_one(world, site):
    world.manager.write(f"{site.subject}reviews/", {"scores": [score("discoverability", 3)]})
    site.routes = [page()]
    href = gather(world, site.subject)["proposal"]
    world.manager.write(site.subject, {"title": "Manual"})
    assert (world.reviewer.read(href)["state"], list(looks(world, site.subject))) == (
        "open",
        ["discoverability"],
    )
    world.manager.write(site.subject, {"url": f"{site.origin}/manual"})
    assert (world.reviewer.read(href)["state"], looks(world, site.subject)) == ("lapsed", {})


def test_what_has_no_address_is_refused(world):
    assert "no address" in pointers(world.reviewer.post(f"{world.subject()}probe/"))[""]


@pytest.mark.slow
def test_accepting_keeps_what_was_typed_and_replaces_the_old_evidence(world, site):
    world.review(site.subject, 1)
    gather(world, site.subject)
    screen = world.reviewer.open(f"{site.subject}draft/")
    assert "The probe suggests 2." in text(screen, "#findings-discoverability")
    assert "hidden" in html(screen).css_first("#findings-observability").attributes
    typed = {"scores.discoverability.evidence.1.location": "I looked too", "_accept": "discoverability"}
    assert world.reviewer.submit(f"{site.subject}draft/", {**form_values(screen), **typed}).status_code == 303
    world.reviewer.submit(
        f"{site.subject}reviews/", form_values(world.reviewer.open(f"{site.subject}draft/"))
    )
    [accepted] = world.viewer.read(site.subject)["scores"]
    cited = [each["location"].removeprefix(site.origin) for each in accepted["evidence"]]
    assert (accepted["level"], cited[:3]) == (2, ["I looked too", "/sitemap.xml", "/robots.txt"])
    assert "/accept/0" in pointers(
        world.reviewer.post(f"{site.subject}draft/", {"accept": ["observability"]})
    )


@pytest.mark.slow
def test_the_schedule_flags_a_dimension_whose_facts_change_even_across_an_outage(world, clock, site):
    gather(world, site.subject)
    world.review(site.subject, 2, 0, 1, 1, 1)

    def after(days, *routes):
        site.routes, site.seen = [page(), ROBOTS, *routes], []
        clock.advance(days)
        work()
        return bool(site.seen), looks(world, site.subject)

    assert after(6) == (False, {})
    assert after(1, sitemap(PAGE)) == (True, {})
    assert after(7, route("/sitemap.xml", "", status=503)) == (True, {})
    assert after(7) == (
        True,
        {"discoverability": "A probe finds that “Listing in the sitemap” is now missing."},
    )
    assert world.reviewer.read("/queue/")["counts"]["another_look"] == 1
    world.review(site.subject, 1)
    assert after(7) == (True, {})
    world.manager.write("/projects/acme/", {"probe_days": 0})
    assert after(30, sitemap(PAGE)) == (False, {})


def test_a_score_that_has_followed_the_change_is_not_flagged(world, site):
    gather(world, site.subject)
    site.routes = [page(), ROBOTS]
    world.review(site.subject, 1)
    gather(world, site.subject)
    assert looks(world, site.subject) == {}


@pytest.mark.slow
def test_a_page_that_is_gone_is_flagged_once_and_keeps_its_findings_until_it_moves(world, site):
    gather(world, site.subject)
    world.review(site.subject, 2)
    site.routes = []
    findings = gather(world, site.subject)
    assert ("404" in findings["error"], levels(findings)["discoverability"]) == (True, 2)
    assert "gone" in looks(world, site.subject)["discoverability"]
    world.review(site.subject, 2)
    gather(world, site.subject)
    assert looks(world, site.subject) == {}
    world.manager.write(site.subject, {"url": f"{site.origin}/moved"})
    assert world.viewer.read(f"{site.subject}findings/")["probes"] == []


def test_a_site_is_previewed_chosen_from_added_and_probed(world, site, monkeypatch):
    paths = [
        PAGE,
        "/docs",
        "/docs/a",
        "/docs/a/old",
        "/docs?v=2",
        "/docsify",
        "/blog/1",
        "/blog/2",
        "/docs/gone",
    ]
    site.routes = [*pages("/", *paths[:-1]), sitemap(*paths)]
    listing = world.reviewer.write(SITES, {"url": site.origin})["href"]
    assert world.reviewer.post(f"{listing}add/").json()["code"] == "not_ready"
    work()
    preview = world.reviewer.read(f"{listing}?include=docs/&exclude=*/old")
    assert preview["counts"] == {"listed": 9, "chosen": 5, "new": 4, "to_add": 4}
    assert preview["sections"] == [{"pattern": "/docs", "pages": 6}, {"pattern": "/blog", "pages": 2}]
    assert len(world.rows()) == 1

    monkeypatch.setattr(limits, "PAGES_PER_BATCH", 3)
    choice = {"include": ["/docs"], "exclude": ["*/old"]}
    added = [world.reviewer.write(f"{listing}add/", choice) for _ in range(2)]
    assert [(len(each["created"]), each["left"]) for each in added] == [(3, 1), (1, 0)]
    assert "already" in pointers(world.reviewer.post(f"{listing}add/", choice))["/include"]
    work()
    first, second = (world.viewer.read(each["batch"]["href"]) for each in added)
    assert (first["state"], first["done"], first["failed"], second["failures"][0]["subject"]) == (
        "done",
        3,
        0,
        "docs-gone",
    )
    assert levels(world.viewer.read("/projects/acme/subjects/docs-a/findings/"))["discoverability"] == 1


def test_a_site_that_cannot_be_read_says_why(world, site):
    listing = world.reviewer.write(SITES, {"url": f"{site.origin}/none.xml"})["href"]
    work()
    assert "answered 404" in text(world.reviewer.open(listing))


@pytest.mark.slow
def test_a_batch_whose_worker_died_goes_on_with_the_pages_left(world, clock, site, monkeypatch):
    paths = [f"/{number}" for number in range(4)]
    site.routes += pages(*paths)
    for path in paths:
        world.subject(path, url=site.origin + path)
    batch = world.reviewer.write("/projects/acme/probes/")["href"]
    probe_pages = probes.probe_pages

    def die_after_two(urls, client):
        yield from probe_pages(dict(list(urls.items())[:2]), client)
        sys.exit()

    with monkeypatch.context() as patch:
        patch.setattr(probes, "probe_pages", die_after_two)
        with pytest.raises(SystemExit):
            work()
    site.seen = []
    work()
    assert (world.viewer.read(batch)["done"], site.seen) == (2, [])
    clock.advance(minutes=2)
    work()
    assert (world.viewer.read(batch)["done"], world.viewer.read(batch)["state"]) == (5, "done")
    assert len({path for path, _ in site.seen} & {PAGE, *paths}) == 3


def signals(**outcomes):
    """`mcp_server` is looked for with a pattern, and the others are files."""
    return {
        name: {
            "outcome": outcome,
            "kind": "grep" if (name, outcome) == ("mcp_server", "missing") else "file",
            "location": f"{name}.md:1",
            "detail": f"It is {outcome}.",
        }
        for name, outcome in outcomes.items()
    }


def upload(world, subject, **outcomes):
    return world.bot.write(
        f"{subject}findings/", {"source": "repo", "signals": signals(**outcomes), "commit": "a" * 40}
    )


def test_uploaded_findings_suggest_at_their_commit_and_flag_changes(world):
    subject = world.subject("Api", rubric=SURFACE)
    [suggested] = upload(world, subject, context_file="found")["suggestions"]
    assert (suggested["level"], suggested["evidence"][0]["commit"]) == (1, "a" * 40)
    world.manager.write(f"{subject}reviews/", {"scores": [score("context-files", 1)]})
    assert upload(world, subject, context_file="unknown")["flagged"] == []
    assert upload(world, subject, context_file="missing")["flagged"] == ["context-files"]
    refused = world.bot.post(
        f"{world.subject()}findings/", {"source": "repo", "signals": signals(tools="found")}
    )
    assert "/source" in pointers(refused)


def test_blanking_reaches_findings_and_keeps_them_from_coming_back(world):
    subject = world.subject("Api", rubric=SURFACE)
    upload(world, subject, context_file="found", tools="found")
    world.manager.write(f"{subject}reviews/", {"scores": [score("context-files", 1, "context_file.md:1")]})
    cited = Evidence.objects.latest("pk")
    world.manager.write(f"/projects/acme/evidence/{cited.pk}/blank/", {"secret": "context_file.md"})
    assert "context_file.md" not in everything_stored()
    assert levels(upload(world, subject, context_file="found", tools="found")) == {"tool-design": 1}


def proposed(world, commit="b" * 7, scores=None, **outcomes):
    delta = {"subject": "api", "findings": {"source": "repo", "signals": signals(**outcomes)}}
    body = {"commit": commit, "deltas": [{**delta, **({"scores": scores} if scores else {})}]}
    deltas = world.bot.write("/projects/acme/pulls/1/", body)["deltas"]
    return {each["dimension"]: each["level"] for delta in deltas for each in delta["scores"]}


@pytest.mark.parametrize(
    ("current", "outcomes", "expected"),
    [
        ({}, {"context_file": "found", "mcp_server": "missing"}, {"context-files": 1}),
        ({"context-files": 0}, {"context_file": "found"}, {"context-files": 1}),
        ({"context-files": 3}, {"context_file": "found"}, {}),
        ({"context-files": 3}, {"context_file": "unknown"}, {}),
        ({"context-files": 3}, {"context_file": "found", "agents_md": "missing"}, {"context-files": 2}),
        ({"context-files": 3}, {"context_file": "missing"}, {"context-files": 0}),
        ({"mcp-server": 2}, {"mcp_server": "missing"}, {}),
        ({"mcp-server": None}, {"mcp_server": "found"}, {}),
        ({"discovery-aeo": 2}, {"llms_txt_curated": "missing"}, {}),
    ],
)
def test_a_probe_proposes_a_lower_level_only_on_facts_against_it(world, current, outcomes, expected):
    subject = world.subject("Api", rubric=SURFACE)
    for key, level in current.items():
        given = {"dimension": key, "not_applicable": "None"} if level is None else score(key, level)
        world.manager.write(f"{subject}reviews/", {"scores": [given]})
    assert proposed(world, **outcomes) == expected


def test_a_proposal_is_what_differs_from_the_stored_findings(world):
    subject = world.subject("Api", rubric=SURFACE)
    world.manager.write(f"{subject}reviews/", {"scores": [score("mcp-server", 2), score("context-files", 0)]})
    upload(world, subject, mcp_server="found", context_file="found")
    assert proposed(world, mcp_server="missing", context_file="found") == {"mcp-server": 0}
    assert proposed(world, "c" * 7, [score("mcp-server", 1)], mcp_server="missing") == {"mcp-server": 1}
    assert proposed(world, "d" * 7, mcp_server="found", context_file="found") == {}


def test_what_a_probe_proposes_waits_for_approval_even_from_a_trusted_bot(world):
    subject = world.subject("Api", rubric=SURFACE)
    world.manager.write("/projects/acme/gate/", {"trusted_bots": [world.bot.account.bot_name]})
    proposed(world, context_file="found")
    merged = world.bot.write("/projects/acme/pulls/1/merge/")
    assert (merged["deltas"][0]["state"], world.viewer.read(subject)["levels"]) == ("waiting", {})
    assert "once a reviewer approves" in merged["markdown"]
    world.reviewer.write("/projects/acme/pulls/1/approve/")
    assert world.viewer.read(subject)["levels"] == {"context-files": 1}


def test_a_probes_flag_outlasts_an_older_delta(world):
    subject = world.subject("Api", rubric=SURFACE)
    world.manager.write(f"{subject}reviews/", {"scores": [score("context-files", 1)]})
    upload(world, subject, context_file="found")
    world.bot.write(
        f"{subject}deltas/", {"pull_request": 1, "commit": "b" * 7, "scores": [score("context-files", 2)]}
    )
    upload(world, subject, context_file="missing")
    world.reviewer.write("/projects/acme/pulls/1/approve/")
    world.bot.write("/projects/acme/pulls/1/merge/")
    assert list(looks(world, subject)) == ["context-files"]


def test_a_sign_in_wall_leaves_uploaded_findings_and_an_outsider_learns_nothing_from_a_flag(world, site):
    gather(world, site.subject)
    world.review(site.subject, 2)
    site.routes = [route(PAGE, "No", status=401)]
    findings = gather(world, site.subject)
    assert ("was not seen" in findings["error"], levels(findings)["discoverability"]) == (True, 2)
    site.routes = [page()]
    gather(world, site.subject)
    world.make_public()
    assert "Listing in the sitemap" in looks(world, site.subject)["discoverability"]
    assert (
        b"Listing in the sitemap"
        not in world.outsider.get(site.subject).content + world.outsider.open(site.subject).content
    )


def test_a_long_batch_makes_way_for_another_projects_and_then_goes_on(world, site, monkeypatch):
    monkeypatch.setattr(probes.jobs, "_LONGEST_RUN_WHILE_OTHERS_WAIT", timedelta())
    monkeypatch.setattr(probes, "probe_pages", lambda urls, _: ({key: {}} for key in urls))
    world.manager.write("/projects/", {"name": "Other"})
    world.subject("Second", url=f"{site.url}/2")
    world.subject("Elsewhere", url=site.url, project="other")
    batches = [world.manager.write(f"/projects/{slug}/probes/")["href"] for slug in ("acme", "other")]
    probes.jobs._served.clear()
    work()
    assert [world.manager.read(each)["state"] for each in batches] == ["done", "done"]
    assert list(Probe.objects.order_by("probed_at").values_list("subject__slug", flat=True)) == [
        "guide",
        "elsewhere",
        "second",
    ]


@pytest.mark.slow
def test_adding_a_site_asks_its_kind_and_scores_documentation_as_such(world, site):
    assert "Which kind of site is it?" in text(world.reviewer.open(SITES))
    listing = world.reviewer.write(SITES, {"url": site.url, "rubric": "agent-ready-docs"})["href"]
    work()
    assert world.reviewer.read(f"{listing}?rubric=agent-first-page")["counts"]["new"] == 0
    assert html(world.reviewer.open(listing)).css_first("option[selected]").text() == "documentation"
    [subject] = world.reviewer.write(f"{listing}add/")["created"]
    work()
    findings = world.viewer.read(f"/projects/acme/subjects/{subject['slug']}/findings/")
    assert levels(findings)["findability"] == 1
