import asyncio
import secrets
import socket
import threading
from collections import Counter
from types import SimpleNamespace

import httpx
import pytest

from commands import hardwon
from hardwon.delivery.server import large
from hardwon.delivery.server.offers import ROWS, native
from hardwon.delivery.server.protocol import WORKERS, Calls
from hardwon.delivery.server.rates import Rates
from libraries import ids
from servers import connected, http_server, post, rpc, running

SEARCH = rpc("search_lessons", query="database is locked")
ANSWERS = {
    "database is locked": ["sqlite/locked"],
    "[Errno 111] Connection refused": ["network/refused"],
    "Error: listen EADDRINUSE": ["node/port"],
    "KilnFault: thermocouple drifted": [],
}


def test_fifty_clients_get_right_answers_or_429_whatever_address_they_claim(folder, http_thread):
    async def client(http, number):
        statuses = []
        for query, expected in ANSWERS.items():
            claimed = {"X-Forwarded-For": f"192.0.2.{number}"}
            reply = await http.post("/mcp", json=rpc("search_lessons", query=query), headers=claimed)
            statuses.append(reply.status_code)
            if reply.status_code == 429:
                assert 1 <= int(reply.headers["Retry-After"]) <= 3600
            else:
                assert ids(reply.json()["result"]["structuredContent"]) == expected
        return statuses

    async def load(url):
        async with httpx.AsyncClient(base_url=url, timeout=60, trust_env=False) as http:
            return await asyncio.gather(*(client(http, number) for number in range(50)))

    with http_thread("--source", folder, "--burst", "150/hour") as url:
        assert Counter(status for each in asyncio.run(load(url)) for status in each) == {200: 150, 429: 50}
        assert post(url, {}, path="/a2a").status_code == 429


def test_two_replicas_share_tokens_and_limits_and_outlive_redis(folder, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "key").write_text(secrets.token_hex(32) + "\n")
    options = ["--source", folder, "--key-file", tmp_path / "key", "--redis", f"redis://127.0.0.1:{port}"]
    options += ["--burst", "6/hour", "--write-limit", "2/hour", "--trust-proxy", "127.0.0.1"]
    redis = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", tmp_path]

    def call(url, body, address="192.0.2.1"):
        return post(url, body, {"X-Forwarded-For": address})

    with (
        running(redis, "Ready to accept") as (process, _),
        http_server(*options) as a,
        http_server(*options) as b,
    ):
        token = call(a, rpc("register")).json()["result"]["structuredContent"]["token"]
        assert not call(b, rpc("preflight", intent="ls", token=token)).json()["result"]["isError"]
        report = rpc("submit_intake", problem="valve 7 refuses to close")
        assert not call(b, report).json()["result"]["isError"]
        assert "rate limit for writes" in call(a, report).text
        assert [call(url, SEARCH).status_code for url in (a, b, a, b)] == [200, 200, 429, 429]
        # Only the entry that the proxy added counts, not those that the caller sent.
        assert call(a, SEARCH, "192.0.2.2, 192.0.2.1").status_code == 429
        assert call(a, report, "192.0.2.2").json()["result"]["structuredContent"]["count"] == 2

        process.kill()
        process.wait()
        assert [call(a, SEARCH).status_code for _ in range(7)] == [200] * 6 + [429]
    assert "Redis does not answer" in hardwon("mcp", "--http", *options, exits=2).stderr


def test_an_ipv6_network_counts_as_one_address():
    rates = Rates({"burst": "1/hour"}, None)
    addresses = ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1", "192.0.2.1", "::ffff:192.0.2.1")
    assert [bool(rates.wait("burst", address)) for address in addresses] == [False, True, False, False, True]


def test_large_queries_keep_neither_a_small_one_nor_another_address_waiting(monkeypatch):
    monkeypatch.setattr(large, "PROCESSES", 2)
    go_on = threading.Event()

    def run(_, arguments, request):
        held = request.client.host == "greedy" and len(arguments["query"]) > 1
        return {"answered": not held or go_on.wait(60)}

    async def calls():
        server, search = Calls("http", run), native(ROWS["search_lessons"])

        def ask(host, size):
            request = SimpleNamespace(client=SimpleNamespace(host=host))
            return asyncio.ensure_future(server.answer(search, {"query": "x" * size}, request))

        flood = [ask("greedy", 1 << 20) for _ in range(WORKERS + 1)]
        await asyncio.gather(ask("greedy", 1), ask("other", 1 << 20))
        assert not any(call.done() for call in flood)
        go_on.set()
        assert await asyncio.gather(*flood) == [{"answered": True}] * len(flood)

    asyncio.run(calls())


@pytest.mark.parametrize("named_by", ["token", "agent_id"])
def test_one_token_is_revoked_while_the_server_runs(folder, tmp_path, named_by, http_thread):
    listed = ("--revoked-file", tmp_path / "revoked.txt")
    with http_thread("--source", folder, *listed) as url, connected(f"{url}/mcp") as agent:
        revoked, other = agent.call("register"), agent.call("register")
        hardwon("mcp", "--revoke-token", "neither", *listed, exits=2)
        assert revoked["agent_id"] in hardwon("mcp", "--revoke-token", revoked[named_by], *listed).stdout
        assert "revoked" in agent.refusal("preflight", intent="ls", token=revoked["token"])
        assert agent.call("preflight", intent="ls", token=other["token"])["findings"] == []
