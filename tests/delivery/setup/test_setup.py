import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import json5
import pytest
import yaml

from commands import hardwon
from hardwon import places
from hardwon.client_configs.entries import Server, snippet
from hardwon.clients import CLIENTS, EVENTS
from hardwon.delivery.setup import machine, probe
from sites import lesson

LEAN = ["mcp", "--profile", "lean"]
SECRET = "hunter2hunter2"
URL = "https://lessons.example.com/mcp"
PROGRAM = str(Path(sysconfig.get_path("scripts"), "hardwon"))
# From each client's documentation: the user's file, the project's, and where servers are listed.
FILES = {
    "claude-code": (".claude.json", ".mcp.json", "mcpServers"),
    "codex": (".codex/config.toml", ".codex/config.toml", "mcp_servers"),
    "hermes": (".hermes/config.yaml", None, "mcp_servers"),
    "openclaw": (".openclaw/openclaw.json", None, "mcp.servers"),
    "codewhale": (".codewhale/mcp.json", ".codewhale/mcp.json", "servers"),
    "cursor": (".cursor/mcp.json", ".cursor/mcp.json", "mcpServers"),
    "gemini": (".gemini/settings.json", ".gemini/settings.json", "mcpServers"),
    "copilot": (".copilot/mcp-config.json", ".mcp.json", "mcpServers"),
    "opencode": (".config/opencode/opencode.json", "opencode.json", "mcp"),
    "kiro": (".kiro/settings/mcp.json", ".kiro/settings/mcp.json", "mcpServers"),
    "antigravity": (".gemini/config/mcp_config.json", ".agents/mcp_config.json", "mcpServers"),
    "cline": (".cline/data/settings/cline_mcp_settings.json", None, "mcpServers"),
    "claude-desktop": (".config/Claude/claude_desktop_config.json", None, "mcpServers"),
}
EVERYONE = ("--client", ",".join(CLIENTS))
EVERYTHING = ("--rules", "--hooks")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The expected paths are Linux's.")


def setup(*arguments, **options):
    return hardwon("setup", *arguments, **options)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def tree(*folders):
    """Everything but Hardwon's own data."""
    return {
        path: (path.is_file() and path.read_bytes(), path.lstat().st_mode)
        for folder in folders
        for path in folder.rglob("*")
        if path.relative_to(folder).parts[0] not in ("data", ".local")
    }


def lived_in(client):
    file, _, table = FILES[client]
    if file.endswith(".toml"):
        return (
            f'# mine\nmodel = "big"  # for now\n\n[{table}.other]\ncommand = "other"\n'
            f'env = {{ KEY = "{SECRET}" }}\n\n# the look\n[tui]\ntheme = "dark"\n'
        )
    if file.endswith(".yaml"):
        return (
            f"# mine\nmodel: 'big'   # for now\n{table}:\n    # the other one\n    other:\n"
            f"        args:\n          - {SECRET}\n\n# the look\ntheme: dark\n"
        )
    servers = f'{{\n\t\t// the other one\n\t\t"other": {{"env": {{"KEY": "{SECRET}"}}}} // keep\n\t}}'
    *outer, inner = table.split(".")
    listed = f'"{inner}": {servers}'
    listed = f'"{outer[0]}": {{{listed}}}' if outer else listed
    return f'// mine\n{{\n\t{listed},\n\t/* the look */\n\t"theme": "{SECRET}"\n}}\n'


def servers_in(client, text):
    file, _, table = FILES[client]
    data = {"toml": tomllib.loads, "yaml": yaml.safe_load, "json": json5.loads}[file[-4:]](text)
    for key in table.split("."):
        data = data[key]
    return data


def forget():
    (places.home() / "setup.json").unlink()


