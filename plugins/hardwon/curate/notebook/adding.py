"""Add a draft to a folder: as a new lesson, or as a recurrence of one that is there."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from hardwon.curate.notebook import weights
from hardwon.curate.notebook.changes import undoable
from hardwon.curate.notebook.drafts import Draft
from hardwon.curate.notebook.store import LessonStore
from hardwon.lessons import text
from hardwon.lessons.model import Lesson
from hardwon.search.signatures import comparable


@dataclass(frozen=True)
class Recorded:
    id: str
    #: The lesson was there already.
    recurrence: bool = False
    warnings: tuple[str, ...] = ()
    #: None for an outcome.
    lesson: Lesson | None = None


def add_draft(store: LessonStore, new: Draft) -> Recorded:
    lesson = new.lesson
    lessons = store.lessons_with(*(signatures_of(lesson) or [lesson.title]))
    if known := _known_as(lesson, lessons):
        if same_fix(known, lesson):
            recur(store, known, 1, lesson.models)
            return Recorded(known.id, True, known.warnings, known)
        recur(store, known, 1, lesson.models, offered_fix=lesson.sections["fix"])
        note = f"{known.id} keeps the fix that it had. Revise it if the new one is better."
        return Recorded(known.id, True, (*known.warnings, note), known)
    notes = [
        f"{other.id} has the same error. If their fixes contradict each other, link them as a conflict."
        for other in lessons
        if signatures_of(other) & signatures_of(lesson)
    ]
    # A deleted lesson keeps its id, for its records and for the day that it is restored.
    taken = {id.casefold() for id in (*store.ids(), *(one["lesson"] for one in undoable(store)))}
    free = (id for id in text.numbered(lesson.id) if id.casefold() not in taken)
    id = next(id for id in free if not (store.root / f"{id}.md").exists())
    store.write(f"{id}.md", new.data)
    return Recorded(id, False, (*lesson.warnings, *notes[:3]), replace(lesson, id=id, file=f"{id}.md"))


def recur(store: LessonStore, lesson: Lesson, count: int, models: Sequence[str] = (), **more: str) -> None:
    named = [model for model in models if model != "all"]
    store.records.write(weights.FOLDER, "recurrence", lesson=lesson.id, count=count, models=named, **more)
    fields: dict[str, object] = {"stale": None} if lesson.stale else {}
    if "all" not in lesson.models and set(named).difference(lesson.models):
        fields["models"] = text.distinct([*lesson.models, *named])
    if fields:
        store.edit(lesson, **fields)


def signatures_of(lesson: Lesson) -> set[str]:
    return {*map(comparable, lesson.literals), *lesson.patterns}


def same_fix(one: Lesson, other: Lesson) -> bool:
    return one.sections.get("fix", "").split() == other.sections.get("fix", "").split()


def _known_as(new: Lesson, lessons: Iterable[Lesson]) -> Lesson | None:
    """The lesson that already tells of this failure.

    One error can have two causes, so under another title and with another fix it is another lesson.
    """
    signatures = signatures_of(new)
    for old in lessons:
        if old.status == "archived" or old.kind != new.kind:
            continue
        same_title = comparable(old.title) == comparable(new.title)
        if signatures:
            if signatures <= signatures_of(old) and (same_title or same_fix(old, new)):
                return old
        elif same_title and (
            same_fix(old, new) or old.sections.get("problem") == new.sections.get("problem")
        ):
            return old
    return None
