"""The command line. A command's module is imported only when it runs, to keep start-up short."""

import os
import sys

#: The headings of the help, each with its commands as "module:function" under hardwon.cli.commands.
SECTIONS = {
    "Start here": {
        "search": "search:search",
        "add": "add:add",
        "init": "init:init",
        "setup": "setup:setup",
    },
    "Find lessons": {
        "show": "find:show",
        "list": "listing:list_lessons",
        "run": "run:run",
        "preflight": "find:preflight",
        "subscribe": "subscribe:subscribe",
    },
    "Keep a knowledge base": {
        "share": "share:share",
        "check": "check:check",
        "prove": "prove:prove",
        "approve": "prove:approve",
        "import": "importing:import_lessons",
        "eval": "evaluate:evaluate",
    },
    "Correct and curate": {
        "revise": "curate:revise",
        "delete": "curate:delete",
        "restore": "curate:restore",
        "outcome": "curate:outcome",
        "intake": "intake:intake",
        "link": "curate:link",
        "resolve": "curate:resolve",
        "graph": "curate:graph",
        "decay": "curate:decay",
    },
    "Connect other programs": {
        "mcp": "mcp:mcp",
        "hook": "connect:hook",
        "ci": "ci:ci",
        "shell": "connect:shell",
        "completion": "connect:completion",
    },
}
COMMANDS = {name: target for section in SECTIONS.values() for name, target in section.items()}
# OdabNote's name for it, which its users' configs hold.
COMMANDS["run-server"] = COMMANDS["mcp"]


def main() -> None:
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        _restart_in_utf8()
    # A terminal that cannot show a character gets an escape for it instead of a crash.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    from hardwon.cli.quick import run_if_plain

    run_if_plain(sys.argv[1:])
    from hardwon.cli.group import cli

    cli(prog_name="hardwon")


def _restart_in_utf8() -> None:
    """Python cannot change how it decodes arguments and file names once it runs, and ASCII loses them."""
    # Worker processes need the variable, but the command that `run` starts must not get it.
    for_workers = {} if sys.argv[1:2] == ["run"] else {"PYTHONUTF8": "1"}
    os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], os.environ | for_workers)