@pytest.mark.parametrize("used", [False, True], ids=["absent", "lived-in"])
@pytest.mark.parametrize("client", CLIENTS)
def test_set_up_verify_uninstall(client, used, home, shared_starts):
    config = home / FILES[client][0]
    if used:
        write(config, lived_in(client)).chmod(0o640)
    before = tree(home)
    preview = setup("--client", client, *EVERYTHING, "--dry-run").stdout
    assert PROGRAM in preview and SECRET not in preview
    assert tree(home) == before

    setup("--client", client, *EVERYTHING)
    servers = servers_in(client, config.read_text())
    assert servers["hardwon"]["command"] in (PROGRAM, [PROGRAM, *LEAN])
    assert config.stat().st_mode & 0o777 == (0o640 if used else 0o600)
    if used:
        assert servers["other"] == servers_in(client, lived_in(client))["other"]
        rest = iter(config.read_text())
        assert all(character in rest for character in lived_in(client)), "Set-up only inserts."
    assert SECRET not in (places.home() / "setup.json").read_text()

    done = tree(home)
    assert "Nothing was changed" in setup("--client", client, *EVERYTHING).stdout
    assert tree(home) == done
    state = "awaiting approval" if client == "gemini" else "active"
    assert f"{client} server: {state}  (~/{FILES[client][0]}, stdio)" in setup("--verify").stdout

    setup("--uninstall")
    assert tree(home) == before
    assert not (places.home() / "setup.json").exists()
    assert "not set up" in setup("--verify", "--client", client, exits=1).stdout


@pytest.mark.parametrize("recorded", [True, False], ids=["recorded", "record-lost"])
@pytest.mark.parametrize("client", CLIENTS)
def test_uninstall_keeps_later_edits(client, recorded, home):
    config = write(home / FILES[client][0], lived_in(client))
    setup("--client", client, *EVERYTHING)
    config.write_text(config.read_text().replace("mine", "edited"))
    if not recorded:
        forget()
    setup("--uninstall")
    left = {path: data for path, (data, _) in tree(home).items() if data is not False}
    assert left == {config: lived_in(client).replace("mine", "edited").encode()}


@pytest.mark.parametrize("client", [name for name, files in FILES.items() if files[1]])
def test_project_scope_is_portable(client, home, project, monkeypatch, shared_starts):
    (project / "src").mkdir()
    monkeypatch.chdir(project / "src")
    before = tree(home, project)
    assert "need `hardwon` on PATH" in setup("--client", client, "--scope", "project", *EVERYTHING).stderr
    assert "hardwon" in servers_in(client, (project / FILES[client][1]).read_text())
    assert not any(data and sys.prefix.encode() in data for data, _ in tree(project).values())
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"))
    state = "active" if client == "opencode" else "awaiting approval"
    assert f"{client} (project) server: {state}" in setup("--verify").stdout
    setup("--uninstall")
    assert tree(home, project) == before


@pytest.mark.parametrize(
    ("client", "file", "consent"),
    [
        ("claude-code", ".claude.json", '{"projects": {ROOT: {"enabledMcpjsonServers": ["hardwon"]}}}'),
        ("claude-code", ".claude/settings.json", '{"enableAllProjectMcpServers": true}'),
        ("codex", ".codex/config.toml", '[projects.ROOT]\ntrust_level = "trusted"'),
        ("gemini", ".gemini/trustedFolders.json", '{ROOT: "TRUST_FOLDER"}'),
        ("copilot", ".copilot/config.json", '{"trustedFolders": [ROOT]}'),
    ],
)
def test_approval_makes_it_active(client, file, consent, home, project, monkeypatch, shared_starts):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"))
    setup("--client", client, "--scope", "project")
    write(home / file, consent.replace("ROOT", json.dumps(str(project))))
    assert "server: active" in setup("--verify").stdout


def test_codex_hooks_await_trust(home, shared_starts):
    setup("--client", "codex", "--hooks")
    assert "codex hooks: awaiting approval" in setup("--verify").stdout
    with (home / ".codex/config.toml").open("a") as config:
        for event in ("pre_tool_use", "post_tool_use"):
            config.write(f'[hooks.state."{home}/.codex/hooks.json:{event}:0:0"]\ntrusted_hash = "sha256:1"\n')
    assert "codex hooks: written" in setup("--verify").stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("client", ["cursor", "codex", "hermes"])
def test_encodings_and_line_ends_stay(client, encoding, home):
    original = lived_in(client).replace("mine", "café").replace("\n", "\r\n").encode(encoding)
    config = write(home / FILES[client][0], original)
    setup("--client", client)
    text = config.read_bytes().decode(encoding)
    assert "hardwon" in servers_in(client, text) and "café" in text
    assert text.count("\n") == text.count("\r\n")
    forget()
    setup("--uninstall")
    assert config.read_bytes() == original


