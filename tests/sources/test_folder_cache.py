import os
import random
import subprocess
import sys

import pytest

import hardwon
from libraries import LESSONS, folder_of, publish
from sites import lesson

QUERIES = [
    "database is locked",
    "databse lock",
    "registry answers",
    "linker",
    "x: command not found",
    "zebra",
]


@pytest.fixture
def indexed_starter():
    """These tests watch the caches, so they start with none."""


def answers(source):
    library = hardwon.open(source)
    found = [library.search(query).to_dict() for query in QUERIES]
    for row in (listed := library.list()) + [r for one in found for r in one["results"] + one["related"]]:
        del row["url"]
    return found, listed


def cache_of(home):
    (cache,) = home.glob("hardwon/cache/folders/*")
    return cache


def test_any_run_of_edits_answers_as_a_fresh_index_does(tmp_path):
    rng, files = random.Random(5), dict(LESSONS)
    folder = folder_of(tmp_path, files)
    for step in range(25):
        name, other = rng.choice(list(LESSONS)), rng.choice(list(LESSONS)).removesuffix(".md")
        link = {rng.choice(["supersedes", "conflicts_with"]): [other.partition("/")[2]]}
        files[name] = rng.choice(
            [None, *LESSONS.values(), *[lesson("Zebra linker", **link)] * 9, *[None] * 4]
        )
        (folder / name).unlink(missing_ok=True)
        if files[name]:
            (folder / name).write_text(files[name], "utf-8")
        fresh = publish(tmp_path / str(step), {name: text for name, text in files.items() if text})
        assert answers(folder) == answers(fresh)


def test_an_edit_that_keeps_size_and_time_is_seen(tmp_path):
    folder = folder_of(tmp_path, {"a.md": lesson("Zebra", fix="one")})
    library, before = hardwon.open(folder), (folder / "a.md").stat()
    for fix in ("one", "two", "six"):
        (folder / "a.md").write_text(lesson("Zebra", fix=fix))
        os.utime(folder / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
        assert library.search("Zebra").results[0].fix == fix


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: b"junk" + data,
        lambda data: data.replace(b"WAL mode", b"BAD mode"),
    ],
)
def test_a_damaged_cache_is_made_again(tmp_path, home, damage):
    folder = folder_of(tmp_path, LESSONS)
    right = answers(folder)
    cache_of(home).write_bytes(damage(cache_of(home).read_bytes()))
    assert answers(folder) == right


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path, home):
    (home / "hardwon").write_text("not a folder")
    assert answers(folder_of(tmp_path, LESSONS)) == answers(publish(tmp_path, LESSONS))


def test_processes_that_share_a_cache_each_see_their_own_write(tmp_path):
    script = """if True:
        import pathlib, sys, hardwon
        for turn in range(5):
            title = f"Zebra {sys.argv[2]} turn {turn}"
            pathlib.Path(sys.argv[1], f"{sys.argv[2]}.md").write_text(f"# {title}")
            assert hardwon.open(sys.argv[1]).search(title).results[0].title == title
    """
    folder = folder_of(tmp_path, LESSONS)
    writers = [subprocess.Popen([sys.executable, "-c", script, folder, f"w{n}"]) for n in range(4)]
    assert [writer.wait() for writer in writers] == [0] * 4
