/** Divides what a channel holds into JSON values and lines of prose, as it arrives. */

import { asContractError } from "./errors.js";
import { isBlank, readJson } from "./json.js";
import { ProseCheck, mixed, opensJson, withoutLineEnd } from "./prose.js";
import { asText, decoded, joined } from "./text.js";
/** @import { ContractError } from "./errors.js" */
/** @import { MayBeRecord } from "./prose.js" */
/** @import { Content } from "./public.js" */

/**
 * @typedef {object} Printed
 * @property {string} text
 * @property {number} line The first line, counted from 1.
 */

/** @typedef {Printed & { is: "value"; value: unknown }} Value */

/**
 * Text that is neither JSON nor allowed as prose. Nothing after it is read.
 * `mayBeCut`: Whether the stream ends in it, so that it may be the sign of a cut.
 * @typedef {Printed & {
 *   is: "unreadable";
 *   error: ContractError;
 *   mayBeCut: boolean;
 * }} Unreadable
 */

/** @typedef {Value | Unreadable | (Printed & { is: "prose" })} Piece */

/**
 * Reads one stream.
 * @abstract
 */
export class Framing {
  /** Whether prose may stand between the values. */
  prose;

  /**
   * @param {boolean} prose
   * @param {boolean} bigints
   * @param {MayBeRecord} mayBeRecord
   */
  constructor(prose, bigints, mayBeRecord) {
    this.prose = prose;
    this.bigints = bigints;
    this.check = new ProseCheck(mayBeRecord);
  }

  /**
   * Yields each piece that the chunks so far complete.
   * @type {(chunk: Content) => Iterable<Piece>}
   */
  feed(_chunk) {
    throw new TypeError("a subclass has this method");
  }

  /**
   * Yields what is left once the stream has ended.
   * @returns {Iterable<Piece>}
   */
  end() {
    throw new TypeError("a subclass has this method");
  }

  /**
   * Nothing for a line that is to be read as JSON.
   * @type {(printed: string, line: number) => Piece | undefined}
   */
  asProse(printed, line) {
    const text = withoutLineEnd(printed);
    if (this.prose && this.check.isPlain(printed)) return { is: "prose", text, line };
    if (!this.check.jsonDepth && (!this.prose || opensJson(printed))) return undefined;
    const fault = this.check.faultIn(printed);
    if (this.prose && !fault) return { is: "prose", text, line };
    const error = fault ?? mixed("a part of a larger JSON value", text);
    return { is: "unreadable", error, mayBeCut: !printed.endsWith("\n"), text, line };
  }
}

const LINE_FEED = 0x0a;

/** One value on each line. */
export class Lines extends Framing {
  #count = 0;
  /**
   * Bytes are decoded line by line, so a cut inside a character loses no record.
   * @type {Content[]}
   */
  #openLine = [];

  /** @type {(chunk: Content) => Iterable<Piece>} */
  *feed(chunk) {
    const isText = typeof chunk === "string";
    for (let start = 0; start < chunk.length;) {
      const end = 1 + (isText ? chunk.indexOf("\n", start) : chunk.indexOf(LINE_FEED, start));
      if (end === 0) {
        // A copy, because the caller may fill its buffer again.
        this.#openLine.push(isText ? chunk.slice(start) : new Uint8Array(chunk.subarray(start)));
        return;
      }
      const piece = this.#piece(isText ? chunk.slice(start, end) : chunk.subarray(start, end));
      if (piece) yield piece;
      start = end;
    }
  }

  /** @returns {Iterable<Piece>} */
  *end() {
    const piece = this.#piece("");
    if (piece) yield piece.is === "unreadable" ? { ...piece, mayBeCut: true } : piece;
  }

  /** @type {(ending: Content) => Piece | undefined} */
  #piece(ending) {
    const content = this.#openLine.length > 0 ? joined([...this.#openLine, ending]) : ending;
    const line = ++this.#count;
    this.#openLine = [];
    let text = "";
    try {
      text = line === 1 ? asText(content) : decoded(content);
      if (isBlank(text)) return undefined;
      const prose = this.asProse(text, line);
      return prose ?? { is: "value", value: readJson(text, this.bigints), text, line };
    } catch (error) {
      // A reader that goes on must not take the lines of an indented value for records.
      if (/[[{]\s*$/.test(text)) this.check.faultIn(text);
      return { is: "unreadable", error: asContractError(error), mayBeCut: false, text, line };
    }
  }
}
