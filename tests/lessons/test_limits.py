"""Lessons at the limits, through the real commands, under caps that only runaway growth reaches."""

import json
import subprocess
import sys

import pytest

from commands import hardwon_json
from lesson_samples import CLEAN, complaints, with_front
from sites import five_lines, read_tree, write_tree

resource = pytest.importorskip("resource")

MIB = 1 << 20
TOP = "---\ntitle: Huge\n"
FIX = f"{TOP}---\n\n## Fix\n\n"
#: What comes before, the piece that is repeated to fill 1 MiB, and what comes after.
SHAPES = {
    "brackets in a block": (f"{FIX}```\nnc ", "(", "\n```\n"),
    "headings": (FIX, "## a\n", "\n"),
    "one word": (FIX, "a", "\n"),
    "spaces in a value": (f"{TOP}author: a", " ", "b: c\n---\n"),
    "curly quotes": (f"{TOP}mine: [", "“", "]\n---\n"),
    "comments": (TOP, "# a comment on its own line\n", "---\n"),
    "toml string": ("+++\ntitle = 'Huge'\nmine = '''", "a long # string ", "'''\n+++\n"),
}
REFUSED = {
    "too-large": [
        CLEAN.encode().ljust(MIB + 1),
        with_front("a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 99}]\n" for n in range(15))),
        "---\na: b\n---\n" * 50_000,
    ],
    "too-deep": [
        with_front("x: " + "[" * (MIB - 999)),
        with_front("x:\n" + "- " * (MIB // 3)),
        '{"x": ' + '{"a":' * (MIB // 6),
        "+++\nx = " + "[" * (MIB - 999) + "\n+++\n",
        "+++\n" + "a." * (MIB // 3) + "a = 1\n+++\n",
    ],
}


def capped(folder, *arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
        resource.setrlimit(resource.RLIMIT_DATA, (1024 * MIB, 1024 * MIB))

    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", preexec_fn=cap)


def filled(before, piece, after):
    return before + piece * ((MIB - 99 - len(before + after)) // len(piece.encode())) + after


def test_the_largest_lessons_are_fixed_searched_and_built(tmp_path):
    lessons = {f"lessons/{name}.md": filled(*shape) for name, shape in SHAPES.items()}
    write_tree(tmp_path, {**lessons, "lessons/venv.md": CLEAN, "mkdocs.yml": five_lines()})
    found = capped(tmp_path, "hardwon", "search", "--source", "lessons", "--json", "Huge", "--limit", "20")
    answer = json.loads(found.stdout)
    assert {each["id"] for each in answer["results"] + answer["related"]} == set(SHAPES)
    built = capped(tmp_path, "mkdocs", "build")
    assert built.returncode == 0, built.stderr
    assert all((tmp_path / "site" / name / "index.html").is_file() for name in SHAPES)
    checked = json.loads(capped(tmp_path, "hardwon", "check", "lessons", "--fix", "--format", "json").stdout)
    assert (checked["lessons"], checked["errors"]) == (len(SHAPES) + 1, 0)


@pytest.mark.parametrize("code", REFUSED)
def test_past_a_limit_comes_a_refusal_that_names_it(tmp_path, code):
    write_tree(tmp_path, {f"{at}.md": text for at, text in enumerate(REFUSED[code])})
    problems = json.loads(capped(tmp_path, "hardwon", "check", ".", "--format", "json").stdout)["problems"]
    errors = [(each["path"], each["code"]) for each in problems if each["severity"] == "error"]
    assert errors == [(f"{at}.md", code) for at in range(len(REFUSED[code]))]


@pytest.mark.parametrize(
    "nested",
    [
        lambda levels: "---\n" + "".join(f"{' ' * at}a:\n" for at in range(levels)) + "---\n",
        lambda levels: '{"a":' * levels + "1" + "}" * levels,
        lambda levels: "+++\n" + ".".join("a" * levels) + " = 1\n+++\n",
        lambda levels: "+++\na = " + "[" * (levels - 1) + "]" * (levels - 1) + "\n+++\n",
    ],
    ids=["yaml", "json", "toml keys", "toml lists"],
)
def test_twenty_levels_are_allowed_and_no_more(nested):
    def errors(levels):
        return [code for _, severity, code in complaints(nested(levels)) if severity == "error"]

    assert (errors(20), errors(21)) == ([], ["too-deep"])


def test_no_command_follows_a_link_out_of_the_folder(tmp_path):
    private = CLEAN.replace("pip stops", "quokka stops")
    files = {"out/a.md": private, "out/a.txt": private, "lessons/venv.md": CLEAN, "mkdocs.yml": five_lines()}
    write_tree(tmp_path, files)
    for name, target in {"a.md": "../out/a.md", "a.txt": "../out/a.txt", "dir": "../out"}.items():
        (tmp_path / "lessons" / name).symlink_to(target)
    listed = hardwon_json("list", "--source", tmp_path / "lessons")
    assert [each["id"] for each in listed] == ["venv"]
    assert capped(tmp_path, "mkdocs", "build").returncode == 0
    assert [name for name, data in read_tree(tmp_path / "site").items() if b"quokka" in data] == []