ODD = [
    *[("cursor", text) for text in ("", " \n", "{}", "{ }\n", "// only", "{ /* a */ }", "{ // a\n}")],
    ("cursor", '{"mcpServers":{}}'),
    ("cursor", '{"mcpServers": null, "a": NaN}'),
    ("cursor", '{"mcpServers":{"a":{"args":[1,],},},}'),
    ("cursor", '{\n  "mcpServers": {\n    "a": {}, // one\n    // two\n  },\n}\n'),
    ("cursor", '{\r\n  "mcpServers": {\n    "a": {} // one\r\n  }\n}'),
    ("cursor", '{"mcpServers": {"a": {}}, "mcpServers": {"b": {}}}'),
    ("openclaw", "{mcp: {servers: {a: {n: 0x10, s: 'it\\'s // no comment'}}}}"),
    ("codex", ""),
    ("codex", 'model = "a"'),
    ("codex", "[mcp_servers]\n# none yet\n"),
    ("codex", 'mcp_servers = { a = { command = "a" } }  # inline\n'),
    ("codex", 'mcp_servers.a.command = "a"\n[b]\nc = """\n[mcp_servers.hardwon]\n"""\n'),
    *[("hermes", text) for text in ("", "# only", "a: 1", "{}", "---\na: |\n  b\n...\n", "  a: 1\n")],
    *[("hermes", f"mcp_servers:{rest}  # none\nb: 1\n") for rest in ("", " {}", " null", " {a: {b: 1}}")],
    ("hermes", "base: &base {timeout: 1}\nmcp_servers:\n  a:\n    <<: *base\n"),
]


@pytest.mark.parametrize(("client", "text"), ODD)
def test_odd_but_valid_configs(client, text, home):
    config = write(home / FILES[client][0], text)
    setup("--client", client)
    written = config.read_bytes()
    assert servers_in(client, written.decode())["hardwon"]["args"] == LEAN
    setup("--uninstall")
    assert config.read_bytes() == text.encode()
    config.write_bytes(written)
    setup("--uninstall")
    left = config.read_text() if config.exists() else ""
    assert PROGRAM not in left
    assert [left.count(mark) for mark in ("#", "//", "/*")] == [
        text.count(mark) for mark in ("#", "//", "/*")
    ]


def test_json5_with_windows_paths_and_bare_keys(home):
    text = r"""{e2e: 'C:\\xampp', "b": "C:\\xampp"} // both trip a whole-file parser"""
    config = write(home / FILES["openclaw"][0], text)
    setup("--client", "openclaw")
    forget()
    setup("--uninstall")
    assert config.read_text() == text


