"""What would be shared: files for the team's lessons folder, redacted and checked."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hardwon.curate.notebook.adding import same_fix
from hardwon.curate.notebook.notebook import Notebook
from hardwon.curate.notebook.records import FOLDER, Record, write_file
from hardwon.errors import HardwonError
from hardwon.lessons import text
from hardwon.lessons.edit import edited_text
from hardwon.lessons.evidence import fix_digest
from hardwon.lessons.files import lesson_bytes, lesson_id
from hardwon.lessons.folder import join_lessons
from hardwon.lessons.model import Lesson
from hardwon.lessons.reader import read_lesson
from hardwon.text.encoding import decoded


class Contribution(NamedTuple):
    #: The commit's subject.
    subject: str
    #: By path in the lessons folder.
    files: dict[str, bytes]
    warnings: list[str]


def of_lesson(path: Path, file: str, team: Notebook, author: str) -> Contribution:
    """The file may have been edited by hand, so all of it is redacted again."""
    data = f"{text.cleaned(decoded(lesson_bytes(path)))}\n".encode()
    lesson, problems = read_lesson(file, data)
    if errors := [str(problem) for problem in problems if problem.severity == "error"]:
        raise HardwonError("\n".join([f"Once redacted, {path} has errors. Nothing was shared.", *errors]))
    assert lesson
    if not lesson.author:
        data = edited_text(file, data, {"author": text.cleaned_line(author)}).encode()
    theirs = team.lessons()
    free, warnings = _free_file(lesson, theirs, team.root)
    # Links are checked against the team's lessons, not the notebook's.
    folder = join_lessons([read_lesson(free, data), *((one, []) for one in theirs.values())])
    found = [str(problem) for problem in folder.problems if problem.path == free]
    warnings += [*found, "The team's `hardwon check --strict` will fail on this."] if found else []
    return Contribution(f"Add a lesson: {lesson.title}", {free: data}, warnings)


def of_outcomes(
    lesson: Lesson, team: Notebook, outcomes: Sequence[Record], by: str, counts: Mapping[str, int]
) -> Contribution:
    """The records that the team's folder would hold, had the outcomes been recorded there."""
    with TemporaryDirectory() as folder:
        root = Path(folder)
        write_file(root / lesson.file, lesson_bytes(team.root / lesson.file))
        for outcome in outcomes:
            report = {key: outcome.get(key, "") for key in ("lesson", "worked", "note", "digest", "at")}
            report |= {"by": outcome["by"] or by, **(counts if outcome is outcomes[-1] else {})}
            Notebook(root, lambda _: None).take_outcome(text.cleaned_value(report))
        files = {
            path.relative_to(root).as_posix(): path.read_bytes() for path in root.glob(f"{FOLDER}/**/*.json")
        }
    is_current = outcomes[-1]["digest"] == fix_digest(lesson)
    warnings = [] if is_current else ["It was not recorded for the present fix, so it can be no proof."]
    verb = "worked" if outcomes[-1]["worked"] else "failed"
    return Contribution(f"Report that {lesson.id} {verb}", dict(sorted(files.items())), warnings)


def _free_file(lesson: Lesson, theirs: Mapping[str, Lesson], root: Path) -> tuple[str, list[str]]:
    """Sharing never replaces a file of the team's."""
    taken = {id.casefold(): other for id, other in theirs.items()}
    file, number = lesson.file, 1
    while (other := taken.get(lesson_id(file).casefold())) or (root / file).exists():
        if other and same_fix(lesson, other):
            raise HardwonError(f"The team already has this lesson, as {other.id}.")
        number += 1
        file = f"{lesson.id}-{number}.md"
    return file, [f"The team has another {lesson.id}, so this one is {lesson_id(file)}."] * (number > 1)
