/** Tells lines of JSON from lines of prose, and finds the JSON that prose would hide. */

import { unexpected } from "./errors.js";
import { isJson } from "./json.js";
import { afterSpace, matchAt, scan } from "./scanner.js";
import { withoutByteOrderMark } from "./text.js";
import { spell } from "./wording.js";
/** @import { ContractError } from "./errors.js" */

/**
 * Whether a JSON value could be one of a channel's records, or its document.
 * @typedef {(value: unknown) => boolean} MayBeRecord
 */

const SURELY_JSON = /[ \t]*(?:(?:\[[[\p{White_Space}]*)?\{|\[)\p{White_Space}*"/uy;

const COLOUR = /\x1b\[[0-9;:]*m/g;
const TERMINAL_CODE = /* @__PURE__ */ anyOf(
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-z]/.source, // moves the cursor or erases
  /\x1b[\]PX^_][^\x07\x1b]*(?:\x07|\x1b\\)/.source, // carries a text, such as a title
  /\x1b[ -/]*[0-z]/.source,
  /[\x00-\x08\x0a-\x1f\x7f\ufeff]/.source,
);

const STRING = /(?<!\\)"[^"\\]*(?:\\.[^"\\]*)*"/.source;
const SCALAR = /(?:-?[0-9][0-9.eE+-]*|true|false|null)/.source;
/** An `opening` is a bracket that JSON follows, unlike that of `[INFO]` or `{name}`. */
const TOKEN = /* @__PURE__ */ anyOf(
  String.raw`(?<key>${STRING})[ \t]*:(?=[ \t]*(?:["[{]|${SCALAR}|$))`,
  String.raw`${STRING}(?=[ \t]*(?:[,\]}]|$))`, // Its brackets do not count.
  String.raw`(?<opening>\{(?=[ \t]*["}])`,
  String.raw`\[(?=[ \t]*(?:${SCALAR}[ \t]*(?:,[ \t]*|(?=\]|$)))*(?:["[\]{]|$))`,
  String.raw`^\[(?![^\]]*\]))`,
  String.raw`[[\]{}]`,
);
/** Such as `[INFO]` or `[1/2]`: it has a character that JSON has only in strings. */
const LABEL = /\[[-+.,0-9 \tEINaefilnrstuy]*[^-+.,0-9 \tEINaefilnrstuy[\]{}"\x00-\x1f][^[\]{}"]*\]/
  .source;
/** Most prose: its only brackets are those of labels and terminal codes. */
const PLAIN = /* @__PURE__ */ new RegExp(
  String.raw`^(?!(?:[ \t\r]|${COLOUR.source})*[",])` +
    String.raw`[^[\]{}]*(?:(?:(?<=\x1b)\[|(?<!\x1b)${LABEL})[^[\]{}]*)*$`,
);
const REST_OF_A_VALUE = /^[ \t]*(?:,|[\]}][ \t\]},]*$)/;

/** @type {(...patterns: string[]) => RegExp} */
function anyOf(...patterns) {
  return new RegExp(patterns.join("|"), "gs");
}

/**
 * Whether an object's first key or an array's first string opens here.
 * @type {(text: string, at: number) => boolean}
 */
export function isSurelyJson(text, at) {
  return matchAt(SURELY_JSON, text, at) !== "";
}

/**
 * Whether a line among prose is objects and arrays, or the start of them.
 * @type {(printed: string) => boolean}
 */
