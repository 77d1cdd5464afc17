"""The one list of front matter fields: the shape and the meaning of each, and the keys that name it."""

import re
from collections.abc import Mapping
from copy import deepcopy
from functools import lru_cache
from typing import Any, NamedTuple, get_args

from hardwon.lessons import shapes
from hardwon.lessons.evidence import LEVELS
from hardwon.lessons.model import Kind, Likelihood, Status
from hardwon.lessons.shapes import Foreign, Invalid, Shape, folded, is_blank
from hardwon.lessons.syntax import Value
from hardwon.safety.severity import Severity


class Field(NamedTuple):
    shape: Shape
    description: str


_LEVEL = shapes.one_of(tuple(LEVELS), "unknown-level", **{level[1]: level for level in LEVELS})
_STATUS = shapes.one_of(
    get_args(Status),
    wip="draft",
    active="published",
    deprecated="archived",
    obsolete="archived",
    retired="archived",
    superseded="archived",
)
_TRIGGERS = shapes.record_of(
    commands=shapes.LINES, intents=shapes.LINES, severity=shapes.one_of(get_args(Severity))
)
_PROOF = shapes.record_of(
    level=_LEVEL,
    date=shapes.DATE,
    by=shapes.TEXT,
    ref=shapes.TEXT,
    digest=shapes.TEXT,
    tools=shapes.texts_by_name("{pip: 24.0}"),
)


def _triggers(value: Value) -> Value:
    return _TRIGGERS.clean(value if isinstance(value, dict) else {"commands": value})


def _level_of(proof: Value) -> Value:
    return next((v for k, v in proof.items() if k.lower() == "level"), "") if isinstance(proof, dict) else ""


def _proofs(value: Value) -> Value:
    if isinstance(value, list):
        ours = any(map(_level_of, value))
    else:
        ours = bool(re.fullmatch(r"[Ee]?\d+", str(_level_of(value))))
    if not ours:
        raise Foreign
    proofs = value if isinstance(value, list) else [value]
    if any(is_blank(_level_of(proof)) for proof in proofs):
        raise Invalid("has a proof without a `level`; give each one, as in {level: E2, ref: '#12'}")
    return [_PROOF.clean(proof) for proof in proofs]


VALUE_KINDS = ("number", "name", "path", "version", "url")
_LIKELIHOODS = get_args(Likelihood)


def _declares_a_value(value: Value) -> bool:
    return isinstance(value, dict) and any(
        isinstance(one, dict) and (one.get("kind") in VALUE_KINDS or {"from", "table"} <= one.keys())
        for one in value.values()
    )


_CLUES = shapes.lines_with(str.strip)
_VALUES_SCHEMA = {
    "type": "object",
    "additionalProperties": {
        "type": "object",
        "properties": {
            "kind": {"enum": list(VALUE_KINDS)},
            "example": shapes.TEXT.schema,
            "from": {"type": "string"},
            "table": {"type": ["string", "object"]},
            "required": {"type": "boolean"},
        },
    },
}
_KIND = shapes.one_of(get_args(Kind))
_VALUES = shapes.ours_if(_declares_a_value, _VALUES_SCHEMA)
_CAPTURES = shapes.lines_with(lambda line: "{{" in line)
_LIKELIHOOD = shapes.ours_if(lambda value: value in _LIKELIHOODS, {"enum": list(_LIKELIHOODS)})
_PACKAGES = shapes.lines_with(re.compile(r"(?:pypi|npm|debian|conda|wheel|npm-cache):\S").match)
_EVIDENCE = Shape(_proofs, {"type": "array", "items": {**_PROOF.schema, "required": ["level"]}})
_ACCEPTS = shapes.texts_by_name("{code: reason}")
CHOOSING_FIELDS = ("when", "unless", "only_when")
#: Read only in this spelling and in their own shape, so that a lesson's own `When` or `value` stays its own.
FORM_FIELDS = ("values", "captures", *CHOOSING_FIELDS, "likelihood", "packages")

