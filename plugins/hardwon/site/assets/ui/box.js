// How a search box behaves, in the header and on the home page.

import { recall, remember } from "./address.js";
import { FilterLists } from "./filters.js";
import { share } from "./share.js";
import { ask } from "./site.js";
import { actionButton, answerLayout, counted, isFewWords, PAGE_OF_LESSONS, verdictOn } from "./verdict.js";
import { expectMoreWords, listingOf, openForWords, redacted } from "./words.js";

const TYPING_PAUSE_MS = 140;
const NO_FILTERS = { domain: "", min_evidence: "" };
// With less than this of the answer on the screen, the page scrolls to it.
const LEAST_ANSWER_PX = 220;

/**
 * @typedef {import("./address.js").Log} Log
 * @typedef {ReturnType<typeof start>} Box
 */

/** @type {WeakMap<HTMLElement, Box>} */
const attached = new WeakMap();

/** @param {HTMLElement} box */
export function attach(box) {
  const started = attached.get(box) ?? start(box);
  attached.set(box, started);
  return started;
}

/** @param {string} text */
function countLines(text) {
  let count = 0;
  for (let at = 0; at < text.length; at = text.indexOf("\n", at) + 1 || Infinity) count++;
  return counted(count, "line");
}

/** @param {HTMLElement} box */
function start(box) {
  /** @param {string} name */
  const part = (name) => /** @type {HTMLElement} */ (box.querySelector(`.hw-search__${name}`));
  const [panel, status, output, note] = ["panel", "status", "answer", "log"].map(part);
  const input = /** @type {HTMLTextAreaElement} */ (box.querySelector("textarea"));
  const inHeader = box.matches(".hw-search--header");
  const filters = new FilterLists();
  part("tools").prepend(filters.domain, filters.evidence);
  /** A log that is searched without being in the textarea. @type {Log | undefined} */
  let held;
  /** @type {import("./verdict.js").Verdict | undefined} */
  let shown;
  /** The words that came in the address, and so may stay there. */
  let linked = "";
  let latest = 0;
  let timer = 0;

  // On the element, because main.js sees a paste before this script may have loaded.
  const isPasted = () => box.hasAttribute("data-pasted");

  /** @param {string} state @param {string} message @param {(Node | false)[]} parts */
  function show(state, message, parts = []) {
    box.dataset.state = state;
    status.textContent = message;
    if (output.contains(document.activeElement)) panel.focus({ preventScroll: true });
    output.replaceChildren(...parts.filter((one) => one !== false));
  }

  function save() {
    const [text, pasted] = [input.value, isPasted()];
    // The line differs from the words if a secret was taken out of it.
    const isPublic = !held && (text === linked || (!pasted && shown?.isWords && shown.line === text.trim()));
    remember(isPublic ? text : "", filters.chosen, !isPublic && (held || text.trim()) ? { text, pasted, log: held } : null);
  }

  async function search(limit = PAGE_OF_LESSONS) {
    clearTimeout(timer);
    const turn = ++latest;
    const query = [held?.text, input.value].filter(Boolean).join("\n");
    shown = undefined;
    if (!query.trim()) {
      show("idle", "");
      return save();
    }
    box.dataset.state = "busy";
    status.textContent = "Searching…";
    try {
      const verdict = await verdictOn(query, isPasted(), filters.chosen, limit);
      if (turn !== latest) return;
      shown = verdict;
      show(verdict.state, verdict.message, verdict.parts);
      filters.loadDomains();
    } catch (error) {
      if (turn !== latest) return;
      const offline = "You are offline, and this search needs files that have not been loaded yet.";
      const cause = navigator.onLine ? /** @type {Error} */ (error).message : offline;
      show("failed", `Search failed, so a lesson may still exist. ${cause}`, [actionButton("retry", "Try again")]);
      addEventListener("online", () => turn === latest && search(), { once: true });
    }
    if (!inHeader || box.contains(document.activeElement)) save();
    if (inHeader) return;
    const room = (visualViewport?.height ?? innerHeight) - output.getBoundingClientRect().top;
    if (room < LEAST_ANSWER_PX) box.scrollIntoView();
  }

  /** A phone's keyboard would cover the answer. */
  function searchAndRead() {
    if (matchMedia("(pointer: coarse)").matches) panel.focus({ preventScroll: true });
    search();
  }

  /** Of several logs one is searched, and the reader can choose another. @param {Log[]} logs */
  function keep(logs) {
    const labels = logs.map(({ name, text }) => `${name}, ${countLines(text)}`);
    const choice = document.createElement("select");
    choice.ariaLabel = "The log to search";
    choice.append(...labels.map((label) => new Option(label)));
    choice.onchange = () => (held = logs[choice.selectedIndex]);
    [held] = logs;
    note.hidden = !held;
    note.children[0].replaceChildren(...(logs.length > 1 ? [`${logs.length} logs: `, choice] : labels));
  }

  /** @param {string} text @param {boolean} pasted @param {Log[]} logs */
  function replace(text, pasted, logs = []) {
    input.value = text;
    box.toggleAttribute("data-pasted", pasted);
    keep(logs);
    show("idle", "");
  }

  /** Takes the place of all that the box had. @param {string | File} log */
  async function hold(log) {
    const turn = ++latest;
    input.focus();
    try {
      const logs =
        typeof log === "string" ? [{ name: "Pasted log", text: log }] : await (await import("./files.js")).logsOf(log);
      if (turn !== latest) return;
      replace("", false, logs);
      searchAndRead();
    } catch (error) {
      if (turn === latest) show("failed", /** @type {Error} */ (error).message);
    }
  }

  /** Takes up the search that the address and this tab hold. */
  function restore() {
    const { words, filters: chosen, kept } = recall();
    filters.chosen = chosen;
    // What the reader put in while this script loaded is newer.
    if (box.dataset.state === "busy") return void search();
    replace(kept?.text ?? words, kept?.pasted ?? false, kept?.log && [kept.log]);
    linked = kept ? "" : input.value;
    if (document.activeElement === input) input.select();
    else if (inHeader) panel.focus();
    else if (!words && !kept) input.focus();
    if (kept?.lost) show("failed", `${kept.lost} was too large for this tab to keep. Paste or drop it again.`);
    else search();
  }

  /** @param {boolean} [following] Back then returns to the open box. */
  function close(following) {
    box.toggleAttribute("data-following", following ?? false);
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }

  /** @param {() => void} change */
  const thenSearch = (change) => () => {
    input.focus();
    change();
    search();
  };

  /** @type {Record<string, (button: HTMLButtonElement) => unknown>} */
  const actions = {
    retry: thenSearch(() => {}),
    release: thenSearch(() => keep([])),
    widen: thenSearch(() => (filters.chosen = NO_FILTERS)),
    clear: thenSearch(() => {
      replace("", false);
      filters.chosen = NO_FILTERS;
    }),
    close: () => close(),
    async more() {
      const count = output.querySelectorAll(".hw-found a").length;
      await search(count + 3 * PAGE_OF_LESSONS);
      /** @type {HTMLElement | undefined} */ (output.querySelectorAll(".hw-found a")[count])?.focus();
    },
    async share(button) {
      const line = shown && (shown.line ?? (await redacted(input.value)));
      output.querySelector(".hw-shared")?.remove();
      if (line !== undefined) output.prepend(share(button, line, filters.chosen));
    },
  };

  /** @param {KeyboardEvent} event */
  function move(event) {
    const down = event.key === "ArrowDown";
    if (event.target === input && (!down || input.value.includes("\n", input.selectionStart))) return;
    const stops = [input, ...output.querySelectorAll("a")].filter((stop) => !stop.matches(".hw-more"));
    const at = event.target === panel ? 0 : stops.findIndex((stop) => stop === event.target);
    if (at < 0) return;
    event.preventDefault();
    stops[at + (down ? 1 : -1)]?.focus();
  }

  // A head start: the index is fetched while the browser puts the words in and lays out the box.
  input.addEventListener("paste", ({ clipboardData }) => {
    const text = clipboardData?.getData("text/plain");
    if (text && isFewWords(text)) listingOf(text, filters.chosen, PAGE_OF_LESSONS).catch(() => {});
  });
  input.addEventListener("input", (event) => {
    clearTimeout(timer);
    latest++;
    if (shown?.isWords) expectMoreWords();
    if (event instanceof InputEvent && !event.inputType.startsWith("insertFrom")) {
      if (input.value === (event.data ?? "")) box.removeAttribute("data-pasted");
      timer = setTimeout(search, TYPING_PAUSE_MS);
      return;
    }
    box.toggleAttribute("data-pasted", true);
    keep([]);
    show("busy", "");
    searchAndRead();
  });
  box.addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && search());
  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") close();
    else if (event.target instanceof HTMLSelectElement) return;
    else if (held && !input.value && /^(Backspace|Delete)$/.test(event.key)) thenSearch(() => keep([]))();
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") move(event);
    else if (event.key === "Enter" && event.target === input && !event.shiftKey) {
      event.preventDefault();
      searchAndRead();
    }
  });
  box.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    const button = target.closest("button");
    if (button?.dataset.hwDo) actions[button.dataset.hwDo](button);
    else if (target.closest(".hw-hit, .hw-more")) close(true);
  });
  // The header's search is part of the address only while it is open.
  if (inHeader) {
    box.addEventListener("focusin", ({ relatedTarget }) => {
      box.removeAttribute("data-following");
      if (shown && !box.contains(/** @type {Node | null} */ (relatedTarget))) save();
    });
    box.addEventListener("focusout", ({ relatedTarget }) => {
      const stays = box.contains(/** @type {Node | null} */ (relatedTarget)) || !document.hasFocus();
      if (!stays && !box.matches("[data-following]") && !document.querySelector(".hw-search--home")) remember("", NO_FILTERS, null);
    });
  }

  if (input.value) (isPasted() ? searchAndRead : search)();
  // Only a head start: if the index cannot be opened, the first search says so.
  else if (box.matches(":focus-within")) Promise.allSettled([openForWords(), ask("open"), answerLayout()]);
  return { hold, restore };
}
