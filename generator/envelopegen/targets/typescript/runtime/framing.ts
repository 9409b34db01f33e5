/** Divides what a channel holds into JSON values and lines of prose, as it arrives. */

import { type ContractError, asContractError } from "./errors.ts";
import { isBlank, readJson } from "./json.ts";
import { type MayBeRecord, ProseCheck, mixed, opensJson, withoutLineEnd } from "./prose.ts";
import { type Content, asText, decoded, joined } from "./text.ts";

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
export abstract class Framing {
  /** Whether prose may stand between the values. */
  protected readonly prose: boolean;
  protected readonly bigints: boolean;
  protected readonly check: ProseCheck;

  constructor(prose: boolean, bigints: boolean, mayBeRecord: MayBeRecord) {
    this.prose = prose;
    this.bigints = bigints;
    this.check = new ProseCheck(mayBeRecord);
  }

  /** Yields each piece that the chunks so far complete. */
  abstract feed(chunk: Content): Iterable<Piece>;
  /** Yields what is left once the stream has ended. */
  abstract end(): Iterable<Piece>;

  /** Nothing for a line that is to be read as JSON. */
  protected asProse(printed: string, line: number): Piece | undefined {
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
  /** Bytes are decoded line by line, so a cut inside a character loses no record. */
  #openLine: Content[] = [];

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
