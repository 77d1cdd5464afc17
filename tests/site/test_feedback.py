"""A reader's report on its way to the maintainers, and back onto the site."""

import shlex
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from commands import hardwon
from hardwon.curate.notebook.notebook import Notebook
from proof_samples import git
from sites import build_here, five_lines, lesson, write_tree
from visitor import MISS, clipboard_after, flaws, paste


def with_options(url, options):
    return five_lines(url).replace("[hardwon]", f"[{{hardwon: {{{options}}}}}]")


def test_a_failure_goes_by_issue_or_command_and_shows_until_the_fix_is_mended(
    page, host, tmp_path, monkeypatch
):
    url, folder = f"{host.url}feedback/", host.folder / "feedback"
    config = with_options(url, "intake_repo: 'https://gitlab.example.com/team/kb'")
    build_here(
        tmp_path,
        {"mkdocs.yml": config, "lessons/tools/dry pump.md": lesson("The pump is dry")},
        site_dir=folder,
    )
    page.goto(f"{url}tools/dry pump/")
    page.get_by_role("button", name="This did not work").click()
    link = urlsplit(page.get_by_role("link", name="Open a filled-in issue").get_attribute("href"))
    assert (link.hostname, link.path) == ("gitlab.example.com", "/team/kb/-/issues/new")
    assert flaws(page) == []
    monkeypatch.chdir(tmp_path)
    write_tree(tmp_path, {"issue.md": parse_qs(link.query)["issue[description]"][0] + "A quokka got in."})
    hardwon("intake", "import", "issue.md")
    (held,) = Notebook(tmp_path / "lessons").intakes()
    hardwon("intake", "accept", held.id)
    page.get_by_role("button", name="This worked").click()
    hardwon(*shlex.split(clipboard_after(page, page.get_by_role("button", name="Copy the command")))[1:])

    build_here(tmp_path, {}, site_dir=folder)
    page.goto(f"{url}browse/health/")
    expect(page.locator("#failed li")).to_contain_text("Failed in 1 of 2 reports")
    page.get_by_role("link", name="1 did not work").click()
    page.locator(".hw-rows a").click()
    expect(page.locator(".hw-notice")).to_contain_text("This fix failed in 1 of 2 reports")
    assert "quokka" not in page.content()

    build_here(
        tmp_path, {"lessons/tools/dry pump.md": lesson("The pump is dry", fix="Prime it.")}, site_dir=folder
    )
    assert "failed in" not in (folder / "tools/dry pump/index.html").read_text("utf-8")


def test_on_github_the_issue_names_the_lesson_and_the_outcome(page, site):
    page.goto(f"{site.url}python/managed/")
    page.get_by_role("button", name="This worked").click()
    link = page.get_by_role("link", name="Open a filled-in issue").get_attribute("href")
    assert link.startswith("https://github.com/example/kb/issues/new?title=Worked")
    assert "- Lesson: `python/managed`\n- Outcome: worked\n" in parse_qs(urlsplit(link).query)["body"][0]


def test_init_gives_the_site_a_contact_and_a_place_to_get_hardwon(page, host, tmp_path):
    source = "git+https://ann:word@github.com/example/hardwon.git@v1"
    hardwon("init", tmp_path, "--contact", "Ann <ann@example.com>", "--install-source", source)
    build_here(tmp_path, {}, site_dir=host.folder / "made")
    page.goto(f"{host.url}made/browse/connect/")
    expect(page.locator("#install pre")).to_have_text(
        "uv tool install git+https://github.com/example/hardwon.git@v1"
    )
    expect(page.locator("article")).to_contain_text("uses: example/hardwon@v1")
    box = paste(page, MISS)
    expect(box.locator(".hw-miss")).to_contain_text("Send this to Ann <ann@example.com>.")
    mail = urlsplit(box.get_by_role("link", name="Write a filled-in e-mail").get_attribute("href"))
    assert mail.path == "ann@example.com"
    assert MISS in parse_qs(mail.query)["body"][0]


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        ("git@github.com:team/kb.git", '"https://github.com/team/kb"'),
        ("https://ann:word@gitlab.example.com:8443/a/b/kb", '"https://gitlab.example.com:8443/a/b/kb"'),
        ("ssh://git@gitlab.example.com:2222/team/kb.git", '"https://gitlab.example.com/team/kb"'),
        ("/srv/git/kb", "null"),
    ],
)
def test_init_takes_the_repository_and_the_contact_from_git(tmp_path, origin, expected):
    git(tmp_path, "init")
    for key, value in {
        "remote.origin.url": origin,
        "user.name": "Ann",
        "user.email": "ann@example.com",
    }.items():
        git(tmp_path, "config", key, value)
    assert "The site names Ann <ann@example.com>" in hardwon("init", tmp_path).stdout
    config = (tmp_path / "mkdocs.yml").read_text("utf-8")
    assert f"[REPO_URL, {expected}]" in config
    assert 'contact: "Ann <ann@example.com>"' in config


def test_without_settings_the_site_still_says_what_to_do(page, docs_site):
    page.goto(f"{docs_site.url}kb/browse/connect/")
    expect(page.locator("#install")).to_contain_text("Ask whoever shared the site with you")
    expect(paste(page, MISS).locator(".hw-miss")).to_contain_text("hardwon intake import")
