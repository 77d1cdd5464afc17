"""Which folder and pages an mkdocs.yml gives our plugin, read as MkDocs does but running nothing.

Importing PyYAML would double the time of a search, so the keys that matter are cached by the file's content.
"""

import json
import os
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from hardwon.errors import HardwonError

_PLUGIN = "hardwon"
_OPTIONS = {"lessons_dir", "pages"}
_ENV = "!ENV"
_MAX_PARENTS = 20
#: Gives the place for a cache file of that name.
CacheFile = Callable[[str], Path]


def lessons_folder(config: Path, cache_file: CacheFile) -> Path | None:
    """None if the site does not use the plugin, or only for pages of its own."""
    docs, options = _docs_and_options(config, cache_file)
    if options is None:
        return None
    if not (lessons := _text(options.get("lessons_dir"))):
        return None if options.get("pages") else docs
    return next((path for base in (docs, config.parent) if (path := base / lessons).is_dir()), None)


def site_pages(config: Path, cache_file: CacheFile) -> list[Path]:
    """The troubleshooting pages that the site names."""
    docs, options = _docs_and_options(config, cache_file)
    patterns = (options or {}).get("pages")
    named = named_pages(docs, map(_text, patterns)) if isinstance(patterns, list) else []
    return [docs / name for name in named]


def named_pages(docs: Path, patterns: Iterable[str]) -> list[str]:
    """The Markdown files that names, folders and glob patterns stand for, by their paths inside `docs`."""
    found: list[Path] = []
    for pattern in patterns:
        with suppress(OSError, ValueError, NotImplementedError):
            whole = docs / pattern
            if whole.is_dir():
                found += whole.rglob("*")
            else:
                found += [whole] if whole.is_file() else docs.glob(pattern)
    inside = (Path(os.path.relpath(path, docs)) for path in found if path.suffix in (".md", ".markdown"))
    return sorted({path.as_posix() for path in inside if ".." not in path.parts and (docs / path).is_file()})


def _docs_and_options(config: Path, cache_file: CacheFile) -> tuple[Path, dict[str, Any] | None]:
    # Without its zeros, a name in UTF-16 reads as in UTF-8.
    data = _bytes_of(config).replace(b"\0", b"")
    if _PLUGIN.encode() not in data and b"INHERIT" not in data:
        return config.parent, None
    keys = _with_parents(config, cache_file, _MAX_PARENTS)
    return config.parent / (_text(keys.get("docs_dir")) or "docs"), _options(keys.get("plugins"))


def _with_parents(config: Path, cache_file: CacheFile, parents_left: int) -> Any:
    keys = _keys(config, cache_file)
    if not (parent := _text(keys.get("INHERIT"))):
        return keys
    if not parents_left:
        raise HardwonError(
            f"{config} inherits from itself. Mend its INHERIT, or name a folder with --source."
        )
    return _merged(_with_parents(config.parent / parent, cache_file, parents_left - 1), keys)


def _merged(parent: Any, child: Any) -> Any:
    if isinstance(parent, dict) and isinstance(child, dict):
        return parent | {key: _merged(parent.get(key), value) for key, value in child.items()}
    return child


def _options(plugins: Any) -> dict[str, Any] | None:
    """Ours, from `plugins` as a list or as a mapping."""
    for entry in plugins if isinstance(plugins, list) else [plugins]:
        if entry == _PLUGIN:
            return {}
        if isinstance(entry, dict) and _PLUGIN in entry:
            return entry[_PLUGIN] if isinstance(entry[_PLUGIN], dict) else {}
    return None


def _text(value: Any) -> str:
    match value:
        case ["!ENV", name]:
            return os.environ.get(str(name), "")
        case ["!ENV", *names, default]:
            return next((os.environ[name] for name in map(str, names) if name in os.environ), _text(default))
    return "" if value is None else str(value)


def _keys(config: Path, cache_file: CacheFile) -> Any:
    data = _bytes_of(config)
    cache = cache_file(f"2-{len(data)}-{zlib.crc32(data):08x}-{zlib.adler32(data):08x}")
    with suppress(OSError, ValueError):
        if isinstance(keys := json.loads(cache.read_bytes()), dict):
            return keys
    whole = _parsed(config, data)
    keys = {key: whole[key] for key in ("INHERIT", "docs_dir") if key in whole}
    if "plugins" in whole:
        # The form stays, since a mapping is merged with its parent's and a list is not.
        options = _options(whole["plugins"])
        ours = {} if options is None else {_PLUGIN: {key: options[key] for key in _OPTIONS & options.keys()}}
        keys["plugins"] = ours if isinstance(whole["plugins"], dict) else [ours]
    # A cut file is not JSON, and one that cannot be written costs only time.
    with suppress(OSError, ValueError, TypeError):
        cache.write_text(json.dumps(keys), "utf-8")
    return keys


def _parsed(config: Path, data: bytes) -> dict[str, Any]:
    import yaml

    class Loader(yaml.SafeLoader):
        pass

    def variable(loader: Loader, node: Any) -> list[Any]:
        named = loader.construct_sequence(node) if isinstance(node, yaml.SequenceNode) else [node.value]
        return [_ENV, *named]

    Loader.add_constructor(_ENV, variable)
    # Other tags, such as !!python/name, are the theme's and the extensions' business.
    Loader.add_multi_constructor("", lambda *_: None)
    try:
        whole = yaml.load(data, Loader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{config}:{mark.line + 1}" if mark else config
        cause = getattr(error, "problem", "it is not valid YAML")
        raise HardwonError(f"{place}: {cause}. Mend it, or name the lessons folder with --source.") from error
    return whole if isinstance(whole, dict) else {}


def _bytes_of(config: Path) -> bytes:
    try:
        return config.read_bytes()
    except OSError as error:
        raise HardwonError(
            f"{config} cannot be read: {error.strerror}. Mend that, or name the lessons folder with --source."
        ) from error
