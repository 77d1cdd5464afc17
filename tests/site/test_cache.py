import os
import shutil
import subprocess
import sys
from functools import partial

import pytest
from jinja2 import DictLoader, Environment

from hardwon.site import prepared
from hardwon.site.cache import CacheFile, CompiledTemplates
from hardwon.site.output import Deferred, set_aside, write_site
from sites import MKDOCS, build, build_here, five_lines, lesson, read_tree, write_tree

FILES = {
    "mkdocs.yml": five_lines(),
    "lessons/a/one.md": lesson("Gizmo stalls", fix="See [two](two.md) and ![it](it.png).", tags=["gizmo"]),
    "lessons/a/two.md": lesson("Gizmo leaks", tags=["gizmo"]),
    "lessons/b/old.md": lesson("Gizmo rusts", supersedes=["two"]),
}


def cold(project, home):
    shutil.rmtree(home / "hardwon/cache")
    shutil.rmtree(project / "site")
    return read_tree(build_here(project, {}))


@pytest.mark.parametrize(
    "change",
    [
        {"lessons/a/two.md": lesson("Gizmo leads", tags=["gizmo"])},
        {"lessons/a/two.md": lesson("Gizmo leaks", status="draft"), "lessons/a/it.png": b"png"},
        {"lessons/a/two.md": None},
        {
            "mkdocs.yml": five_lines("https://example.com/").replace(
                "hardwon", "hardwon: {synonyms: [[gizmo, x]]}"
            )
        },
        {"lessons/b/old.md": lesson("Gizmo rusts", conflicts_with=["two"])},
        {"lessons/c/two.md": lesson("Gizmo hums", tags=["GIZMO"])},
        {"mkdocs.yml": five_lines() + "copyright: The team\n"},
        {"mkdocs.yml": five_lines() + "edit_uri: https://example.com/edit/\n"},
    ],
    ids=["same size", "link targets", "deleted", "settings", "relation", "ambiguous link", "theme", "edit"],
)
def test_a_cached_build_is_a_cold_one(tmp_path, home, change):
    before = read_tree(build_here(tmp_path, FILES))
    for name in change:
        (tmp_path / name).unlink(missing_ok=True)
    # Another process, as the cache must hold from one to the next.
    cached = read_tree(build(tmp_path, {name: content for name, content in change.items() if content}))
    assert before != cached == cold(tmp_path, home)


def test_whatever_the_last_site_held_is_replaced_and_only_unchanged_files_are_kept(tmp_path):
    site = build_here(tmp_path, FILES)
    right, kept = read_tree(site), (site / "a/two/index.html").stat().st_mtime_ns
    outside = tmp_path / "outside.txt"
    outside.write_text("mine")
    (site / "llms.txt").unlink()
    (site / "llms.txt").symlink_to(outside)
    (site / "a/one/index.html").unlink()
    (site / "a/one/index.html").hardlink_to(outside)
    write_tree(site, {"a/stray/index.html": "old", ".hardwon-work/a/left.html": "a failed build's"})
    assert read_tree(build_here(tmp_path, {})) == right
    assert (site / "a/two/index.html").stat().st_mtime_ns == kept
    assert outside.read_text() == "mine"
    assert not (site / "a/stray").exists()
    shutil.rmtree(site / "b")
    (site / "b").write_text("a file where a folder belongs")
    assert read_tree(build_here(tmp_path, {})) == right


def test_a_page_that_was_edited_to_the_same_size_and_time_is_written_again(tmp_path):
    site = build_here(tmp_path, FILES)
    right, page = read_tree(site), site / "a/two/index.html"
    status = page.stat()
    page.write_bytes(page.read_bytes().replace(b"leaks", b"leads"))
    os.utime(page, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert read_tree(build_here(tmp_path, {})) == right


def test_only_files_whose_inputs_changed_are_made(tmp_path):
    made = []

    def write(**inputs):
        files = {f"a/{name}": Deferred(text, partial(make, text)) for name, text in inputs.items()}
        set_aside(tmp_path / "site")
        write_site(tmp_path / "site", files.items, CacheFile("stamps", tmp_path, "recipe"))

    def make(text):
        made.append(text)
        return text

    write(one="1", two="2")
    write(one="1", two="3")
    assert (made, read_tree(tmp_path / "site")) == (["1", "2", "3"], {"a/one": b"1", "a/two": b"3"})


def test_a_damaged_or_unwritable_cache_costs_only_time(tmp_path, home):
    right = read_tree(build_here(tmp_path, FILES))
    (cache,) = home.glob("hardwon/cache/builds/*")
    data = cache.read_bytes()
    cache.write_bytes(data[:500] + bytes([data[500] ^ 1]) + data[501:])
    assert read_tree(build_here(tmp_path, {})) == right
    shutil.rmtree(home / "hardwon")
    (home / "hardwon").write_text("not a folder")
    assert read_tree(build_here(tmp_path, {})) == right


def test_another_version_of_a_library_does_not_use_the_cache(tmp_path, monkeypatch):
    root = build(tmp_path, FILES).with_name("lessons").resolve()
    read = []
    monkeypatch.setattr(prepared, "read_lesson", lambda file, data: read.append(file) or (None, []))
    assert len(prepared.PreparedLessons(root, "", []).read(lambda _: False).lessons) == 3
    monkeypatch.setattr(prepared, "version", lambda name: "99")
    monkeypatch.setattr(prepared, "join_lessons", lambda *_: None)
    prepared.PreparedLessons(root, "", []).read(lambda _: False)
    assert len(read) == 3


def test_several_processes_build_what_one_does(tmp_path, home, monkeypatch):
    many = {f"lessons/c/{n}.md": lesson(f"Widget {n} stalls", fix="[One](../a/one.md)") for n in range(100)}
    write_tree(tmp_path, FILES | many)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "2")
    script = f"""if True:
        import runpy, sys
        from hardwon import workers
        workers.PER_PROCESS = 10
        try:
            runpy.run_module("{MKDOCS[-1]}", run_name="__main__", alter_sys=True)
        finally:
            assert "loky" in sys.modules
    """
    subprocess.run([sys.executable, "-c", script, "build"], cwd=tmp_path, check=True, timeout=300)
    assert read_tree(tmp_path / "site") == cold(tmp_path, home)


def test_the_preview_compiles_a_template_again_only_when_it_changes(monkeypatch):
    compiled, cache, compile = [], CompiledTemplates(), Environment.compile
    monkeypatch.setattr(Environment, "compile", lambda *given: compiled.append(given[1]) or compile(*given))
    for source in ("old", "old", "new"):
        theme = Environment(loader=DictLoader({"main.html": source}), bytecode_cache=cache)
        assert theme.get_template("main.html").render() == source
    assert compiled == ["old", "new"]
