"""The things that set-up puts in a file. Each can add itself to a text, find itself and take itself out."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hardwon.client_configs import formats
from hardwon.client_configs.entries import NAME, looks_generated
from hardwon.clients import Format, Hooks, Keys
from hardwon.delivery.setup import texts
from hardwon.delivery.setup.machine import Target
from hardwon.delivery.setup.record import Note
from hardwon.errors import HardwonError

_BEGIN, _END = "<!-- hardwon:begin -->", "<!-- hardwon:end -->"
_SEAL = "Written by `hardwon setup`, which leaves it alone once edited: "


class NotOursError(HardwonError):
    """The user wrote or edited what stands in our place."""


@dataclass
class Part(ABC):
    target: Target
    #: One of `contents.KINDS`, and after a space what tells two of a kind apart.
    name: str
    path: Path

    @property
    def kind(self) -> str:
        return self.name.split()[0]

    @property
    def owner(self) -> list[str]:
        return [self.target.client.name, str(self.target.root or ""), self.name]

    @abstractmethod
    def add(self, text: str, note: Note, force: bool) -> str: ...

    @abstractmethod
    def remove(self, text: str, note: Note, force: bool) -> str: ...

    @abstractmethod
    def present(self, text: str) -> bool: ...

    def is_blank(self, text: str) -> bool:
        return not text.strip()


@dataclass
class _Setting(Part):
    """A part in a config file."""

    format: Format

    def is_blank(self, text: str) -> bool:
        return not self._data(text) and not formats.has_comments(text)

    def _data(self, text: str) -> dict[str, Any]:
        return formats.load(self.format, text)

    def _append(self, text: str, keys: Keys, item: Any) -> str:
        return formats.put(self.format, text, (*keys, len(formats.find_list(self._data(text), keys))), item)

    def _cut(self, text: str, keys: Keys, note: Note) -> str:
        """With the tables that it leaves empty, unless they were there before us."""
        text = formats.delete(self.format, text, keys)
        return formats.prune(self.format, text, keys[:-1], list(map(tuple, note.tables)))

    def _note_tables(self, text: str, keys: Keys, note: Note) -> None:
        data = self._data(text)
        for depth, key in enumerate(keys):
            parent = formats.find(data, keys[:depth])
            if isinstance(parent, dict) and key in parent and list(keys[: depth + 1]) not in note.tables:
                note.tables.append(list(keys[: depth + 1]))


@dataclass
class ServerEntry(_Setting):
    value: dict[str, Any]

    def found(self, text: str) -> tuple[Keys, Any]:
        data, tables = self._data(text), self.target.dialect.tables
        keys = (*next((keys for keys in tables if formats.find(data, keys) is not None), tables[0]), NAME)
        return keys, formats.find(data, keys)

    def add(self, text: str, note: Note, force: bool) -> str:
        format, (keys, old), value = self.format, self.found(text), self.value
        written = next((entry for entry in reversed(note.entries) if _within(entry, old)), None)
        if old is None:
            if self.target.root and any(map(_is_server, self._data(text).values())):
                raise HardwonError(
                    f"Its servers are not under `{keys[0]}`. Move them there and run this again."
                )
            self._note_tables(text, keys[:-1], note)
        elif written == value or (not written and old == value):
            note.entries = note.entries if written else [*note.entries, value]
            return text
        elif written:
            value = _merged(old, written, value)
        elif force:
            note.replaced = old
        else:
            raise NotOursError(
                f"It has a server named {NAME} that set-up did not write, or that was edited since. "
                "Rename it, or add --force to replace it until --uninstall."
            )
        note.entries = [*(entry for entry in note.entries if entry != self.value), self.value]
        return formats.put(format, text if old is None else formats.delete(format, text, keys), keys, value)

    def remove(self, text: str, note: Note, force: bool) -> str:
        dialect, (keys, old) = self.target.dialect, self.found(text)
        if old is None or old == note.replaced:
            return text
        if not (force or any(_within(entry, old) for entry in note.entries) or looks_generated(dialect, old)):
            raise NotOursError(
                f"Its server named {NAME} was not written by set-up, or was edited since. --force removes it."
            )
        if note.replaced is None:
            return self._cut(text, keys, note)
        return formats.put(self.format, formats.delete(self.format, text, keys), keys, note.replaced)

    def present(self, text: str) -> bool:
        return self.found(text)[1] is not None


@dataclass
class HookItems(_Setting):
    style: Hooks
    #: Each list's keys, and the item that goes in it.
    items: list[tuple[Keys, dict[str, Any]]]

    def add(self, text: str, note: Note, force: bool) -> str:
        found = self.commands(text)
        wanted = [(keys, command) for keys, item in self.items for _, command in self._ours(item)]
        data = self._data(text)
        matchers = {str(formats.find(data, (*keys[:3], "matcher"))) for keys, _ in found}
        is_same = sorted((_names(keys)[:2], line) for keys, line in found) == sorted(wanted)
        if is_same and self.style.old_matcher not in matchers:
            return text
        if found:
            text = self.remove(text, note, force)
        for key, value in self.style.required.items():
            if key not in self._data(text):
                text = formats.put(self.format, text, (key,), value)
        for keys, _ in self.items if not found else ():
            self._note_tables(text, keys, note)
        for keys, item in self.items:
            text = self._append(text, keys, item)
        return text

    def remove(self, text: str, note: Note, force: bool) -> str:
        while found := next(self._ours(data := self._data(text)), None):
            keys = found[0]
            # The group around a handler goes with it, unless the user put another handler there.
            if len(keys) > 3 and len(formats.find(data, keys[:-1])) == 1:
                keys = keys[:-2]
            text = self._cut(text, keys, note)
        return text

    def present(self, text: str) -> bool:
        return bool(self.commands(text))

    def commands(self, text: str) -> list[tuple[Keys, str]]:
        return list(self._ours(self._data(text)))

    def is_blank(self, text: str) -> bool:
        return self._data(text) in ({}, self.style.required) and not formats.has_comments(text)

    def _ours(self, value: Any, keys: Keys = ()) -> Iterator[tuple[Keys, str]]:
        """Each handler that runs our hook, with its command."""
        if isinstance(value, list):
            for number, item in enumerate(value):
                yield from self._ours(item, (*keys, number))
        elif isinstance(value, dict):
            command = value.get("command") or value.get("bash") or formats.find(value, ("action", "command"))
            pattern = rf"\bhardwon(?:\.exe)?['\"]? hook {self.target.client.name}(?: \|\| exit 0)?$"
            if isinstance(command, str) and re.search(pattern, command):
                yield keys, command
                return
            for key, item in value.items():
                if key == "hooks" or keys == ("hooks",):
                    yield from self._ours(item, (*keys, key))


@dataclass
class AllowedTools(_Setting):
    """Our read-only tools, in the list of those that a client runs without asking."""

    keys: Keys
    names: list[str]

    def add(self, text: str, note: Note, force: bool) -> str:
        if not self.present(text):
            self._note_tables(text, self.keys, note)
        for name in self.names:
            if name not in self._listed(text):
                text = self._append(text, self.keys, name)
                note.allowed = [*(other for other in note.allowed if other != name), name]
        return text

    def remove(self, text: str, note: Note, force: bool) -> str:
        # A name that the user had listed stays. Without a record, only the whole set is known for ours.
        is_whole = not note.digest and set(self.names) <= set(map(str, self._listed(text)))
        for name in self.names if force or is_whole else note.allowed:
            if name in (listed := self._listed(text)):
                text = self._cut(text, (*self.keys, listed.index(name)), note)
        return text

    def present(self, text: str) -> bool:
        return any(name in self.names for name in self._listed(text))

    def _listed(self, text: str) -> list[Any]:
        return formats.find_list(self._data(text), self.keys)


@dataclass
class Block(Part):
    """Marked lines in a file that is the user's."""

    body: str

    def add(self, text: str, note: Note, force: bool) -> str:
        block = f"{_BEGIN}\n{self.body}{_END}"
        if span := _marked(text):
            return text[: span[0]] + block + text[span[1] :]
        return text + ("" if not text else "\n" if text.endswith("\n") else "\n\n") + block + "\n"

    def remove(self, text: str, note: Note, force: bool) -> str:
        if not (span := _marked(text)):
            return text
        before, after = text[: span[0]], text[span[1] :].removeprefix("\r").removeprefix("\n")
        parted = before.endswith("\n\n") and after[:1] in ("", "\n")
        return (before[:-1] if parted else before) + after

    def present(self, text: str) -> bool:
        return bool(_marked(text))


