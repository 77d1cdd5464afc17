// A few words are looked up in the page: starting the worker would take longer than the whole search.

import { browse } from "../../../search/browse.js";
import { allowedBy } from "../../../search/filters.js";
import { keptOpen, Lookups } from "../../../search/lookups.js";
import { root } from "./site.js";

/** @type {ReturnType<typeof keptOpen<Lookups>> | undefined} */
let opening;

export function openForWords() {
  opening ??= keptOpen(new URL("hardwon/index.json", root), Lookups).catch((error) => {
    opening = undefined;
    throw error;
  });
  return opening;
}

/** @param {string} words @param {import("./address.js").Filters} filters @param {number} limit */
export async function listingOf(words, filters, limit) {
  const use = await openForWords();
  return use(async (lookups) => browse(lookups, words, limit, await allowedBy(filters, lookups)));
}

/** For a reader who changes their words, and so will see several lists. */
export async function expectMoreWords() {
  if (Reflect.get(navigator, "connection")?.saveData) return;
  const use = await openForWords();
  // If it fails, lists are only slower.
  await use(({ index }) => index.loadAllHeadings().catch(() => {}));
}

/** @param {string} words */
export const redacted = async (words) => (await import("../../../text/redact.js")).redact(words.trim());
