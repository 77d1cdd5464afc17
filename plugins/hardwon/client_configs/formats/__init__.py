"""Edit a config's text and leave the rest of it alone.

A format's module offers edits, best first. One is taken only if the result reads back as the old data with
just that change.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import Any

from hardwon.clients import Format, Keys
from hardwon.errors import HardwonError

_COMMENT_MARK = re.compile(r"//|/\*|#")


def load(format: Format, text: str) -> dict[str, Any]:
    try:
        data = _module(format).load(text)
    except RecursionError as error:
        raise HardwonError("It is nested too deeply to read. Repair it and run this again.") from error
    except ValueError as error:
        raise HardwonError(
            f"It is not valid {format.upper()}: {error}. Repair it and run this again."
        ) from error
    if not isinstance(data, dict | None):
        raise HardwonError("It does not hold a table of settings. Repair it and run this again.")
    return data or {}


def find(data: Any, keys: Keys) -> Any:
    for key in keys:
        if isinstance(data, list) and isinstance(key, int) and key < len(data):
            data = data[key]
        else:
            data = data.get(key) if isinstance(data, dict) else None
    return data


def find_list(data: Any, keys: Keys) -> list[Any]:
    return found if isinstance(found := find(data, keys), list) else []


def put(format: Format, text: str, keys: Keys, value: Any) -> str:
    """Adds a key that is not there, with any missing parents. A last key that is a number adds to a list."""
    data = load(format, text)
    while len(keys) > 1 and find(data, keys[:-1]) is None:
        keys, value = keys[:-1], [value] if isinstance(keys[-1], int) else {keys[-1]: value}
    parent = find(data, keys[:-1])
    if not isinstance(parent, list if isinstance(keys[-1], int) else dict):
        raise HardwonError(f"Its `{_dotted(keys[:-1])}` has the wrong type. Repair it and run this again.")
    if isinstance(parent, list):
        parent.append(value)
    else:
        parent[keys[-1]] = value
    return _first_right(format, _module(format).put(text, keys, value), data, keys)


def delete(format: Format, text: str, keys: Keys) -> str:
    data = load(format, text)
    del find(data, keys[:-1])[keys[-1]]
    return _first_right(format, _module(format).delete(text, keys), data, keys)


def prune(format: Format, text: str, keys: Keys, spare: Iterable[Keys]) -> str:
    """Deletes `keys` and its parents as far as they are empty and hold no comment."""
    while keys and keys not in spare:
        parent = find(load(format, text), keys[:-1])
        if isinstance(parent, dict) and keys[-1] in parent:
            if parent[keys[-1]]:
                break
            pruned = delete(format, text, keys)
            if len(_COMMENT_MARK.findall(pruned)) < len(_COMMENT_MARK.findall(text)):
                break
            text = pruned
        keys = keys[:-1]
    return text


def has_comments(text: str) -> bool:
    """For a text that holds no data."""
    return bool(_COMMENT_MARK.search(text))


def _first_right(format: Format, edits: Iterable[str], data: dict[str, Any], keys: Keys) -> str:
    with suppress(ValueError):
        for text in edits:
            with suppress(HardwonError):
                if _comparable(load(format, text)) == _comparable(data):
                    return text
    raise HardwonError(
        f"`{_dotted(keys)}` cannot be edited without changing other settings. Edit it by hand."
    )


def _comparable(value: Any) -> Any:
    """An emptied table is absent in TOML and null in YAML, and NaN is unequal to itself."""
    if isinstance(value, dict):
        return {key: same for key, item in value.items() if (same := _comparable(item)) is not None} or None
    if isinstance(value, list):
        return list(map(_comparable, value)) or None
    return repr(value) if isinstance(value, float) else value


def _dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))


def _module(format: Format) -> ModuleType:
    return import_module(f"{__name__}.{format}_text")