#: In the order of a canonical file.
FIELDS = {
    "title": Field(shapes.TEXT, "The failure in one line. When absent, the first heading."),
    "domain": Field(shapes.SINGLE, "The subject area. When absent, the top folder, else general."),
    "kind": Field(_KIND, "A recipe is a saved procedure and needs only a Fix section."),
    "tags": Field(shapes.NAMES, "Words to browse and search by."),
    "status": Field(_STATUS, "Published when absent. Drafts stay out of a built site."),
    "errors": Field(shapes.ERROR_LINES, "Literal error lines; * stands for any text within the line."),
    "patterns": Field(shapes.PATTERNS, "RE2 regular expressions, for errors that need one."),
    "values": Field(
        _VALUES,
        "What each {{name}} stands for: a `kind` and an `example`, or `from` another value and a `table`.",
    ),
    "captures": Field(_CAPTURES, "A list of lines that capture values and never make a match."),
    "when": Field(_CLUES, "A list of lines that speak for this cause among those that share its message."),
    "unless": Field(_CLUES, "A list of lines that rule the lesson out."),
    "only_when": Field(_CLUES, "A list of lines, one of which must be there for the lesson to match."),
    "likelihood": Field(
        _LIKELIHOOD,
        "high, medium or low: the order of causes that a log cannot tell apart. Medium when absent.",
    ),
    "applies_to": Field(shapes.PHRASE, "The versions or platforms that have the failure."),
    "models": Field(shapes.NAMES, "The models that make this mistake; all when absent."),
    "triggers": Field(Shape(_triggers, _TRIGGERS.schema), "Commands and intents that preflight warns of."),
    "leads_to": Field(shapes.NAMES, "Ids of the failures that tend to come next."),
    "conflicts_with": Field(shapes.NAMES, "Ids of lessons whose advice contradicts this one."),
    "supersedes": Field(shapes.NAMES, "Ids of the lessons that this one replaces."),
    "requires": Field(shapes.NAMES, "Programs that the reproduction needs."),
    "packages": Field(_PACKAGES, "A list of pinned packages for the reproduction, as in pypi:idna==3.10."),
    "author": Field(shapes.PEOPLE, "Who wrote the lesson. Their own reuse does not count for E4."),
    "evidence_level": Field(
        _LEVEL, "The level claimed. The level shown is the highest with a standing proof."
    ),
    "evidence": Field(_EVIDENCE, "The proofs behind the level."),
    "accepts": Field(_ACCEPTS, "Safety findings that are intended, each with its reason."),
    "created": Field(shapes.DATE, "The day it was written."),
    "updated": Field(shapes.DATE, "The day it last changed."),
    "stale": Field(shapes.DATE_OR_FOREIGN, "Set by `hardwon decay`: the last day it was in use."),
}
_FIELD_OF = {name.replace("_", ""): name for name in FIELDS if name not in FORM_FIELDS}


@lru_cache(maxsize=1024)
def field_named(key: str) -> str | None:
    """`Evidence Level`, `evidence-level` and `evidenceLevel` all name evidence_level."""
    return _FIELD_OF.get(re.sub(r"(?<=\w)[\s_-]", "", folded(key.strip())))


def _without_a_letter(word: str) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in range(len(word) + 1)]


# Nobody types `stale`, and `state` is a common key.
_FIELD_OF_SLIP = {
    slip: name for name in _FIELD_OF.values() if name != "stale" for slip in _without_a_letter(name)
}


@lru_cache(maxsize=1024)
def field_resembling(key: str) -> str | None:
    """The field that an unknown key is probably a slip for: one letter off, or two swapped."""
    return next(filter(None, map(_FIELD_OF_SLIP.get, _without_a_letter(key.lower()[:30]))), None)


def marks_a_draft(extra: Mapping[str, object]) -> bool:
    """Whether the keys of Hugo, Jekyll or Obsidian keep the page from being published."""
    said = {key.lower(): str(value).lower() for key, value in extra.items() if isinstance(value, str)}
    withheld = {said.get("published"), said.get("publish")} & {"false", "no"}
    return bool(withheld) or said.get("draft") in ("true", "yes")


def json_schema() -> dict[str, Any]:
    """Describes the canonical form. The reader takes more spellings than this."""
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Hardwon lesson front matter",
        "type": "object",
        "properties": {
            name: {"description": field.description, **deepcopy(dict(field.shape.schema))}
            for name, field in FIELDS.items()
        },
        "additionalProperties": True,
    }
