"""Bytes and time to results in Chromium, against Pagefind over the plain Material site."""

import shutil
import sys
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from ..hosting import hosting
from ..queries import SHOWN
from ..report import Row, require
from ..visits import Pasted, chromium, visiting
from ..workspace import PEERS, Workspace

#: What each side gave for the same text: ours, then Pagefind.
Pair = list[Pasted]


def measure(space: Workspace) -> Iterator[Row]:
    site, peer_site = space.our_site(), space.kept("pagefind", partial(_index, space))
    shutil.copy(PEERS / "pagefind.html", peer_site / "index.html")
    with hosting(site) as ours, hosting(peer_site) as pagefind, chromium(space.env) as browser:
        sides = [(ours, f"{space.queries.lessons[0].id}/"), (pagefind, "")]

        def paste(*texts: str) -> list[Pair]:
            """Each side gets one new visit, in which the texts are pasted in turn."""
            pasted = []
            for host, path in sides:
                with visiting(browser, host, path) as visit:
                    for text in texts:
                        pasted.append(visit.paste(text))
                        visit.clear()
            return [pasted[n :: len(texts)] for n in range(len(texts))]

        # Choosing the queries also has the hosts compress every file that the timed visits fetch.
        full = (words for words in space.queries.three_words() if _both_full(paste(words)[0]))
        queries = list(islice(full, max(space.runs, 2)))
        require(len(queries) > 1, f"fewer than two three-word queries show {SHOWN} results on both sides")
        cold, warm = [], []
        for texts in islice(cycle(zip(queries, queries[1:] + queries[:1], strict=True)), space.runs):
            first, second = paste(*texts)
            _check(space, texts[0], first)
            _check(space, texts[1], second)
            cold.append(first)
            warm.append(second)
        yield _row("Gzipped bytes to five results, three words", "kB", cold, 0.25, queries)
        yield _row("Time to results, cold", "ms", cold, 0.5, queries)
        yield _row("Time to results, warm (another query in the same page)", "ms", warm, 0.5, queries)
        yield _row("Gzipped bytes for both of those queries", "kB", warm, None, queries)

        incidents = space.incidents(site)
        pairs = [paste(incident.traceback)[0] for incident in incidents]
        for incident, (found, _) in zip(incidents, pairs, strict=True):
            require(incident.lesson.id in found.shown, f"the page did not show {incident.lesson.id}")
        shown = " and ".join(f"{min(len(each.shown) for each in side)}+" for side in zip(*pairs, strict=True))
        work = f"Gzipped bytes, 30-line traceback ({shown} results shown)"
        yield _row(work, "kB", pairs, 0.1, [incident.line for incident in incidents])


def _both_full(pair: Pair) -> bool:
    return all(len(side.shown) >= SHOWN for side in pair)


def _check(space: Workspace, words: str, pair: Pair) -> None:
    require(_both_full(pair), f"{words!r} no longer shows {SHOWN} results on both sides")
    files = {file.rpartition(".")[0]: file for file in space.corpus.lesson_files}
    for side in pair:
        lessons = [space.corpus.read(files[name]) for name in side.shown if name in files]
        texts = [f"{lesson.title} {lesson.body}".lower() for lesson in lessons]
        fitting = [text for text in texts if sum(word[:4] in text for word in words.split()) > 1]
        require(fitting, f"none of {side.shown} has two words of {words!r}")


def _row(work: str, unit: str, pairs: list[Pair], target: float | None, queries: list[str]) -> Row:
    ours, peer = (
        [each.kilobytes if unit == "kB" else each.ms for each in side] for side in zip(*pairs, strict=True)
    )
    details: dict[str, object] = {
        "queries": queries,
        "shown": [[len(each.shown) for each in pair] for pair in pairs],
    }
    if unit == "kB":
        details["files of the first query"] = [dict(side.files) for side in pairs[0]]
    return Row(work, unit, ours, "Pagefind", peer, target, details)


def _index(space: Workspace, folder: Path) -> None:
    options = [f"--site={space.material_site()}", f"--output-path={folder / 'pagefind'}"]
    space.run([sys.executable, "-m", "pagefind", *options, "--root-selector=article"])
