"""Lists the lessons that a reader could not reach, or could not tell from another.

python -m scripts.rivals [FOLDER]
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

from hardwon.curate.proving.prove import finding_flaw
from hardwon.lessons.folder import read_folder
from hardwon.lessons.indexing import links_of, to_document
from hardwon.lessons.model import Lesson
from hardwon.library import Library
from hardwon.search.build import analyse, analysis, site_files
from hardwon.search.signatures import comparable


def offenders(root: Path) -> list[str]:
    lessons = read_folder(root).lessons
    replaced = {id for lesson in lessons for id in lesson.supersedes}
    live = [lesson for lesson in lessons if lesson.status != "archived" and lesson.id not in replaced]
    with tempfile.TemporaryDirectory() as folder:
        return sorted({*_indistinct(live), *_unreachable(live, _snapshot(lessons, Path(folder)))})


def _indistinct(lessons: Sequence[Lesson]) -> Iterator[str]:
    sharing = defaultdict(list)
    for lesson in lessons:
        for signature in {*map(comparable, lesson.literals), *lesson.patterns}:
            sharing[signature].append(lesson)
    for signature, group in sharing.items():
        for one, other in combinations(group, 2):
            checked = one.sections.get("check") and other.sections.get("check")
            if _clues(one) == _clues(other) and not checked:
                yield (
                    f"{one.id}: shares `{signature}` with {other.id}; "
                    "add `when`, `unless` or `only_when`, or give each a Check"
                )


def _clues(lesson: Lesson) -> list[object]:
    tables = [value["table"] for value in lesson.values.values() if value.get("required")]
    return [set(lesson.when), set(lesson.unless), set(lesson.only_when), tables]


def _unreachable(lessons: Sequence[Lesson], library: Library) -> Iterator[str]:
    for lesson in lessons:
        shown = [one.text for one in lesson.blocks if (one.section, one.language) == ("problem", "text")]
        if shown and (flaw := finding_flaw(library, lesson, shown[0])):
            yield f"{lesson.id}: a search for the output in its Problem {flaw}"


def _snapshot(lessons: Sequence[Lesson], folder: Path) -> Library:
    """A search of the folder itself would look at every file again."""
    analyser, settings = analysis()
    entries = [analyse(to_document(lesson, "", ""), analyser, settings) for lesson in lessons]
    for name, data in site_files(entries, links_of(lessons), settings, "").items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return Library([folder])


if __name__ == "__main__":
    found = offenders(Path(sys.argv[1] if sys.argv[1:] else "lessons"))
    print("\n".join(found) or "Every lesson can be found, and told from the others.")
    sys.exit(bool(found))
