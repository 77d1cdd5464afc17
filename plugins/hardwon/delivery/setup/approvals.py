"""Whether the user has told a client to use what was written, for the clients whose files show it."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hardwon.client_configs.entries import NAME
from hardwon.client_configs.formats import find, find_list
from hardwon.delivery.setup.parts import HookItems, Part


def awaited(part: Part, text: str, before: str | None = None) -> str:
    """What the user must still do, or nothing. `before` is the file's text before this set-up."""
    step, client = part.target.scope.approval.get(part.kind), part.target.client
    # Codex trusts a hook by its digest, so the trust that is on record may be in an earlier one.
    is_new = client.name == "codex" and part.kind == "hooks" and before not in (None, text)
    if not step or (client.name in _GIVEN and not is_new and _GIVEN[client.name](part, text)):
        return ""
    unseen = "" if client.name in _GIVEN else " Hardwon cannot see whether you have."
    return f"Start {client.title} and {step}.{unseen}"


def _claude_code(part: Part, text: str) -> bool:
    target = part.target
    project = _for_project(part, target.settings(target.client.user.config).get("projects"))
    if part.kind == "hooks":
        return bool(find(project, ("hasTrustDialogAccepted",)))
    files = ("{home}/settings.json", ".claude/settings.json", ".claude/settings.local.json")
    layers = [project, *(target.settings((file,)) for file in files)]
    if any(NAME in find_list(layer, ("disabledMcpjsonServers",)) for layer in layers):
        return False
    return any(
        find(layer, ("enableAllProjectMcpServers",)) or NAME in find_list(layer, ("enabledMcpjsonServers",))
        for layer in layers
    )


def _codex(part: Part, text: str) -> bool:
    config = part.target.settings(part.target.client.user.config, "toml")
    if not isinstance(part, HookItems):
        return bool(find(_for_project(part, config.get("projects")), ("trust_level",)) == "trusted")
    names = (
        f"{part.path}:{re.sub('(?<=[a-z])(?=[A-Z])', '_', str(keys[1])).lower()}:{keys[2]}:{keys[-1]}"
        for keys, _ in part.commands(text)
    )
    return all(find(config, ("hooks", "state", name, "trusted_hash")) for name in names)


def _gemini(part: Part, text: str) -> bool:
    target, here = part.target, part.target.root or Path.cwd()
    if find(target.settings(target.client.user.config), ("security", "folderTrust", "enabled")) is False:
        return True
    rules = target.settings(("$GEMINI_CLI_TRUSTED_FOLDERS_PATH", "{home}/trustedFolders.json"))
    covering = [
        (len(folder), level != "DO_NOT_TRUST")
        for folder, level in rules.items()
        if here.is_relative_to(Path(folder).parent if level == "TRUST_PARENT" else folder)
    ]
    return max(covering, default=(0, False))[1]


def _copilot(part: Part, text: str) -> bool:
    config, here = part.target.settings(("{home}/config.json",)), part.target.root or Path.cwd()
    folders = find_list(config, ("trustedFolders",)) + find_list(config, ("trusted_folders",))
    return any(here.is_relative_to(str(folder)) for folder in folders)


def _for_project(part: Part, projects: Any) -> Any:
    listed = projects.items() if isinstance(projects, dict) else ()
    return next((value for folder, value in listed if Path(folder) == part.target.root), None)


_GIVEN: dict[str, Callable[[Part, str], bool]] = {
    "claude-code": _claude_code,
    "codex": _codex,
    "gemini": _gemini,
    "copilot": _copilot,
}
