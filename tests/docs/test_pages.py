import json
import re
import shlex
from urllib.parse import unquote, urlsplit

import click
import pytest
import yaml
from scripts import reference, surface

import manual
from hardwon.cli import COMMANDS
from hardwon.cli.group import cli
from manual import CHECKOUT, PAGES

WRITTEN = [page for page in PAGES if page != "docs/reference.md"]
#: Options that stand alone on a page and belong to Chromium, MkDocs, pip or the benchmark.
OTHERS_OPTIONS = {"--enable-features", "--no-deps", "--baseline", "--builds", "--logs", "--only", "--work"}


def test_the_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "Run `make reference`."


def test_the_reference_names_every_environment_variable():
    files = [path for path in (CHECKOUT / "plugins").rglob("*.py") if "ci" not in path.parent.parts[-1:]]
    read = {name for path in files for name in re.findall(r'"(HARDWON_[A-Z_]+)"', path.read_text("utf-8"))}
    assert "HARDWON_HOME" in read
    assert [name for name in read if f"`{name}" not in reference.page()] == []


def test_the_files_that_the_architecture_names_exist():
    package = CHECKOUT / "plugins/hardwon"
    spans = manual.spans("docs/architecture.md")
    named = [span for span in spans if re.fullmatch(r"[\w/]+\.(py|js)", span)]
    assert "library.py" in named
    assert [name for name in named if not (CHECKOUT / name).exists() and not any(package.rglob(name))] == []


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_lead_somewhere(page):
    broken = []
    for link in manual.links(page):
        url = urlsplit(link)
        target = (CHECKOUT / page).parent / unquote(url.path) if url.path else CHECKOUT / page
        if not url.scheme and not (
            target.exists() and (not url.fragment or unquote(url.fragment) in manual.anchors(target))
        ):
            broken.append(link)
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = {urlsplit(link).path for link in manual.links("README.md")}
    assert [page for page in PAGES if page.startswith("docs/") and page not in linked] == []


@pytest.mark.parametrize("page", WRITTEN)
def test_json_and_yaml_samples_parse(page):
    for block in manual.blocks(page, "yaml"):
        assert isinstance(yaml.load(block, yaml.BaseLoader), dict | list)
    for block in manual.blocks(page, "json"):
        for value in re.split(r"\n(?=\{)", block):
            assert isinstance(json.loads(value), dict)


@pytest.mark.parametrize("page", WRITTEN)
def test_every_hardwon_command_line_parses(page):
    lines = [*manual.spans(page), *(command for command, _ in manual.commands(page))]
    lines += [step for block in manual.blocks(page, "yaml") for step in re.findall(r"run: (.+)", block)]
    assert [(words, flaw) for line in lines for words in calls(line) if (flaw := flaw_of(words))] == []


@pytest.mark.parametrize("page", WRITTEN)
def test_options_named_alone_exist(page):
    params = [param for context in surface.commands() for param in context.command.get_params(context)]
    known = {flag for param in params for flag in (*param.opts, *param.secondary_opts)}
    named = {found[0] for span in manual.spans(page) if (found := re.match(r"--[a-z][a-z-]+", span))}
    assert named - known - OTHERS_OPTIONS == set()


@pytest.mark.parametrize(
    ("line", "flaw"),
    [
        ("npm test 2>&1 | hardwon search - --limit 3 < log", None),
        ("hardwon run -- make --keep-going", None),
        ("hardwon init --url", None),
        ("make || { hardwon ci --logfile x; }", "--logfile"),
        (".venv/bin/hardwon serach x", "serach"),
        ("hardwon intake accept ID --nope", "--nope"),
        ("hardwon mcp --profile other", "other"),
        ("hardwon outcome ID helped", "helped"),
        ("hardwon show one two", "two"),
        ("decay --weeks N", "--weeks"),
    ],
)
def test_a_wrong_command_line_is_noticed(line, flaw):
    (words,) = calls(line)
    assert flaw in flaw_of(words) if flaw else flaw_of(words) is None


def calls(line):
    """The arguments of each `hardwon` in a shell line. Prose may leave the name out: `check --strict`."""
    if re.match(rf"(?:{'|'.join(COMMANDS)}) (?:.+ )?--?[a-z]", line):
        line = f"hardwon {line}"
    if not re.search(r"\bhardwon ", line):
        return
    line = re.sub(r"<(\w+)>", r"\1", line.replace("\\\n", " "))
    lexer = shlex.shlex(re.sub(r" 2>&1", "", line), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    parts = [[]]
    for word in lexer:
        if re.fullmatch(r"[|&;<>(){}]+", word):
            parts.append([])
        elif parts[-1] or not re.match(r"[A-Z_]+=", word):
            parts[-1].append(word)
    yield from (part[1:] for part in parts if part and part[0].rpartition("/")[2] == "hardwon")


def flaw_of(words, command=cli):
    """Prose names a command without all that it needs, and writes values as placeholders in capitals."""
    context = click.Context(command, **command.context_settings)
    try:
        values, rest, params = command.make_parser(context).parse_args(list(words))
    except click.BadOptionUsage as error:
        return flaw_of([*words, "VALUE"], command) if error.option_name == words[-1] else str(error)
    except click.UsageError as error:
        return str(error)
    for param in params:
        value, choices = values.get(param.name), getattr(param.type, "choices", None)
        if choices and isinstance(value, str) and not value.isupper() and value not in choices:
            return f"{value} is not one of {choices}"
    if rest and isinstance(command, click.Group) and (inner := command.get_command(context, rest[0])):
        return flaw_of(rest[1:], inner)
    return f"unexpected {rest[0]}" if rest and not rest[0].isupper() else None
