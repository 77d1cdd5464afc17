"""Closed issues as drafts: the JSON of `gh issue list`, `gh issue view` and `gh api`."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from hardwon.curate.importing.model import Item, NewFile
from hardwon.errors import HardwonError
from hardwon.lessons.model import Lesson
from hardwon.lessons.pages.blocks import Block, blocks_of
from hardwon.lessons.pages.markup import plain_markdown
from hardwon.lessons.pages.parts import as_markdown, labelled_parts
from hardwon.lessons.pages.signatures import printed_text
from hardwon.lessons.pages.wording import offers_remedy
from hardwon.lessons.text import cleaned, cleaned_line, distinct, error_signature, slug
from hardwon.lessons.writer import to_markdown
from hardwon.logs.failures import read_log
from hardwon.logs.rules import states_failure
from hardwon.text.encoding import decoded, encoding_of

MAX_BYTES = 256 << 20
_COMMAND = (
    "gh issue list --state closed --json number,title,body,comments,labels,state,stateReason,closedAt,url"
)
_MEMBERS = ("OWNER", "MEMBER", "COLLABORATOR")
_BOTS = ("github-actions", "stale")
_SOLVED = re.compile(
    r"(?i)\b(?:(?<!not )(?<!n't )(?:fixed|solved|resolved)|(?:the|my) (?:fix|solution)|turn(?:s|ed) out)\b"
)
_UNHELPFUL = re.compile(r"(?i)\b(?:same (?:here|issue|problem|error)|any updates?|inactivity|stale)\b|\?\s*$")
_THANKS = re.compile(r"(?i)\b(?:thanks?|that (?:worked|did it|fixed it)|works now)\b")
_NO_FIX = "No fix was found in the thread. Read the issue, and write the fix here."


class Comment(NamedTuple):
    text: str
    by_member: bool
    likes: int


def is_json(path: Path) -> bool:
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson") or not path.is_file():
        return True
    with path.open("rb") as stream:
        start = stream.read(64)
    return start.decode(encoding_of(start), "replace").lstrip("\ufeff \t\r\n").startswith(("[", "{"))


def read_issues(path: Path) -> Iterator[NewFile | Item]:
    records = list(_records(path))
    # `gh api` gives comments apart from their issues.
    apart: dict[str, list[Any]] = {}
    for record in records:
        if isinstance(record, dict) and "issue_url" in record:
            apart.setdefault(str(record["issue_url"]), []).append(record)
    issues = [record for record in records if _is_issue(record)]
    if not any("title" in issue for issue in issues):
        raise HardwonError(f"{path} holds no issue with a title. Save what this prints: {_COMMAND}")
    seen = set()
    for place, issue in enumerate(issues, 1):
        origin = f"issue {issue['number']}" if "number" in issue else f"entry {place}"
        try:
            if reason := _reason_to_skip(issue):
                yield Item("draft", origin, "skipped", notes=(reason,))
            elif (new := _draft(issue, origin, apart.get(str(issue.get("url")), []))).key not in seen:
                seen.add(new.key)
                yield new
        except HardwonError as error:
            yield Item("draft", origin, "failed", notes=(str(error),))
        except (TypeError, AttributeError, ValueError):
            yield Item("draft", origin, "failed", notes=("a field has a form that gh never prints",))


def _records(path: Path) -> Iterator[Any]:
    """`--paginate` prints a document for each page, `--slurp` a list of them, and `--jq` one on each line."""
    with path.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise HardwonError(f"{path} is over the limit of 256 MiB. Import the issues in several parts.")
    text, at, decoder = decoded(data), 0, json.JSONDecoder()
    try:
        while start := re.compile(r"[^\s\ufeff]").search(text, at):
            document, at = decoder.raw_decode(text, start.start())
            yield from _flattened(document)
    except (ValueError, RecursionError) as error:
        raise HardwonError(f"{path} is not valid JSON: {error}. Save what this prints: {_COMMAND}") from error


def _is_issue(value: Any) -> bool:
    return isinstance(value, dict) and ("title" in value or {"number", "body"} <= value.keys())


def _flattened(value: Any) -> Iterator[Any]:
    if isinstance(value, dict) and not _is_issue(value) and "issue_url" not in value:
        # The results of a search, or of a GraphQL query.
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _flattened(item)
    else:
        yield value


def _reason_to_skip(issue: dict[str, Any]) -> str:
    why = str(issue.get("stateReason") or issue.get("state_reason")).lower()
    if "title" not in issue:
        return "it has no title"
    if "pull_request" in issue:
        return "it is a pull request"
    if str(issue.get("state", "closed")).lower() != "closed":
        return "it is still open"
    return f"it was closed as {why.replace('_', ' ')}" if why in ("not_planned", "duplicate") else ""


def _draft(issue: dict[str, Any], origin: str, comments_apart: list[Any]) -> NewFile:
    title = cleaned_line(issue["title"])
    blocks = _blocks(issue.get("body"))
    parts = labelled_parts(blocks)
    comments = [_comment(one) for one in _listed(issue.get("comments")) + comments_apart if not _is_bot(one)]
    fix = _likeliest_fix(comments) or as_markdown(parts["fix"])
    url = cleaned_line(str(issue.get("html_url") or issue.get("url") or ""))
    sections = {"Problem": as_markdown(blocks) or title, "Fix": fix or _NO_FIX}
    labels = (one if isinstance(one, str) else one.get("name", "") for one in _listed(issue.get("labels")))
    lesson = Lesson(
        id="",
        title=title or origin,
        domain="issues",
        body="\n\n".join(f"## {name}\n\n{text}" for name, text in sections.items()),
        status="draft",
        tags=tuple(distinct(map(cleaned_line, labels))),
        errors=tuple(_signatures(blocks, title)),
        created=_day(issue.get("closedAt") or issue.get("closed_at")),
        extra={"imported_from": url} if url else {},
    )
    name = slug(f"{issue.get('number', '')} {title}", "issue")
    lack = "no fix was found in it" + ("" if comments else ", and the JSON has no comments")
    notes = () if fix else (lack,)
    key = f"issue:{url or name}"
    return NewFile("draft", origin, key, f"issues/{name}.md", to_markdown(lesson).encode(), notes)


def _day(moment: object) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(str(moment)[:10])
    return None


def _blocks(markdown: str | None) -> list[Block]:
    """Without an issue form's empty answers."""
    blocks = blocks_of(plain_markdown(cleaned(markdown or ""), is_page=False))[0]
    empty = {at for at, block in enumerate(blocks) if block.markdown == "_No response_"}
    return [
        block for at, block in enumerate(blocks) if at not in empty and not (block.level and at + 1 in empty)
    ]


