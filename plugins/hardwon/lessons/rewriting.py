"""Front matter in canonical form.

Keys that do not change are copied as text, so their comments, order and quoting stay as they are.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping

import yaml

from hardwon.lessons.fields import FIELDS, field_named
from hardwon.lessons.frontmatter import Document
from hardwon.lessons.syntax import LOADER, Entry, Part
from hardwon.lessons.writer import entry_yaml

_COMMENT = re.compile("#.*")


class Rewriter:
    def __init__(self, document: Document, fields: Mapping[str, object]) -> None:
        self.document, self.fields = document, fields
        self.values = {**document.extra, **document.values, **fields}
        self.overruled = set(map(id, document.overruled))

    def front_matter(self) -> str:
        pieces = [piece for part in self.document.parts for piece in self.part(part)]
        pieces += [
            entry_yaml(name, value)
            for name, value in self.fields.items()
            if value is not None and name not in self.document.entries
        ]
        return "".join(pieces)

    def part(self, part: Part) -> Iterator[str]:
        text = part.yaml.removesuffix("\n") + "\n"
        comments, copyable = _comments(text)
        starts = [entry.offset for entry in part.entries if entry.offset is not None]
        if not starts or len(starts) < len(part.entries):
            yield from (comment + "\n" for _, comment in comments)
            yield from (self.entry(entry, None, []) for entry in part.entries)
            return
        yield from (comment + "\n" for at, comment in comments if at < starts[0])
        for entry, start, end in zip(part.entries, starts, [*starts[1:], len(text)], strict=True):
            own = comments[bisect_left(comments, (start,)) : bisect_left(comments, (end,))]
            # A comment at the left margin is about the key below it, so it stays below this one.
            placed = [(text[at - 1] == "\n", comment) for at, comment in own]
            yield self.entry(entry, text[start:end] if copyable else None, placed)

    def entry(self, entry: Entry, source: str | None, comments: list[tuple[bool, str]]) -> str:
        name = field_named(entry.key) or entry.key
        value = self.values.get(name, entry.value)
        if self.document.entries[name] is not entry or value is None:
            text = ""
        elif source and name == entry.key and value == entry.value:
            return source
        else:
            text = entry_yaml(name, value)
        displaces_foreign = name in FIELDS and name in self.fields and name in self.document.extra
        if id(entry) in self.overruled or displaces_foreign:
            lost = entry_yaml(name, entry.value).rstrip("\n").replace("\n", "\n# ")
            text += f"# also given as {lost}\n"
        beside = [comment for below, comment in comments if not below]
        if len(beside) == 1 and text.count("\n") == 1:
            text = f"{text[:-1]}  {beside.pop()}\n"
        after = [comment + "\n" for below, comment in comments if below]
        return "".join([*(comment + "\n" for comment in beside), text, *after])


def _comments(text: str) -> tuple[list[tuple[int, str]], bool]:
    """Each comment with its offset, and whether keys can be copied one by one, which aliases rule out."""
    comments = []
    copyable = True
    done = 0
    for token in yaml.scan(text, Loader=LOADER):
        start, end = token.start_mark.index, token.end_mark.index
        # Between tokens there are only spaces and comments. A | or > scalar may have one on its first line.
        until = text.index("\n", start) if getattr(token, "style", None) in ("|", ">") else start
        comments += [(found.start(), found[0].rstrip()) for found in _COMMENT.finditer(text, done, until)]
        copyable = copyable and not isinstance(token, yaml.AliasToken | yaml.AnchorToken)
        done = max(done, end)
    return comments, copyable
