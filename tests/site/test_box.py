"""The search box with long logs, files and no network."""

import gzip
import lzma

import pytest
from playwright.sync_api import expect

from archives import github_zip
from github import job_log
from visitor import ERROR, LONG_LOG, MISS, TITLE, flaws, paste

ACCENTED = "café: error: externally-managed-environment\r\n"


def drop(page, path):
    """Through the browser's own drag and drop, not a scripted event."""
    place = page.locator(".hw-search--home textarea").bounding_box()
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send(
            "Input.dispatchDragEvent", {"type": kind, "x": place["x"] + 9, "y": place["y"] + 9, "data": data}
        )
    return page.locator(".hw-search--home")


@pytest.mark.parametrize("path", ["", "browse/"])
def test_a_long_paste_is_searched_whole_and_stays_out_of_the_textarea(page, site, path):
    page.goto(site.url + path)
    box = paste(page, f"{LONG_LOG}\n" + "step passed\n" * 5000)
    expect(box.locator(".hw-results")).to_contain_text(TITLE)
    expect(box.locator("textarea")).to_have_value("")
    expect(box.locator(".hw-search__log")).to_contain_text("Pasted log, 10,004 lines")
    box.get_by_role("button", name="Remove this log").click()
    expect(box).to_have_attribute("data-state", "idle")
    expect(box.locator(".hw-search__log")).to_be_hidden()


def test_a_held_log_outlasts_typing_and_gives_way_to_a_paste_or_backspace(page, site):
    page.goto(site.url)
    box = paste(page, LONG_LOG)
    expect(box).to_have_attribute("data-state", "match")
    page.keyboard.type("database is locked")
    expect(box.locator(".hw-hit strong")).to_contain_text([TITLE, "数据库被锁定"])
    page.keyboard.press("Escape")
    expect(paste(page, MISS)).to_have_attribute("data-state", "no_match")
    page.keyboard.press("Escape")
    expect(paste(page, LONG_LOG)).to_have_attribute("data-state", "match")
    page.keyboard.press("Backspace")
    expect(box).to_have_attribute("data-state", "idle")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
def test_a_dropped_file_is_read_in_its_own_encoding(page, site, tmp_path, encoding):
    mark = "\ufeff" if "16" in encoding else ""
    (tmp_path / "build.log").write_bytes((mark + ACCENTED).encode(encoding))
    page.goto(site.url)
    box = drop(page, tmp_path / "build.log")
    expect(box.locator(".hw-matched code")).to_have_text(ACCENTED.strip())
    expect(box.locator(".hw-search__log")).to_contain_text("build.log, 1 line")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "cp1252"])
def test_a_dropped_file_in_an_unmarked_encoding_still_finds_its_lesson(page, site, tmp_path, encoding):
    (tmp_path / "build.log").write_bytes(ACCENTED.encode(encoding))
    page.goto(site.url)
    expect(drop(page, tmp_path / "build.log").locator(".hw-results")).to_contain_text(TITLE)


def test_a_dropped_gzip_is_unpacked(page, site, tmp_path):
    (tmp_path / "log.gz").write_bytes(gzip.compress(ERROR.encode()))
    page.goto(site.url)
    expect(drop(page, tmp_path / "log.gz").locator(".hw-results")).to_contain_text(TITLE)


def test_a_dropped_zip_offers_its_failed_jobs_and_a_miss_its_lines(page, site, tmp_path):
    jobs = {"docs": "Done\n", "lint": job_log("Error: the widget is askew"), "test": job_log(ERROR)}
    (tmp_path / "logs.zip").write_bytes(github_zip(jobs))
    page.goto(site.url)
    box = drop(page, tmp_path / "logs.zip")
    expect(box.locator("option")).to_contain_text(["1_lint.txt in logs.zip", "2_test.txt in logs.zip"])
    expect(box.locator(".hw-failure").first).to_contain_text("Line 10 No lesson for this failure")
    expect(box.locator(".hw-failure mark").first).to_have_text("Error: the widget is askew")
    assert flaws(page) == []
    box.get_by_label("The log to search").select_option(index=1)
    expect(box.locator(".hw-results")).to_contain_text(TITLE)


def test_a_file_that_is_no_log_is_refused_and_is_not_a_miss(page, site, tmp_path):
    page.goto(site.url)
    for name, content, said in [
        ("log.xz", lzma.compress(ERROR.encode()), "log.xz is an archive (xz) that this page cannot open"),
        ("shot.png", b"\x89PNG\r\n", "shot.png is not text"),
        ("empty.log", b"", "empty.log is empty"),
        ("huge.log", b"x" * (33 << 20), "huge.log is over the limit"),
    ]:
        (tmp_path / name).write_bytes(content)
        expect(drop(page, tmp_path / name).get_by_role("status")).to_contain_text(said)
    expect(drop(page, tmp_path).get_by_role("status")).to_contain_text("not a folder")


def test_offline_a_searched_query_is_answered_and_another_says_why_not(page, site):
    page.goto(site.url)
    box = paste(page, ERROR)
    field, status = box.locator("textarea"), box.get_by_role("status")
    expect(status).to_have_text("1 lesson matches")
    page.context.set_offline(True)
    for query, said in [(MISS, "You are offline"), (ERROR, "1 lesson matches"), (MISS, "You are offline")]:
        field.fill(query)
        expect(status).to_contain_text(said)
    expect(box.locator(".hw-miss")).to_have_count(0)
    page.context.set_offline(False)
    expect(status).to_have_text("No lesson matches this")


def test_a_script_that_failed_to_load_is_tried_again(page, site):
    page.goto(site.url)
    page.context.route("**/library.js", lambda route: route.abort())
    box = paste(page, MISS)
    expect(box).to_have_attribute("data-state", "failed")
    page.context.unroute("**/library.js")
    box.get_by_role("button", name="Try again").click()
    expect(box).to_have_attribute("data-state", "no_match")


def test_offline_before_any_search_the_box_says_so(new_page, site):
    new_page.goto(site.url, wait_until="networkidle")
    new_page.context.set_offline(True)
    expect(paste(new_page, ERROR).get_by_role("status")).to_contain_text("Check your connection")
