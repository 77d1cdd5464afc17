"""What the connect page tells a reader to copy, run against the site that it is on."""

import json
import os
import re
import shlex
import subprocess
import sysconfig
import tomllib
from html import unescape
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

import pytest
import yaml
from mcp import StdioServerParameters

from hardwon.client_configs.entries import server_of
from hardwon.clients import CLIENTS
from hardwon.lessons.model import Lesson
from hardwon.site.catalog import Catalog
from hardwon.site.connect import connect_page
from hardwon.site.settings import Settings
from hardwon.site.urls import Urls
from servers import connected
from sites import build_here, five_lines, lesson
from visitor import ERROR, TITLE, clipboard_after

PARSERS = {"json": json.loads, "toml": tomllib.loads, "yaml": yaml.safe_load}


@pytest.fixture
def connect(page, site, home, monkeypatch):
    """The open page, and a shell whose only program is Hardwon."""
    page.goto(f"{site.url}browse/connect/")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"))
    monkeypatch.chdir(home)
    for name in [name for name in os.environ if name.endswith(("_HOME", "_DIR", "_CONFIG", "_PATH"))]:
        if name != "HARDWON_HOME":
            monkeypatch.delenv(name)
    return page


def copied(page, selector):
    return clipboard_after(page, page.locator(f"{selector} .hw-copy").filter(visible=True))


def run(*command, input=""):
    done = subprocess.run(command, input=input, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_steps_subscribe_search_and_set_up_an_assistant(connect, home):
    subscribe, search = map(shlex.split, copied(connect, "#subscribe").splitlines())
    run(*subscribe)
    assert TITLE in run(*search)
    (home / ".cursor").mkdir()
    run(*shlex.split(copied(connect, "#setup")), "--yes")
    config = json.loads((home / ".cursor/mcp.json").read_bytes())
    # A server gets only its entry's variables, and would index the whole starter library.
    config["mcpServers"]["hardwon"].setdefault("env", {})["HARDWON_STARTER"] = os.environ["HARDWON_STARTER"]
    (home / ".cursor/mcp.json").write_text(json.dumps(config))
    run("hardwon", "setup", "--verify")


def test_each_clients_config_starts_a_server_that_searches_this_site(connect, site):
    commands = set()
    for client in CLIENTS.values():
        connect.get_by_text(client.title, exact=True).click()
        block = connect.locator(".hw-tabs .hw-code").filter(visible=True)
        assert block.locator(".hw-code__caption").inner_text().startswith(("~/", "…/"))
        value = PARSERS[client.dialect.format](block.locator("code").inner_text())
        for key in (*client.dialect.tables[0], "hardwon"):
            value = value[key]
        commands.add(server_of(client.dialect, value).command)
    ((program, *arguments),) = commands
    with connected(StdioServerParameters(command=program, args=arguments, env=dict(os.environ))) as agent:
        answer = agent.call("search_lessons", query=ERROR)
    assert answer["results"][0]["url"] == f"{site.url}python/managed/"


def test_the_workflow_gives_the_action_this_site(connect):
    (step,) = yaml.safe_load(copied(connect, "#action ~ .hw-code:has(.hw-code__caption)"))["jobs"]["suggest"][
        "steps"
    ]
    action = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_bytes())
    assert step["with"].keys() <= action["inputs"].keys()
    assert TITLE in run(
        "hardwon", "ci", "--source", step["with"]["lessons"], "--error", ERROR, "--no-comment"
    )


def test_the_prompt_names_this_sites_llms_txt(connect):
    (url,) = [word for word in copied(connect, "#llms ~ .hw-code").split() if "://" in word]
    with urlopen(url) as response:
        assert TITLE in response.read().decode()


def test_no_lesson_text_that_a_shell_acts_on_gets_into_a_command():
    lessons = [Lesson("a", "A", "d", errors=('x" $(id)', "x & calc", "%PATH%", "--json", "x `id`", "it's!"))]
    body = connect_page(Catalog(lessons), Settings("Lessons", Urls())).body
    text = unescape(re.sub("<[^>]*>", "", body))
    assert 'hardwon search "your error"' in text
    assert "This site has no site_url" in text
    assert "install hardwon" not in text


@pytest.mark.parametrize(("name", "prefix"), [("site", ""), ("docs_site", "kb/")])
def test_every_page_and_the_sitemap_lead_to_health_and_connect(request, name, prefix):
    site = request.getfixturevalue(name)
    wanted = {f"{site.url}{prefix}browse/{page}/" for page in ("health", "connect")}
    for file in site.folder.rglob("*.html"):
        url = site.url + file.relative_to(site.folder).as_posix()
        hrefs = re.findall(r'href="([^"]*)"', file.read_text("utf-8"))
        assert wanted <= {urljoin(url, href) for href in hrefs}, file
    assert wanted <= set(re.findall("<loc>(.*?)</loc>", (site.folder / "sitemap.xml").read_text("utf-8")))


def test_lessons_keep_their_addresses(tmp_path):
    names = ("health", "connect", "browse/health", "browse/connect")
    files = {f"lessons/{name}.md": lesson(f"The lesson {name}") for name in names}
    site = build_here(tmp_path, {"mkdocs.yml": five_lines(), **files})
    for name in names:
        assert f"<h1>The lesson {name}</h1>" in (site / name / "index.html").read_text("utf-8")
    assert "<h1>Library health</h1>" in (site / "_browse/health/index.html").read_text("utf-8")
    assert "<h1>Connect your agent</h1>" in (site / "_browse/connect/index.html").read_text("utf-8")
