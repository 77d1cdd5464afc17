import asyncio
import json
import secrets
import socket
import sys
import time

import httpx
import jwt
import pytest
from a2a.client import ClientConfig, create_client
from a2a.helpers import get_data_parts, get_message_text, new_data_message, new_text_message
from a2a.types import InvalidParamsError, Role, SendMessageRequest

from commands import hardwon, hardwon_json
from hardwon import places
from hardwon.curate.notebook.notebook import Notebook
from hardwon.tools import tools_for
from libraries import ids
from servers import PROTOCOLS, accept, connected, post, rpc
from sites import read_tree

LESSON = {"title": "Stuck valve", "domain": "plant", "problem": "It leaks.", "root_cause": "Rust."}
SEARCH = rpc("search_lessons", query="database is locked")


@pytest.fixture(scope="module")
def agent(url):
    with connected(f"{url}/mcp") as client:
        yield client


@pytest.fixture(scope="module")
def token(agent):
    return agent.call("register", agent_type="Test Agent")["token"]


def send(url, content):
    """The answer that the A2A SDK's client gets, having found the endpoint from the card."""
    message = (new_text_message if isinstance(content, str) else new_data_message)(
        content, role=Role.ROLE_USER
    )

    async def exchange():
        async with httpx.AsyncClient(timeout=60, trust_env=False) as http:
            client = await create_client(url, ClientConfig(httpx_client=http))
            return [reply.message async for reply in client.send_message(SendMessageRequest(message=message))]

    [reply] = asyncio.run(exchange())
    assert get_data_parts(reply.parts) == [json.loads(get_message_text(reply))]
    return json.loads(get_message_text(reply))


@pytest.mark.parametrize(
    ("way", "error"),
    [
        ("auto", "QuotaError: tenant ledger is frozen until reconciliation"),
        ("legacy", "KilnFault: thermocouple drifted beyond calibration"),
        ("a2a", "LoomJam: shuttle wedged between warp threads"),
    ],
)
def test_the_loop_from_a_miss_to_a_voided_approval(url, shared_folder, way, error):
    with connected(f"{url}/mcp", way if way in PROTOCOLS else "auto") as agent:

        def search():
            return send(url, error) if way == "a2a" else agent.call("search_lessons", query=error)

        def level():
            return search()["results"][0]["evidence_level"]

        intake = search()["intake"]
        report = agent.call(intake["tool"], **intake["arguments"])
        assert search()["status"] == "no_match"
        id = accept(shared_folder, report, fix="Reset it.", by="maintainer")
        assert ids(search()) == [id]

        call, token = search()["outcome"], agent.call("register")["token"]
        outcome = agent.call(call["tool"], **call["arguments"], token=token)
        assert (level(), Notebook(shared_folder).weights()[id].worked) == ("E0", 0)
        hardwon("approve", id, "--by", "maintainer", "--source", shared_folder)
        assert level() == "E3"
        accept(shared_folder, outcome)
        assert level() == "E4"
        Notebook(shared_folder).revise(id, fix="Replace it.")
        assert level() == "E0"


def test_one_anonymous_request_searches_and_a2a_agrees(url):
    answer = post(url, SEARCH).json()["result"]["structuredContent"]
    assert ids(answer) == ["sqlite/locked"]
    assert send(url, "database is locked") == answer
    assert ids(send(url, {"query": "database is locked", "domain": "rust", "limit": 2})) == []
    with pytest.raises(InvalidParamsError, match="blank space"):
        send(url, " ")
    with pytest.raises(InvalidParamsError, match="1 MiB"):
        send(url, "x" * (2**20 + 1))
    listing = {"jsonrpc": "2.0", "id": 1, "method": "ListTasks", "params": {}}
    assert post(url, listing, {"A2A-Version": "1.0"}, "/a2a").json()["result"]["tasks"] == []


