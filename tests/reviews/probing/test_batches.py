"""Every request here goes to a site of the test's own, on loopback."""

from collections import ChainMap, Counter
from ipaddress import ip_network

import pytest

from reviews.lib import limits
from reviews.lib.errors import NotFound, Unreachable
from reviews.probing.engine.page import batches
from reviews.probing.engine.page.batches import AHEAD, AT_ONCE, probe_pages
from reviews.probing.engine.page.client import Client
from reviews.probing.engine.page.fetching import Fetcher
from reviews.probing.engine.page.listing import list_pages
from tests.reviews.probing.sites import PAGE, ROBOTS, Site, page, pages, route, sitemap

PATHS = [f"/docs/{number}" for number in range(30)]


def loopback():
    return Client([ip_network("127.0.0.1/32")])


def probe_all(site, paths=PATHS):
    return dict(ChainMap(*probe_pages({path: site.origin + path for path in paths}, loopback())))


@pytest.mark.slow
def test_a_batch_fetches_shared_files_once_with_few_requests_at_a_time():
    with Site([*pages(*PATHS), ROBOTS, sitemap(*PATHS[:10])], latency=0.02) as site:
        found = probe_all(site)
    assert [found[path]["in_sitemap"].is_found for path in PATHS] == [True] * 10 + [False] * 20
    assert set(Counter((path, headers["Accept"]) for path, headers in site.seen).values()) == {1}
    assert 1 < site.most_open <= AT_ONCE


def test_a_host_that_keeps_refusing_is_left_alone_and_a_missing_page_is_only_that():
    with Site([], route("", "", status=429)) as site:
        assert {type(each) for each in probe_all(site).values()} == {Unreachable}
    assert len(site.seen) < 12 + AT_ONCE
    with Site([]) as site:
        assert {type(each) for each in probe_all(site).values()} == {NotFound}


def test_no_private_address_is_fetched_unless_allowed_even_by_name_or_redirect():
    with Site([page()]) as site:
        by_name = {"name": site.url.replace("127.0.0.1", "localhost"), "number": site.url}
        refusals = ChainMap(*probe_pages(by_name, Client()))
        assert ["private" in each.detail for each in refusals.values()] == [True, True]
        moved = route(PAGE, "", status=302, Location=site.url.replace("127.0.0.1", "127.0.0.2"))
        with Site([moved]) as other:
            assert "private" in probe_all(other, [PAGE])[PAGE].detail
    assert site.seen == []


def test_no_page_gets_a_cookie_that_another_was_given():
    with Site([{**page(), "headers": {"Content-Type": "text/html", "Set-Cookie": "a=1; Path=/"}}]) as site:
        probe_all(site, [PAGE])
    assert {headers["Cookie"] for _, headers in site.seen} == {None}


def listed(*routes, at="/"):
    with Site(routes) as site:
        url = site.origin + at
        listing = list_pages(url, Fetcher(url, loopback()), lambda _: None)
    return [each.removeprefix(site.origin) for each in listing.by_url.values()], listing.warnings


HOME = route(
    "/", "<html><a href=/a#top>A</a><a href=https://other.invalid/>B</a><a href=mailto:x>C</a>", "text/html"
)


def test_pages_come_from_the_sitemap_given_or_the_sites_own_or_else_from_links():
    index = route("/all.xml", "<sitemapindex><sitemap><loc>/1.xml</loc></sitemap></sitemapindex>")
    first = sitemap("/a", "/a/", "/b c", "/logo.png", at="/1.xml")
    declared = route("/robots.txt", "Sitemap: {origin}/all.xml")
    assert listed(index, first, at="/all.xml") == (["/a", "/b%20c"], [])
    assert listed(HOME, declared, index, first) == (["/a", "/b%20c"], [])
    assert listed(HOME, sitemap("/z")) == (["/z"], [])
    found, [warning] = listed(HOME)
    assert (found, "links to" in warning) == (["/", "/a"], True)


def test_a_listing_says_what_it_left_out(monkeypatch):
    declared = route("/robots.txt", "Sitemap: {origin}/down.xml\nSitemap: {origin}/sitemap.xml")
    monkeypatch.setattr(limits, "PAGES_PER_SITE", 2)
    found, warnings = listed(HOME, declared, route("/down.xml", "", status=503), sitemap(*PATHS))
    assert (found, "first 2" in warnings[0], "503" in warnings[1]) == (PATHS[:2], True, True)
    with pytest.raises(NotFound, match="not a sitemap"):
        listed(route("/sitemap.xml", "<html>Hello</html>"), at="/sitemap.xml")


def test_a_page_that_breaks_the_probe_fails_alone(monkeypatch):
    def probe_or_break(url, *_, **__):
        return {}[url] if url.endswith("/0") else {}

    monkeypatch.setattr(batches, "probe_page", probe_or_break)
    with Site([]) as site:
        broken, sound = (probe_all(site, PATHS[:2])[path] for path in PATHS[:2])
    assert ("could not be read" in broken.detail, sound) == (True, {})


def test_probes_run_only_so_far_ahead_of_what_is_stored(monkeypatch):
    started = []
    monkeypatch.setattr(batches, "probe_page", lambda url, *_, **__: started.append(url))
    monkeypatch.setattr(batches, "_REPORT_SECONDS", 60)
    reports = probe_pages({path: f"https://site.invalid{path}" for path in PATHS}, loopback())
    assert len(next(reports)) == len(started) == AHEAD < len(PATHS)
    assert len(next(reports)) == len(PATHS) - AHEAD
