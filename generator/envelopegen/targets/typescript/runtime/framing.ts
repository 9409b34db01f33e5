/** Divides what a channel holds into JSON values and lines of prose, as it arrives. */

import { type ContractError, asContractError } from "./errors.ts";
import { isBlank, readJson } from "./json.ts";
import { opensJson, withoutLineEnd } from "./prose.ts";
import { type Content, asText, joined } from "./text.ts";

interface Printed {
  readonly text: string;
  /** The first line, counted from 1. */
  readonly line: number;
}

export interface Value extends Printed {
  readonly is: "value";
  readonly value: unknown;
}

/** Text that is neither JSON nor allowed as prose. Nothing after it is read. */
export interface Unreadable extends Printed {
  readonly is: "unreadable";
  readonly error: ContractError;
  /** Whether the stream ends in it, so that it may be the sign of a cut. */
  readonly mayBeCut: boolean;
}

export type Piece = Value | Unreadable | (Printed & { readonly is: "prose" });

/** Reads one stream. */
export interface Framing {
  /** Yields each piece that the chunks so far complete. */
  feed(chunk: Content): Iterable<Piece>;
  /** Yields what is left once the stream has ended. */
  end(): Iterable<Piece>;
}

const LINE_FEED = 0x0a;

/** One value on each line. */
export class Lines implements Framing {
  readonly #prose: boolean;
  readonly #bigints: boolean;
  #count = 0;
  /** Bytes are decoded line by line, so a cut inside a character loses no record. */
  #openLine: Content[] = [];

  constructor(prose: boolean, bigints: boolean) {
    this.#prose = prose;
    this.#bigints = bigints;
  }

  *feed(chunk: Content): Iterable<Piece> {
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

  *end(): Iterable<Piece> {
    const piece = this.#piece("");
    if (piece) yield piece.is === "unreadable" ? { ...piece, mayBeCut: true } : piece;
  }

  #piece(ending: Content): Piece | undefined {
    const content = this.#openLine.length > 0 ? joined([...this.#openLine, ending]) : ending;
    const line = ++this.#count;
    this.#openLine = [];
    let text = "";
    try {
      text = asText(content);
      if (isBlank(text)) return undefined;
      if (this.#prose && !opensJson(text)) return { is: "prose", text: withoutLineEnd(text), line };
      return { is: "value", value: readJson(text, this.#bigints), text, line };
    } catch (error) {
      return { is: "unreadable", error: asContractError(error), mayBeCut: false, text, line };
    }
  }
}
