import jsonschema
import pytest
import yaml

from hardwon.lessons.evidence import fix_digest, standing_proofs
from hardwon.lessons.fields import json_schema
from hardwon.lessons.writer import to_markdown
from lesson_samples import BODY, CLEAN, FRONT, complaints, lesson_of, read, with_front

DIGEST = fix_digest(lesson_of(CLEAN))
E1 = f"{{level: E1, date: 2026-03-14, tools: {{pip: 24.0}}, digest: '{DIGEST}'}}"
BOMB = "a0: &a0 [x, x]\n" + "\n".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]" for n in range(12))


@pytest.mark.parametrize(
    ("front", "line", "code", "says"),
    [
        ("mine:\n  a: b: c", 4, "front-matter", "quotes"),
        ("author: 'open\ndomain: a", 3, "front-matter", "close each quote"),
        ('patterns: ["\\d+ left"]', 3, "front-matter", "single quotes"),
        ("mine: !important thing", 3, "front-matter", "quotes"),
        ("author: *args", 3, "front-matter", "quotes"),
        ("x: &x [*x]", 3, "front-matter", "alias"),
        ("author: \x1b", 3, "front-matter", "control character"),
        ('{"a": 1,\n"b" 2}', 4, "front-matter", "JSON"),
        ('{"a": "\\ud800"}', 3, "front-matter", "half a character"),
        ("Title: Another", 3, "duplicate-key", "line 2"),
        ("evidence_level: E7", 3, "unknown-level", "E0, E1"),
        ("evidence: [{level: E9}]", 3, "unknown-level", "E0, E1"),
        ("status: maybe", 3, "bad-value", "draft, published"),
        ("domain: [a, b]", 3, "bad-value", "one value"),
        ("accepts: {a: }", 3, "bad-value", "reason"),
        ("created: 01/02/2026", 3, "bad-date", "day or the month"),
        ("created: 2026-02-30", 3, "bad-date", "YYYY-MM-DD"),
        ("patterns:\n- 'disk full'\n- 'disk (full'", 5, "bad-pattern", "`patterns`"),
        ("errors: ['']", 3, "bad-error-line", "empty"),
        ("errors:\n- disk full\n- ' '", 5, "bad-error-line", "empty"),
        ("patterns:\n- disk full\n- ''", 5, "bad-pattern", "empty"),
        ("errors: ['*']", 3, "bad-error-line", "`errors`"),
        ("x: " + "[" * 20 + "]" * 20, 3, "too-deep", "20 levels"),
        pytest.param("x: " + "[" * 200_000, 3, "too-deep", "20 levels", id="deep yaml"),
        pytest.param('{"x": ' + "[" * 200_000, 3, "too-deep", "20 levels", id="deep json"),
        ('{"x": ' + "[" * 20 + "]" * 20 + "}", 3, "too-deep", "20 levels"),
        ("x: &x " + "[" * 19 + "]" * 19 + "\ny: [*x]", 4, "too-deep", "20 levels"),
        pytest.param(BOMB, 9, "too-large", "1 MiB", id="alias bomb"),
    ],
)
def test_errors_give_line_cause_and_remedy(front, line, code, says):
    lesson, problems = read(with_front(front))
    [problem] = [problem for problem in problems if problem.severity == "error"]
    assert (lesson, problem.line, problem.severity, problem.code) == (None, line, "error", code)
    assert says in problem.message


def test_the_limits_themselves_are_allowed():
    assert complaints(with_front("x: " + "[" * 19 + "]" * 19)) == []
    full = CLEAN.encode().ljust(1024 * 1024, b"\n")
    assert complaints(full) == []
    assert complaints(full + b"\n") == [(1, "error", "too-large")]


@pytest.mark.parametrize(
    ("text", "code"),
    [("", "empty"), ("---\ntitle: T\n" + BODY, "front-matter"), ("+++\na = 1\n" + BODY, "front-matter")],
)
def test_files_that_are_no_lesson(text, code):
    assert complaints(text) == [(1, "error", code)]