def _signatures(blocks: list[Block], title: str) -> list[str]:
    """Of the first failure that it pastes, else of a line of its text or its title that states one."""
    lines = [line for block in blocks for line in block.prose.split("\n")]
    stated = [line for line in (*lines, title) if ": " in line and states_failure(line)]
    for text in (*(text for block in blocks for text in printed_text(block)), *stated):
        if any(failure.listed for failure in read_log(text).failures) and (entry := error_signature(text)):
            return [entry]
    return []


def _listed(value: Any) -> list[Any]:
    """GraphQL wraps a list, and the REST API gives a count in its place."""
    value = value.get("nodes") if isinstance(value, dict) else value
    return value if isinstance(value, list) else []


def _is_bot(comment: dict[str, Any]) -> bool:
    login = (comment.get("author") or comment.get("user") or {}).get("login", "")
    return bool(comment.get("isMinimized") or login.endswith(("[bot]", "-bot")) or login in _BOTS)


def _comment(comment: dict[str, Any]) -> Comment:
    groups = [one for one in _listed(comment.get("reactionGroups")) if one.get("content") == "THUMBS_UP"]
    likes = sum(one.get("users", {}).get("totalCount", 0) for one in groups)
    likes += comment.get("reactions", {}).get("+1", 0)
    role = comment.get("authorAssociation") or comment.get("author_association")
    return Comment(as_markdown(_blocks(comment.get("body"))), role in _MEMBERS, likes)


def _likeliest_fix(comments: list[Comment]) -> str:
    """Of comments that advise or report a fix, the one with most in its favour. Of equals, the later."""
    ranked = []
    for at, (text, by_member, likes) in enumerate(comments):
        is_thanked = any(_THANKS.search(later.text) for later in comments[at + 1 : at + 2])
        says = offers_remedy(text) + bool(_SOLVED.search(text)) + is_thanked
        is_only_thanks = bool(_THANKS.search(text)) and len(text) < 80 and "`" not in text
        if (says or likes or (by_member and "`" in text)) and not is_only_thanks:
            score = says + by_member + ("`" in text) + min(likes, 6) / 2 - 3 * bool(_UNHELPFUL.search(text))
            ranked += [(score, at, text)] if score > 0 else []
    return max(ranked)[2] if ranked else ""
