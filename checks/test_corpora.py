"""Checks on other people's lessons, which are not in this repository.

CORPORA names a folder. Those of its subfolders that hold `lessons` and `queries.jsonl` are checked.
"""

import json
import os
import subprocess
from pathlib import Path
from urllib.request import urlopen

import pytest
from llms_txt import parse_llms_file

import hardwon
from browsers import chromium
from hardwon.lessons.pages.reader import read_page
from installs import install_wheel
from sites import five_lines, serving

CORPORA = sorted(path.parent.resolve() for path in Path(os.environ["CORPORA"]).glob("*/lessons"))
PASTE = """async (text) => {
    const box = document.querySelector(".hw-search--home"), input = box.querySelector("textarea");
    box.dataset.state = "busy";
    input.value = text;
    input.dispatchEvent(new Event("input"));
    for (let wait = 0; box.dataset.state === "busy" && wait < 5000; wait++) {
        await new Promise((done) => setTimeout(done, 3));
    }
    return [...box.querySelectorAll(".hw-hit strong")].map((title) => title.textContent);
}"""


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    return install_wheel(tmp_path_factory.mktemp("wheel"), with_dependencies=True)


@pytest.fixture(scope="module", params=CORPORA, ids=lambda path: path.name)
def corpus(request):
    return request.param


@pytest.fixture(scope="module")
def site(corpus, programs, tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    with serving(project) as host:
        config = five_lines(f"{host}site/").replace("docs_dir: lessons", f"docs_dir: {corpus / 'lessons'}")
        (project / "mkdocs.yml").write_text(config)
        subprocess.run(
            [programs / "python", "-m", "mkdocs", "build"], cwd=project, check=True, capture_output=True
        )
        yield f"{host}site/", project / "site"


def test_every_lesson_is_read(corpus, programs):
    done = subprocess.run(
        [programs / "hardwon", "check", corpus / "lessons", "--format=json"], capture_output=True
    )
    report = json.loads(done.stdout)
    assert (report["lessons"], report["errors"]) == (len(list(corpus.glob("lessons/**/*.md"))), 0)


def test_every_lesson_is_found_by_its_title(corpus):
    library = hardwon.open(corpus / "lessons")
    for lesson in library.list():
        answer = library.search(lesson["title"], limit=20)
        assert lesson["id"] in [result.id for result in answer.results + answer.related]
        assert (answer.results + answer.related)[0].title.lower() == lesson["title"].lower()


def test_every_link_of_llms_txt_exists(site):
    files, twins = [f"{site[0]}llms.txt"], 0
    for url in files:
        with urlopen(url) as response:
            text = response.read().decode()
        twins += url.endswith(".md")
        if url.endswith("/llms.txt"):
            links = (link["url"] for section in parse_llms_file(text).sections.values() for link in section)
            files += [link for link in links if link not in files]
    assert twins == sum(lesson["status"] == "published" for lesson in hardwon.open(site[1]).list())


def test_people_agents_and_python_get_one_answer(corpus, site):
    library = hardwon.open(site[1])
    with chromium() as browser:
        page = browser.new_page()
        page.goto(site[0])
        page.fill(".hw-search--home textarea", "sourdough")
        page.wait_for_selector(".hw-search--home[data-state=no_match]")
        for line in (corpus / "queries.jsonl").read_text("utf-8").splitlines():
            query = json.loads(line)["query"]
            answer = library.search(query).to_dict()
            assert page.webmcp.call_tool("search_lessons", {"query": query}) == answer
            shown = page.evaluate(PASTE, query)
            if len(query.split()) <= 4 and page.locator(".hw-found, .hw-advice").count():
                # A few words get a list, under any lesson whose own error or title they are.
                exact = [hit["title"] for hit in answer["results"] if hit["confidence"] >= 0.95]
                assert shown[: len(exact)] == exact, query
                continue
            hits = answer["results"] + [hit for hit in answer["related"] if hit["confidence"] >= 0.2]
            assert sorted(shown) == sorted(hit["title"] for hit in hits), query
            # The page groups lessons by their failure, and keeps their order within each.
            for number in {hit["line"] for hit in hits}:
                remaining = iter(shown)
                assert all(hit["title"] in remaining for hit in hits if hit["line"] == number), query


def test_a_file_that_is_one_lesson_is_not_divided(corpus):
    root = corpus / "lessons"
    assert [file for file in root.rglob("*.md") if read_page(file.name, file.read_bytes())] == []
