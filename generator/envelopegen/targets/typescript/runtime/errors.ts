/** What a reader throws. */

import { type Step, printable, spell, spellPath } from "./wording.ts";

export type Channel = "stdout" | "stderr" | "file";

/** Tells apart the faults that are not a value's failure to fit its shape. */
export type Kind =
  | "exit"
  | "killed"
  | "ambiguous"
  | "after-final"
  | "cut-off"
  | "not-utf8"
  | "mixed"
  | "version"
  | "inexact"
  | "too-deep";

export interface Details {
  readonly path?: readonly Step[];
  readonly line?: number | undefined;
  readonly command?: string | undefined;
  readonly madeFor?: string | undefined;
  readonly outcome?: string | undefined;
  readonly exitCode?: number | undefined;
  readonly stdout?: (() => string | undefined) | undefined;
  readonly stderr?: string | undefined;
  readonly channel?: Channel | undefined;
  readonly kind?: Kind | undefined;
  /** For the channel "file", words that say which file. */
  readonly file?: string | undefined;
  /** Whether the message ends with the end of stderr. */
  readonly quotesStderr?: boolean;
  readonly records?: readonly unknown[];
}

/** Output that the contract does not allow. */
export class ContractError extends Error {
  override readonly name: string = "ContractError";
  /** What is wrong, without where. */
  readonly problem: string;
  /** The keys and indexes that lead to the fault, from the document or record. */
  readonly path: readonly Step[];
  /** For a stream, the line of the record, counted from 1. */
  readonly line: number | undefined;
  readonly command: string | undefined;
  /** The outcome that the output came closest to. */
  readonly outcome: string | undefined;
  /** The run's exit status, if it was given and the program has ended. */
  readonly exitCode: number | undefined;
  /** The run's stderr, if it was given and the program has ended. */
  readonly stderr: string | undefined;
  /** Where the fault is. */
  readonly channel: Channel | undefined;
  readonly kind: Kind | undefined;
  readonly #details: Details;

  constructor(problem: string, details: Details = {}) {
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

  /** What the program printed, where the reader had it. From `follow`, the last 4 MiB. */
  get stdout(): string | undefined {
    return this.#details.stdout?.(); // A getter, so that logging the error does not print it all.
  }

  /** A copy that says more. It is a new error because a stack trace fixes the message. */
  with(details: Details): ContractError {
    const errorClass = this.constructor as typeof ContractError;
    return new errorClass(this.problem, { ...this.#details, ...details });
  }
}

/** A stream that ended before its final record, or whose program was killed. */
export class Truncated extends ContractError {
  override readonly name: string = "Truncated";
  /** The records so far: all of them from `parse`, the last 100 from `stream`. */
  readonly records: readonly unknown[];

  constructor(problem: string, details: Details = {}) {
    super(problem, details);
    this.records = details.records ?? [];
  }
}

function messageOf(problem: string, details: Details): string {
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
  // The usual cause of refused output is another version of the tool.
  if (details.madeFor && channel && kind !== "ambiguous" && kind !== "killed") {
    message += `. These models are for ${details.madeFor}`;
  }

  const stderr = details.quotesStderr ? details.stderr?.trim() : "";
  if (!stderr) return message;
  const lines = stderr
    .slice(-300)
    .split(/\r\n?|\n/)
    .slice(-3);
  return `${message}. Its stderr ends: ${printable(lines.map((text) => text.trim()).join(" | "))}`;
}

export function unexpected(expected: string, found: string, details?: Details): ContractError {
  return new ContractError(`expected ${expected}, found ${found}`, details);
}

/** Narrows what was caught, and throws on anything that is not the output's fault. */
export function asContractError(error: unknown): ContractError {
  if (error instanceof ContractError) return error;
  // Engines have no common class for a full stack.
  if (error instanceof Error && /call stack|too much recursion/i.test(error.message)) {
    return new ContractError("the value is nested too deeply", { kind: "too-deep" });
  }
  throw error;
}
