"""A lesson as its canonical file."""

import re
from collections.abc import Mapping
from dataclasses import asdict, is_dataclass
from datetime import date

import yaml

from hardwon.lessons.fields import FIELDS, marks_a_draft
from hardwon.lessons.model import Lesson, Triggers
from hardwon.lessons.syntax import Bare

_UNSET = Lesson(id="", title="", domain="")
_ONE_A_LINE = ("errors", "patterns", "captures", "evidence")
_TEXT_TAG = "tag:yaml.org,2002:str"


def to_markdown(lesson: Lesson) -> str:
    return join_file(front_matter_of(lesson), lesson.body)


def front_matter_of(lesson: Lesson) -> str:
    """Fields at their default are left out. The level written is the one shown, not the one claimed."""
    values = {name: getattr(lesson, name) for name in FIELDS}
    values = {name: value for name, value in values.items() if value != getattr(_UNSET, name)}
    if marks_a_draft(lesson.extra):
        values["status"] = lesson.status
    values |= {key: value for key, value in lesson.extra.items() if key not in values}
    return _yaml([_entry(key, value) for key, value in values.items()]) if values else ""


def join_file(front_matter: str, body: str) -> str:
    return f"---\n{front_matter}---\n" + (f"\n{body.rstrip()}\n" if body.strip() else "")


def entry_yaml(key: str, value: object) -> str:
    """One top-level key as YAML that reads back as the same text."""
    return _yaml([_entry(key, value)])


def _entry(key: str, value: object) -> tuple[yaml.Node, yaml.Node]:
    if key in ("created", "updated", "stale") and isinstance(value, str):
        value = Bare(value)
    node = _node(value)
    if isinstance(node, yaml.CollectionNode) and key in _ONE_A_LINE:
        node.flow_style = False
    name = yaml.ScalarNode(_TEXT_TAG, key, style='"') if re.search("[:：]", key) else _node(key)
    return name, node


def _yaml(entries: list[tuple[yaml.Node, yaml.Node]]) -> str:
    top = yaml.MappingNode("tag:yaml.org,2002:map", entries, flow_style=False)
    text: str = yaml.serialize(top, Dumper=_Dumper, allow_unicode=True, width=1 << 30)
    return text


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


_resolve = yaml.resolver.Resolver().resolve


def _node(value: object) -> yaml.Node:
    if is_dataclass(value) and not isinstance(value, type):
        unset = asdict(Triggers())
        value = {key: item for key, item in asdict(value).items() if item and item != unset.get(key)}
    if isinstance(value, Mapping):
        pairs = [(_node(key), _node(item)) for key, item in value.items()]
        return yaml.MappingNode(
            "tag:yaml.org,2002:map", pairs, flow_style=_is_short([item for _, item in pairs])
        )
    if isinstance(value, list | tuple):
        items = [_node(item) for item in value]
        return yaml.SequenceNode("tag:yaml.org,2002:seq", items, flow_style=_is_short(items))
    if isinstance(value, bool | int | float | date):
        value = Bare(str(value).lower())
    text = str(value)
    # Other quoting would fold these over lines, where a --- could end the front matter.
    if re.search("[\n\x85\u2028\u2029]", text):
        return yaml.ScalarNode(_TEXT_TAG, text, style='"')
    # Without quotes of its own, the reader would take these for a word processor's.
    if text.startswith((*"“”„‘\xa0\u3000", "– ", "— ", "• ")):
        return yaml.ScalarNode(_TEXT_TAG, text, style="'")
    tag = _resolve(yaml.ScalarNode, text, (True, False)) if isinstance(value, Bare) and text else _TEXT_TAG  # type: ignore[no-untyped-call]
    return yaml.ScalarNode(_TEXT_TAG if ":" in text and "timestamp" in tag else tag, text)


def _is_short(nodes: list[yaml.Node]) -> bool:
    return (
        all(isinstance(node, yaml.ScalarNode) for node in nodes) and sum(len(n.value) + 2 for n in nodes) < 90
    )
