import json
import re
import subprocess
import sys
from importlib.resources import files

import mcp
import pytest
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from commands import hardwon, hardwon_json
from hardwon.cli import COMMANDS
from hardwon.delivery.server import stdio
from hardwon.tools import TOOLS, tools_for
from libraries import ids
from servers import PROTOCOLS, SERVER, accept, over_stdio
from sites import lesson, read_tree, write_tree

ERROR = "QuotaError: tenant ledger is frozen until reconciliation"
LESSON = {"title": "Frozen ledger", "domain": "billing", "problem": "It stops.", "root_cause": "A lock."}


@pytest.fixture(scope="module")
def agent(shared_folder):
    with over_stdio("--source", shared_folder) as connected:
        yield connected


@pytest.mark.parametrize("mode", PROTOCOLS)
def test_a_miss_becomes_a_lesson_whose_approval_a_revision_voids(folder, mode):
    with over_stdio("--source", folder, mode=mode) as agent:
        miss = agent.call("search_lessons", query=ERROR)
        assert (miss["status"], miss["outcome"]) == ("no_match", None)
        report = agent.call(miss["intake"]["tool"], **miss["intake"]["arguments"])
        assert agent.call("search_lessons", query=ERROR)["status"] == "no_match"

        id = accept(folder, report, fix="Run the reconciliation.")
        match = agent.call("search_lessons", query=ERROR)
        assert (ids(match), match["results"][0]["fix"]) == ([id], "Run the reconciliation.")
        assert agent.call(match["outcome"]["tool"], **match["outcome"]["arguments"])["id"] == id

        hardwon("approve", id, "--by", "maintainer", "--source", folder)
        assert agent.call("get_lesson", id=id)["evidence_level"] == "E3"
        agent.call("revise_lesson", id=id, fix="Thaw the ledger.")
        [revised] = agent.call("search_lessons", query=ERROR)["results"]
        assert (revised["evidence_level"], revised["fix"]) == ("E0", "Thaw the ledger.")


def test_a_search_takes_the_exit_code_and_gives_the_failures(agent):
    output = f"Reconciling\n{ERROR}\nDone"
    [failure] = agent.call("search_lessons", query=output, exit_code=2)["failures"]
    assert (failure["line"], failure["text"]) == (2, ERROR)
    quiet = "Reconciling\nthe ledger is frozen"
    codes = [bool(agent.call("search_lessons", query=quiet, exit_code=code)["failures"]) for code in (0, -9)]
    assert codes == [False, True]


def test_a_tool_says_what_it_changed(local):
    with local() as agent:
        written = agent.call("write_lesson", **LESSON, fix="ssh ada@vm.example.io")
        revised = agent.call("revise_lesson", id=written["id"], fix="Look in /home/ada/app.")
    assert written["changed"] == []
    assert revised["changed"] == ["Redacted the fix (home folder). It now has:\n  Look in /home/user/app."]


def test_the_tools_are_those_of_the_table(agent):
    tools = agent.tools()
    assert list(tools) == [tool.name for tool in tools_for("stdio")]
    assert all(tool.description.startswith("Call this") and tool.output_schema for tool in tools.values())
    destructive = [name for name, tool in tools.items() if tool.annotations.destructive_hint]
    assert destructive == ["revise_lesson", "delete_lesson", "resolve_conflict"]
    assert tools["search_lessons"].annotations.read_only_hint


def test_answers_are_those_of_the_command_line(agent, shared_folder):
    answer = agent.call("search_lessons", query="database is locked", domain=None)
    assert answer.pop("outcome") == {
        "tool": "report_outcome",
        "arguments": {"id": "sqlite/locked", "worked": True},
    }
    assert answer == hardwon_json("search", "database is locked", "--source", shared_folder)
    page = agent.call("list_lessons", domain="rust", limit=1, offset=1)
    assert (page["total"], ids(page, "lessons")) == (2, ["rust/e0502"])


