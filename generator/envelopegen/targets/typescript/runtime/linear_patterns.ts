/**
 * Matches a pattern without backtracking, wherever the engine might take long.
 *
 * Every way through the pattern is followed at once, one character at a time.
 */

import { type Group, type Lookaround, type Part, parsePattern } from "./pattern_syntax.ts";

/** A place in the pattern: the part that comes next, and what is left after that. */
interface Place {
  readonly part: Part | { readonly kind: "closing"; readonly number: number };
  readonly rest: Rest;
  /** The places that a group or a repeat leads to, once they have been needed. */
  ways?: Rest[];
}
type Rest = Place | "matched";

/** One way through the pattern. */
interface Thread {
  readonly rest: Rest;
  /** By group: the index where it starts while it is open, and its text after that. */
  readonly captured: Readonly<Record<number, number | readonly string[]>>;
}

export class LinearPattern {
  private readonly native: RegExp;
  private readonly slowFrom: number;
  private whole: Group | undefined;

  /** A text of fewer than `slowFrom` characters is left to the engine. */
  constructor(native: RegExp, slowFrom: number) {
    this.native = native;
    this.slowFrom = slowFrom;
  }

  test(text: string): boolean {
    if (text.length < this.slowFrom) return this.native.test(text);
    this.whole ??= parsePattern(this.native.source);
    return !new Search([...text]).ends(this.whole, 1).next().done;
  }
}

class Search {
  private readonly text: readonly string[];
  private readonly matchesOf = new Map<Lookaround, Set<number>>();

  constructor(text: readonly string[]) {
    this.text = text;
  }

  /** Each index where a match ends. It starts anywhere, unless `only` says where. */
  *ends(whole: Group, step: 1 | -1, only?: [number, Thread["captured"]]): Generator<number> {
    const text = this.text;
    const [from, given] = only ?? [step > 0 ? 0 : text.length, {}];
    const first: Thread = { rest: { part: whole, rest: "matched" }, captured: given };
    const waiting = new Map<number, Thread[]>();
    const wait = (index: number, thread: Thread) => {
      if (!waiting.get(index)?.push(thread)) waiting.set(index, [thread]);
    };
    for (let at = from; at >= 0 && at <= text.length; at += step) {
      if (!only || at === from) wait(at, first);
      if (waiting.size === 0) return;
      const seen = new Map<Rest, Set<string>>();
      for (const { rest: place, captured } of waiting.get(at) ?? []) {
        const key = captured === given ? "" : JSON.stringify(captured);
        if (seen.get(place)?.has(key)) continue;
        seen.set(place, (seen.get(place) ?? new Set<string>()).add(key));
        if (place === "matched") yield at;
        else this.advance(place, captured, at, step, wait);
      }
      waiting.delete(at);
    }
  }

  /** Take the next part, and have each thread that comes of it wait at its index. */
  private advance(
    place: Place,
    captured: Thread["captured"],
    at: number,
    step: 1 | -1,
    wait: (index: number, thread: Thread) => void,
  ): void {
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
        const taken = text.slice(captured[part.number] as number, at);
        return wait(at, { rest, captured: { ...captured, [part.number]: taken } });
      }
      case "reference": {
        const wanted = (captured[part.number] ?? []) as readonly string[];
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

  /** One pass against a lookaround's direction finds every index where it matches. */
  private isMatch(part: Lookaround, at: number, captured: Thread["captured"]): boolean {
    if (part.refers) return !this.ends(part.inside, 1, [at, captured]).next().done;
    let indexes = this.matchesOf.get(part);
    if (!indexes) {
      indexes = new Set(this.ends(part.inside, part.kind === "ahead" ? -1 : 1));
      this.matchesOf.set(part, indexes);
    }
    return indexes.has(at);
  }
}

type Forking = Extract<Part, { kind: "group" | "repeat" }>;

function waysFrom(place: Place, part: Forking, step: 1 | -1, length: number): Rest[] {
  const rest = place.rest;
  if (part.kind === "group") {
    const number = part.number;
    const end: Rest = number ? { part: { kind: "closing", number }, rest } : rest;
    return part.branches.map((branch) => {
      const lastFirst = step > 0 ? [...branch].reverse() : branch;
      return lastFirst.reduce<Rest>((after, item) => ({ part: item, rest: after }), end);
    });
  }
  const { body, least, most } = part;
  if (most === 0) return [rest];
  // A limit that the text is too short to reach is no limit.
  if (least === 0 && most > length) return [{ part: body, rest: place }, rest];
  const fewer = { ...part, least: Math.max(least - 1, 0), most: most - 1 };
  const again: Place = { part: body, rest: { part: fewer, rest } };
  return least > 0 ? [again] : [again, rest];
}
