"""Finding one's way without search: marks, addresses, counts and the keyboard."""

import re
from html import unescape
from urllib.parse import unquote, urljoin

import pytest
from playwright.sync_api import expect

from sites import build_here, five_lines, lesson, read_tree

PORT = {"errors": ["cannot bind *:{{port}}"], "values": {"port": {"kind": "number", "example": 3000}}}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    lessons = {
        "git/old.md": lesson("The old way", tags=["git"], stale="2026-02-03"),
        "git/new.md": lesson("The new way", supersedes=["git/old"], **PORT),
        "ci/hooks.md": lesson("Hooks", tags=["git"]),
        "ci.md": lesson("A lesson with a folder's name"),
        "own/a.md": lesson("A"),
        "own/index.md": "# Our own page",
    }
    tree = {"mkdocs.yml": five_lines(), **{f"lessons/{name}": text for name, text in lessons.items()}}
    return {
        name: data.decode(errors="replace")
        for name, data in read_tree(build_here(tmp_path_factory.mktemp("kb"), tree)).items()
    }


def text_of(html):
    return " ".join(
        unescape(re.sub("<[^>]*>", "", html[html.index("<article") : html.index("</article")])).split()
    )


def test_listings_and_llms_txt_mark_stale_and_replaced_lessons(files):
    rows = files["browse/domain/git/index.html"].split("<li><div>")[1:]
    assert [re.findall(r"badge--flag[^>]*>(\w+)", row) for row in rows] == [[], ["Replaced", "Stale"]]
    for name in ("llms.txt", "llms-full.txt"):
        assert (
            files[name].count("Replaced by git/new. Stale: not known to have helped since 2026-02-03.") == 1
        )


def test_wildcards_are_explained(files):
    said = "cannot bind …:<port> … stands for any text. <port> is your own, such as 3000."
    assert said in text_of(files["git/new/index.html"])
    assert "cannot bind …:<port>" in text_of(files["browse/index.html"])


def test_a_domain_and_a_tag_of_one_name_say_which_they_are_and_lead_to_each_other(files):
    for kind, other in (("domain", "tag"), ("tag", "domain")):
        page = files[f"browse/{kind}/git/index.html"]
        assert f"<title>{kind.title()}: git" in page
        assert f'browse/{other}/git/">{other} git</a> has 2 lessons' in page


def test_a_folder_leads_to_its_domain_unless_its_address_is_taken(page, site, files):
    page.goto(f"{site.url}python/")
    expect(page).to_have_url(f"{site.url}browse/domain/python/")
    assert "A lesson with a folder's name" in text_of(files["ci/index.html"])
    assert "Our own page" in files["own/index.html"]


def test_pages_link_to_llms_txt_and_lessons_to_their_markdown(files):
    for name in ("index.html", "git/new/index.html", "browse/tag/index.html"):
        head = files[name].partition("</head>")[0]
        (href,) = re.findall('<link rel="describedby" href="([^"]*)"', head)
        assert urljoin(f"/{name}", href) == "/llms.txt"
        assert ('<link rel="alternate" type="text/markdown" href="index.html.md">' in head) == ("new" in name)


def test_each_count_on_the_health_page_leads_to_that_many_lessons(page, site):
    page.goto(f"{site.url}browse/health/")
    links = page.locator(".hw-figures a:not([href^='#']), .hw-health td a")
    counts = {
        href: int(text.split()[0])
        for href, text in links.evaluate_all("all => all.map(a => [a.href, a.textContent])")
    }
    assert {"proven", "void", "stale", "conflicts", "e0", "e2", "bulk", "2026-q1"} <= {
        href.split("/")[-2] for href in counts
    }
    for href, count in counts.items():
        folder = site.folder / unquote(href.removeprefix(site.url))
        pages = [folder / "index.html", *folder.glob("[0-9]*/index.html")]
        rows = sum(one.read_text("utf-8").count("<li><div>") for one in pages)
        assert rows == count * (2 if "conflicts" in href else 1), href


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_theme_switch_shows_its_focus(page, site, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto(site.url)
    page.locator(".md-header .md-logo").focus()
    page.keyboard.press("Tab")
    expect(page.locator(".md-header__option label").filter(visible=True)).to_have_css(
        "outline-style", "solid"
    )


def test_on_a_phone_tab_skips_the_closed_drawer_and_keys_open_and_close_it(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(site.url)
    link, menu = (
        page.locator(".md-sidebar--primary").get_by_text("Domains"),
        page.get_by_role("button", name="Menu"),
    )
    for _ in range(10):
        page.keyboard.press("Tab")
        assert not page.evaluate("Boolean(document.activeElement.closest('.md-sidebar'))")
    menu.press("Enter")
    expect(link).to_be_in_viewport()
    expect(page.locator(".md-sidebar--primary :focus")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(link).to_be_hidden()
    expect(menu).to_be_focused()


def test_the_evidence_panel_closes_on_escape_and_on_a_click_outside(page, site):
    page.goto(f"{site.url}python/managed/")
    panel = page.locator(".hw-evidence dl")
    for close in (lambda: page.keyboard.press("Escape"), page.locator("h1").click):
        page.get_by_text("What this means").click()
        panel.locator("dt").first.click()
        expect(panel).to_be_visible()
        close()
        expect(panel).to_be_hidden()
