"""The seven tools of MisakaNet's hosted server, over our handlers. Its result keys are added to ours."""

from typing import Any

from hardwon.delivery.server.handlers import Handlers, LocalHandlers
from hardwon.delivery.server.offers import ROWS, Result, alias
from hardwon.errors import HardwonError
from hardwon.tools import count, text, texts

_UNUSED = "Accepted, and has no effect."
_NUMBER: Any = {"type": "number", "description": _UNUSED}
_FLAG: Any = {"type": "boolean", "description": _UNUSED}
_TOP = 5


def _own(name: str, *keys: str) -> dict[str, Any]:
    """Inputs that MisakaNet's tool shares with ours."""
    schema: Any = ROWS[name].input_schema
    return {key: {**schema["properties"], **ROWS[name].server_inputs}[key] for key in keys}


@alias(
    "search_lessons",
    **_own("search_lessons", "query", "domain"),
    top=count("How many lessons to return in all.", _TOP, minimum=1, maximum=50),
    detail=text(_UNUSED),
    kind=text(_UNUSED),
    **dict.fromkeys(("explain", "include_stale"), _FLAG),
    **dict.fromkeys(("bm25_weight", "metadata_weight", "baseline_weight"), _NUMBER),
)
def misakanet_search(handlers: Handlers, query: str, top: int = _TOP, domain: str = "", **_: Any) -> Result:
    answer = handlers.call("search_lessons", query=query, limit=top, domain=domain)
    del answer["outcome"]
    for hit in answer["results"] + answer["related"]:
        hit |= {"path": f"{hit['id']}.md", "score": hit["confidence"]}
    if intake := answer["intake"]:
        answer["intake"] = {"tool": "misakanet_submit_intake", "args": intake["arguments"]}
        answer["suggestion"] = "No lesson covers this. Report it with the call in `intake`."
    return {**answer, "no_match": not answer["results"], "source": "hardwon"}


@alias("get_lesson", id=text("A lesson's id or file stem."), path=text("A lesson's path, from a search."))
def misakanet_get_lesson(handlers: Handlers, id: str = "", path: str = "") -> Result:
    if not id and not path:
        raise HardwonError("Name the lesson by its id or its path.")
    # MisakaNet's paths start at its repository, and ours inside the lessons folder.
    lesson = handlers.call("get_lesson", id=id or path.removeprefix("lessons/"))
    return {"path": f"{lesson['id']}.md", "content": lesson.pop("markdown"), **lesson}


@alias(
    "submit_intake",
    "Call this when a search found nothing, or a lesson is out of date. The report is redacted and held "
    "for review.",
    **_own("submit_intake", "problem", "error", "what_tried", "fix", "verification", "source"),
    kind=text("missing_lesson, stale_lesson, new_lesson_candidate or question."),
    matched_lesson_id=text("The lesson that the report is about."),
)
def misakanet_submit_intake(
    handlers: Handlers, problem: str, kind: str = "", matched_lesson_id: str = "", **more: str
) -> Result:
    notes = [f"Kind: {kind}"] if kind not in ("", "missing_lesson") else []
    notes += [f"About the lesson: {matched_lesson_id}"] if matched_lesson_id else []
    kept = handlers.call("submit_intake", problem="\n\n".join([problem, *notes]), **more)
    return {**kept, "submitted": True, "intake_id": kept["id"], "receipt": kept["message"]}


@alias(
    "write_lesson",
    "Call this when you have fixed a failure that no lesson covered. Quote the error in `problem`. "
    "Secrets are redacted. A shared server holds the lesson for review.",
    **_own("write_lesson", "title", "domain", "problem", "root_cause", "fix", "verification"),
    tags={**texts("A list, or words between commas."), "type": ["array", "string"]},
    source=text("Where the lesson comes from."),
    token=text("Needed only over HTTP."),
)
def misakanet_write_lesson(
    handlers: Handlers, title: str, domain: str, problem: str, root_cause: str, fix: str, **parts: Any
) -> Result:
    tags, source = parts.pop("tags", ""), parts.pop("source", "")
    parts |= {"title": title, "domain": domain, "problem": problem, "root_cause": root_cause, "fix": fix}
    names = [tag.strip() for tag in (tags.split(",") if isinstance(tags, str) else tags) if tag.strip()]
    kept = handlers.call("write_lesson", tags=names, extra={"source": source} if source else {}, **parts)
    return {**kept, "submitted": True, "lesson_id": kept["id"], "receipt": kept["message"]}


@alias("preflight", **_own("preflight", "intent"), context=text("Where and why you will do it."))
def misakanet_preflight(handlers: Handlers, intent: str, context: str = "") -> Result:
    answer = handlers.call("preflight", intent=f"{intent}\n{context}".rstrip())
    return {
        "risk": answer["risk"],
        "risk_level": answer["risk"],
        "matched_lessons": answer["lessons"],
        "guards": [finding["message"] for finding in answer["findings"]],
        "recommendation": answer["advice"],
    }


@alias(
    "register",
    "Call this once over HTTP, for the 30-day token that writing a lesson and preflight need.",
    surfaces=("stdio", "http"),
    **_own("register", "agent_type"),
    client_id=text(_UNUSED),
)
def misakanet_register(handlers: Handlers, agent_type: str = "", **_: str) -> Result:
    if isinstance(handlers, LocalHandlers):
        return {"node_id": "local", "token": "not-needed", "agent_type": agent_type}
    issued = handlers.call("register", agent_type=agent_type)
    return {**issued, "node_id": issued["agent_id"], "agent_type": agent_type}


@alias(
    "get_lesson",
    "Call this to see a lesson's evidence level and how often it has worked, failed and recurred.",
    label="See how a lesson has fared",
    lesson_id=text("A lesson's id."),
    lesson_path=text("A lesson's path, from a search."),
)
def misakanet_me_events(handlers: Handlers, lesson_id: str = "", lesson_path: str = "") -> Result:
    lesson = misakanet_get_lesson.run(handlers, lesson_id, lesson_path)
    weight = handlers.notebook.weights().get(lesson["id"])
    counts = {name: getattr(weight, name) for name in ("worked", "failed", "recurrences")} if weight else {}
    return {
        "lesson_id": lesson["id"],
        "events": [{"type": name, "count": times} for name, times in counts.items() if times],
        "evidence": lesson["evidence_level"],
        "note": "Reports that are held for review are not counted.",
    }
