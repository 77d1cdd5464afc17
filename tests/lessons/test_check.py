import ast
import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import hardwon
from hardwon.cli.group import cli
from hardwon.lessons.fields import FIELDS
from lesson_samples import CLEAN, complaints, with_front
from sites import write_tree

ODD = CLEAN.replace("title:", "Title:")
BROKEN = with_front("Status: 100%")


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(files, *arguments):
        write_tree(tmp_path / "lessons", files)
        return CliRunner().invoke(cli, ["check", *arguments])

    return run


@pytest.mark.parametrize(("text", "plain", "strict"), [(CLEAN, 0, 0), (ODD, 0, 1), (BROKEN, 1, 1)])
def test_exit_codes(check, text, plain, strict):
    assert check({"a.md": text}, "lessons").exit_code == plain
    assert check({}, "lessons", "--strict").exit_code == strict
    assert check({}, "missing").exit_code == 2


def test_text_names_the_file_from_here_and_finds_the_projects_folder(check):
    assert check({"a.md": ODD}).output.splitlines() == [
        "lessons/a.md:2: warning: `Title` was read as `title`; "
        "`hardwon check --fix` rewrites it [unusual-form]",
        "1 lesson read, 0 errors, 1 warning.",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_folder_is_the_one_that_mkdocs_yml_names(check, encoding):
    write_tree(
        Path(), {"mkdocs.yml": 'docs_dir: kb\r\nplugins: ["hardwon"]\r\n'.encode(encoding), "kb/a.md": CLEAN}
    )
    assert check({"b.md": BROKEN}).output == "1 lesson read, 0 errors, 0 warnings.\n"


def test_fix_leaves_a_broken_file_alone_and_reports_what_remains(check):
    answer = json.loads(check({"a.md": ODD, "b.md": BROKEN}, "lessons", "--fix", "--format", "json").output)
    assert (answer["fixed"], answer["lessons"], answer["errors"]) == (["lessons/a.md"], 1, 1)
    assert {(problem["path"], problem["line"]) for problem in answer["problems"]} == {("lessons/b.md", 3)}
    assert Path("lessons/a.md").read_bytes() == CLEAN.encode()
    assert Path("lessons/b.md").read_bytes() == BROKEN.encode()


def test_a_ci_runner_finds_no_command_in_a_problem(check):
    output = check({"a.md": with_front('status: "##vso[task.a] ##[b]"')}).output
    assert "## vso[task.a] ## [b]" in output


def test_github_annotations_are_escaped(check):
    output = check({"a,b.md": BROKEN}, "lessons", "--format", "github").output
    assert output.startswith(
        '::error file=lessons/a%2Cb.md,line=3,title=bad-value::`status` cannot be "100%25"'
    )


def test_lesson_text_cannot_drive_the_terminal(check):
    output = check({"a.md": with_front('status: "\\e]0;x\\a\\n::stop-commands::x"')}, "lessons").output
    assert "\x1b" not in output
    assert len(output.splitlines()) == 2


def problem_codes(tree):
    """The code-like words given to whatever makes a problem, or kept as a `code`."""
    makers = {"Problem", "_problem", "error", "warn", "Invalid", "Unreadable", "shapes.one_of"}
    for node in ast.walk(tree):
        given = []
        if isinstance(node, ast.Call) and ast.unparse(node.func).removeprefix("report.") in makers:
            given = node.args
        elif isinstance(node, ast.arguments) and node.args and node.args[-1].arg == "code":
            given = node.defaults[-1:]
        elif isinstance(node, ast.For) and ast.unparse(node.target).endswith(", code)"):
            given = [row.elts[-1] for row in getattr(node.iter, "elts", [])]
        words = {each.value for each in given if isinstance(each, ast.Constant)} - {"error", "warning"}
        yield from (word for word in words if re.fullmatch("[a-z-]+", str(word)))


def test_the_manual_names_every_field_and_code_and_its_example_is_clean():
    docs = Path(__file__).parents[2] / "docs"
    manual = (docs / "lessons.md").read_text("utf-8")
    fields = (docs / "reference.md").read_text("utf-8").split("## Lesson fields")[1].split("\n## ")[0]
    codes = {
        code
        for path in Path(hardwon.__file__).parent.rglob("*.py")
        for code in problem_codes(ast.parse(path.read_bytes()))
    }
    assert {"near-duplicate", "not-fixed", "secret", "bad-pattern", "bad-value", "too-deep"} < codes
    assert [name for name in FIELDS if f"| `{name}` |" not in fields] == []
    assert [name for name in codes if f"| `{name}` |" not in manual] == []
    assert complaints(manual.split("````markdown\n")[1].split("````")[0]) == []