@pytest.mark.parametrize("version", ["2024-11-05", "2025-03-26", "2025-06-18"])
def test_older_protocol_versions_are_spoken(url, version):
    hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "old", "version": "1"}}
    reply = post(url, {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
    assert reply.json()["result"]["protocolVersion"] == version
    assert "sqlite/locked" in post(url, SEARCH, {"MCP-Protocol-Version": version}).text


def test_nothing_can_be_changed_or_deleted(agent):
    assert list(agent.tools()) == [tool.name for tool in tools_for("http")]
    assert "There is no tool" in agent.refusal("delete_lesson", id="locked")
    assert "`status` is not an argument" in agent.refusal(
        "write_lesson", **LESSON, fix="x", status="published"
    )


def test_a_token_is_good_for_thirty_days_as_a_header_or_an_argument(url, agent, token):
    claims = jwt.decode(token, options={"verify_signature": False})
    assert round((claims["exp"] - time.time()) / 86400) == 30
    assert claims["sub"].startswith("test-agent-")
    assert agent.call("preflight", intent="rm -rf /", token=token)["risk"] == "critical"
    reply = post(url, rpc("preflight", intent="increase test coverage"), {"Authorization": f"bearer {token}"})
    assert reply.json()["result"]["structuredContent"]["risk"] == "unknown"


def test_guarded_tools_refuse_a_missing_or_foreign_token(agent):
    foreign = hardwon("mcp", "--issue-token", "other").stdout.strip()
    calls = {
        "preflight": {"intent": "ls"},
        "write_lesson": {**LESSON, "fix": "Oil it."},
        "report_outcome": {"id": "locked", "worked": True},
    }
    for tool, arguments in calls.items():
        assert "needs a token. Register" in agent.refusal(tool, **arguments)
        for wrong in (foreign, "열쇠"):
            assert "not one of this server's" in agent.refusal(tool, **arguments, token=wrong)


def test_what_arrives_is_redacted_counted_once_and_held(agent, token, shared_folder):
    secret, error = "ghp_" + "a1B2" * 9, "valve 7 refuses to close"
    total = agent.call("list_lessons")["total"]
    lesson = {**LESSON, "fix": f"Log in with {secret}.", "errors": [error], "token": token}
    for tool, arguments in (
        ("submit_intake", {"problem": f"{error} for {secret}"}),
        ("write_lesson", lesson),
    ):
        first, second = agent.call(tool, **arguments), agent.call(tool, **arguments)
        assert (first["duplicate"], second["duplicate"], second["id"]) == (False, True, first["id"])
    stored = b"".join(read_tree(shared_folder).values())
    assert secret.encode() not in stored and token.encode() not in stored
    assert agent.call("list_lessons")["total"] == total
    assert LESSON["title"] not in str(agent.call("search_lessons", query=error))
    assert ids(agent.call("search_lessons", query=error)) == []
    id = accept(shared_folder, first)
    assert ids(agent.call("search_lessons", query=error)) == [id]


def test_no_draft_and_no_path_is_shown(agent, token, shared_folder):
    answers = [
        agent.call("search_lessons", query="ConnectionRefusedError: [Errno 111] Connection refused"),
        agent.call("search_lessons", query="sudo pip breaks the system's packages"),
        agent.call("list_lessons"),
        agent.call("get_lesson", id="sudo-pip"),
        agent.call("preflight", intent="sudo pip install x", token=token),
        agent.refusal("get_lesson", id="d"),
    ]
    assert ids(answers[0]) == ["network/refused"]
    for hidden in ("nannounced", "file:", shared_folder.parent.name):
        assert hidden not in str(answers)
    assert "No lesson" in agent.refusal("get_lesson", id="network/unannounced")


def test_each_size_limit_is_named(url, agent, token):
    log = "database is locked\n".ljust(2**20, "\n")
    assert ids(agent.call("search_lessons", query=log)) == ["sqlite/locked"]
    assert "1 MiB" in agent.refusal("search_lessons", query="é" * (2**19 + 1))
    assert "32 KiB" in agent.refusal("preflight", intent="x" * (2**15 + 1), token=token)
    assert "64 KiB" in agent.refusal("submit_intake", problem="x", error="x" * 2**16)
    reply = post(url, rpc("search_lessons", query="x" * (7 << 20)))
    assert (reply.status_code, "1 MiB" in reply.text) == (413, True)


def test_the_server_outlives_broken_requests(url):
    for body in (b"", b"{", b"[]", b"\xff", json.dumps(rpc("get_lesson", id="cut \ud83d")).encode()):
        for path in ("/mcp", "/a2a"):
            reply = httpx.post(url + path, content=body, headers={"Content-Type": "application/json"})
            assert reply.status_code < 500 and "error" in reply.text.lower()
    assert post(url, SEARCH).status_code == 200


@pytest.mark.parametrize("path", ["/mcp", "/a2a"])
@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example.com"}, 421),
        ({"Origin": "https://other.example.com"}, 403),
        ({"Host": "lessons.example.com", "Origin": "https://app.example.com"}, 200),
    ],
)
def test_host_and_origin_are_checked_on_every_route(url, path, headers, status):
    reply = post(url, SEARCH, headers, path)
    assert reply.status_code == status
    assert ("access-control-allow-origin" in reply.headers) == (status == 200)