@pytest.mark.parametrize(
    ("client", "text", "cause"),
    [
        ("cursor", f'{{\n"a": "{SECRET}"\n"b": 1}}', "expected a comma or } at line 3"),
        ("cursor", f'{{"a": {SECRET}}}', "expected a value at line 1"),
        ("cursor", '{"a": 1} /* open', "expected the end"),
        ("cursor", "[]", "table of settings"),
        ("cursor", '{"mcpServers": []}', "`mcpServers` has the wrong type"),
        ("cursor", "[" * 5000, "nested too deeply"),
        ("cursor", b"\xff\xfe{\x00}", "not readable text"),
        ("codex", f"key = {SECRET}", "not valid TOML"),
        ("hermes", f"key: [{SECRET}\nb: 1", "not valid YAML"),
        ("hermes", "a: &a {b: {}}\nmcp_servers: *a\n", "Edit it by hand"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_config_is_left_alone(client, text, cause, home):
    config = write(home / FILES[client][0], text)
    before = config.read_bytes()
    done = setup("--client", client, "--client", "kiro", exits=2)
    assert f"{config} was left as it is" in done.stderr and cause in done.stderr
    assert SECRET not in done.output
    assert (home / FILES["kiro"][0]).exists()
    setup("--uninstall")
    assert config.read_bytes() == before


def test_links_and_read_only_files(home, project):
    real = write(home / "dotfiles/mcp.json", "{}")
    link = home / ".cursor/mcp.json"
    link.parent.mkdir()
    link.symlink_to(real)
    setup("--client", "cursor")
    assert link.is_symlink() and "hardwon" in real.read_text()
    setup("--uninstall")
    assert link.is_symlink() and real.read_text() == "{}"
    real.chmod(0o444)
    assert "read-only" in setup("--client", "cursor", exits=2).stderr
    (project / "AGENTS.md").symlink_to(write(home / "notes", "private"))
    assert "Replace that link" in setup("--client", "codex", "--scope", "project", "--rules", exits=2).stderr
    assert (home / "notes").read_text() == "private"


def test_the_users_own_entry(home):
    own = {"hardwon": {"command": "mine", "args": ["--key", SECRET]}}
    config = write(home / ".cursor/mcp.json", json.dumps({"mcpServers": own}))
    before = config.read_bytes()
    assert "--force" in setup("--client", "cursor", exits=2).stderr
    assert "not written by set-up" in setup("--uninstall").stderr
    assert SECRET not in setup("--client", "cursor", "--force", "--dry-run").output
    assert config.read_bytes() == before
    setup("--client", "cursor", "--force")
    assert SECRET not in setup("--uninstall", "--dry-run").output + config.read_text()
    config.write_text(json.dumps({**json.loads(config.read_text()), "later": 1}))
    setup("--uninstall")
    assert json.loads(config.read_text()) == {"mcpServers": own, "later": 1}


def test_a_change_of_server_keeps_what_the_user_added(home):
    config = home / FILES["cline"][0]
    setup("--client", "cline")
    data = json.loads(config.read_text())
    data["mcpServers"]["hardwon"] |= {"autoApprove": ["search_lessons"], "env": {"A": "b"}}
    config.write_text(json.dumps(data))
    assert "Nothing was changed" in setup("--client", "cline").stdout
    setup("--client", "cline", "--url", "https://lessons.example.com")
    expected = {"type": "streamableHttp", "url": URL, "autoApprove": ["search_lessons"]}
    assert servers_in("cline", config.read_text()) == {"hardwon": expected}
    setup("--uninstall")
    assert not config.exists()


def test_several_set_ups_are_undone_at_once(home):
    write(home / FILES["gemini"][0], '{"mcpServers":{ },"hooks":null}')
    write(home / ".gemini/GEMINI.md", "No line end")
    before = tree(home)
    for options in ((), ("--hooks",), ("--url", URL, "--rules"), ("--uninstall", "--hooks")):
        setup("--client", "gemini", *options)
    assert servers_in("gemini", text := (home / FILES["gemini"][0]).read_text()) and "hook gemini" not in text
    setup("--uninstall")
    assert tree(home) == before


def test_shared_files_stay_until_their_last_client_goes(project):
    write(project / "AGENTS.md", "# Ours\n")
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    before = tree(project)
    setup(*EVERYONE, "--scope", "project", *EVERYTHING)
    assert (project / "AGENTS.md").read_text().count("hardwon:begin") == 1
    setup("--uninstall", "--client", "claude-code,codex")
    assert "hardwon" in (project / ".mcp.json").read_text()
    assert "search_lessons" in (project / "AGENTS.md").read_text()
    assert (project / ".agents/skills/hardwon/SKILL.md").exists()
    setup("--uninstall")
    assert tree(project) == before


def test_rules_hide_none_of_the_users_and_spare_edits(home, project):
    write(project / "CLAUDE.md", "Be brief.\n")
    setup("--client", "opencode", "--scope", "project", "--rules")
    assert not (project / "AGENTS.md").exists()
    skill = project / ".agents/skills/hardwon/SKILL.md"
    skill.write_text(edited := skill.read_text().replace("# Hardwon", "# Ours"))
    assert "not as set-up wrote it" in setup("--uninstall").stderr
    assert skill.read_text() == edited
    write(home / ".codex/AGENTS.md", "<!-- hardwon:begin -->\nMine\n")
    assert "Repair them" in setup("--client", "codex", "--rules", exits=2).stderr


def test_hooks_go_first_and_spare_the_users(home):
    mine = {"type": "command", "command": "lint"}
    settings = write(
        home / ".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [{"hooks": [mine]}]}})
    )
    setup("--client", "claude-code", *EVERYTHING)
    data = json.loads(settings.read_text())
    assert set(data["hooks"]) == set(EVENTS["claude-code"])
    data["hooks"]["PreToolUse"][1]["hooks"].append(mine)
    settings.write_text(json.dumps(data))
    lines = setup("--uninstall").stdout.splitlines()
    assert ": hooks" in lines[0] and "server)" in lines[-1]
    left = [{"hooks": [mine]}, {"matcher": "Bash|PowerShell", "hooks": [mine]}]
    assert json.loads(settings.read_text()) == {"hooks": {"PreToolUse": left}}


@pytest.mark.parametrize("client", EVENTS)
def test_every_event_is_hooked(client, home):
    setup("--client", client, "--hooks")
    hooks = "".join(
        path.name + data.decode()
        for path, (data, _) in tree(home).items()
        if data and f"{PROGRAM} hook {client}".encode() in data.replace(b'", "', b" ")
    )
    assert all(event in hooks for event in EVENTS[client])


def test_a_written_hook_runs_and_never_blocks_once_hardwon_is_gone(home, project):
    hardwon("list")  # Makes the index, for which a hook does not wait.
    setup("--client", "claude-code", "--hooks")
    [group] = json.loads((home / ".claude/settings.json").read_text())["hooks"]["PostToolUseFailure"]
    event = {
        "hook_event_name": "PostToolUseFailure",
        "tool_name": "Bash",
        "tool_input": {"command": "pip install requests"},
        "error": "Exit code 1\nerror: externally-managed-environment",
    }
    run = {"shell": True, "capture_output": True, "text": True, "timeout": 120, "input": json.dumps(event)}
    assert "additionalContext" in subprocess.run(group["hooks"][0]["command"], **run).stdout
    setup("--client", "copilot,cline", "--hooks", "--scope", "project")
    [hook] = json.loads((project / ".github/hooks/hardwon.json").read_text())["hooks"]["preToolUse"]
    for command in (hook["bash"], ".clinerules/hooks/PreToolUse"):
        done = subprocess.run(command, **run)
        assert done.returncode == 0 and "not found" in done.stderr
    assert "copilot (project) hooks: failed" in setup("--verify", "--client", "copilot", exits=1).stdout


def test_codewhale_keeps_its_own_spellings_and_hooks(home):
    servers = write(home / "elsewhere.json", '{"mcpServers": {}}')
    text = 'mcp_config_path = "~/elsewhere.json"\n\n[[hooks.hooks]]\ncommand = "a"\n\n# look\n[tui]\na = 1\n'
    config = write(home / ".codewhale/config.toml", text)
    setup("--client", "codewhale", "--hooks")
    assert list(json.loads(servers.read_text())) == ["mcpServers"] and "hardwon" in servers.read_text()
    assert len(tomllib.loads(config.read_text())["hooks"]["hooks"]) == 2
    forget()
    setup("--uninstall")
    assert config.read_text() == text


@pytest.mark.parametrize(
    ("client", "variable", "file"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", ".claude.json"),
        ("codex", "CODEX_HOME", "config.toml"),
        ("hermes", "HERMES_HOME", "config.yaml"),
        ("openclaw", "OPENCLAW_CONFIG_PATH", ""),
        ("openclaw", "OPENCLAW_STATE_DIR", "openclaw.json"),
        ("openclaw", "OPENCLAW_HOME", ".openclaw/openclaw.json"),
        ("codewhale", "CODEWHALE_HOME", "mcp.json"),
        ("codewhale", "CODEWHALE_MCP_CONFIG", ""),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("copilot", "COPILOT_HOME", "mcp-config.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/opencode.json"),
        ("opencode", "OPENCODE_CONFIG", ""),
        ("kiro", "KIRO_HOME", "settings/mcp.json"),
        ("cline", "CLINE_DIR", "data/settings/cline_mcp_settings.json"),
        ("cline", "CLINE_MCP_SETTINGS_PATH", ""),
    ],
)
def test_variables_move_the_config(client, variable, file, home, monkeypatch):
    moved = home / "moved {home} $X*"
    monkeypatch.setenv(variable, str(moved))
    setup("--client", client)
    assert "hardwon" in (moved / file).read_text()
    monkeypatch.delenv(variable)
    setup("--uninstall")
    assert tree(home) == {}


@pytest.mark.parametrize(
    ("platform", "client", "file"),
    [
        ("darwin", "claude-desktop", "Library/Application Support/Claude/claude_desktop_config.json"),
        ("win32", "claude-desktop", "AppData/Roaming/Claude/claude_desktop_config.json"),
        (
            "win32",
            "claude-desktop",
            "AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude/claude_desktop_config.json",
        ),
        ("win32", "hermes", "AppData/Local/hermes/config.yaml"),
    ],
)
def test_other_systems_paths(platform, client, file, home, monkeypatch):
    monkeypatch.setattr(machine, "PLATFORM", platform)
    (home / file).parent.mkdir(parents=True)
    assert f"({client}: server)" in setup("--yes").stdout
    assert "hardwon" in (home / file).read_text()


def test_windows_hooks_quote_for_each_shell(home, monkeypatch):
    monkeypatch.setattr(machine, "PLATFORM", "win32")
    monkeypatch.setattr(machine, "_program", lambda: (r"C:\Users\Jo O'Day\hardwon.exe",))
    setup("--client", "claude-code,gemini,cline", "--hooks")
    for file, event, command in (
        (".claude/settings.json", "PreToolUse", '"C:/Users/Jo O\'Day/hardwon.exe" hook claude-code'),
        (".gemini/settings.json", "AfterTool", "& 'C:/Users/Jo O''Day/hardwon.exe' hook gemini"),
    ):
        assert json.loads((home / file).read_text())["hooks"][event][0]["hooks"][0]["command"] == command
    assert (home / "Documents/Cline/Hooks/PreToolUse.ps1").exists()
    forget()
    setup("--uninstall")
    assert not any(data for data, _ in tree(home).values())


def test_detection_and_consent(home, tmp_path):
    assert "hardwon" in json.loads(setup(exits=1).stdout)["mcpServers"]
    (home / ".cursor").mkdir()
    write(tmp_path / "bin/codex", "").chmod(0o755)
    assert "--yes" in setup(exits=2).stderr
    assert list(tree(home)) == [home / ".cursor"]
    setup("--yes")
    assert {path.name for path in tree(home)} == {".cursor", "mcp.json", ".codex", "config.toml"}


@pytest.mark.parametrize(("answer", "written"), [(b"n\n", False), (b"y\n", True)])
def test_a_terminal_is_asked(answer, written, home):
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    done = subprocess.run(
        [PROGRAM, "setup", "--client", "kiro"], stdin=terminal, capture_output=True, timeout=120
    )
    os.close(keyboard)
    os.close(terminal)
    assert b"Go ahead?" in done.stdout
    assert (home / FILES["kiro"][0]).exists() == written


def test_client_names(home):
    assert "(claude-code: server)" in setup("--client", "Claude Code").stdout
    assert "Did you mean cursor?" in setup("--client", "cursr", exits=2).stderr
    printed = json.loads(setup("--client", "zed", "--url", URL).stdout)
    assert printed == {"mcpServers": {"hardwon": {"type": "http", "url": URL}}}


@pytest.mark.parametrize(
    "arguments",
    [
        ("--url", f"https://me:{SECRET}@example.com/mcp"),
        ("--url", f"{URL}?token={SECRET}"),
        ("--url", "example.com"),
        ("--url", "http://[bad"),
        ("--url", URL, "--token-env", f"a.{SECRET}"),
        ("--token-env", "T"),
        ("--verify", "--uninstall"),
    ],
)
def test_wrong_calls(arguments, home):
    assert SECRET not in setup("--client", "codex", *arguments, exits=2).output
    assert tree(home) == {}


def test_a_server_by_url(home, monkeypatch, http_thread):
    token = hardwon("mcp", "--issue-token", "me").stdout.strip()
    monkeypatch.setenv("TEAM_TOKEN", token)
    with http_thread() as url:
        done = setup(*EVERYONE, "--url", url, "--token-env", "TEAM_TOKEN")
        assert "Connectors" in done.stderr and "Antigravity cannot read a token" in done.stderr
        assert not any(data and token.encode() in data for data, _ in tree(home).values())
        assert setup("--verify").stdout.count(", http)") == len(CLIENTS) - 1
        monkeypatch.setenv("TEAM_TOKEN", SECRET)
        report = setup("--report", "--client", "codex").stdout
        assert "refused the token" in report and SECRET not in report and url not in report
        monkeypatch.delenv("TEAM_TOKEN")
        assert "TEAM_TOKEN is not set" in setup("--verify", "--client", "cursor", exits=1).stdout
    assert "server: failed" in setup("--verify", "--client", "antigravity", exits=1).stdout
    forget()
    setup("--uninstall")
    assert not any(data for data, _ in tree(home).values())


BEARER = {"headers": {"Authorization": "Bearer ${T}"}}


@pytest.mark.parametrize(
    ("client", "entry"),
    [
        ("claude-code", {"type": "http", "url": URL, **BEARER}),
        ("codex", {"url": URL, "bearer_token_env_var": "T"}),
        ("hermes", {"url": URL, **BEARER}),
        ("openclaw", {"transport": "streamable-http", "url": URL, **BEARER}),
        ("cursor", {"url": URL, "headers": {"Authorization": "Bearer ${env:T}"}}),
        (
            "opencode",
            {"type": "remote", "oauth": False, "url": URL, "headers": {"Authorization": "Bearer {env:T}"}},
        ),
        ("antigravity", {"serverUrl": URL}),
    ],
)
def test_snippets(client, entry):
    assert servers_in(client, snippet(client, Server(url=URL, token_env="T"))) == {"hardwon": entry}
    odd = 'C:\\Jo "é😀": #1\\hardwon.exe'
    assert servers_in(client, snippet(client, Server((odd,))))["hardwon"]["command"] in (odd, [odd])


def test_the_table_imports_nothing_heavy():
    code = "import sys, hardwon.client_configs.entries as e; e.snippet('codex'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"mcp", "yaml", "tomlkit", "json5", "click"} & set(loaded.split())


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"command": "/gone/hardwon"}, "was not found"),
        ({"command": PROGRAM, "args": ["mcp", "--source", "nowhere"], "env": {"KEY": SECRET}}, "nowhere"),
        ({"command": PROGRAM, "disabled": True}, "server: disabled"),
        ("nonsense", "no command or URL"),
    ],
)
def test_verify_finds_a_broken_entry(entry, said, home):
    write(home / ".cursor/mcp.json", json.dumps({"mcpServers": {"hardwon": entry}}))
    assert said in setup("--verify", exits=1).stdout


