/** What a reader throws. */

import { printable, spell, spellPath } from "./wording.js";
/** @import { Channel, Kind, Step } from "./public.js" */
/** @import * as Public from "./public.js" */

/**
 * @typedef {object} Details
 * @property {readonly Step[]} [path]
 * @property {number | undefined} [line]
 * @property {string | undefined} [command]
 * @property {string | undefined} [madeFor]
 * @property {string | undefined} [outcome]
 * @property {number | undefined} [exitCode]
 * @property {(() => string | undefined) | undefined} [stdout]
 * @property {string | undefined} [stderr]
 * @property {Channel | undefined} [channel]
 * @property {Kind | undefined} [kind]
 * @property {string | undefined} [file] For the channel "file", words that say which file.
 * @property {string} [found] The second half of the problem, where it has two.
 * @property {boolean} [quotesStderr] Whether the message ends with the end of stderr.
 * @property {boolean} [isTolerable] Whether `strict: false` would have gone on.
 * @property {readonly unknown[]} [records]
 */

/** What is found where a program has left no output. */
const NOTHING = ["no output", "no file from this run", "an empty file"];

/** @implements {Public.ContractError} */
export class ContractError extends Error {
  name = "ContractError";
  line; // Bun gives every error a hidden `line`, which only a field replaces.
  #details;

  /**
   * @param {string} problem
   * @param {Details} details
   */
  constructor(problem, details = {}) {
    super(messageOf(problem, details));
    this.problem = problem;
    this.path = details.path ?? [];
    this.line = details.line;
    this.command = details.command;
    this.outcome = details.outcome;
    this.exitCode = details.exitCode;
    this.stderr = details.stderr;
    this.channel = details.channel;
    this.kind = details.kind;
    this.#details = details;
  }

  get stdout() {
    return this.#details.stdout?.(); // A getter, so that logging the error does not print it all.
  }

  /**
   * A copy that says more. It is a new error because a stack trace fixes the message.
   * @type {(details: Details) => ContractError}
   */
  with(details) {
    const errorClass = /** @type {typeof ContractError} */ (this.constructor);
    return new errorClass(this.problem, { ...this.#details, ...details });
  }
}

/** @implements {Public.Truncated} */
export class Truncated extends ContractError {
  name = "Truncated";

  /**
   * @param {string} problem
   * @param {Details} details
   */
  constructor(problem, details = {}) {
    super(problem, { ...details, madeFor: undefined }); // No version explains a cut.
    this.records = details.records ?? [];
  }
}

export class CannotStart extends ContractError {
  name = "CannotStart";
}

export class TimedOut extends ContractError {
  name = "TimedOut";
}

/** @type {(problem: string, details: Details) => string} */
function messageOf(problem, details) {
  const { channel, kind, line, path = [], command, outcome, exitCode } = details;
  const places = [];
  if (channel && (channel !== "stdout" || kind === "cut-off")) places.push(details.file ?? channel);
  if (line) places.push(`line ${line}`);
  if (path.length > 0) places.push(spellPath(path));
  let message = [...places, problem].join(": ");

  // Where no outcome came close, the status is the best clue to what happened.
  const isClue = exitCode && kind !== "exit" && kind !== "killed";
  const status = isClue ? `, exit status ${exitCode}` : "";
  if (command) message += ` (${command}${outcome ? `, outcome ${spell(outcome)}` : status})`;
  // The usual cause of refused output is another version of the tool. That of missing output is not.
  const isMissing = kind === "killed" || kind === "cut-off" || NOTHING.includes(details.found ?? "");
  if (details.madeFor && channel && kind !== "ambiguous" && !isMissing) {
    message += `. These models are for ${details.madeFor}`;
  }
  if (details.isTolerable) message += ". Try strict: false to read the rest";

  const stderr = details.quotesStderr ? details.stderr?.trim() : "";
  if (!stderr) return message;
  const lines = stderr
    .slice(-300)
    .split(/\r\n?|\n/)
    .slice(-3);
  return `${message}. Its stderr ends: ${printable(lines.map((text) => text.trim()).join(" | "))}`;
}

/** @type {(expected: string, found: string, details?: Details) => ContractError} */
export function unexpected(expected, found, details) {
  return new ContractError(`expected ${expected}, found ${found}`, { ...details, found });
}

/**
 * Narrows what was caught, and throws on anything that is not the output's fault.
 * @type {(error: unknown) => ContractError}
 */
export function asContractError(error) {
  if (error instanceof ContractError) return error;
  // Engines have no common class for a full stack.
  if (error instanceof Error && /call stack|too much recursion/i.test(error.message)) {
    return new ContractError("the value is nested too deeply", { kind: "too-deep" });
  }
  throw error;
}