def test_a_server_on_another_address_with_no_source_and_no_registration(http_thread):
    Notebook(places.notebook_folder()).add("Private matter", "Hush.", errors=["valve 7 refuses to close"])
    before = read_tree(places.notebook_folder())
    # The SDK drops its own checks for any address but three, of which this spelling of loopback is not one.
    with http_thread("--no-register", "--host", "127.1") as url:
        assert post(url, SEARCH, {"Host": "other.example.com"}).status_code == 421
        with connected(f"{url}/mcp") as agent:
            assert agent.call("search_lessons", query="error: externally-managed-environment")["results"]
            assert "Private matter" not in str(agent.call("list_lessons", limit=1000))
            agent.call("submit_intake", problem="valve 7 refuses to close")
            assert read_tree(places.notebook_folder()) == before

            assert "register" not in agent.tools()
            assert "ask the server's operator" in agent.refusal("preflight", intent="ls")
            token = hardwon("mcp", "--issue-token", "ci").stdout.strip()
            assert agent.call("preflight", intent="ls", token=token)["risk"] == "unknown"
            claims = {**jwt.decode(token, options={"verify_signature": False}), "exp": time.time() - 1}
            expired = jwt.encode(claims, (places.home() / "signing.key").read_bytes())
            assert "expired" in agent.refusal("preflight", intent="ls", token=expired)

            served = places.home() / "served"
            (served / "_records").rename(served / "_moved")
            (served / "_records").write_text("In the way.")
            refusal = agent.refusal("submit_intake", problem="valve 8 refuses to open")
            assert "server's log" in refusal and "served" not in refusal


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--port 9", "--port applies only with --http"),
        ("--no-register", "--no-register applies only with --http"),
        ("--http --burst fast", '"fast" is not a rate'),
        ("--http --trust-proxy *", "takes an address or a range"),
        ("--http --allow-origin *", "takes an origin"),
        ("--http --allow-host https://example.com", "takes a name"),
        ("--http --redis redis://localhost", "Replicas must share one signing key"),
        ("--http --source nowhere", "is not a folder"),
    ],
)
def test_a_wrong_option_is_explained(options, message):
    assert message in hardwon("mcp", *options.split(), exits=2).stderr


def test_a_busy_port_a_short_key_and_a_missing_extra_are_explained(folder, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        command = ("mcp", "--http", "--source", folder, "--port", busy.getsockname()[1])
        assert "Change --host or --port" in hardwon(*command, exits=2).stderr
        monkeypatch.setenv("HARDWON_SIGNING_KEY", "short")
        assert "needs 32 bytes" in hardwon(*command, exits=2).stderr
        monkeypatch.setitem(sys.modules, "limits", None)
        assert "hardwon[http]" in hardwon(*command, exits=2).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_key_file_is_the_same_key_however_it_was_saved(tmp_path, encoding):
    key = secrets.token_hex(32)
    (tmp_path / "key").write_bytes(f"{key}\r\n".encode(encoding))
    token = hardwon("mcp", "--issue-token", "ci", "--key-file", tmp_path / "key").stdout.strip()
    assert jwt.decode(token, key, ["HS256"], audience="hardwon")["sub"].startswith("ci-")


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"taskId": "unknown"}, -32001),
        ({"messageId": None}, -32602),
        ({"role": None}, -32602),
        ({"parts": [{"raw": "bG9n"}]}, -32005),
    ],
)
def test_a2a_refuses_with_the_specifications_codes(url, changes, code):
    message = {"messageId": "1", "role": "ROLE_USER", "parts": [{"text": "database is locked"}]} | changes
    request = {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}}
    assert post(url, request, {"A2A-Version": "1.0"}, "/a2a").json()["error"]["code"] == code


def test_a_loopback_origin_needs_no_port(url):
    assert post(url, SEARCH, {"Origin": "http://localhost"}).status_code == 200


def test_the_card_may_be_cached(url):
    card = httpx.get(f"{url}/.well-known/agent-card.json", trust_env=False, timeout=60)
    assert "max-age" in card.headers["Cache-Control"]


def test_a_large_query_is_answered_in_another_process_as_it_would_be_here(url, shared_folder):
    log = "compiling a module\n" * 2000 + "ConnectionRefusedError: [Errno 111] Connection refused\n"
    with connected(f"{url}/mcp") as agent:
        answer = agent.call("search_lessons", query=log)
        assert ids(answer) == ["network/refused"]
        assert (
            answer["failures"]
            == hardwon_json("search", "-", "--source", shared_folder, input=log)["failures"]
        )
        assert "Unannounced" not in str(answer)
        token = agent.call("register")["token"]
        assert agent.call("preflight", intent="ls\n" * 1000 + "dropdb app", token=token)["risk"] == "high"
