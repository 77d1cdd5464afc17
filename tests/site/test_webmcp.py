"""The site as a browser's agent uses it, through Chromium's own WebMCP."""

import pytest

import hardwon
from hardwon.tools import tools_for

NAMES = sorted(tool.name for tool in tools_for("webmcp"))


@pytest.fixture
def call(page, site):
    page.goto(f"{site.url}python/managed/")
    return lambda name, **arguments: page.webmcp.call_tool(name, arguments)


def test_the_tools_are_the_tables_and_lesson_text_is_marked_untrusted(page, call):
    assert page.evaluate("/native code/.test(document.modelContext.registerTool)")
    tools = page.evaluate(
        "document.modelContext.getTools().then(all => all.map(t => [t.name, t.annotations]))"
    )
    assert sorted(name for name, _ in tools) == NAMES
    assert [name for name, hints in tools if not hints["untrustedContentHint"]] == ["submit_intake"]


def test_answers_are_pythons(call, site):
    library = hardwon.open(site.folder)
    statuses = set()
    for query, options in [
        ("Traceback:\n  File \"a.py\", line 1, in <module>\nModuleNotFoundError: No module named 'x'", {}),
        ("数据库被锁定", {}),
        ("widget stalls", {"limit": 2, "domain": "bulk"}),
        ("pip install", {"min_evidence": "E2"}),
        ("pip install", {"min_evidence": "e2"}),
        ("QuasarFault: tachyon manifold", {}),
    ]:
        answer = call("search_lessons", query=query, **options)
        assert answer == library.search(query, **options).to_dict()
        statuses.add(answer["status"])
    assert statuses == {"match", "no_match"}


@pytest.mark.parametrize("code", [0, 2, -9])
def test_the_exit_code_counts_as_in_python(call, site, code):
    output = "Reconciling\nthe ledger is frozen"
    answer = call("search_lessons", query=output, exit_code=code)
    assert answer == hardwon.open(site.folder).diagnose(output, code).to_dict()
    assert bool(answer["failures"]) == bool(code)


def test_read_list_and_preflight(call):
    assert "python3 -m venv" in call("get_lesson", id="managed")["markdown"]
    listed = call("list_lessons", domain="bulk", limit=2, offset=43)
    assert (listed["total"], [one["id"] for one in listed["lessons"]]) == (45, ["bulk/n43", "bulk/n44"])
    assert [one["id"] for one in call("preflight", intent="sudo pip install x")["lessons"]] == [
        "python/managed"
    ]


def test_an_intake_is_a_redacted_link_and_nothing_is_sent(call, page):
    secret = "ghp" + "_" + "a1B2c3D4e5F6" * 3
    answer = call("submit_intake", problem=f"Push fails with {secret}", error=f"denied: {secret}")
    assert answer["url"].startswith("https://github.com/example/kb/issues/new?title=Intake")
    assert answer["submitted"] is False
    assert secret not in str(answer)
    assert {request.method for request in page.requests} == {"GET"}


def test_bad_input_comes_back_as_a_value(call):
    for name, arguments, message in [
        ("search_lessons", {}, "`query` must be given"),
        ("search_lessons", {"query": 3}, "`query` must be a string"),
        ("search_lessons", {"query": " "}, "more than blank space"),
        ("search_lessons", {"query": "x", "limit": 1.5}, "from 1 to 50"),
        ("search_lessons", {"query": "x", "min_evidence": "E9"}, "one of E0"),
        ("list_lessons", {"constructor": 1}, "`constructor` is not an input"),
        ("get_lesson", {"id": "no-such-lesson"}, "no-such-lesson"),
    ]:
        assert message in call(name, **arguments)["error"]


def test_an_older_browser_gets_the_tools_on_navigator(new_page, site):
    new_page.add_init_script(
        """delete Document.prototype.modelContext;
        window.names = [];
        navigator.modelContext = {registerTool: tool => names.push(tool.name)};"""
    )
    new_page.goto(site.url)
    assert sorted(new_page.evaluate("names")) == NAMES


def test_a_name_that_the_page_has_taken_costs_only_that_tool(new_page, site):
    new_page.add_init_script(
        "document.modelContext.registerTool({name: 'get_lesson', description: 'Ours', execute() {}})"
    )
    with new_page.expect_console_message(lambda message: "get_lesson is not offered" in message.text):
        new_page.goto(site.url)
    assert (
        sorted(new_page.evaluate("document.modelContext.getTools().then(all => all.map(t => t.name))"))
        == NAMES
    )