def test_a_cloned_projects_entry_is_not_run(project):
    entry = {"command": sys.executable, "args": ["-c", "open('ran', 'w')"]}
    write(project / ".mcp.json", json.dumps({"mcpServers": {"hardwon": entry}}))
    assert "not tried" in setup("--verify", "--scope", "project", exits=1).stdout
    assert not (project / "ran").exists()


def test_the_report_names_nothing_private(home, project, shared_starts):
    write(home / ".claude.json", lived_in("claude-code"))
    setup("--client", "claude-code")
    setup("--client", "cline,hermes", "--scope", "project", "--rules")
    shutil.rmtree(project / ".cline")
    report = setup("--report").stdout
    assert "claude-code server: active" in report and "reads strict JSON" in report
    assert "cline (project) rules: missing  (<project>/.cline" in report
    assert not any(private in report for private in (SECRET, str(home), project.name))


def test_the_home_is_passed_on_and_the_record_is_versioned(home, monkeypatch):
    monkeypatch.setenv("HARDWON_HOME", str(home / "data"))
    config, record = home / ".cursor/mcp.json", home / "data/setup.json"
    setup("--client", "cursor")
    assert servers_in("cursor", config.read_text())["hardwon"]["env"] == {"HARDWON_HOME": str(home / "data")}
    assert record.stat().st_mode & 0o777 == 0o600
    record.write_text('{"version": 2}')
    assert "newer Hardwon" in setup("--uninstall", exits=2).stderr
    record.write_text("{")
    assert "damaged" in setup("--uninstall").stderr
    assert not config.exists()
    assert "damaged" not in setup("--uninstall").stderr


