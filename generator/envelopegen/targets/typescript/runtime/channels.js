/** What the readers of documents and of streams share. */

import { ContractError, asContractError, unexpected } from "./errors.js";
import { SOME_SIGNAL, killed, wasKilled } from "./exits.js";
import { Outcomes } from "./outcomes.js";
import { holdsJson } from "./prose.js";
import { contentOf, fileNameIn } from "./runs.js";
import { asLossyText } from "./text.js";
/** @import { OutcomeRow, Read, VersionKey } from "./outcomes.js" */
/** @import { Channel, Content } from "./public.js" */
/** @import { OutputFile, RawRun } from "./runs.js" */

/**
 * A document, and the prose on each side of it.
 * @typedef {{ read: Read; before: string[]; after: string[] }} Found
 */

/**
 * The reader of a document that comes in place of a result, such as an error on stderr.
 * @typedef {ChannelReader & { find(run: RawRun): Found }} Fallback
 */

/**
 * @typedef {object} ChannelTable
 * @property {string} command
 * @property {string} [madeFor] The tool and its version.
 * @property {readonly OutcomeRow[]} outcomes
 * @property {Channel} [channel]
 * @property {OutputFile} [file]
 * @property {boolean} [prose] Whether prose may stand beside the JSON.
 * @property {readonly string[]} [keys] The keys by which a record is known inside other text.
 * @property {VersionKey} [versionKey]
 * @property {readonly Fallback[]} [fallbacks]
 */

/**
 * Reads one channel of a command.
 * @abstract
 */
export class ChannelReader {
  /** @param {ChannelTable} table */
  constructor(table) {
    this.command = table.command;
    this.madeFor = table.madeFor;
    this.outcomes = new Outcomes(table.outcomes, table.keys, table.versionKey);
    this.channel = table.channel ?? "stdout";
    this.file = table.file;
    this.prose = table.prose ?? false;
    this.fallbacks = table.fallbacks ?? [];
  }

  /**
   * Each value and line of prose that the channel holds.
   * @type {(run: RawRun) => Read[]}
   */
  inOrder(_run) {
    throw new TypeError("a subclass has this method");
  }

  /** @type {(run: RawRun) => Content | undefined} */
  content(run) {
    return contentOf(run, this.channel, this.file);
  }

  /**
   * The reader of another channel that has the run's outcome.
   *
   * `isNeeded` says that the run is an error otherwise. Then a channel is also chosen if it
   * explains that error best.
   * @type {(run: RawRun, isNeeded: boolean) => Fallback | undefined}
   */
  fallback(run, isNeeded) {
    const code = run.exitCode;
    for (const other of this.fallbacks) {
      const isAllowed = other.outcomes.allow(code);
      if (other.channel !== "file" && run[other.channel] === undefined) {
        // It throws the error that asks for stderr.
        if (isAllowed && code !== undefined && other.channel === "stderr") return other;
      } else if (isAllowed || isNeeded) {
        if (holdsJson(asLossyText(other.content(run) ?? ""), other.outcomes.mayPrint)) return other;
      }
    }
    if (!isNeeded || this.outcomes.allow(code)) return undefined;
    return this.fallbacks.find((other) => other.outcomes.allow(code));
  }

  /**
   * The error for a channel that holds nothing.
   * @type {(expected: string, run: RawRun) => ContractError}
   */
  nothing(expected, run) {
    if (this.channel !== "file") return unexpected(expected, "no output");
    const isMissing = this.content(run) === undefined;
    return unexpected(expected, isMissing ? "no file from this run" : "an empty file");
  }

  /**
   * The error to throw for a run. That the program was killed explains all else.
   * @type {(caught: unknown, run: RawRun, classIfKilled?: typeof ContractError) => ContractError}
   */
  refusal(caught, run, classIfKilled = ContractError) {
    const { exitCode } = run;
    let error = asContractError(caught);
    const isListed = [this, ...this.fallbacks].some((reader) => reader.outcomes.allow(exitCode));
    if (exitCode !== undefined && wasKilled(exitCode) && !isListed && error.kind !== "version") {
      error = killed(exitCode, classIfKilled);
    } else if (error.channel === undefined && error.kind !== "killed") {
      error = error.with({ channel: this.channel, file: this.file && spellFile(this.file, run) });
    }
    const stderr = run.stderr === undefined ? undefined : asLossyText(run.stderr);
    const stdout = () => (run.stdout === undefined ? undefined : asLossyText(run.stdout));
    const status = exitCode === SOME_SIGNAL ? undefined : exitCode;
    const { command, madeFor } = this;
    return error.with({ command, madeFor, exitCode: status, stdout, stderr });
  }
}

/** @type {(file: OutputFile, run: RawRun) => string} */
function spellFile(file, run) {
  return fileNameIn(file, run.args) || `the file of ${file.options[0]}`;
}

/** @type {(found: Found) => Read[]} */
export function flattened({ read, before, after }) {
  const asLine = (/** @type {string} */ value) => ({ outcome: null, value });
  return [...before.map(asLine), read, ...after.map(asLine)];
}
