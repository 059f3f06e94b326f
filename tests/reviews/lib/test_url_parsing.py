import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.lib.url_parsing import (
    InvalidURL,
    check_url,
    complete_url,
    normalise,
    repository_web_url,
    title_for,
)


@pytest.mark.parametrize(
    "spelling",
    [
        "http://bücher.example/caf%C3%A9?a=1&b=2",
        "HTTPS://BÜCHER.Example.:443/café/?b=2&a=1#reviews",
        "https://xn--bcher-kva.example/%63af%c3%a9?a=1&utm_source=mail&b=2",
    ],
)
def test_spellings_of_one_page(spelling):
    assert normalise(spelling) == "xn--bcher-kva.example/caf%C3%A9?a=1&b=2"


@pytest.mark.parametrize("rest", [":8443/a", "/A", "/a/b", "/a?page=2", "/a#/route", "/a%2F"])
def test_other_pages_stay_apart(rest):
    assert normalise(f"https://example.com{rest}") != normalise("https://example.com/a")


@pytest.mark.parametrize(
    "url",
    [
        "javascript:alert(1)",
        "data:text/html,x",
        "ftp://example.com",
        "//example.com",
        "https://",
        "https://exa mple.com",
        "https://example.com\\@other.example",
        "https://user:secret@example.com",
        "https://example.com:99999",
        "https://[::1",
        "https://example..com",
        'https://"onclick=.example',
    ],
)
def test_refused(url):
    with pytest.raises(InvalidURL):
        complete_url(url)


@given(st.text(max_size=30))
def test_any_text_is_accepted_or_refused_by_name(text):
    for url in (text, f"https://{text}", f"http://example.com/{text}"):
        try:
            check_url(url)
        except InvalidURL:
            continue
        assert normalise(url)
        assert title_for(url).isprintable()


@pytest.mark.parametrize(
    "typed",
    [
        "github.com/acme/site",
        "https://github.com/acme/site/tree/main/src?tab=readme",
        "https://github.com/acme/site/-/tree/main",
        "https://github.com/acme/site.git/",
        "git@github.com:acme/site.git",
    ],
)
def test_repository_addresses(typed):
    assert repository_web_url(typed) == "https://github.com/acme/site"
