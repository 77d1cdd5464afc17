"""A reader's main paths in Firefox and WebKit, with real keys and the real clipboard."""

import gzip
import json
import shutil
from base64 import b64encode
from urllib.parse import parse_qs, urlsplit

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from commands import hardwon_json
from sites import build, five_lines, lesson
from visitor import ERROR, LONG_LOG, MISS, TITLE

PATIENCE_SECONDS = 90
FIX = "python3 -m venv .venv # once"


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    # Firefox would otherwise call its maker's services.
    options.set_preference("network.dns.disabled", True)
    # With a path, Selenium downloads nothing.
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit():
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


class Reader:
    def __init__(self, driver):
        self.driver = driver

    def until(self, condition, failure):
        wait = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.1, [StaleElementReferenceException])
        return wait.until(lambda _: condition(), failure)

    def visit(self, url):
        """WebKit's driver can return before the page's modules have run."""
        self.driver.get(url)
        self.until(lambda: self.driver.execute_script("return document.readyState") == "complete", url)

    def sees(self, selector, text=""):
        def shown():
            found = self.driver.find_elements(By.CSS_SELECTOR, selector)
            return next((one for one in found if one.is_displayed() and text in one.text), None)

        return self.until(shown, f"No {selector} shows {text!r}")

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def control(self, key):
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def paste(self, text):
        """Copies it from a field of its own, since a script may not write to the clipboard unasked."""
        self.driver.execute_script(
            """const field = document.body.appendChild(document.createElement("textarea"));
            field.value = arguments[0];
            field.focus();
            field.select();""",
            text,
        )
        self.control("c")
        self.driver.execute_script("document.activeElement.remove()")
        self.press("/")
        self.control("v")

    def clipboard(self):
        self.press("/")
        self.control("v")
        box = self.driver.switch_to.active_element
        return self.until(lambda: box.get_property("value"), "The clipboard is empty")


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with request.param() as launched:
        launched.set_window_size(1200, 900)
        yield launched


@pytest.fixture
def reader(driver):
    yield Reader(driver)
    driver.execute_script("sessionStorage.clear()")
    driver.get("about:blank")


@pytest.mark.parametrize("path", ["", "browse/domain/bulk/2/"])
def test_paste_read_the_fix_and_open_the_lesson_by_keyboard(reader, site, path):
    reader.visit(site.url + path)
    reader.paste(ERROR)
    reader.sees("[role=status]", "1 lesson matches")
    assert reader.sees(".hw-fix pre").text == FIX
    assert "externally" not in reader.driver.current_url
    reader.press(Keys.ARROW_DOWN, Keys.ENTER)
    reader.sees("h1", TITLE)


@pytest.mark.parametrize(
    ("words", "title"),
    [("pip refuses", TITLE), ("database is locked", "数据库被锁定")],
    ids=["words", "error"],
)
def test_typing_finds_a_lesson(reader, site, words, title):
    reader.visit(site.url)
    reader.press("/", words)
    reader.sees(".hw-search__answer a", title).click()
    reader.sees("h1", title)


def test_a_long_log_is_searched_whole(reader, site):
    reader.visit(site.url)
    reader.paste(LONG_LOG)
    reader.sees(".hw-search__log", "5,004 lines")
    reader.sees(".hw-search__answer", TITLE)


def test_a_dropped_gzip_file_is_unpacked(reader, site):
    reader.visit(site.url)
    reader.driver.execute_script(
        """const dataTransfer = new DataTransfer();
        const bytes = Uint8Array.from(atob(arguments[1]), (letter) => letter.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], "build.log.gz"));
        const drop = new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true});
        arguments[0].dispatchEvent(drop);""",
        reader.sees(".hw-search--home textarea"),
        b64encode(gzip.compress(ERROR.encode())).decode(),
    )
    reader.sees(".hw-search__answer", TITLE)


def test_a_shared_link_finds_the_lesson_again(reader, site):
    reader.visit(site.url)
    reader.paste(ERROR)
    reader.sees("[role=status]", "1 lesson matches")
    reader.sees("article [data-hw-do=share]").click()
    assert reader.sees(".hw-toast", "o").text == "Copied"
    link = reader.clipboard()
    reader.driver.execute_script("sessionStorage.clear()")
    reader.visit("about:blank")
    reader.visit(link)
    reader.sees(".hw-search__answer", TITLE)