def test_preflight_weighs_the_scanner_and_the_triggers(agent):
    assert agent.call("preflight", intent="rm -rf /")["risk"] == "critical"
    assert agent.call("preflight", intent="increase test coverage")["risk"] == "unknown"
    assert "python/sudo-pip" in ids(agent.call("preflight", intent="sudo pip install x"), "lessons")


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("search_lessons", {}, "`query` is missing"),
        ("search_lessons", {"query": " \n"}, "`query` must be more than blank space"),
        ("search_lessons", {"query": 7}, "`query` must be a string"),
        ("search_lessons", {"query": "x", "limit": 0}, "`limit` must be a whole number from 1 to 50"),
        ("search_lessons", {"query": "x", "limit": True}, "`limit` must be a whole number"),
        ("search_lessons", {"query": "x", "min_evidence": "E9"}, "one of E0, E1"),
        ("search_lessons", {"q": "x"}, "`q` is not an argument. The arguments are: query"),
        ("get_lesson", {"id": "../../mkdocs"}, "No lesson has the id"),
        ("get_lesson", {"id": "link"}, "fits 2 lessons"),
        ("write_lesson", {**LESSON, "fix": "x", "errors": ERROR}, "`errors` must be a list of strings"),
        ("write_lesson", {**LESSON, "fix": "x", "patterns": ["(open"]}, "Nothing was written"),
        ("report_outcome", {"id": "nowhere", "worked": True}, "No lesson has the id"),
        ("report_outcome", {"id": "locked", "worked": "no"}, "true or false"),
        ("revise_lesson", {"id": "locked"}, "Nothing to change"),
        ("delete_lesson", {}, "You have written no lesson"),
        ("resolve_conflict", {"keep": "locked", "drop": "sqlite/locked"}, "itself"),
        ("register", {}, "There is no tool 'register'. Use one of: search_lessons"),
    ],
)
def test_a_bad_call_is_explained_and_changes_nothing(agent, shared_folder, tool, arguments, message):
    before = read_tree(shared_folder)
    assert message in agent.refusal(tool, **arguments)
    assert read_tree(shared_folder) == before
    assert ids(agent.call("search_lessons", query="database is locked")) == ["sqlite/locked"]


def test_the_last_lesson_is_the_callers_own(folder, local):
    secret = "ghp_" + "a1B2" * 9
    with local() as agent:
        own = agent.call("write_lesson", **LESSON, fix=f"Log in with {secret}.", errors=[ERROR])["id"]
        assert secret not in (folder / f"{own}.md").read_text("utf-8")
        write_tree(folder, {"later.md": lesson("Written by another", errors=["valve 7 refuses to close"])})
        assert ids(agent.call("search_lessons", query="valve 7 refuses to close")) == ["later"]
        assert agent.call("revise_lesson", fix="Thaw it.")["id"] == own
        assert agent.call("delete_lesson")["id"] == own
        assert agent.call("search_lessons", query=ERROR)["status"] == "no_match"

        again = {**LESSON, "title": "Written by another", "errors": ["valve 7 refuses to close"]}
        assert agent.call("write_lesson", **again, fix="Kick it.")["status"] == "recurrence"
        assert "Name it by its id" in agent.refusal("delete_lesson")
        assert agent.call("resolve_conflict", keep="later", drop="node/port", fix="Oil it.")["id"] == "later"
        assert "Oil it." in agent.call("get_lesson", id="later")["markdown"]


def test_with_no_source_it_writes_to_the_notebook_and_reads_the_starter_library(tmp_path, home):
    with over_stdio(cwd=tmp_path) as agent:
        assert agent.call("search_lessons", query="error: externally-managed-environment")["results"]
        id = agent.call("write_lesson", **LESSON, fix="Thaw it.", errors=[ERROR])["id"]
        assert ids(agent.call("search_lessons", query=ERROR)) == [id]
    assert (home / "hardwon/notebook" / f"{id}.md").is_file()


