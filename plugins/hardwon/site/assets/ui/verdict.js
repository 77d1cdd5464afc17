// What the box says about a query: a list for a few words, a verdict for an error or a log.

import { isWords } from "../../../search/browse.js";
import { element } from "./elements.js";
import { heading } from "./heading.js";
import { ask, settings } from "./site.js";
import { listingOf, redacted } from "./words.js";

/**
 * @typedef {import("./answer.js").Answer} Answer
 * @typedef {{state: string, message: string, parts: (Node | false)[], line?: string, isWords: boolean}} Verdict
 *   `line` is the redacted failing line, or the redacted words if they were typed.
 */

export const PAGE_OF_LESSONS = 8;
const FEW_WORDS = 4;
// At this confidence the words are a lesson's own error or title.
const EXACT = 0.95;
const NO_ANSWER = { status: "no_match", failures: [], results: [], ambiguous: false, related: [], intake: null };

// Not toLocaleString, whose first call takes as long as a search.
/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(action: string, label: string) => HTMLElement} */
export const actionButton = (action, label) => element("button", { type: "button", class: "hw-button", "data-hw-do": action }, label);

export const answerLayout = () => import("./answer.js");

/** @param {string} query */
export const isFewWords = (query) => isWords(query) && query.trim().split(/\s+/).length <= FEW_WORDS;

/** @type {(query: string, pasted: boolean, filters: import("./address.js").Filters, limit: number) => Promise<Verdict>} */
export async function verdictOn(query, pasted, filters, limit) {
  const isLog = query.trim().includes("\n");
  const isFew = isFewWords(query);
  const isListed = isFew || (isWords(query) && !pasted);
  const [listing, clean] = await Promise.all([
    isListed ? listingOf(query, filters, limit) : null,
    // What was pasted never goes in the address, so it is redacted only when it is shared.
    isListed && !pasted ? redacted(query).catch(() => undefined) : undefined,
  ]);
  const isJudged = !listing || !isFew || listing.mayBeExact;
  /** @type {[Answer, unknown] | [Answer]} */
  const [answer] = isJudged ? await Promise.all([ask("search", query, filters), answerLayout()]) : [NO_ANSWER];
  const { failures, intake } = answer;
  const line = listing ? clean : (answer.results[0]?.matched_line ?? failures[0]?.text ?? intake?.arguments.problem ?? "");
  const results = answer.results.filter(({ confidence }) => !(listing && isFew) || confidence >= EXACT);
  const scope = scopeOf(filters);
  const widen = scope !== "" && actionButton("widen", "Search all lessons");
  const matches = results.length === 1 ? "1 lesson matches" : `${results.length} lessons match`;
  /** @type {(found: unknown, message: string, parts: (Node | false)[]) => Verdict} */
  const verdict = (found, message, parts) => ({ state: found ? "match" : "no_match", message, parts, line, isWords: Boolean(listing) });

  if (!listing) {
    // Under a filter a miss proves nothing, so it asks for no report.
    const parts = await (await answerLayout()).showAnswer({ ...answer, intake: scope ? null : intake }, isLog);
    return results.length ? verdict(true, matches, parts) : verdict(false, `No lesson matches this${scope}`, [widen, ...parts]);
  }
  const others = listing.lessons.filter(({ url }) => results.every((result) => result.url !== url));
  /** @type {(Node | false)[]} */
  const list = [
    others.length > 0 && element("ol", { class: "hw-found" }, ...others.map((one) => element("li", {}, heading(one)))),
    listing.total > limit && actionButton("more", "Show more"),
  ];
  if (results.length) {
    const label = others.length > 0 && element("p", { class: "hw-label" }, "Other lessons with these words");
    return verdict(true, matches, [...(await (await answerLayout()).showAnswer({ ...answer, results, related: [] }, false)), label, ...list]);
  }
  const these = /\s/.test(query.trim()) ? "these words" : "this word";
  if (listing.total) {
    return verdict(true, `${counted(listing.total, "lesson")} with ${listing.found < listing.words ? "most of " : ""}${these}`, list);
  }
  const advice = element("p", { class: "hw-advice" }, "Try other words, or paste the error as it was printed.");
  return verdict(false, listing.words ? `No lesson has ${these}${scope}` : "Keep typing", [widen || advice]);
}

/** @param {import("./address.js").Filters} filters */
function scopeOf({ domain, min_evidence: level }) {
  return (domain && ` in ${domain}`) + (level && ` at ${level} (${settings.levels[level]}) or above`);
}
