"""A whole folder of lessons, with the rules that span files."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from hardwon import workers
from hardwon.lessons.files import lesson_bytes, lesson_files, lesson_id, unreadable
from hardwon.lessons.model import Lesson, Problem, Report
from hardwon.lessons.reader import read_lesson

#: A site serves these at the address of their folder.
_FOLDER_PAGES = ("index.md", "README.md", "index.html")
_WIKI_LINK = re.compile(r"\[\[([^|#]+)(?:[|#].*)?]]")


@dataclass(frozen=True)
class Folder:
    lessons: list[Lesson]
    problems: list[Problem]


def read_folder(root: Path) -> Folder:
    return read_files(root, *checked_files(root))


def read_files(root: Path, files: list[str], problems: list[Problem]) -> Folder:
    return join_lessons(workers.each(partial(read_file, root), files, "Reading lessons"), problems)


def checked_files(root: Path) -> tuple[list[str], list[Problem]]:
    """The lessons' files, and what is wrong with the folder before any is read."""
    files, problems = lesson_files(root)
    for file in files:
        folder = file.rpartition(".")[0]
        for name in _FOLDER_PAGES if os.access(f"{root}/{folder}/", os.F_OK) else ():
            if (root / folder / name).is_file():
                message = f"its page would have the address of {file}; rename or move one of them"
                problems.append(Problem(f"{folder}/{name}", 1, "error", "same-address", message))
    return list(files), problems


def read_file(root: Path, file: str) -> tuple[Lesson | None, list[Problem]]:
    try:
        return read_lesson(file, lesson_bytes(root / file))
    except OSError as error:
        return None, [unreadable(file, error)]


def join_lessons(
    read: Iterable[tuple[Lesson | None, list[Problem]]], problems: Iterable[Problem] = ()
) -> Folder:
    """Applies the cross-file rules to what `read_lesson` gave for each file, fresh or from a cache."""
    found = list(problems)
    lessons: dict[str, Lesson] = {}
    broken = set()
    for lesson, own in read:
        found += own
        if lesson is None:
            broken.add(lesson_id(own[0].path))
        elif (first := lessons.setdefault(lesson.id.casefold(), lesson)) is not lesson:
            message = f"its id is that of {first.file}, or differs only in letter case; rename one"
            found.append(Problem(lesson.file, 1, "error", "duplicate-id", message))
    ordered = sorted(lessons.values(), key=lambda lesson: lesson.id)
    linked = [at for at, one in enumerate(ordered) if one.links]
    endings = _ids_by_ending(broken.union(lesson.id for lesson in ordered)) if linked else {}
    for at in linked:
        ordered[at] = _resolve_links(ordered[at], endings, broken, Report(ordered[at].file, found))
    found += _superseding_circles({ordered[at].id: ordered[at] for at in linked})
    return Folder(ordered, sorted(found))


def _ids_by_ending(ids: Iterable[str]) -> dict[str, list[str]]:
    endings: dict[str, list[str]] = {}
    ids = sorted(ids)
    for full in ids:
        parts = full.casefold().split("/")
        for start in range(1, len(parts)):
            endings.setdefault("/".join(parts[start:]), []).append(full)
    return endings | {full.casefold(): [full] for full in ids}


def _resolve_links(lesson: Lesson, endings: dict[str, list[str]], broken: set[str], report: Report) -> Lesson:
    """Links that lead nowhere are dropped, so every id that is left names a lesson of the folder."""
    links: dict[str, Any] = {}
    for key, names in lesson.links.items():
        targets = []
        for name in names:
            target = wiki[1] if (wiki := _WIKI_LINK.fullmatch(name)) else name
            ending = lesson_id(target.replace("\\", "/")).lstrip("./").casefold()
            matches = endings.get(ending) or endings.get(ending.removeprefix("lessons/"), [])
            if len(matches) == 1 and matches[0] != lesson.id:
                targets += [] if matches[0] in broken else matches
                continue
            if len(matches) > 1:
                cause = f"could be {matches[0]} or {matches[1]}; give the full id"
            elif matches:
                cause = "is this lesson itself; remove it"
            else:
                cause = "is no lesson here; mend or remove it"
            report.warn(lesson.lines.get(key, 1), "bad-link", f"`{key}` names {name[:200]}, which {cause}")
        links[key] = tuple(dict.fromkeys(targets))
    return replace(lesson, **links)


def _superseding_circles(lessons: dict[str, Lesson]) -> list[Problem]:
    """Lessons that replace one another in a circle leave none to recommend."""
    try:
        TopologicalSorter({id_: lesson.supersedes for id_, lesson in lessons.items()}).prepare()
    except CycleError as error:
        circle = [lessons[id_] for id_ in error.args[1][1:]]
        message = "`supersedes` leads in a circle back to this lesson; remove one of the links"
        return [
            Problem(one.file, one.lines.get("supersedes", 1), "warning", "bad-link", message)
            for one in circle
        ]
    return []
