import base64
import re
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from browsers import chromium
from hardwon.curate.notebook.notebook import Notebook
from sites import THEME, QuietHandler, build, five_lines, lesson, serving

# These need further installs, and have make targets of their own.
collect_ignore = ["portability"]

# A first search starts a worker, which takes seconds on a busy machine.
expect.set_options(timeout=30_000)

PIXEL = base64.b64decode("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==")
SCRIPT = '"><img src=x onerror="window.ran=1"><script>window.ran=1</script>'

LESSONS = {
    "python/managed.md": lesson(
        "pip refuses to install into the system Python",
        tags=["pip", "C++"],
        errors=["error: externally-managed-environment"],
        problem="See [the other lesson](missing-module.md#fix).\n\n![A dot](img/dot.gif)\n\n"
        "| Tool | Works |\n|---|:-:|\n| pip | no |\n\n- [x] tried sudo\n\n> [!WARNING]\n> Not as root.",
        fix="Use a `venv`:\n\n```sh fix\npython3 -m venv .venv # once\n```\n\nThen activate it.",
        triggers={"commands": ["sudo pip install"]},
        leads_to=["python/missing-module"],
        conflicts_with=["bulk/n00"],
        supersedes=["python/old"],
        evidence_level="E2",
        evidence=[
            {"level": "E2", "ref": "https://example.com/pull/7"},
            {"level": "E3", "by": "Ann", "date": "2026-01-02", "digest": "sha256:" + "0" * 32},
        ],
        created="2026-01-02",
    ),
    "python/missing-module.md": lesson(
        "[Errno 2] An import fails (outside the venv)",
        tags=["pip", "C#"],
        errors=["ModuleNotFoundError: No module named *"],
        stale="2026-02-03",
    ),
    "python/img/dot.gif": PIXEL,
    "python/unfinished.md": lesson("Zebra crossing overflow", status="draft", tags=["zebra"]),
    "python/old.md": lesson("Use easy_install", status="archived", tags=["eggs"]),
    "数据库/锁 (1).md": lesson("数据库被锁定", tags=["..", "数据库"], errors=["database is locked"]),
    "hostile.md": lesson(
        f"Hostile </title>{SCRIPT} @@hardwon-url@@",
        domain=f"d{SCRIPT}",
        tags=[SCRIPT],
        errors=[f"HostileError: {SCRIPT}"],
        template="missing.html",
        author=SCRIPT,
        problem=f"In <module>, Vec<T> breaks. {SCRIPT}\n\n[click](javascript:window.ran=1)\n\n"
        '![far](https://example.com/pixel.png)\n\n--8<-- "mkdocs.yml"\n\n{{ config.site_name }}\n\n'
        "### __config\n\n```mermaid\ngraph TD\n```",
        fix=f"{SCRIPT}\n\n```html file='{SCRIPT}'\n{SCRIPT}\n```",
    ),
    "TEMPLATE.md": lesson("Zebra template"),
    "_notes/private.md": lesson("Zebra notes"),
    **{f"bulk/n{number:02}.md": lesson(f"Widget {number:02} stalls") for number in range(45)},
}


class Handler(QuietHandler):
    def end_headers(self):
        """Tests build a site again within a second, so only files named after their content may be kept."""
        named = re.search(r"/hardwon/app-|\.[0-9a-f]{8}\.min\.", self.path)
        self.send_header("Cache-Control", "max-age=3600" if named else "no-store")
        super().end_headers()


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    folder = tmp_path_factory.mktemp("www")
    (folder / "blank.html").write_text('<link rel="icon" href="data:,">')
    with serving(folder, Handler) as url:
        yield SimpleNamespace(folder=folder, url=url)


@pytest.fixture(scope="session")
def site(host, tmp_path_factory):
    """A site of the five-line kind, with a repository, served under a sub-path."""
    project, url, folder = tmp_path_factory.mktemp("project"), f"{host.url}team/kb/", host.folder / "team/kb"
    files = {f"lessons/{name}": content for name, content in LESSONS.items()}
    for problem in ["Gizmos jam"] * 3 + ["Sprockets slip"]:
        Notebook(project / "lessons").submit_intake(problem)
    build(
        project,
        {**files, "mkdocs.yml": f"{five_lines(url)}repo_url: https://github.com/example/kb\n"},
        "-d",
        folder,
    )
    return SimpleNamespace(url=url, folder=folder, project=project)


@pytest.fixture(scope="session")
def docs_site(host, tmp_path_factory):
    """An existing documentation site, with its own search and instant navigation, that adds lessons."""
    project, url, folder = tmp_path_factory.mktemp("project"), f"{host.url}docs/", host.folder / "docs"
    config = f"""
        site_name: Product
        site_url: {url}
        theme: {{name: {THEME}, features: [navigation.instant]}}
        nav: [index.md, guide.md, kb/index.md, kb/python/managed.md]
        plugins:
          - search
          - hardwon:
              lessons_dir: kb
              origin_trial_token: dG9rZW4=
              a2a_endpoint: https://example.com/a2a
              synonyms: [[quokka, wombat]]
    """
    files = {
        "mkdocs.yml": config,
        "docs/index.md": "# Product\n\nRead [the lesson](kb/python/managed.md#fix).\n",
        "docs/guide.md": "# Guide\n\nConfigure the flux capacitor.\n",
        "docs/kb/python/managed.md": lesson(
            "pip & <the> wombat",
            errors=["error: externally-managed-environment"],
            fix="[Guide](../../guide.md)",
        ),
    }
    build(project, files, "--strict", "-d", folder)
    return SimpleNamespace(url=url, folder=folder, project=project)


# Not for the whole session: Playwright keeps an event loop running, which would break asyncio.run elsewhere.
@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def tab(browser):
    return open_tab(browser)


@pytest.fixture
def page(tab, host):
    """The module's tab, as a new one costs more than most tests. Only cached scripts and styles are left."""
    size = tab.viewport_size
    with watched(tab):
        yield tab
        for routed in (tab, tab.context):
            routed.unroute_all(behavior="ignoreErrors")
        tab.context.set_offline(False)
        # Storage is cleared from a page of the same origin that has no script to write it again.
        tab.goto(f"{host.url}blank.html")
        tab.evaluate("sessionStorage.clear(); localStorage.clear()")
        tab.emulate_media(color_scheme="light", reduced_motion="no-preference")
        tab.set_viewport_size(size)
        tab.mouse.move(-1, -1)


@pytest.fixture
def new_page(browser):
    """For a test that needs an empty cache, or adds a script or a listener to its tab."""
    tab = open_tab(browser)
    with tab.context, watched(tab):
        yield tab


def open_tab(browser):
    tab = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
    tab.on("console", lambda message: message.type == "error" and tab.errors.append(message.text))
    tab.on("pageerror", lambda error: tab.uncaught.append(error))
    tab.context.on("request", lambda request: tab.requests.append(request))
    return tab


@contextmanager
def watched(tab):
    """Fails the test on an uncaught error or a request to another host. `errors` has the console's."""
    tab.errors, tab.requests, tab.uncaught = [], [], []
    yield
    assert tab.uncaught == []
    assert [request.url for request in tab.requests if not request.url.startswith("http://127.0.0.1:")] == []