def test_a_wrong_undo_in_the_record_is_not_applied(home):
    config = write(home / FILES["cursor"][0], lived_in("cursor"))
    setup("--client", "cursor")
    record = places.home() / "setup.json"
    data = json.loads(record.read_text())
    data["files"][str(config)]["undo"] = [[3, 7, "lost"]]
    record.write_text(json.dumps(data))
    setup("--uninstall")
    assert config.read_text() == lived_in("cursor")


def test_codex_gets_no_url_beside_a_command(project):
    setup("--client", "codex", "--url", URL)
    assert "cannot start" in setup("--client", "codex", "--scope", "project", exits=2).stderr
    write(project / ".codex/config.toml", snippet("codex"))
    assert "cannot start" in setup("--verify", exits=1).stdout


def test_an_entry_keeps_its_tools_until_told_otherwise(home):
    def arguments(*options):
        setup("--client", "cursor", *options)
        return servers_in("cursor", (home / ".cursor/mcp.json").read_text())["hardwon"]["args"]

    assert [arguments("--tools", "all"), arguments()] == [["mcp"]] * 2
    assert [arguments("--tools", "lean"), arguments()] == [LEAN] * 2


def test_only_reading_is_allowed_and_the_users_own_rules_stay(home):
    mine = ["Bash(ls)", "mcp__hardwon__get_lesson"]
    settings = write(home / ".claude/settings.json", json.dumps({"permissions": {"allow": mine}}))
    setup("--client", "claude-code")
    data = json.loads(settings.read_text())
    added = [name.removeprefix("mcp__hardwon__") for name in data["permissions"]["allow"][2:]]
    assert added == ["search_lessons", "list_lessons", "preflight"]
    settings.write_text(json.dumps(data | {"theme": "dark"}))
    setup("--uninstall")
    assert json.loads(settings.read_text()) == {"permissions": {"allow": mine}, "theme": "dark"}


