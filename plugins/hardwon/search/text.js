// The twin of search/text.py.

/**
 * @typedef {{parts: string[], wholes: string[], meanings: Map<string, string>, unspaced: boolean}} Token
 * @typedef {typeof import("../search/settings.json")} Settings
 */

const UNSPACED = "\u0e00-\u0e7f\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3";
const SPACED = "A-Za-z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02af\u0370-\u0963\u0966-\u0dff\u10a0-\u10ff\u1e00-\u1fff";
const TOKEN = new RegExp(
  `[${UNSPACED}]+|(?<![${SPACED}])\\.(?:NET|[Nn]et)(?![${SPACED}])|` +
    `[${SPACED}]+(?:[-_.][${SPACED}]+)*(?:(?:\\+\\+|#)(?![A-Za-z]))?`,
  "g",
);
const HUMP = /(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|[-_]/;
const CONTRACTION = /(?:(?:\b[Cc]a|\b[Ww]o)?n['’]t|(?<=[Cc]an)not|['’](?:s|re|ve|ll|m|d))(?![A-Za-z])/g;
const SHORTEST_ROOTS = [3, 3, 5];
const MAX_WORD = 64;

export class Analyser {
  #suffixes;
  #stop;
  /** @type {Map<string, string>} */
  #meanings = new Map();

  /** @param {Settings["words"]} words */
  constructor(words) {
    this.#suffixes = words.suffixes.map((step) => step.split(" ").map((rule) => rule.split(">")));
    this.#stop = new Set(words.stop.split(" "));
    this.common = new Set(words.common.split(" ").map((word) => this.stem(word)));
    for (const group of words.synonyms) {
      const names = group.split(",").map((name) => fold(name).toLowerCase().trim());
      const keys = names.map((name) => name.split(/[-_ ]/).map((word) => this.stem(word)).join(" "));
      const meaning = keys.map((key) => this.meaning(key)).find(Boolean) ?? `=${keys[0].replaceAll(" ", "")}`;
      for (const key of keys.filter(Boolean)) this.#meanings.set(key, meaning);
    }
  }

  /** @param {string} text */
  tokens(text) {
    const spelled = fold(text).replace(CONTRACTION, (found) => (found.endsWith("t") ? " not" : ""));
    return (spelled.match(TOKEN) ?? [])
      .map((written) => (hasUnspaced(written) ? this.#unspaced(written) : this.#spaced(written)))
      .filter((token) => token.parts.length || token.wholes.length || token.meanings.size);
  }

  /** @param {Token[]} tokens */
  phrases(tokens) {
    const parts = tokens.flatMap((token) => (token.unspaced ? [""] : token.parts));
    return parts.flatMap((part, place) => (part && parts[place + 1] ? [`${part} ${parts[place + 1]}`] : []));
  }

  /** @param {string} phrase */
  meaning(phrase) {
    return this.#meanings.get(phrase);
  }

  /** @param {string} word */
  stem(word) {
    if (!/^[a-z]{4,}$/.test(word)) return word;
    this.#suffixes.forEach((rules, step) => {
      const rule = rules.find((one) => word.endsWith(one[0]));
      if (!rule) return;
      const root = word.slice(0, -rule[0].length) + rule[1];
      if (root.length >= SHORTEST_ROOTS[step] && /[aeiouy]/.test(root)) word = root;
    });
    if (word.length > 3 && word.endsWith("e")) word = word.slice(0, -1);
    if (word.length > 2 && word.endsWith("y")) word = `${word.slice(0, -1)}i`;
    return word.length > 3 && word.at(-1) === word.at(-2) ? word.slice(0, -1) : word;
  }

  /** @type {(written: string) => Token} */
  #spaced(written) {
    /** @type {Token} */
    const token = { parts: [], wholes: [], meanings: new Map(), unspaced: false };
    if (written.length > MAX_WORD) return token;
    if (/^\.|[+#]$/.test(written)) {
      token.parts = [written.toLowerCase()];
    } else {
      const segments = written.split(".").map((segment) => segment.split(HUMP));
      const words = segments.flat().filter(Boolean).map((word) => word.toLowerCase());
      const joined = segments.filter((segment) => segment.length > 1).map((segment) => segment.join("").toLowerCase());
      if (segments.length > 1) joined.push(words.join(isNumber(written[0]) ? "." : ""));
      token.wholes = joined.map((whole) => this.stem(whole));
      const isVersion = segments.length > 1 && isNumber(words[words.length - 1]);
      if (!isVersion) token.parts = words.filter((word) => !this.#stop.has(word)).map((word) => this.stem(word));
    }
    for (const term of [...token.parts, ...token.wholes]) {
      const meaning = this.meaning(term);
      if (meaning) token.meanings.set(term, meaning);
    }
    return token;
  }

  /** @type {(run: string) => Token} */
  #unspaced(run) {
    const pairs = Array.from({ length: Math.max(1, run.length - 1) }, (_, start) => run.slice(start, start + 2));
    const meanings = new Map();
    for (let start = 0; start < run.length; start++) {
      for (let end = start + 1; end <= Math.min(start + 8, run.length); end++) {
        const meaning = this.meaning(run.slice(start, end));
        if (meaning) meanings.set(run.slice(start, start + 2), meaning);
      }
    }
    const parts = pairs.filter((pair) => !this.#stop.has(pair) && !/^[\u3041-\u309f]+$/.test(pair));
    return { parts, wholes: [], meanings, unspaced: true };
  }
}

/** @param {string} text */
export const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC");

/** @param {string} text */
export const hasUnspaced = (text) => /[\u0e00-\u0e7f\u3041-\ud7a3]/.test(text);

/** @param {string} word */
export const isNumber = (word) => /^\d+$/.test(word);
