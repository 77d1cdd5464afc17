"""What the browser tests do as a reader."""

from pathlib import Path

from playwright.sync_api import expect

AXE = Path(__file__).parents[1] / "node_modules/axe-core/axe.min.js"
ERROR = "$ pip install requests\nerror: externally-managed-environment\n\nhint: See PEP 668."
TITLE = "pip refuses to install into the system Python"
MISS = "QuasarFault: tachyon manifold desynchronised"
LONG_LOG = "step passed\n" * 5000 + ERROR
#: The lesser rules are not run, as they take a good part of the time.
SERIOUS_FINDINGS = """async within => {
    const lesser = axe._audit.rules.filter(rule => ["minor", "moderate"].includes(rule.impact));
    const rules = Object.fromEntries(lesser.map(rule => [rule.id, {enabled: false}]));
    const {violations} = await axe.run(within, {rules, resultTypes: ["violations"], preload: false});
    return violations.flatMap(one => one.nodes.map(node => [one.id, node.html]));
}"""


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("/")
    page.keyboard.press("ControlOrMeta+V")
    return page.locator(".hw-search:focus-within")


def clipboard_after(page, button):
    # The note of an earlier copy would pass for this one's.
    page.locator(".hw-toast").evaluate_all("notes => notes.forEach(note => note.remove())")
    button.click()
    expect(page.locator(".hw-toast").last).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def flaws(page, within="html"):
    """axe-core's serious findings, and any sideways scrolling."""
    if not page.evaluate("Boolean(window.axe)"):
        page.evaluate(AXE.read_text("utf-8") + ";0")
    found = [(page.url, *finding) for finding in page.evaluate(SERIOUS_FINDINGS, within)]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append((page.url, "wider than the screen", ""))
    return found
