/** Finds where a JSON value ends or goes wrong, which `JSON.parse` does not say. */

import { ContractError } from "./errors.js";
import { isDelicate } from "./numbers.js";
/** @import { Step } from "./public.js" */

/**
 * A number that `JSON.parse` cannot be trusted with.
 * @typedef {{ written: string; path: readonly Step[] }} Delicate
 */

/**
 * "no-number" is NaN, an infinity, or a number that would be read as an infinity.
 * @typedef {(
 *   | { found: "value"; at: number; delicate: readonly Delicate[] }
 *   | { found: "bad-token" | "bad-escape" | "open-string"; at: number }
 *   | { found: "no-number"; at: number; error: ContractError }
 * )} Scan
 */

const SPACE = /[ \t\r\n]*/y;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const WORD = /true|false|null/y;
const NOT_A_NUMBER = /NaN|-?Infinity/y;
const PLAIN_CHARACTERS = /[^"\\\x00-\x1f]*/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y;

/**
 * The text that a sticky pattern matches at an offset, or "".
 * @type {(pattern: RegExp, text: string, at: number) => string}
 */
export function matchAt(pattern, text, at) {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

/** @type {(text: string, at: number) => number} */
export function afterSpace(text, at) {
  return at + matchAt(SPACE, text, at).length;
}

/**
 * Reads the value at an offset. For a whole value, `at` is its end.
 * @type {(text: string, start: number) => Scan}
 */
export function scan(text, start) {
  return new Scanner(text, start).scan();
}

class Scanner {
  #text;
  #at;
  /**
   * For each open container, the index or the still quoted key of its current member.
   * @type {Step[]}
   */
  #path = [];
  /** @type {Delicate[]} */
  #delicate = [];

  /**
   * @param {string} text
   * @param {number} start
   */
  constructor(text, start) {
    this.#text = text;
    this.#at = start;
  }

  /**
   * A loop and not a recursion, so that no depth of nesting fills the stack.
   * @returns {Scan}
   */
  scan() {
    for (;;) {
      const depth = this.#path.length;
      const stop = this.#value() ?? (this.#path.length > depth ? undefined : this.#nextMember());
      if (stop) return stop;
      this.#at = afterSpace(this.#text, this.#at);
    }
  }

  /**
   * Reads a scalar or an empty container, or enters a container.
   * @returns {Scan | undefined}
   */
  #value() {
    const first = this.#text[this.#at];
    if (first === '"') return this.#string();
    if (first !== "[" && first !== "{") return this.#bare();
    this.#at++;
    if (this.#take(first === "[" ? "]" : "}")) return undefined;
    if (first === "{") return this.#key();
    this.#path.push(0);
    return undefined;
  }

  /**
   * Leaves the containers that end here, and moves to the next member of the innermost other.
   * @returns {Scan | undefined}
   */
  #nextMember() {
    for (let step = this.#path.pop(); step !== undefined; step = this.#path.pop()) {
      if (this.#take(typeof step === "number" ? "]" : "}")) continue;
      if (!this.#take(",")) return this.#badToken();
      if (typeof step === "string") return this.#key();
      this.#path.push(step + 1);
      return undefined;
    }
    return { found: "value", at: this.#at, delicate: this.#delicate };
  }

  /** @returns {Scan | undefined} */
  #key() {
    const start = (this.#at = afterSpace(this.#text, this.#at));
    const stop = this.#text[start] === '"' ? this.#string() : this.#badToken();
    if (stop) return stop;
    this.#path.push(this.#text.slice(start, this.#at));
    return this.#take(":") ? undefined : this.#badToken();
  }

  /** @returns {Scan | undefined} */
  #string() {
    const text = this.#text;
    const start = this.#at++;
    for (;;) {
      this.#at += matchAt(PLAIN_CHARACTERS, text, this.#at).length;
      const escape = matchAt(ESCAPE, text, this.#at);
      if (!escape) break;
      this.#at += escape.length;
    }
    const next = text.slice(this.#at, this.#at + 2);
    if (next === "" || next === "\\") return { found: "open-string", at: start };
    if (next === "\\u") return { found: "bad-escape", at: this.#at + 1 };
    if (next[0] !== '"') return this.#badToken();
    this.#at++;
    return undefined;
  }

  /** @returns {Scan | undefined} */
  #bare() {
    const number = matchAt(NUMBER, this.#text, this.#at);
    const token = number || matchAt(WORD, this.#text, this.#at);
    if (!token) {
      const word = matchAt(NOT_A_NUMBER, this.#text, this.#at);
      if (!word) return this.#badToken();
      return this.#noNumber(`expected JSON, found ${word}, which is not a JSON number`);
    }
    if (/[.e]/i.test(number) && !Number.isFinite(Number(number))) {
      return this.#noNumber(`the number ${number.slice(0, 30)} is too large for binary64`);
    }
    if (number && isDelicate(number)) {
      const unquoted = (/** @type {Step} */ step) =>
        typeof step === "string" ? String(JSON.parse(step)) : step;
      this.#delicate.push({ written: number, path: this.#path.map(unquoted) });
    }
    this.#at += token.length;
    return undefined;
  }

  /**
   * Passes any white space, and then the character if it is next.
   * @type {(character: string) => boolean}
   */
  #take(character) {
    this.#at = afterSpace(this.#text, this.#at);
    if (this.#text[this.#at] !== character) return false;
    this.#at++;
    return true;
  }

  /** @returns {Scan} */
  #badToken() {
    return { found: "bad-token", at: this.#at };
  }

  /** @type {(problem: string) => Scan} */
  #noNumber(problem) {
    return { found: "no-number", at: this.#at, error: new ContractError(problem) };
  }
}
