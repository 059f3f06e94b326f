"""The manual names every setting, command and route, and its links work."""

import re
from pathlib import Path

from django.urls import get_resolver

from portal.cli import anchorline

ROOT = Path(__file__).parents[2]
PAGES = (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))


def test_every_setting_and_command_is_documented():
    source = "".join(path.read_text() for path in (ROOT / "portal").rglob("*.py"))
    settings = set(re.findall(r'"(ANCHORLINE_[A-Z_]+|[A-Z]+_URL)"', source))
    names = [f"`{name}`" for name in settings] + [f"`anchorline {name}" for name in anchorline.commands]
    manual = "".join((ROOT / "docs" / name).read_text() for name in ("operating.md", "cli.md"))
    assert len(settings) > 5
    assert [name for name in names if name not in manual] == []


def test_every_route_is_documented():
    routes = get_resolver().reverse_dict
    patterns = [
        "/" + re.sub(r"%\(\w+\)s", "{}", routes[name][0][0][0]) for name in routes if isinstance(name, str)
    ]
    manual = re.sub(r"\{\w+\}", "{}", (ROOT / "docs/api.md").read_text())
    # One row says that a repository's pull request has the same verbs as any.
    patterns = [re.sub(r"/repositories/{}(/pulls/{}/.+)", r"\1", each) for each in patterns]
    assert [pattern for pattern in patterns if f"`{pattern}`" not in manual] == []


def test_every_file_that_the_manual_names_exists():
    manual = "".join(path.read_text() for path in PAGES)
    named = set(re.findall(r"`((?:portal|reviews|scoring|static|templates|tests)/[\w/.]+\.\w+)`", manual))
    assert len(named) > 30
    assert [name for name in named if not (ROOT / name).exists()] == []


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def links_in(page):
    """Return the file and the anchor of each link that stays in the repository."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def test_every_link_leads_somewhere():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links_in(page)
        if not target.exists() or (anchor and anchor not in anchors_in(target))
    ]
    assert broken == []


def test_the_readme_links_to_every_page_and_picture():
    linked = {target for target, _ in links_in(ROOT / "README.md")}
    assert {each.resolve() for each in ROOT.glob("docs/*") if each.suffix != ".json"} - linked == set()
