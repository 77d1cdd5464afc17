"""`make reference`: write docs/reference.md and the plugins, and add new names to the contract's snapshot."""

import inspect
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import jinja2
from scripts import contract, plugins, surface

from hardwon.curate.notebook.records import FOLDER as RECORDS
from hardwon.lessons.fields import json_schema

PAGE = surface.CHECKOUT / "docs/reference.md"
#: An option that this many commands describe alike is described once.
SHARED_BY = 5


def page() -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    templates.filters.update(cell=_cell, shape=_shape)
    contexts = list(surface.commands())
    uses = Counter(row for context in contexts for row in _options(context))
    shared = [row for row, count in uses.items() if count >= SHARED_BY]
    return templates.get_template("reference.md.jinja").render(
        intro=contexts[0].command.epilog,
        shared=shared,
        commands=_commands(contexts[1:], shared),
        profiles=_profiles(),
        routes=surface.routes(),
        fields=json_schema()["properties"],
        plugin=surface.plugin_options(),
        action=surface.action(),
        api=surface.python_api(),
        records=RECORDS,
    )


def _commands(contexts: list[click.Context], shared: list[tuple[str, str]]) -> Iterator[dict[str, Any]]:
    first_name: dict[click.Command, str] = {}
    for context in contexts:
        command, name = context.command, context.command_path.removeprefix("hardwon ")
        if first_name.setdefault(command, name) != name:
            yield {"name": name, "same_as": first_name[command]}
            continue
        options = _options(context)
        words = [word for word in command.collect_usage_pieces(context) if word != "[OPTIONS]"]
        words += [f"[{flags}]" for flags, meaning in options if (flags, meaning) in shared]
        yield {
            "name": name,
            "same_as": None,
            "usage": " ".join([context.command_path, *words]),
            "summary": " ".join(inspect.cleandoc(command.help or "").partition("\n\n")[0].split()),
            "options": [row for row in options if row not in shared],
        }


def _options(context: click.Context) -> list[tuple[str, str]]:
    options = (param for param in context.command.params if isinstance(param, click.Option))
    return [row for option in options if (row := option.get_help_record(context))]


def _profiles() -> dict[str, dict[str, dict[str, Any]]]:
    profiles: dict[str, dict[str, dict[str, Any]]] = {}
    for profile, where, tool, inputs in surface.tools():
        outputs: Any = tool.output_schema or {}
        row = profiles.setdefault(profile, {}).setdefault(
            tool.name, {"where": [], "inputs": {}, "outputs": list(outputs.get("properties", ()))}
        )
        row["where"].append(f"{where} (token)" if where == "http" and tool.needs_token else where)
        for name, schema in inputs["properties"].items():
            if name != "token":
                row["inputs"][name] = _argument(name, schema, name in inputs["required"])
    return profiles


def _argument(name: str, schema: Any, required: bool) -> str:
    notes = [] if (shape := _shape(schema)) == "text" else [shape]
    notes += [f"default {schema['default']}"] if "default" in schema else []
    return (f"**{name}**" if required else name) + (f" ({'; '.join(notes)})" if notes else "")


def _shape(schema: Any) -> str:
    if "anyOf" in schema:
        return _shape(schema["anyOf"][0])
    if "enum" in schema:
        return " / ".join(schema["enum"])
    if "properties" in schema:
        return f"{{{', '.join(schema['properties'])}}}"
    if "items" in schema:
        return f"list of {_shape(schema['items'])}".removesuffix(" of text")
    if "maximum" in schema:
        return f"{schema['minimum']} to {schema['maximum']}"
    if "pattern" in schema:
        return "date"
    kind = schema["type"]
    return "text" if "string" in kind else {"object": "mapping"}.get(kind, kind)


def _cell(text: object) -> str:
    return re.sub(r"\s+", " ", str(text)).strip().replace("|", r"\|")


if __name__ == "__main__":
    PAGE.write_bytes(page().encode())
    plugins.write()
    # Lines are only ever added here, so that regenerating cannot hide the loss of a released name.
    facts = sorted(contract.released() | contract.current())
    contract.SNAPSHOT.write_bytes("".join(f"{fact}\n" for fact in facts).encode())
