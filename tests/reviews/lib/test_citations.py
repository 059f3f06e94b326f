import pytest

from reviews.lib.citations import BadLocation, FileSpan, detect_kind, link_to_file, parse_file


@pytest.mark.parametrize(
    ("location", "span"),
    [
        ("src/app.py", ("src/app.py", None, None)),
        ("src/app.py:12", ("src/app.py", 12, 12)),
        ("./src/app.py:12-30", ("src/app.py", 12, 30)),
        ("src\\app.py:12–30", ("src/app.py", 12, 30)),
        ("src/app.py#L12-L30", ("src/app.py", 12, 30)),
        ("src/app.py#L12C3-L30C9", ("src/app.py", 12, 30)),
        ("src/app.py:12:5", ("src/app.py", 12, 12)),
        ("src/app.py:12-14, 40-41", ("src/app.py", 12, 14)),
        ("my docs/read me.md:3", ("my docs/read me.md", 3, 3)),
    ],
)
def test_file_locations(location, span):
    assert parse_file(location) == FileSpan(*span)


@pytest.mark.parametrize(
    "location", ["a.py:30-12", "a.py:0", ":12", "a.py:99999999999", "https://a.example/x", "x" * 501]
)
def test_bad_file_locations(location):
    with pytest.raises(BadLocation):
        parse_file(location)


@pytest.mark.parametrize(
    ("location", "kind"),
    [
        ("https://example.com:8080", "url"),
        ("src/app.py:12-30", "file"),
        ("README.md#L4", "file"),
        ("docs/read me.md:4", "file"),
        ("grep -rn etag src/", "grep"),
        ("curl -I https://example.com:8080", "command"),
        ("**/openapi.{json,yaml}", "glob"),
        ("Looked at 10:30 and found nothing", "observation"),
    ],
)
def test_kind_is_told_from_the_location(location, kind):
    assert detect_kind(location) == kind


@pytest.mark.parametrize(
    ("repository", "forge", "location", "commit", "link"),
    [
        ("https://github.com/a/b", "", "x.py:1-4", "abc1234", "/blob/abc1234/x.py#L1-L4"),
        ("https://github.com/a/b", "", "a b#.py:7", "", "/blob/HEAD/a%20b%23.py#L7"),
        ("https://github.com/a/b", "", "AGENTS.md:7", "", "/blob/HEAD/AGENTS.md?plain=1#L7"),
        ("https://gitlab.acme.example/a/b/c", "", "x.py:1-4", "abc1234", "/-/blob/abc1234/x.py#L1-4"),
        ("https://code.example/a/b", "gitlab", "x.py", "", "/-/blob/HEAD/x.py"),
        ("https://code.example/a/b", "", "x.py", "", None),
        ("", "github", "x.py", "", None),
        ("https://github.com/a/b", "", "../../../../other/repo", "", None),
        ("https://github.com/a/b", "", "/etc/hosts", "", None),
    ],
)
def test_links(repository, forge, location, commit, link):
    assert link_to_file(repository, forge, parse_file(location), commit) == (link and repository + link)
