/** Tells lines of JSON from lines of prose. */

import { afterSpace, matchAt, scan } from "./scanner.ts";

/** A line of prose that stands beside JSON, without its line end. */
export interface ProseLine {
  readonly outcome: null;
  readonly value: string;
}

/** The lines of prose around a document. */
export interface WithProse {
  readonly before: string[];
  readonly after: string[];
}

const SURELY_JSON =
  /(?:\ufeff|\x1b\[[0-9;?]*[A-Za-z]|[ \t])*(?:(?:\[[[\p{White_Space}]*)?\{|\[)\p{White_Space}*"/uy;

/**
 * Whether an object's first key or an array's first string opens here. A byte-order mark or a
 * colour code in front of it makes it damaged JSON, and not prose.
 */
export function isSurelyJson(text: string, at: number): boolean {
  return matchAt(SURELY_JSON, text, at) !== "";
}

/** Whether a line among prose is objects and arrays, or the start of them. */
export function opensJson(printed: string): boolean {
  if (isSurelyJson(printed, 0)) return true;
  const line = withoutLast(" \t\r\n", printed);
  const start = afterSpace(line, 0);
  let end = start;
  while (line[end] === "{" || line[end] === "[") {
    const { found, at } = scan(line, end);
    if (found !== "value") return found === "no-number" || at === line.length;
    end = afterSpace(line, at);
  }
  return end > start && end === line.length;
}

/** Whether any line opens JSON. */
export function holdsJson(text: string): boolean {
  return text.split("\n").some(opensJson);
}

export function withoutLineEnd(line: string): string {
  return withoutLast("\r\n", line);
}

function withoutLast(characters: string, text: string): string {
  let end = text.length;
  while (end > 0 && characters.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}
