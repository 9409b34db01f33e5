/**
 * Matches a pattern without backtracking, wherever the engine might take long.
 *
 * Every way through the pattern is followed at once, one character at a time.
 */

import { parsePattern } from "./pattern_syntax.js";
/** @import { Group, Lookaround, Part } from "./pattern_syntax.js" */

/**
 * A place in the pattern: the part that comes next, and what is left after that.
 * @typedef {object} Place
 * @property {Part | { readonly kind: "closing"; readonly number: number }} part
 * @property {Rest} rest
 * @property {Rest[]} [ways]
 *   The places that a group or a repeat leads to, once they have been needed.
 */
/** @typedef {Place | "matched"} Rest */

/**
 * One way through the pattern.
 * @typedef {object} Thread
 * @property {Rest} rest
 * @property {Readonly<Record<number, number | readonly string[]>>} captured
 *   By group: the index where it starts while it is open, and its text after that.
 */

export class LinearPattern {
  /** @type {Group | undefined} */
  whole;

  /**
   * A text of fewer than `slowFrom` characters is left to the engine.
   * @param {RegExp} native
   * @param {number} slowFrom
   */
  constructor(native, slowFrom) {
    this.native = native;
    this.slowFrom = slowFrom;
  }

  /** @type {(text: string) => boolean} */
  test(text) {
    if (text.length < this.slowFrom) return this.native.test(text);
    this.whole ??= parsePattern(this.native.source);
    return !new Search([...text]).ends(this.whole, 1).next().done;
  }
}

class Search {
  /** @type {Map<Lookaround, Set<number>>} */
  matchesOf = new Map();

  /** @param {readonly string[]} text */
  constructor(text) {
    this.text = text;
  }

  /**
   * Each index where a match ends. It starts anywhere, unless `only` says where.
   * @type {(whole: Group, step: 1 | -1, only?: [number, Thread["captured"]]) => Generator<number>}
   */
  *ends(whole, step, only) {
    const text = this.text;
    const [from, given] = only ?? [step > 0 ? 0 : text.length, {}];
    /** @type {Thread} */
    const first = { rest: { part: whole, rest: "matched" }, captured: given };
    /** @type {Map<number, Thread[]>} */
    const waiting = new Map();
    const wait = (/** @type {number} */ index, /** @type {Thread} */ thread) => {
      if (!waiting.get(index)?.push(thread)) waiting.set(index, [thread]);
    };
    for (let at = from; at >= 0 && at <= text.length; at += step) {
      if (!only || at === from) wait(at, first);
      if (waiting.size === 0) return;
      /** @type {Map<Rest, Set<string>>} */
      const seen = new Map();
      for (const { rest: place, captured } of waiting.get(at) ?? []) {
        const key = captured === given ? "" : JSON.stringify(captured);
        if (seen.get(place)?.has(key)) continue;
        seen.set(place, (seen.get(place) ?? new Set()).add(key));
        if (place === "matched") yield at;
        else this.advance(place, captured, at, step, wait);
      }
      waiting.delete(at);
    }
  }

  /**
   * Take the next part, and have each thread that comes of it wait at its index.
   * @param {Place} place
   * @param {Thread["captured"]} captured
   * @param {number} at
   * @param {1 | -1} step
   * @param {(index: number, thread: Thread) => void} wait
   */
  advance(place, captured, at, step, wait) {
    const { part, rest } = place;
    const text = this.text;
    switch (part.kind) {
      case "character": {
        const character = text[step > 0 ? at : at - 1];
        if (character && part.source.test(character)) wait(at + step, { rest, captured });
        return;
      }
      case "group":
      case "repeat": {
        const opens = part.kind === "group" && part.number > 0;
        const now = opens ? { ...captured, [part.number]: at } : captured;
        place.ways ??= waysFrom(place, part, step, text.length);
        for (const way of place.ways) wait(at, { rest: way, captured: now });
        return;
      }
      case "closing": {
        const taken = text.slice(/** @type {number} */ (captured[part.number]), at);
        return wait(at, { rest, captured: { ...captured, [part.number]: taken } });
      }
      case "reference": {
        const wanted = /** @type {readonly string[]} */ (captured[part.number] ?? []);
        const isThere = wanted.every((character, offset) => text[at + offset] === character);
        if (isThere) wait(at + wanted.length, { rest, captured });
        return;
      }
      case "start":
      case "end":
        if (at === (part.kind === "start" ? 0 : text.length)) wait(at, { rest, captured });
        return;
      default:
        if (this.isMatch(part, at, captured) === part.mustMatch) wait(at, { rest, captured });
    }
  }

  /**
   * One pass against a lookaround's direction finds every index where it matches.
   * @type {(part: Lookaround, at: number, captured: Thread["captured"]) => boolean}
   */
  isMatch(part, at, captured) {
    if (part.refers) return !this.ends(part.inside, 1, [at, captured]).next().done;
    let indexes = this.matchesOf.get(part);
    if (!indexes) {
      indexes = new Set(this.ends(part.inside, part.kind === "ahead" ? -1 : 1));
      this.matchesOf.set(part, indexes);
    }
    return indexes.has(at);
  }
}

/** @typedef {Extract<Part, { kind: "group" | "repeat" }>} Forking */

/** @type {(place: Place, part: Forking, step: 1 | -1, length: number) => Rest[]} */
function waysFrom(place, part, step, length) {
  const rest = place.rest;
  if (part.kind === "group") {
    const number = part.number;
    /** @type {Rest} */
    const end = number ? { part: { kind: "closing", number }, rest } : rest;
    return part.branches.map((branch) => {
      const lastFirst = step > 0 ? [...branch].reverse() : branch;
      return lastFirst.reduce((after, item) => ({ part: item, rest: after }), end);
    });
  }
  const { body, least, most } = part;
  if (most === 0) return [rest];
  // A limit that the text is too short to reach is no limit.
  if (least === 0 && most > length) return [{ part: body, rest: place }, rest];
  const fewer = { ...part, least: Math.max(least - 1, 0), most: most - 1 };
  /** @type {Place} */
  const again = { part: body, rest: { part: fewer, rest } };
  return least > 0 ? [again] : [again, rest];
}
