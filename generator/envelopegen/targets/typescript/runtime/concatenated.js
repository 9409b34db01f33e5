/** The framing of values that follow one another, and may span lines or share one. */

import { asContractError } from "./errors.js";
import { Framing } from "./framing.js";
import { lineEndsIn, readJson } from "./json.js";
import { isSurelyJson } from "./prose.js";
import { afterSpace, matchAt, scan } from "./scanner.js";
import {
  decoded,
  finishedLength,
  joinedBytes,
  notUtf8,
  validLength,
  withoutByteOrderMark,
} from "./text.js";
/** @import { Piece } from "./framing.js" */
/** @import { Content } from "./public.js" */

/** A number or a word. It takes the next word too, so "2 errors" is not the number 2. */
const BARE = /[^ \t\r\n[\]{}"]+(?:[ \t]+(?!true|false|null)[\p{L}_][\p{L}\p{N}_]*)?|./uy;
const INDENT = /[ \t]*/y;
const LONGEST_TOKEN = "\\ud83d\\ude00".length;
/** An unfinished piece of up to this length is tried again after every chunk. */
const SHORT = 4096;

/** Follows a value's brackets and quotes from chunk to chunk, to see when it ends. */
class Nesting {
  #depth = 0;
  #isInString = false;
  #isInEscape = false;

  /** @type {(text: string) => boolean} */
  endsIn(text) {
    for (const character of text) {
      if (this.#isInEscape) this.#isInEscape = false;
      else if (character === '"') this.#isInString = !this.#isInString;
      else if (this.#isInString) this.#isInEscape = character === "\\";
      else if (character === "[" || character === "{") this.#depth++;
      else if (character === "]" || character === "}") this.#depth--;
      if (this.#depth === 0 && !this.#isInString) return true;
    }
    return false;
  }
}

/**
 * Values with any white space between them.
 *
 * A long unfinished value is scanned again only once it closes or has doubled in size, so time
 * stays linear, and a broken one is still found early.
 */
export class Concatenated extends Framing {
  #hasBegun = false;
  #pending = "";
  /** The line on which `#pending` starts. */
  #line = 1;
  /** @type {Uint8Array} */
  #unfinishedCharacter = new Uint8Array();
  /** @type {Nesting | undefined} */
  #nesting;
  /** How long `#pending` may grow before it is tried again. */
  #limit = 0;

  /** @type {(chunk: Content) => Iterable<Piece>} */
  *feed(chunk) {
    if (typeof chunk === "string") return yield* this.#add(chunk);
    const bytes = joinedBytes([this.#unfinishedCharacter, chunk]);
    const finished = finishedLength(bytes);
    const valid = validLength(bytes.subarray(0, finished));
    this.#unfinishedCharacter = bytes.subarray(finished);
    yield* this.#add(decoded(bytes.subarray(0, valid)));
    if (valid < finished) {
      const error = notUtf8(bytes, valid);
      yield { is: "unreadable", error, mayBeCut: false, text: "", line: this.#line };
    }
  }

  /** @returns {Iterable<Piece>} */
  end() {
    if (this.#unfinishedCharacter.length > 0) this.#pending += "\ufffd";
    return this.#pieces(true);
  }

  /** @type {(text: string) => Iterable<Piece>} */
  #add(text) {
    this.#pending += this.#hasBegun ? text : withoutByteOrderMark(text);
    this.#hasBegun ||= text !== "";
    const isClosed = this.#nesting ? this.#nesting.endsIn(text) : text.includes("\n");
    return isClosed || this.#pending.length > this.#limit ? this.#pieces(false) : [];
  }

  /** @type {(atEnd: boolean) => Iterable<Piece>} */
  *#pieces(atEnd) {
    const text = this.#pending;
    this.#nesting = undefined;
    let done = 0;
    let jsonUntil = 0; // the end of a line that is known to be JSON
    for (;;) {
      const start = afterSpace(text, done);
      // The indent stays, since it may be that of prose.
      const blankLines = text.slice(done, start);
      this.#line += lineEndsIn(blankLines);
      done += blankLines.lastIndexOf("\n") + 1;
      if (start === text.length) break;
      if (
        this.prose &&
        start >= jsonUntil &&
        (this.check.jsonDepth || !isSurelyJson(text, start))
      ) {
        jsonUntil = endOfLine(text, start);
        if (jsonUntil === text.length && !atEnd) break;
        const prose = this.asProse(text.slice(done, jsonUntil + 1), this.#line);
        if (prose) {
          yield prose;
          done = jsonUntil;
          continue;
        }
      }
      const piece = this.#value(text, start, atEnd);
      if (!piece) break;
      yield piece;
      if (piece.is === "unreadable") return;
      this.#line += lineEndsIn(piece.text);
      done = start + piece.text.length;
    }
    this.#pending = text.slice(done);
    this.#limit = this.#pending.length > SHORT ? 2 * this.#pending.length : 0;
  }

  /**
   * The value that starts here, or nothing if more text is needed.
   * @type {(text: string, start: number, atEnd: boolean) => Piece | undefined}
   */
  #value(text, start, atEnd) {
    const first = text.charAt(start);
    if (!'{["'.includes(first)) {
      const end = start + matchAt(BARE, text, start).length;
      const isLast = end + matchAt(INDENT, text, end).length === text.length;
      if (isLast && !atEnd) return undefined;
      return this.#read(text.slice(start, end), end === text.length);
    }
    const { found, at } = scan(text, start);
    if (found === "value") return this.#read(text.slice(start, at), false);
    const fault = found === "open-string" ? text.length : at;
    if (!atEnd && fault + LONGEST_TOKEN > text.length) {
      const nesting = new Nesting();
      if (!nesting.endsIn(text.slice(start))) {
        this.#nesting = nesting;
        return undefined;
      }
    }
    const end = endOfLine(text, found === "no-number" ? start : fault);
    const own = text.slice(start, end);
    return this.#read(own, atEnd && end === text.length, first === '"' ? own : text.slice(start));
  }

  /**
   * `source` has what follows a broken container too, for the error to quote.
   * @type {(text: string, mayBeCut: boolean, source?: string) => Piece}
   */
  #read(text, mayBeCut, source = text) {
    const line = this.#line;
    try {
      return { is: "value", value: readJson(source, this.bigints, line), text, line };
    } catch (error) {
      return { is: "unreadable", error: asContractError(error), mayBeCut, text, line };
    }
  }
}

/** @type {(text: string, at: number) => number} */
function endOfLine(text, at) {
  const end = text.indexOf("\n", at);
  return end < 0 ? text.length : end;
}
