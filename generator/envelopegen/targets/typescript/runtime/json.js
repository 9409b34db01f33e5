/** Text to JSON values, with errors that are the same in every engine. */

import { ContractError, unexpected } from "./errors.js";
import { withExactIntegers } from "./inexact.js";
import { isDelicate } from "./numbers.js";
import { afterSpace, scan } from "./scanner.js";
import { characterCount } from "./values.js";
import { firstCharacters, spell, strippedEnd } from "./wording.js";
/** @import { Scan } from "./scanner.js" */

/** A number with an exponent, or with more digits than always survive. It may be in a string. */
const DOUBTFUL_NUMBER = /(?:^|[\s:,[])(-?\d(?:[\d.]*[eE][+-]?\d+|[\d.]{15,}))/g;

/** @type {(text: string) => boolean} */
export function isBlank(text) {
  return afterSpace(text, 0) === text.length;
}

/** @type {(text: string) => number} */
export function lineEndsIn(text) {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** @type {(text: string, bigints: boolean, firstLine?: number) => unknown} */
export function readJson(text, bigints, firstLine = 1) {
  /** @type {unknown} */
  let value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw faultIn(text, firstLine) ?? error;
  }
  if (!mayHoldDelicateNumber(text)) return value;
  const stop = scan(text, afterSpace(text, 0));
  if (stop.found !== "value") throw faultIn(text, firstLine);
  return withExactIntegers(value, stop.delicate, bigints);
}

/** @type {(text: string) => boolean} */
export function isJson(text) {
  const { found, at } = scan(text, afterSpace(text, 0));
  return found === "value" && afterSpace(text, at) === text.length;
}

/** @type {(text: string) => boolean} */
function mayHoldDelicateNumber(text) {
  DOUBTFUL_NUMBER.lastIndex = 0;
  for (let match; (match = DOUBTFUL_NUMBER.exec(text));) {
    if (isDelicate(match[1] ?? "")) return true;
  }
  return false;
}

/** @type {(text: string, firstLine: number) => ContractError | undefined} */
function faultIn(text, firstLine) {
  if (isBlank(text)) return unexpected("JSON", "no output");
  const stop = scan(text, afterSpace(text, 0));
  if (stop.found === "no-number") return stop.error;
  const at = stop.found === "value" ? afterSpace(text, stop.at) : stop.at;
  if (stop.found === "value" && at === text.length) return undefined;
  if (text[at] === "\ufeff") return unexpected("JSON", "a byte-order mark");
  if (isUnfinished(text, stop)) {
    return new ContractError("expected more JSON, but the text is cut off", { kind: "cut-off" });
  }
  const before = text.slice(0, at);
  const line = strippedEnd(text).includes("\n") ? `line ${firstLine + lineEndsIn(before)}, ` : "";
  const column = characterCount(before.slice(before.lastIndexOf("\n") + 1)) + 1;
  const expected = stop.found === "value" ? "nothing after the value" : "JSON";
  const rest = firstCharacters(text.slice(at), 40);
  const cause = rest.startsWith("\x1b") ? "a terminal code in " : "";
  return unexpected(expected, `${cause}${spell(rest)} at ${line}column ${column}`);
}

/**
 * Whether the text ends where the fault is, or in the middle of that token.
 * @type {(text: string, scan: Scan) => boolean}
 */
function isUnfinished(text, { found, at }) {
  const rest = text.slice(at, at + 8);
  if (found === "value") return false;
  if (found === "open-string" || rest === "") return true;
  if (found === "bad-escape") return rest.length <= "uXXXX".length && !rest.includes('"');
  const isWord = ["true", "false", "null"].some((word) => word.startsWith(rest));
  return at > 0 && (isWord || /^(?:[-.]|e[+-]?)$/i.test(rest));
}