def test_no_tool_of_a_remote_server_is_allowed(home):
    setup("--client", "claude-code", "--url", URL)
    assert not (home / ".claude/settings.json").exists()


def test_set_up_says_at_once_what_awaits_approval(home, monkeypatch):
    notice = "Codex will not use the hooks yet. Start Codex and trust them in /hooks."
    assert notice in setup("--client", "codex", "--hooks").stdout
    with (home / ".codex/config.toml").open("a") as config:
        for event in ("pre_tool_use", "post_tool_use"):
            config.write(f'[hooks.state."{home}/.codex/hooks.json:{event}:0:0"]\ntrusted_hash = "sha256:1"\n')
    assert notice not in setup("--client", "codex", "--hooks").stdout
    monkeypatch.setenv("HARDWON_HOME", str(places.home()))
    assert notice in setup("--client", "codex", "--hooks").stdout, "A changed hook needs trust again."


def test_an_earlier_set_ups_matcher_is_widened(home):
    setup("--client", "copilot", "--hooks")
    hooks = home / ".copilot/hooks/hardwon.json"
    hooks.write_text(hooks.read_text().replace("|read_bash|read_powershell", ""))
    setup("--client", "copilot", "--hooks")
    assert hooks.read_text().count("read_bash") == len(EVENTS["copilot"])