@dataclass
class OwnFile(Part):
    """A whole file. Its last line holds a digest of the rest, so it is known for ours without a record."""

    body: str
    comment: str = "<!-- {} -->"

    def add(self, text: str, note: Note, force: bool) -> str:
        self.remove(text, note, force)
        return self._sealed(self.body)

    def remove(self, text: str, note: Note, force: bool) -> str:
        body = "".join(text.splitlines(keepends=True)[:-1])
        is_ours = not text.strip() or text in (self._sealed(body), self.body)
        if not (is_ours or (force and self.present(text))):
            raise NotOursError("It is not as set-up wrote it. Move it away if you do not need it.")
        return ""

    def present(self, text: str) -> bool:
        return _SEAL in text

    def _sealed(self, body: str) -> str:
        return body + self.comment.format(_SEAL + texts.digest(body.encode(errors="replace"))[:12]) + "\n"


def _marked(text: str) -> tuple[int, int] | None:
    marks = list(re.finditer(rf"(?m)^(?:{_BEGIN}|{_END})(?=[ \t\r]*$)", text))
    if marks and [mark[0] for mark in marks] != [_BEGIN, _END]:
        raise HardwonError(f"It needs one {_BEGIN} and then one {_END}. Repair them and run this again.")
    return (marks[0].start(), marks[1].end()) if marks else None


def _within(ours: Any, found: Any) -> bool:
    """Whether `found` is `ours`, with at most some keys added."""
    if isinstance(ours, dict) and isinstance(found, dict):
        return all(_within(value, found.get(key)) for key, value in ours.items())
    return bool(ours == found)


def _merged(old: dict[str, Any], written: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """`new`, with what the user or the client added to `written`, such as a timeout or a variable."""
    merged = dict(new)
    # Some clients refuse a command's keys beside a URL, and the reverse.
    unfit = ("env", "environment", "env_vars", "cwd") if "command" not in new else ("headers", "http_headers")
    for key, value in old.items():
        if key in unfit:
            continue
        if key not in written and key not in new:
            merged[key] = value
        elif isinstance(value, dict):
            added = {name: item for name, item in value.items() if name not in written.get(key, {})}
            if both := added | new.get(key, {}):
                merged[key] = both
    return merged


def _is_server(value: Any) -> bool:
    return isinstance(value, dict) and any(isinstance(value.get(key), str) for key in ("command", "url"))


def _names(keys: Keys) -> Keys:
    return tuple(key for key in keys if isinstance(key, str))
