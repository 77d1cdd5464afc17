"""The released names as one fact a line, without prose, so that a change shows as lines lost and gained."""

import json
from collections.abc import Iterator
from typing import Any

import click
from scripts import surface

from hardwon.clients import CLIENTS as SETUP_CLIENTS
from hardwon.delivery.hooks.clients import CLIENTS as HOOK_CLIENTS
from hardwon.lessons.fields import json_schema

SNAPSHOT = surface.CHECKOUT / "tests/contract/released.txt"


def released() -> set[str]:
    return set(SNAPSHOT.read_text("utf-8").splitlines()) if SNAPSHOT.exists() else set()


def current() -> set[str]:
    action = surface.action()
    return {
        *(fact for context in surface.commands() for fact in _command(context)),
        *(fact for offered in surface.tools() for fact in _tool(offered)),
        *(f"route {path}" for path in surface.routes()),
        *(f"client of hook: {name}" for name in HOOK_CLIENTS),
        *(f"client of setup: {name}" for name in SETUP_CLIENTS),
        *(f"field {name} {_bare(schema)}" for name, schema in json_schema()["properties"].items()),
        *(f"plugin {name}: {kind} = {value!r}" for name, (kind, value) in surface.plugin_options().items()),
        *(f"action input {name} {_bare(given)}" for name, given in action["inputs"].items()),
        *(f"action output {name}" for name in action["outputs"]),
        *(f"python {signature}" for signature, _ in surface.python_api()),
    }


def _command(context: click.Context) -> Iterator[str]:
    command, params = f"command {context.command_path}", context.command.params
    arguments = [param.make_metavar(context) for param in params if isinstance(param, click.Argument)]
    required = [param.opts[-1] for param in params if isinstance(param, click.Option) and param.required]
    yield " ".join([f"{command}:", *arguments, *required]).rstrip(":")
    for option in (param for param in params if isinstance(param, click.Option)):
        info = option.to_info_dict()
        traits = [] if option.is_flag else [info["type"]["name"].replace(" ", "-")]
        traits += ["repeatable"] * option.multiple + [f"env={option.envvar}"] * bool(option.envvar)
        if info["default"]:
            traits.append(f"default={info['default']}")
        for flag in (*option.opts, *option.secondary_opts):
            yield " ".join([f"{command}: option", flag, *traits])
        for choice in info["type"].get("choices", ()):
            yield f"{command}: option {option.opts[0]} takes {choice}"


def _tool(offered: surface.Offered) -> Iterator[str]:
    tool = f"tool {offered.profile} {offered.surface} {offered.tool.name}"
    token = ["(token)"] * (offered.surface == "http" and offered.tool.needs_token)
    yield " ".join([f"{tool}:", *sorted(offered.inputs["required"]), *token]).rstrip(":")
    for name, schema in offered.inputs["properties"].items():
        yield f"{tool}: input {name} {_bare(schema)}"
    outputs: Any = offered.tool.output_schema if offered.surface in surface.SERVERS else None
    for name, schema in (outputs or {}).get("properties", {}).items():
        yield f"{tool}: output {name} {_bare(schema)}"


def _bare(schema: Any) -> str:
    def without_prose(node: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in node.items() if key != "description" or isinstance(value, dict)}

    return json.dumps(json.loads(json.dumps(schema), object_hook=without_prose), sort_keys=True)