def test_a_miss_offers_a_redacted_issue(reader, site):
    secret = "ghp" + "_" + "a1B2c3D4e5F6" * 3
    reader.visit(site.url)
    reader.paste(f"{MISS} with {secret}")
    link = reader.sees(".hw-miss a", "Open a filled-in issue").get_attribute("href")
    assert MISS in parse_qs(urlsplit(link).query)["body"][0]
    assert secret not in link


def test_a_lesson_copies_its_fix_and_its_markdown(reader, site):
    twin = (site.folder / "python/managed/index.html.md").read_text("utf-8")
    for button, copied in (("[aria-label='Copy this block']", FIX), ("[data-hw-markdown]", twin)):
        reader.visit(f"{site.url}python/managed/")
        reader.driver.find_element(By.CSS_SELECTOR, button).click()
        assert reader.sees(".hw-toast", "o").text == "Copied"
        assert reader.clipboard() == copied
        # The box keeps a paste once it has answered, and would open again over the next page.
        reader.sees(".hw-search:is([data-state=match], [data-state=no_match])")
        reader.driver.execute_script("sessionStorage.clear()")


def test_the_reader_s_values_reach_the_lesson(reader, host, tmp_path):
    port = lesson(
        "A port is in use",
        errors=["listen EADDRINUSE: address already in use *:{{port}}"],
        values={"port": {"kind": "number", "example": 3000}},
        fix="```sh\nss -ltnp 'sport = :{{port}}'\n```",
    )
    files = {"mkdocs.yml": five_lines(f"{host.url}values/"), "lessons/port.md": port}
    build(tmp_path, files, "-d", host.folder / "values")
    reader.visit(f"{host.url}values/")
    reader.paste("Error: listen EADDRINUSE: address already in use :::8123")
    reader.sees(".hw-fix pre", "sport = :8123")
    reader.sees(".hw-hit").click()
    reader.sees(".hw-lesson pre", "sport = :8123")


@pytest.mark.parametrize(
    "query", [ERROR, MISS, "widget stals", "数据库 锁定", "\x1b[31mdatabase is locked\x1b[0m"]
)
def test_search_answers_as_the_command_line_does(reader, site, query):
    reader.visit(site.url)
    answer = reader.driver.execute_async_script(
        """const [query, done] = arguments;
        const main = document.querySelector("script[src$='assets/main.js']").src;
        import(new URL("ui/site.js", main)).then(({ask}) => ask("search", query, {}))
          .then(JSON.stringify).then(done, (error) => done(String(error)));""",
        query,
    )
    here = json.loads(answer)
    there = hardwon_json("search", "--source", site.url, query, exits=int(here["status"] != "match"))
    assert here["failures"] == there["failures"]
    for key in ("results", "related"):
        assert [one["id"] for one in here[key]] == [one["id"] for one in there[key]]


def test_browsing_and_the_dark_theme(reader, site):
    reader.visit(site.url)
    reader.sees("article a", "45 lessons").click()
    reader.sees("article a", "Next").click()
    reader.sees(".hw-rows a", "Widget 44").click()
    reader.sees("h1", "Widget 44")
    reader.sees("[title='Switch to dark mode']").click()
    reader.sees("[title='Switch to light mode']")
    paper = reader.driver.execute_script("return getComputedStyle(document.body).backgroundColor")
    assert paper == "rgb(21, 20, 18)"


@pytest.mark.parametrize("path", ["", "python/managed/", "hostile/", "browse/health/", "browse/connect/"])
def test_a_page_fits_a_narrow_window_and_runs_no_lesson_text(reader, site, path):
    reader.driver.set_window_size(500, 900)
    reader.visit(site.url + path)
    found = "return [document.documentElement.scrollWidth > innerWidth, window.ran ?? null]"
    faults = reader.driver.execute_script(found)
    reader.driver.set_window_size(1200, 900)
    assert faults == [False, None]
