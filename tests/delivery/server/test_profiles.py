import pytest

from libraries import ids
from servers import accept, connected, over_stdio
from sites import lesson, write_tree

ERROR = "QuotaError: tenant ledger 41 is frozen until reconciliation"
LESSON = {
    "title": "Frozen ledger",
    "domain": "billing",
    "problem": ERROR,
    "root_cause": "A lock.",
    "fix": "Thaw.",
}
SEVEN = ["search", "get_lesson", "submit_intake", "write_lesson", "preflight", "register", "me_events"]


def test_misakanet_for_one_assistant(local):
    with local("misakanet") as agent:
        assert list(agent.tools()) == [f"misakanet_{name}" for name in SEVEN]
        [hit] = agent.call("misakanet_search", query="database is locked", top=1, detail="full")["results"]
        assert "WAL mode" in agent.call("misakanet_get_lesson", path=f"lessons/{hit['path']}")["content"]
        assert "id or its path" in agent.refusal("misakanet_get_lesson")
        assert agent.call("misakanet_preflight", intent="clean up", context="rm -rf /")["risk"] == "critical"

        miss = agent.call("misakanet_search", query=ERROR)
        assert miss["no_match"]
        assert agent.call(miss["intake"]["tool"], **miss["intake"]["args"], kind="question")["submitted"]
        token = agent.call("misakanet_register", agent_type="test")["token"]
        for _ in range(2):
            id = agent.call("misakanet_write_lesson", **LESSON, tags=["a"], token=token, source="ci")[
                "lesson_id"
            ]
        assert ids(agent.call("misakanet_search", query=ERROR)) == [id]
        events = agent.call("misakanet_me_events", lesson_id=id)
        assert (events["evidence"], events["events"]) == ("E0", [{"type": "recurrences", "count": 1}])


def test_misakanet_over_http_keeps_the_rules_of_http(folder, http_thread):
    with http_thread("--source", folder, "--profile", "misakanet") as url, connected(f"{url}/mcp") as agent:
        assert list(agent.tools()) == [f"misakanet_{name}" for name in SEVEN]
        assert "needs a token" in agent.refusal("misakanet_write_lesson", **LESSON)
        token = agent.call("misakanet_register", agent_type="test")["token"]
        assert "32 KiB" in agent.refusal(
            "misakanet_preflight", intent="ls", context="x" * 40_000, token=token
        )
        assert "No lesson" in agent.refusal("misakanet_me_events", lesson_id="unannounced")
        held = agent.call("misakanet_write_lesson", **LESSON, tags="ledger, quota", token=token)
        assert held["status"] == "pending_review"
        assert agent.call("misakanet_search", query=ERROR)["no_match"]
        id = accept(folder, held)
        assert "tags: [ledger, quota]" in agent.call("misakanet_get_lesson", id=id)["content"]


@pytest.fixture(scope="module")
def odab(shared_folder):
    with over_stdio("--source", shared_folder, "--profile", "odab") as agent:
        yield agent


def test_odab_offers_nine_tools(odab):
    assert {name: tool.input_schema["required"] for name, tool in odab.tools().items()} == {
        "query_notes": ["keywords"],
        "match_error_trace": ["error_trace"],
        "record_mistake": ["keyword", "error_pattern", "solution"],
        "auto_record": ["what_went_wrong", "what_fixed_it"],
        "revise_last": ["correction"],
        "delete_last": [],
        "propose_conflict_resolution": ["note_id_a", "note_id_b", "proposed_solution_c"],
        "resolve_conflict_merge": ["keep_id", "delete_id", "merged_solution", "merged_keyword"],
        "register_skill": ["name", "cmd", "desc"],
    }


@pytest.mark.parametrize("pattern", [r"ledger \d+ is frozen", "QuotaError.*frozen", ERROR])
def test_odab_records_a_draft_for_a_model(odab, pattern):
    note = {"keyword": "ledger", "error_pattern": pattern, "solution": "Thaw it.", "target_model": "gemini"}
    id = odab.call("record_mistake", **note)["id"]
    assert odab.call("record_mistake", **note)["status"] == "recurrence"
    assert ids(odab.call("match_error_trace", error_trace=ERROR, target_model="gemini")) == [id]
    assert ids(odab.call("match_error_trace", error_trace=ERROR, target_model="claude")) == []
    assert ids(odab.call("match_error_trace", error_trace=ERROR, only_verified=True)) == []
    assert {id, "redis/docker"} <= set(ids(odab.call("query_notes", keywords=["ledger", "redis", " "])))
    assert odab.call("delete_last")["id"] == id


def test_odab_revises_the_last_note(odab):
    def fixes(trace):
        return [hit["fix"] for hit in odab.call("match_error_trace", error_trace=trace)["results"]]

    odab.call(
        "auto_record", what_went_wrong="called parse(x) before [init] had finished", what_fixed_it="Wait."
    )
    odab.call("revise_last", correction="Run `status | grep ready` first.")
    assert fixes("called parse(x) before [init] had finished") == ["Run `status | grep ready` first."]
    odab.call("revise_last", correction="valve 7 refuses to close | Oil it.")
    assert fixes("fatal: valve 7 refuses to close") == ["Oil it."]


def test_odab_merges_notes_by_their_old_numbers(odab, shared_folder):
    write_tree(shared_folder, {"old.md": lesson("An imported note", odabnote={"id": 12})})
    pair = {"note_id_b": "node/port", "proposed_solution_c": "Both."}
    assert "number 403" in odab.refusal("propose_conflict_resolution", note_id_a=403, **pair)
    assert odab.call("propose_conflict_resolution", note_id_a=12, **pair)["option_a"]["id"] == "old"
    [hit] = odab.call("match_error_trace", error_trace="Error: listen EADDRINUSE")["results"]
    assert hit["warnings"] == ["Conflicts with old."]
    merged = {"merged_solution": "Both.", "merged_keyword": "Merged note"}
    odab.call("resolve_conflict_merge", keep_id=12, delete_id="node/port", **merged)
    assert [hit["fix"] for hit in odab.call("query_notes", keywords=["Merged note"])["results"]] == ["Both."]


def test_odab_saves_a_command_that_can_be_found_and_replaced(odab):
    for command in ("make old", "make ship"):
        odab.call("register_skill", name="deploy_staging", cmd=command, desc="Ships to staging.")
    assert [hit["fix"] for hit in odab.call("query_notes", keywords=["deploy"])["results"]] == [
        "```sh\nmake ship\n```"
    ]
