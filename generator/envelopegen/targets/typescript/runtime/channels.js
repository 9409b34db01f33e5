/** What the readers of documents and of streams share. */

import { ContractError, asContractError, unexpected } from "./errors.js";
import { SOME_SIGNAL, allows, killed, wasKilled } from "./exits.js";
import { Outcomes } from "./outcomes.js";
import { holdsJson } from "./prose.js";
import { contentOf, fileNameIn } from "./runs.js";
import { asLossyText } from "./text.js";
import { mayTolerate, reported, salvaged, toldOutcome } from "./tolerance.js";
/** @import { Details } from "./errors.js" */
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
      return error.with(this.placeIn(run));
    }
    const { channel, file, ...ofRun } = this.placeIn(run);
    return error.with(ofRun);
  }

  /**
   * What an error says of the run and the channel.
   * @type {(run: RawRun) => Details}
   */
  placeIn(run) {
    return {
      command: this.command,
      madeFor: this.madeFor,
      channel: this.channel,
      file: this.file && spellFile(this.file, run),
      exitCode: run.exitCode === SOME_SIGNAL ? undefined : run.exitCode,
      stdout: () => (run.stdout === undefined ? undefined : asLossyText(run.stdout)),
      stderr: run.stderr === undefined ? undefined : asLossyText(run.stderr),
    };
  }

  /**
   * What `strict: false` makes of a refused document or final record. Or else throws its error.
   *
   * A record that `isGiven` to the consumer already cannot become another outcome.
   * @param {unknown} caught
   * @param {Outcomes} outcomes
   * @param {unknown} value
   * @param {RawRun} run
   * @param {{ line?: number; isGiven?: boolean }} record
   * @returns {Read}
   */
  tolerated(caught, outcomes, value, run, { line, isGiven } = {}) {
    const error = asContractError(caught);
    const code = run.exitCode;
    const outcome = mayTolerate(error) ? toldOutcome(outcomes.json, value, code) : undefined;
    if (!outcome || (isGiven && !outcome.fits(value))) throw error;
    // Another channel has the outcome, or was not given.
    if (!allows(outcome.exits(value), code) && this.fallback(run, false)) throw error;
    if (run.strict !== false) throw error.with({ isTolerable: true });
    const result = salvaged(outcome, value, code, { ...this.placeIn(run), line });
    if (!result) throw error;
    return reported(result, run);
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
