import json
import random
import subprocess

import pytest

import hardwon
from hardwon.lessons.model import Lesson
from hardwon.search.index import ShardedIndex
from installs import install_wheel
from libraries import LESSONS, folder_of, js_answers, publish, write_index
from sites import read_tree, serving


def test_the_same_lessons_give_the_same_bytes(tmp_path, small_site):
    assert read_tree(publish(tmp_path, dict(reversed(LESSONS.items())))) == read_tree(small_site)


@pytest.mark.parametrize("count", [1, 5, 10_000])
def test_every_lesson_is_found_by_its_title(tmp_path, count):
    odd = ["Error", "It is not there", "C#", "404", "/usr/bin/env"]
    titles = [*odd, *(f"Build {n} fails" for n in range(count))][:count]
    write_index(tmp_path, [Lesson(f"d/{n}", title, "d") for n, title in enumerate(titles)])
    library = hardwon.open(tmp_path)
    for number in [*range(min(count, 5)), *range(5, count, 199)]:
        assert library.search(titles[number]).results[0].id == f"d/{number}"


def test_a_phrase_is_found_whether_or_not_the_reader_looks_by_its_first_word(tmp_path):
    write_index(tmp_path, [Lesson(f"d/{n}", f"Build b{n}x fails", "d") for n in range(300)])
    manifest = json.loads((tmp_path / "hardwon/index.json").read_bytes())
    phrases = [f"build b{n}x" for n in range(300)]
    files = {}
    for by_first_word in (True, False):
        read = files[by_first_word] = []
        index = ShardedIndex(
            json.dumps({**manifest, "by_first_word": by_first_word}).encode(),
            lambda names, read=read: read.extend(names) or [(tmp_path / name).read_bytes() for name in names],
            "site",
        )
        assert list(index.postings(phrases)) == phrases
    assert len(files[True]) == 1 < len(files[False])


def test_a_folder_a_built_site_and_a_url_agree(tmp_path, small_site):
    with serving(small_site) as url:
        sources = (folder_of(tmp_path, LESSONS), small_site, url)
        answers = [
            hardwon.open(source).search("pip says the database is locked").to_dict() for source in sources
        ]
    for answer in answers:
        for result in answer["results"] + answer["related"]:
            del result["url"]
    assert answers[0]["results"]
    assert answers[0] == answers[1] == answers[2]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda manifest: json.dumps({**manifest, "version": 99}), "version 99.*Upgrade"),
        (lambda manifest: "<html>Not found</html>", "not the JSON of an index"),
        (lambda manifest: json.dumps({**manifest, "settings": {}}), "damaged"),
        (
            lambda manifest: json.dumps({**manifest, "tables": {"terms": {"shards": 1, "hash": "0"}}}),
            "cannot read",
        ),
    ],
)
def test_a_bad_index_is_an_error_not_a_miss(tmp_path, damage, message):
    manifest = publish(tmp_path, LESSONS) / "hardwon/index.json"
    manifest.write_text(damage(json.loads(manifest.read_bytes())))
    with pytest.raises(hardwon.HardwonError, match=message):
        hardwon.open(tmp_path / "site").search("database is locked")


def test_the_wheel_searches_a_built_site_with_no_dependencies(tmp_path, small_site):
    python = install_wheel(tmp_path, with_dependencies=False) / "python"
    script = """if True:
        import sys, hardwon
        library = hardwon.open(sys.argv[1])
        print(library.search("database is locked").results[0].id, end=" ")
        print(library.search("sourdough: command not found").status)
    """
    done = subprocess.run([python, "-c", script, small_site], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "sqlite/locked no_match\n", done.stderr
    assert "Regular-expression signatures were skipped" in done.stderr


def test_python_and_javascript_agree_on_random_queries(small_site):
    rng = random.Random(3)
    awkward = (
        "\r\n|\t|\x1b[31m|\x00|\x85|\xa0|\u2028|\ufeff|\ud800|😀|İ|ß|ΣΑΣ|ǅ|ก็ได้|٣|__proto__|can't|'|error:|"
        "warning:|Traceback (most recent call last):|\nat f (a.js:1:2)\n|\n$ |exit code 1|\n##[group]Run |"
        '\n##[endgroup]\n|\n##[error]|\n12:00:01 |\n{"a": "|\\n|/a/b/c.py|'
        "C:\\a\\b|https://api.example.com/x|1.2.3"
    )
    pieces = " ".join(LESSONS.values()).split() + awkward.split("|") + ["\n"] * 120
    queries = [
        "".join(piece + rng.choice([" ", " ", " ", "", "-"]) for piece in rng.choices(pieces, k=size))
        for size in rng.choices([1, 2, 3, 6, 20, 80, 900], k=300)
    ]
    library = hardwon.open(small_site)
    for query, theirs in zip(queries, js_answers(small_site, queries), strict=True):
        assert library.diagnose(query).to_dict() == theirs, ascii(query)
