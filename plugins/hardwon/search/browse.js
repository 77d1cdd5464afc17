// A few words as a ranked list, for the site's search box. It gives no verdict, so Python has no use for it.
// It imports no log reader and no redaction, which are most of the code of a search.
import { decodePostings, spellingKey, titleKey } from "./index.js";
import { has } from "./patterns.js";
import { finishes, termsOf } from "./query.js";

/** @typedef {import("./lookups.js").Lookups} Lookups */

const LONGEST_WORDS = 200;
const MOST_SPELLINGS = 6;
// "dock" is a word of a lesson or two, and still more likely the start of "docker".
const [SHORT_WORD, FEW_HOLDERS] = [5, 5];

/** As against a program's output. @param {string} text */
export const isWords = (text) => text.length <= LONGEST_WORDS && !text.trim().includes("\n") && !has("output", text.trim());

/**
 * The lessons that have most of the words, best first. `mayBeExact` if the words could be a lesson's error or title.
 * @param {Lookups} lookups @param {string} text @param {number} limit @param {import("./engine.js").Allowed} allowed
 */
export async function browse(lookups, text, limit, allowed) {
  const printed = { number: 1, text: text.trim(), indent: 0, margin: 0, mark: "", red: false, stream: "", program: "", surroundings: "" };
  const head = [{ place: 0, number: 1, text: printed.text, kind: "plain", printed }];
  const question = { head, own: head, context: head, listed: false, blamed: true, sure: false, doubtful: false };
  const [list, hits] = await Promise.all([
    listFor(lookups, question, text, limit, allowed),
    lookups.index.has("signatures") ? import("./exact.js").then(({ exactHits }) => exactHits(lookups.index, head, head)) : [],
  ]);
  return { ...list, mayBeExact: hits.length > 0 || list.lessons.some(({ title }) => titleKey(title) === titleKey(text)) };
}

/**
 * @param {Lookups} lookups @param {import("../logs/failures.js").Failure} question @param {string} text
 * @param {number} limit @param {import("./engine.js").Allowed} allowed
 */
async function listFor(lookups, question, text, limit, allowed) {
  const { index, analyser } = lookups;
  const terms = termsOf(question, analyser, index.settings.ranking);
  /** @type {Map<string, import("./index.js").Postings>} */
  const postings = new Map();
  /** @param {string[]} texts */
  async function load(texts) {
    for (const [term, held] of await index.lookup("terms", texts)) postings.set(term, decodePostings(held, index.count));
  }
  /** @param {string} term */
  const holders = (term) => postings.get(term)?.numbers ?? [];
  await load(terms.flatMap((term) => [term.text, ...term.alternatives.keys()]));

  const words = terms.filter((term) => !term.phrase && !term.optional);
  const spelled = text.toLowerCase().match(/[a-z]{2,}/g) ?? [];
  await Promise.all(
    words.map(async (term) => {
      const typed = spelled.find((word) => analyser.stem(word) === term.text);
      if (!typed) return;
      const held = holders(term.text).length;
      const isUnknown = !held && !term.alternatives.size;
      const isBegun = text.toLowerCase().endsWith(typed) && (isUnknown || (typed.length <= SHORT_WORD && held < FEW_HOLDERS));
      const guesses = isUnknown || isBegun ? await spellingsOf(lookups, typed, isBegun, isUnknown) : [];
      await load(guesses);
      const [likeliest, ...others] = [...new Set([term.text, ...guesses])].sort((a, b) => holders(b).length - holders(a).length);
      term.text = likeliest;
      for (const other of others) term.alternatives.set(other, holders(other).length / (holders(likeliest).length || 1));
    }),
  );

  const telling = words.filter((term) => !analyser.common.has(term.text));
  const wanted = telling.length ? telling : words;
  const counts = new Uint8Array(index.count);
  let found = 0;
  /** The lessons with that many of the words. @type {number[]} */
  let numbers = [];
  for (const { text: word, alternatives } of wanted) {
    for (const number of alternatives.size ? new Set([word, ...alternatives.keys()].flatMap(holders)) : holders(word)) {
      if (!allowed(number)) continue;
      if (++counts[number] > found) [found, numbers] = [counts[number], []];
      if (counts[number] === found) numbers.push(number);
    }
  }
  // One word of two in common is chance.
  if (2 * found <= wanted.length) return { words: wanted.length, found: 0, total: 0, lessons: [] };
  const scores = scoresOf(numbers, terms, postings, index.count);
  const best = numbers.sort((a, b) => scores[b] - scores[a] || a - b).slice(0, limit);
  const said = new Set(terms.flatMap((term) => [term.text, ...term.alternatives.keys()]));
  const lessons = (await index.headings(best)).map(([title, domain, evidence_level, url, retired], place) => {
    const parts = analyser.tokens(title).flatMap((token) => token.parts);
    const cover = parts.filter((part) => said.has(part)).length / (parts.length || 1);
    const score = scores[best[place]] * (1 + index.settings.ranking.title * cover);
    return { title, domain, evidence_level, url: index.baseUrl + url, retired, score };
  });
  lessons.sort((a, b) => Number(Boolean(a.retired)) - Number(Boolean(b.retired)) || b.score - a.score);
  return { words: wanted.length, found, total: numbers.length, lessons };
}

/**
 * BM25, by lesson number.
 * @param {number[]} numbers @param {import("./query.js").Term[]} terms
 * @param {Map<string, import("./index.js").Postings>} postings @param {number} count
 */
function scoresOf(numbers, terms, postings, count) {
  /** @param {string} text */
  const rarity = (text) => Math.log(1 + count / (postings.get(text)?.numbers.length || 1));
  const scores = new Float64Array(count);
  for (const term of terms) {
    const forms = [...new Map([[term.text, 1], ...term.alternatives])].map(([text, worth]) => ({
      strengths: postings.get(text)?.strengths,
      unit: term.weight * worth * Math.min(rarity(term.text), rarity(text)),
    }));
    for (const number of numbers) scores[number] += Math.max(...forms.map(({ strengths, unit }) => unit * (strengths?.[number] ?? 0)));
  }
  return scores;
}

/** @type {(lookups: Lookups, typed: string, isBegun: boolean, isUnknown: boolean) => Promise<string[]>} */
async function spellingsOf({ index, analyser }, typed, isBegun, isUnknown) {
  /** @type {string[]} */
  const known = await index.values("spellings", spellingKey(typed));
  const endings = isBegun ? known.filter((stem) => finishes(stem, typed)).sort((a, b) => a.length - b.length) : [];
  // Mended before it is stemmed: "lokced" and "permision" have stems that are far from the right ones.
  const mended = new Set(isUnknown && typed.length > 3 ? slipsOf(typed).map((word) => analyser.stem(word)) : []);
  return [...new Set([...endings.slice(0, MOST_SPELLINGS), ...known.filter((stem) => mended.has(stem)).slice(0, MOST_SPELLINGS)])];
}

/** Every word that is one dropped, swapped, changed or added letter away. @param {string} word */
function slipsOf(word) {
  return [...word, ""].flatMap((letter, at) => {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)];
    const put = [..."abcdefghijklmnopqrstuvwxyz"].flatMap((other) => [other + after, other + letter + after]);
    return [after, after.slice(0, 1) + letter + after.slice(1), ...put].map((rest) => before + rest);
  });
}