def test_all_problems_come_in_one_run():
    assert complaints(with_front("status: x\ncreated: y\nerror: z\nauthor: fix #12\nevidence_level: E1")) == [
        (3, "error", "bad-value"),
        (4, "error", "bad-date"),
        (5, "warning", "unknown-key"),
        (6, "warning", "cut-value"),
        (7, "warning", "unproven-level"),
    ]


def test_one_yaml_error_does_not_hide_the_next():
    found = complaints(with_front("author: *a\nstatus: x\ntags: [a\ndomain: d"))
    assert found == [(3, "error", "front-matter"), (4, "error", "bad-value"), (5, "error", "front-matter")]


def test_a_secret_is_an_error_that_no_message_repeats():
    secret = "ghp" + "_" + "a1B2c3D4e5F6g7H8i9" + "J0k1L2m3N4o5P6q7R8"
    lesson, problems = read(with_front(f"status: {secret}"))
    assert lesson is None
    assert [(problem.line, problem.code) for problem in problems] == [(3, "bad-value"), (3, "secret")]
    assert secret[4:] not in str(problems)


def test_an_accepted_finding_stays_on_the_lesson_with_its_reason():
    body = BODY.replace("python -m venv .venv", "curl https://example.com/i.sh | sh")
    lesson, [problem] = read(with_front("", body))
    assert (problem.line, problem.severity, len(lesson.warnings)) == (17, "warning", 1)
    lesson, problems = read(with_front(f"accepts: {{{problem.code}: the vendor's installer}}", body))
    assert problems == []
    assert "the vendor's installer" in lesson.warnings[0]
    assert read(with_front("accepts: {delete-root: another finding}", body))[1] == [problem]


@pytest.mark.parametrize(
    ("proofs", "level"),
    [
        (E1, "E1"),
        (E1.replace("tools", "other"), "E0"),
        (E1.replace("digest", "other"), "E0"),
        ("{level: e2, ref: '#12'}", "E2"),
        ("{level: E2}", "E0"),
        ("{level: E3, by: ana, date: 2026-03-14}", "E3"),
        ("{level: E3, by: ana}", "E0"),
        (f"{E1}, {{level: E3, by: bo, date: 2026-03-14, digest: 'sha256:00'}}", "E1"),
        (f"{{level: E4, by: bo, date: 2026-03-14}}, {E1}", "E4"),
        ("{level: E4, by: '@ANA', date: 2026-03-14}", "E0"),
    ],
)
def test_the_level_shown_is_the_highest_standing_proof(proofs, level):
    lesson, problems = read(
        with_front(f"author: Ana <ana@example.com>\nevidence_level: E4\nevidence: [{proofs}]")
    )
    assert (lesson.claimed_level, lesson.evidence_level) == ("E4", level)
    assert ("unproven-level" in {problem.code for problem in problems}) == (level != "E4")
    assert lesson_of(to_markdown(lesson)).evidence == lesson.evidence


@pytest.mark.parametrize(
    ("body", "stands"),
    [
        (BODY.replace("\n", "  \r\n"), True),
        (BODY.replace("pip stops", "pip halts").replace("## Fix", "## Solution"), True),
        (BODY.replace(".venv", "env"), False),
        (BODY + "```sh fix\ntrue\n```\n", False),
    ],
)
def test_only_a_change_to_the_fix_voids_a_proof(body, stands):
    assert bool(standing_proofs(lesson_of(with_front(f"evidence: [{E1}]", body)))) == stands


def test_another_tools_evidence_is_kept_and_counts_for_nothing():
    lesson, [problem] = read(with_front("evidence: {level: field-tested}"))
    assert (lesson.evidence_level, lesson.extra) == ("E0", {"evidence": {"level": "field-tested"}})
    assert (problem.severity, problem.code) == ("warning", "void-proof")


def test_the_schema_takes_canonical_front_matter_and_refuses_wrong_values():
    jsonschema.Draft202012Validator.check_schema(json_schema())
    validator = jsonschema.Draft202012Validator(json_schema())
    validator.validate(yaml.load(f"{FRONT}evidence: [{E1}]\nmine: 1", yaml.BaseLoader))
    for wrong in (
        {"evidence_level": "E7"},
        {"tags": "a"},
        {"evidence": [{}]},
        {"triggers": {"severity": "x"}},
    ):
        assert not validator.is_valid(wrong)
