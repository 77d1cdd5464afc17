"""Words, filters, the address, sharing and a log's failures, in Chromium."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from visitor import ERROR, LONG_LOG, MISS, TITLE, clipboard_after, flaws, paste

SECRET = "ghp" + "_" + "a1B2c3D4e5F6" * 3
TWO_FAILURES = "\n".join(
    [
        "$ ./release.sh",
        "Preparing the widgets",
        "error: the sprocket is askew",
        "$ pip install requests",
        "error: externally-managed-environment",
        "",
        "hint: See PEP 668.",
    ]
)


def typed(page, words):
    page.keyboard.press("/")
    page.keyboard.type(words)
    return page.locator(".hw-search:focus-within")


def query_of(url):
    return {name: value for name, (value,) in parse_qs(urlsplit(url).query).items()}


@pytest.mark.parametrize(
    "words", ["pip", "system python", "pip refu", "python syst", "refusse sytsem python"]
)
def test_a_few_words_give_a_list_and_no_verdict(page, site, words):
    page.goto(site.url)
    box = typed(page, words)
    expect(box.locator(".hw-found strong").first).to_have_text(TITLE)
    expect(box.get_by_role("status")).to_contain_text("with th")
    expect(box.locator(".hw-miss, .hw-results")).to_have_count(0)


def test_a_list_starts_no_worker_and_fetches_no_card(page, site):
    page.goto(f"{site.url}?q=widget")
    expect(page.locator(".hw-found a")).to_have_count(8)
    assert page.workers == []
    assert [request.url for request in page.requests if "/cards/" in request.url] == []


@pytest.mark.parametrize("saves_data", [False, True])
def test_all_headings_are_fetched_once_the_words_change(new_page, site, saves_data):
    def fetched(table):
        return sum(f"/{table}/" in request.url for request in new_page.requests)

    if saves_data:
        new_page.add_init_script("Object.defineProperty(navigator, 'connection', {value: {saveData: true}})")
    new_page.goto(site.url)
    box = paste(new_page, "widget stalls")
    expect(box.locator(".hw-found a")).to_have_count(8)
    assert fetched("allheadings") == 0
    box.locator("textarea").fill("")
    paste(new_page, "sourdough starter")
    expect(box.get_by_role("status")).to_contain_text("No lesson has")
    before = fetched("headings")
    paste(new_page, "hostile script")
    expect(box.locator(".hw-found strong").first).to_contain_text("Hostile")
    assert (fetched("allheadings"), fetched("headings") > before) == (not saves_data, saves_data)


def test_words_that_are_a_title_get_its_fix(page, site):
    page.goto(site.url)
    expect(typed(page, "widget 07 stalls").locator(".hw-results")).to_contain_text("Widget 07 stalls")


def test_pasted_words_are_redacted_when_they_are_shared(page, site):
    page.goto(site.url)
    box = paste(page, f"pip {SECRET}")
    expect(box).to_have_attribute("data-state", re.compile("match"))
    assert query_of(clipboard_after(page, box.get_by_role("button", name="Share")))["q"].startswith(
        "pip [REDACTED"
    )


def test_words_that_are_a_lessons_error_get_its_fix_and_unknown_ones_no_call_for_a_report(page, site):
    page.goto(site.url)
    box = typed(page, "database is locked")
    expect(box.locator(".hw-results .hw-fix")).to_contain_text("Mend it.")
    box.locator("textarea").fill("sourdough python")
    expect(box.get_by_role("status")).to_have_text("No lesson has these words")
    expect(box.locator(".hw-miss, .hw-hit")).to_have_count(0)


def test_a_long_list_grows_and_an_archived_lesson_is_marked(page, site):
    page.goto(site.url)
    box = typed(page, "widget")
    expect(box.get_by_role("status")).to_have_text("45 lessons with this word")
    assert flaws(page) == []
    for count in (32, 45):
        box.get_by_role("button", name="Show more").click()
        expect(box.locator(".hw-found a")).to_have_count(count)
    expect(box.locator(".hw-found a").nth(32)).to_be_focused()
    expect(box.get_by_role("button", name="Show more")).to_have_count(0)
    box.locator("textarea").fill("easy_install")
    expect(box.locator(".hw-found")).to_contain_text("Archived")


def test_a_miss_lists_no_lesson_that_only_shares_a_word(page, site):
    page.goto(site.url)
    box = paste(page, "QuasarFault: the tachyon manifold refuses to desynchronise")
    expect(box.get_by_role("status")).to_have_text("No lesson matches this")
    expect(box.locator(".hw-hit")).to_have_count(0)


def test_filters_narrow_and_a_narrowed_miss_offers_to_widen(page, site):
    page.goto(site.url)
    box = typed(page, "pip")
    expect(box.locator(".hw-found a")).to_have_count(2)
    box.get_by_label("Least evidence").select_option("E1")
    expect(box.locator(".hw-found strong")).to_have_text([TITLE])
    assert query_of(page.url) == {"q": "pip", "evidence": "E1"}
    box.get_by_label("Domain").select_option("bulk")
    box.locator("textarea").fill(ERROR)
    expect(box.get_by_role("status")).to_have_text(
        "No lesson matches this in bulk at E1 (fix tested) or above"
    )
    expect(box.locator(".hw-miss")).to_have_count(0)
    box.get_by_role("button", name="Search all lessons").click()
    expect(box.locator(".hw-results")).to_contain_text(TITLE)
    assert page.url == site.url


def test_an_address_is_searched_whatever_its_filters_hold(page, site):
    page.goto(f"{site.url}?q=pip&domain=PYTHON&evidence=E9")
    box = page.locator(".hw-search--home")
    expect(box.locator(".hw-found a")).to_have_count(2)
    expect(box.get_by_label("Domain")).to_have_value("python")
    page.goto(f"{site.url}?q=pip&domain=<img src=x>")
    expect(box.get_by_role("status")).to_have_text("No lesson has this word in <img src=x>")


@pytest.mark.parametrize(
    ("path", "query"),
    [("", "pip"), ("browse/", "pip"), ("browse/", ERROR), ("", LONG_LOG)],
    ids=["home-words", "header-words", "header-error", "home-long"],
)
def test_a_search_outlasts_a_reload_and_back(page, site, path, query):
    page.goto(site.url + path)
    (typed if query == "pip" else paste)(page, query)
    link = page.locator(".hw-hit", has_text=TITLE)
    expect(link).to_be_visible()
    assert query_of(page.url) == ({"q": "pip"} if query == "pip" else {})
    page.reload()
    link.click()
    expect(page.locator("h1")).to_have_text(TITLE)
    page.go_back()
    expect(link).to_be_visible()
    assert [request.url for request in page.requests if "externally" in request.url] == []


@pytest.mark.parametrize(
    ("path", "second"), [("", ERROR), ("browse/", LONG_LOG)], ids=["home-error", "header-long"]
)
def test_a_paste_that_comes_before_the_kept_search_is_restored_wins(page, site, path, second):
    page.goto(site.url + path)
    box = paste(page, MISS)
    expect(box).to_have_attribute("data-state", "no_match")
    waiting = []
    page.route("**/box.js", lambda route: waiting.append(route))
    with page.expect_request("**/box.js"):
        page.reload()
    paste(page, second)
    waiting[0].continue_()
    expect(box.locator(".hw-results")).to_contain_text(TITLE)
    expect(box.locator("textarea")).not_to_have_value(re.compile("Quasar"))


def test_closing_the_header_box_takes_its_search_out_of_the_address(page, site):
    page.goto(f"{site.url}browse/")
    expect(typed(page, "pip").locator(".hw-found")).to_be_visible()
    page.keyboard.press("Escape")
    assert page.url == f"{site.url}browse/"


def test_beside_materials_search_the_words_have_another_name(page, docs_site):
    page.goto(f"{docs_site.url}kb/", wait_until="networkidle")
    typed(page, "wombat").locator(".hw-hit").click()
    expect(page.locator("h1")).to_have_text("pip & <the> wombat")
    page.go_back()
    expect(page.locator(".hw-search--home .hw-hit")).to_be_visible()
    assert query_of(page.url) == {"lessons": "wombat"}


@pytest.mark.parametrize(("enter", "text"), [(paste, "pip refuses"), (typed, f"pip {SECRET}"), (typed, MISS)])
def test_nothing_pasted_no_error_and_no_secret_reaches_the_address(page, site, enter, text):
    page.goto(site.url)
    box = enter(page, text)
    expect(box).to_have_attribute("data-state", re.compile("match"))
    assert page.url == site.url
    page.reload()
    expect(page.locator(".hw-search--home textarea")).to_have_value(text)


def test_a_log_that_the_tab_cannot_keep_is_asked_for_again(page, site):
    page.goto(site.url)
    page.evaluate("""() => {
        for (let size = 1 << 23, n = 0; size > 1000; ) {
            try { sessionStorage[n++] = "x".repeat(size) } catch { size >>= 1 }
        }
        const smallest = Object.keys(sessionStorage).sort((a, b) => b - a)[0];
        sessionStorage[smallest] = sessionStorage[smallest].slice(1000);
    }""")
    expect(paste(page, LONG_LOG)).to_have_attribute("data-state", "match")
    page.reload()
    expect(page.locator(".hw-search--home [role=status]")).to_contain_text("too large for this tab to keep")


def test_a_shared_link_holds_only_the_redacted_failing_line(page, site):
    page.goto(f"{site.url}browse/")
    box = paste(page, f"$ ./deploy quokka\nerror: externally-managed-environment with {SECRET}\nwombat")
    expect(box).to_have_attribute("data-state", "match")
    link = clipboard_after(page, box.get_by_role("button", name="Share"))
    (line,) = query_of(link).values()
    assert line.startswith("error: externally-managed-environment with [REDACTED")
    expect(box.locator(".hw-shared code")).to_have_text(line)
    page.goto(link)
    expect(page.locator(".hw-search--home .hw-results")).to_contain_text(TITLE)
    assert page.url == link


def test_each_failure_of_a_log_has_its_line_its_context_and_its_lesson_or_none(page, site):
    page.goto(site.url)
    box = paste(page, TWO_FAILURES)
    known, unknown = (box.locator(".hw-failures > li", has_text=f"Line {line}") for line in (5, 3))
    expect(known.locator(".hw-failure mark")).to_have_text("error: externally-managed-environment")
    expect(known.get_by_text("$ pip install requests")).to_be_visible()
    expect(known.locator(".hw-hit strong")).to_have_text(TITLE)
    expect(unknown).to_contain_text("No lesson for this failure")
    expect(unknown.locator(".hw-hit")).to_have_count(0)


def test_a_long_traceback_unfolds(page, site):
    frames = "".join(f'  File "step{n}.py", line {n}, in run\n    step{n + 1}()\n' for n in range(4))
    page.goto(site.url)
    box = paste(page, f"Traceback (most recent call last):\n{frames}ModuleNotFoundError: No module named 'x'")
    first = box.locator(".hw-failure").get_by_text("step0.py")
    expect(box.locator(".hw-failure")).to_contain_text("Line 10")
    expect(first).to_be_hidden()
    box.get_by_role("button", name="Show all").click()
    expect(first).to_be_visible()


@pytest.mark.parametrize("path", ["", "browse/"])
def test_a_second_paste_takes_the_place_of_the_first_and_clear_forgets_it(page, site, path):
    page.goto(site.url + path)
    box = paste(page, ERROR)
    expect(box).to_have_attribute("data-state", "match")
    page.evaluate("text => navigator.clipboard.writeText(text)", MISS)
    page.keyboard.press("ControlOrMeta+V")
    expect(box.locator("textarea")).to_have_value(MISS)
    expect(box).to_have_attribute("data-state", "no_match")
    box.get_by_role("button", name="Clear").click()
    expect(box.locator("textarea")).to_have_value("")
    expect(box.locator(".hw-search__answer")).to_be_empty()
    assert page.evaluate("Object.values(sessionStorage).filter(kept => kept.includes('Quasar'))") == []


@pytest.mark.parametrize("path", ["", "browse/"])
def test_on_a_small_phone_the_answer_comes_into_view(page, site, path):
    page.set_viewport_size({"width": 320, "height": 568})
    page.goto(site.url + path)
    expect(paste(page, ERROR).locator(".hw-hit strong")).to_be_in_viewport(ratio=1)