def test_help_imports_no_server_library():
    script = (
        "import sys; from hardwon.cli.group import cli; cli(['run-server', '--help'], standalone_mode=False);"
        "sys.exit(str({'mcp', 'a2a', 'limits', 'jwt', 'uvicorn'} & set(sys.modules) or '') or None)"
    )
    assert "--profile" in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_the_skill_names_what_exists():
    skill = files("hardwon.delivery.setup").joinpath("SKILL.md").read_text("utf-8")
    for phrase in ("odab pull", "odab fix", "odab del", "오답 넣어", "오답 수정", "오답 삭제"):
        assert f"**{phrase}**" in skill
    assert set(re.findall(r"[Cc]all `(\w+)`", skill)) <= {tool.name for tool in TOOLS}
    assert set(re.findall(r"(?:`|\| )hardwon (\w+)", skill)) <= set(COMMANDS)


def test_a_choice_is_taken_in_any_letter_case(agent):
    assert agent.call("list_lessons", min_evidence="e4")["lessons"] == []


def test_a_tool_that_no_server_has_is_a_protocol_error(agent):
    with pytest.raises(mcp.MCPError, match="Use one of: search_lessons") as raised:
        agent.call("teleport")
    assert raised.value.code == -32602


def test_the_text_of_a_search_is_brief_and_the_structure_whole(agent):
    for query in ("database is locked", ERROR):
        reply = agent.portal.call(agent.client.call_tool, "search_lessons", {"query": query})
        text, whole = json.loads(reply.content[0].text), reply.structured_content
        assert text.keys() == whole.keys() and text["intake"] == whole["intake"]
        assert [each["fix"] for each in text["results"]] == [each["fix"] for each in whole["results"]]
        assert all("fix" not in each and each["confidence"] for each in text["related"])
        assert all("url" in each for each in whole["results"] + whole["related"])


def test_the_lean_profile_lists_little_and_takes_every_call(local):
    with local("lean") as agent:
        tools = agent.tools()
        assert list(tools) == ["search_lessons", "get_lesson", "preflight", "write_lesson", "report_outcome"]
        for tool in tools.values():
            assert set(tool.input_schema["required"]) <= set(tool.input_schema["properties"])
        id = agent.call("write_lesson", **LESSON, fix="Thaw it.", errors=[ERROR], tags=["ledger"])["id"]
        [found] = agent.call("search_lessons", query=ERROR, limit=1)["results"]
        assert (found["id"], found["fix"]) == (id, "Thaw it.") and "url" not in found
        assert agent.call("delete_lesson")["id"] == id


def _request(id, method, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


STATELESS = {
    "io.modelcontextprotocol/protocolVersion": stdio.STATELESS_VERSION,
    "io.modelcontextprotocol/clientCapabilities": {},
}
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}


@pytest.mark.parametrize(
    ("first", "listing"),
    [
        (_request(0, "initialize", **HELLO), _request("b", "tools/list")),
        (_request(0, "server/discover", _meta=STATELESS), _request("b", "tools/list", _meta=STATELESS)),
    ],
)
def test_tools_are_listed_before_the_sdk_loads_and_as_it_would(shared_folder, first, listing):
    def replies(command, lead=""):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen([*command, "--source", shared_folder], text=True, **pipes) as server:
            server.stdin.write(lead)
            for request in (first, listing):
                print(json.dumps(request), file=server.stdin, flush=True)
                yield next(
                    reply for reply in map(json.loads, server.stdout) if reply.get("id") == request["id"]
                )
            server.communicate()

    without_sdk = "import sys; sys.modules['mcp'] = None; from hardwon.cli import main; main()"
    # After a line that it does not know, the opening leaves everything to the SDK.
    assert list(replies([sys.executable, "-c", without_sdk, "mcp"])) == list(replies(SERVER, "[]\n"))


def test_the_opening_knows_the_versions_that_the_sdk_does():
    assert tuple(HANDSHAKE_PROTOCOL_VERSIONS) == stdio.HANDSHAKE_VERSIONS
    assert tuple(MODERN_PROTOCOL_VERSIONS) == (stdio.STATELESS_VERSION,)