export function opensJson(printed) {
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

/**
 * The stretches of a line. A code that is no colour may put the cursor anywhere.
 * @type {(line: string) => string[]}
 */
function withoutTerminalCodes(line) {
  return line.replace(COLOUR, "").split(TERMINAL_CODE);
}

/**
 * Follows the lines of prose on one channel, so that they hide no JSON.
 *
 * Nothing in the text tells a record that is glued to "Scanning... " from a value that a log
 * message quotes. So prose may quote only JSON that could not be a record.
 */
export class ProseCheck {
  #mayBeRecord;
  /** @type {string[]} The brackets that would close the open ones. */
  #closers = [];
  /** How many brackets were open once the unfinished JSON had begun, or else 0. */
  jsonDepth = 0;
  /** The text of that JSON so far. */
  #quoted = "";

  /** @param {MayBeRecord} mayBeRecord */
  constructor(mayBeRecord) {
    this.#mayBeRecord = mayBeRecord;
  }

  /**
   * A quick test. A line that passes is prose, and needs no other.
   * @type {(line: string) => boolean}
   */
  isPlain(line) {
    return this.#closers.length === 0 && PLAIN.test(line);
  }

  /**
   * Why the next line, with any line end, is not prose.
   * @type {(line: string) => ContractError | undefined}
   */
  faultIn(line) {
    const text = withoutLineEnd(line);
    const stretches = withoutTerminalCodes(text);
    const visible = stretches.join("");
    const wasInside = this.jsonDepth > 0;
    const isRest = this.#closers.length === 0 && REST_OF_A_VALUE.test(visible);
    const hasRecord = this.hasRecord(visible);
    const showsJson = opensJson(visible) || stretches.some((stretch) => isSurelyJson(stretch, 0));
    if (isRest || (wasInside && showsJson)) return mixed("a part of a larger JSON value", text);
    if (showsJson || hasRecord) {
      return mixed(`JSON mixed with ${visible === text ? "other text" : "terminal codes"}`, text);
    }
    if (this.jsonDepth && !line.endsWith("\n")) return mixed("JSON that is cut off", text);
    return undefined;
  }

  /**
   * Follows the brackets of the next line, which has no terminal codes.
   * @type {(visible: string) => boolean}
   */
  hasRecord(visible) {
    const closers = this.#closers;
    const line = withoutLast(" \t", visible).replace(/^[ \t]+/, "");
    let start = 0;
    let found = false;
    for (const { 0: token, index, groups: { key, opening } = {} } of line.matchAll(TOKEN)) {
      if (key && (closers.length > 0 || index === 0)) {
        // A key gives away a record that is torn, or that misses its shape.
        found ||= this.#mayBeRecord({ [key.slice(1, -1)]: null });
        if (closers.length > 0 && !this.jsonDepth) {
          [this.jsonDepth, this.#quoted, start] = [closers.length, "{", index];
        }
      } else if (opening && !this.jsonDepth) {
        closers.push(token === "{" ? "}" : "]");
        [this.jsonDepth, this.#quoted, start] = [closers.length, "", index];
      } else if (token === "{" || (token === "[" && this.jsonDepth)) {
        closers.push(token === "{" ? "}" : "]");
      } else if (token === closers.at(-1)) {
        closers.pop();
        if (closers.length >= this.jsonDepth) continue;
        this.jsonDepth = 0;
        const quoted = this.#quoted + line.slice(start, index + 1);
        // Before more words, `[1]` and `[ ]` are a footnote and a tick box.
        if (quoted.includes('"') || index + 1 === line.length) {
          found ||= isJson(quoted) && this.#mayBeRecord(JSON.parse(quoted));
        }
      }
    }
    if (this.jsonDepth) this.#quoted += line.slice(start);
    return found;
  }
}

/** @type {(what: string, line: string) => ContractError} */
export function mixed(what, line) {
  const found = `${what}: ${spell(line)}`;
  return unexpected("each JSON value on its own", found, { kind: "mixed" });
}

/**
 * Whether any line is not prose.
 * @type {(text: string, mayBeRecord: MayBeRecord) => boolean}
 */
export function holdsJson(text, mayBeRecord) {
  const check = new ProseCheck(mayBeRecord);
  const isNotProse = (/** @type {string} */ line) => opensJson(line) || check.faultIn(line);
  return linesOf(text).some((line) => !check.isPlain(line) && isNotProse(line));
}

/**
 * Whether a text has, anywhere in it, JSON that could be a record.
 * @type {(text: string, mayBeRecord: MayBeRecord) => boolean}
 */
export function holdsRecord(text, mayBeRecord) {
  const check = new ProseCheck(mayBeRecord);
  const hasRecord = (/** @type {string} */ line) =>
    check.hasRecord(withoutTerminalCodes(line).join(""));
  return linesOf(text).some((line) => !check.isPlain(line) && hasRecord(line));
}

/** @type {(text: string) => string[]} */
function linesOf(text) {
  return withoutByteOrderMark(text).match(/[^\n]+\n?/g) ?? [];
}

/** @type {(line: string) => string} */
export function withoutLineEnd(line) {
  return withoutLast("\r\n", line);
}

/** @type {(characters: string, text: string) => string} */
function withoutLast(characters, text) {
  let end = text.length;
  while (end > 0 && characters.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}