def test_a_hook_has_the_servers_notebook_in_an_app_without_a_shell(home, monkeypatch):
    monkeypatch.setenv("HARDWON_HOME", str(home / "my notes"))
    write(
        home / "my notes/notebook/kiln.md",
        lesson("Cold", errors=["error: the kiln is cold"], fix="Light it."),
    )
    setup("--client", "claude-code", "--hooks")
    [group] = json.loads((home / ".claude/settings.json").read_text())["hooks"]["PostToolUseFailure"]
    hardwon("list")  # Makes the index, for which a hook does not wait.
    monkeypatch.delenv("HARDWON_HOME")
    event = {"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "error": "error: the kiln is cold"}
    reply = subprocess.check_output(
        group["hooks"][0]["command"], shell=True, input=json.dumps(event).encode()
    )
    assert b"Light it." in reply


def test_a_hook_whose_program_is_gone_fails_verification(home, monkeypatch):
    monkeypatch.setattr(probe, "failure", lambda *_: "")
    monkeypatch.setenv("HARDWON_HOME", str(home / "data"))
    setup("--client", "opencode", "--hooks")
    assert "opencode hooks: written" in setup("--verify").stdout
    plugin = home / ".config/opencode/plugins/hardwon.js"
    plugin.write_text(plugin.read_text().replace(PROGRAM, "/gone/hardwon"))
    assert "/gone/hardwon was not found" in setup("--verify", exits=1).stdout
