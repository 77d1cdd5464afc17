"""Every kind of page and every state of search, with axe-core. `page` refuses requests to other hosts."""

import pytest
from playwright.sync_api import expect

from visitor import ERROR, LONG_LOG, MISS, flaws, paste

PAGES = ["", "404.html", "python/managed/", "python/missing-module/", "python/old/", "browse/"]
PAGES += [
    f"browse/{name}/" for name in ("domain", "domain/bulk/2", "tag", "health", "health/void", "connect")
]


@pytest.fixture(params=[("light", 1280), ("dark", 360)], ids=["light-desktop", "dark-phone"])
def screen(page, request):
    scheme, width = request.param
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.set_viewport_size({"width": width, "height": 800})
    return page


def test_pages(screen, site):
    found = []
    for path in PAGES:
        screen.goto(site.url + path)
        found += flaws(screen)
    screen.goto(f"{site.url}python/managed/")
    screen.get_by_text("What this means").click()
    assert found + flaws(screen) == []
    assert screen.errors == []


def test_pages_inside_a_documentation_site(screen, docs_site):
    found = []
    for path in ("kb/", "kb/python/managed/", "kb/browse/health/", "kb/browse/connect/"):
        screen.goto(docs_site.url + path)
        found += flaws(screen, within="article, .hw-search, .hw-footer")
    assert found == []
    assert screen.errors == []


@pytest.mark.parametrize("path", ["", "browse/tag/"], ids=["home", "header"])
def test_states_of_search(screen, site, path):
    """Only the box is checked, as `test_pages` has the pages around it."""
    found = []
    screen.goto(site.url + path)
    for query, state in [(ERROR, "match"), (MISS, "no_match"), (LONG_LOG, "match")]:
        screen.keyboard.press("Escape")
        box = paste(screen, query)
        expect(box).to_have_attribute("data-state", state)
        found += flaws(screen, within=".hw-search")
    assert screen.errors == []
    box.locator("textarea").fill(MISS)
    box.get_by_role("button", name="Remove this log").click()
    expect(box).to_have_attribute("data-state", "no_match")
    screen.context.route("**/hardwon/index.json", lambda route: route.abort())
    screen.reload()
    expect(screen.locator(".hw-search[data-state=failed]")).to_be_visible()
    assert found + flaws(screen, within=".hw-search") == []
