// The twin of search/index.py and search/keys.py.
import { comparable } from "./signatures.js";
import { fold } from "./text.js";

/**
 * @typedef {{id: string, title: string, domain: string, evidence_level: string, status: string,
 *   models: string[], url: string}} Row
 * @typedef {Row & {fix: string, warnings: string[], twin: string, sketch: string, errors?: string[],
 *   texts?: Record<string, import("./values.js").Template>, values?: import("./values.js").Declared, captures?: string[],
 *   when?: string[], unless?: string[], only_when?: string[], likelihood?: string}} Card
 * @typedef {[title: string, domain: string, evidence_level: string, url: string, retired: string]} Heading
 */

const VERSION = 1;
export const STRENGTHS = 16;

/** A file that the manifest names is gone, as after the site was published again. */
export class MissingFile extends Error {}

export class Index {
  #url;
  #manifest;
  /** @type {Map<string, Promise<any>>} */
  #shards = new Map();
  /** @type {Heading[] | undefined} */
  #allHeadings;

  /** @param {URL} url */
  static async open(url) {
    const manifest = await fetchJson(url, "no-cache");
    if (manifest?.format !== "hardwon-index") throw new Error("The search index is not a Hardwon index.");
    if (manifest.version !== VERSION) throw new Error("The search index is newer than this page. Reload the page.");
    return new Index(url, manifest);
  }

  /** @param {URL} url @param {any} manifest */
  constructor(url, manifest) {
    this.#url = url;
    this.#manifest = manifest;
    /** @type {number} */
    this.count = manifest.count;
    /** @type {import("./text.js").Settings} */
    this.settings = manifest.settings;
    /** @type {string} */
    this.baseUrl = manifest.base_url;
  }

  /** @param {string} table */
  has(table) {
    return this.#manifest.tables[table].shards > 0;
  }

  /** @type {(table: string, keys: Iterable<string>) => Promise<Map<string, any[]>>} */
  async lookup(table, keys) {
    const { shards } = this.#manifest.tables[table];
    const wanted = shards ? [...keys] : [];
    /** @param {string} key */
    const filedUnder = (key) => (this.#manifest.by_first_word ? key.split(" ")[0] : key);
    const holders = await Promise.all(wanted.map((key) => this.#shard(table, crc32(filedUnder(key)) % shards)));
    return new Map(wanted.flatMap((key, n) => (Object.hasOwn(holders[n], key) ? [[key, holders[n][key]]] : [])));
  }

  /** @type {(table: string, key: string) => Promise<any[]>} */
  async values(table, key) {
    return (await this.lookup(table, [key])).get(key) ?? [];
  }

  /** @type {(numbers: number[]) => Promise<Card[]>} */
  cards(numbers) {
    return this.#at("cards", numbers);
  }

  /** @type {(numbers: number[]) => Promise<Heading[]>} */
  async headings(numbers) {
    const all = this.#allHeadings;
    return all ? numbers.map((number) => all[number]) : this.#at("headings", numbers);
  }

  /** Saves each later list a round of requests. No list waits for it. */
  async loadAllHeadings() {
    if (this.has("allheadings")) this.#allHeadings = await this.#shard("allheadings", 0);
  }

  /** @param {string} table @param {number[]} numbers */
  #at(table, numbers) {
    const size = this.#manifest[`${table}_per_shard`];
    return Promise.all(numbers.map(async (n) => (await this.#shard(table, Math.floor(n / size)))[n % size]));
  }

  /** @param {string} path From the site's root. */
  async text(path) {
    return (await fetchOk(new URL(`../${path}`, this.#url), "no-cache")).text();
  }

  /** @type {(table: string, number: number) => Promise<any>} */
  #shard(table, number) {
    const name = `${table}/${number}-${this.#manifest.tables[table].hash}.json`;
    let shard = this.#shards.get(name);
    if (!shard) {
      // The name holds the hash of the content, so any cached copy is right.
      shard = fetchJson(new URL(name, this.#url), "force-cache").catch(() => fetchJson(new URL(name, this.#url), "reload"));
      this.#shards.set(name, shard);
      shard.catch(() => this.#shards.delete(name));
    }
    return shard;
  }
}

/** @type {(url: URL, cache: RequestCache) => Promise<Response>} */
async function fetchOk(url, cache) {
  const response = await fetch(url, { cache }).catch(() => {
    throw new Error("The search index could not be loaded. Check your connection and try again.");
  });
  if (response.ok) return response;
  const message = `The search index could not be loaded: the server answered ${response.status}.`;
  throw response.status === 404 ? new MissingFile(message) : new Error(message);
}

/** @type {(url: URL, cache: RequestCache) => Promise<any>} */
async function fetchJson(url, cache) {
  return (await fetchOk(url, cache)).json().catch(() => {
    throw new MissingFile("The search index could not be loaded: the server sent something else.");
  });
}

const encoder = new TextEncoder();

/** @param {string} text */
function crc32(text) {
  let crc = -1;
  for (const byte of encoder.encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

/** @typedef {{numbers: number[], strengths: Uint8Array}} Postings The holders, and a strength for every card. */

/** @type {(postings: number[], count: number) => Postings} */
export function decodePostings(postings, count) {
  const strengths = new Uint8Array(count);
  let number = 0;
  const numbers = postings.map((posting) => {
    strengths[(number += Math.floor(posting / STRENGTHS))] = posting % STRENGTHS;
    return number;
  });
  return { numbers, strengths };
}

/** @param {string} text */
export const titleKey = (text) => `title:${crc32(comparable(fold(text)))}`;
/** @type {(name: string, value: string) => string} */
export const facetKey = (name, value) => `${name}:${value.trim().toLowerCase().replace(/\s+/g, " ")}`;
/** @param {string} word */
export const spellingKey = (word) => [...word.slice(0, 2)].sort().join("");
