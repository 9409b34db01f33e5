/** What the readers of documents and of streams share. */

import { type Channel, ContractError, asContractError, unexpected } from "./errors.ts";
import { SOME_SIGNAL, killed, wasKilled } from "./exits.ts";
import { type OutcomeRow, Outcomes, type Read, type VersionKey } from "./outcomes.ts";
import { holdsJson } from "./prose.ts";
import { type OutputFile, type RawRun, contentOf, fileNameIn } from "./runs.ts";
import { type Content, asLossyText } from "./text.ts";

/** A document, and the prose on each side of it. */
export interface Found {
  readonly read: Read;
  readonly before: string[];
  readonly after: string[];
}

/** The reader of a document that comes in place of a result, such as an error on stderr. */
export interface Fallback extends ChannelReader {
  find(run: RawRun): Found;
}

export interface ChannelTable {
  readonly command: string;
  /** The tool and its version. */
  readonly madeFor?: string;
  readonly outcomes: readonly OutcomeRow[];
  readonly channel?: Channel;
  readonly file?: OutputFile;
  /** Whether prose may stand beside the JSON. */
  readonly prose?: boolean;
  /** The keys by which a record is known inside other text. */
  readonly keys?: readonly string[];
  readonly versionKey?: VersionKey;
  readonly fallbacks?: readonly Fallback[];
}

/** Reads one channel of a command. */
export abstract class ChannelReader {
  readonly command: string;
  readonly madeFor: string | undefined;
  readonly outcomes: Outcomes;
  readonly channel: Channel;
  readonly file: OutputFile | undefined;
  readonly prose: boolean;
  readonly fallbacks: readonly Fallback[];

  constructor(table: ChannelTable) {
    this.command = table.command;
    this.madeFor = table.madeFor;
    this.outcomes = new Outcomes(table.outcomes, table.keys, table.versionKey);
    this.channel = table.channel ?? "stdout";
    this.file = table.file;
    this.prose = table.prose ?? false;
    this.fallbacks = table.fallbacks ?? [];
  }

  /** Each value and line of prose that the channel holds. */
  abstract inOrder(run: RawRun): Read[];

  content(run: RawRun): Content | undefined {
    return contentOf(run, this.channel, this.file);
  }

  /**
   * The reader of another channel that has the run's outcome.
   *
   * `isNeeded` says that the run is an error otherwise. Then a channel is also chosen if it
   * explains that error best.
   */
  fallback(run: RawRun, isNeeded: boolean): Fallback | undefined {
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

  /** The error for a channel that holds nothing. */
  nothing(expected: string, run: RawRun): ContractError {
    if (this.channel !== "file") return unexpected(expected, "no output");
    const isMissing = this.content(run) === undefined;
    return unexpected(expected, isMissing ? "no file from this run" : "an empty file");
  }

  /** The error to throw for a run. That the program was killed explains all else. */
  refusal(caught: unknown, run: RawRun, classIfKilled = ContractError): ContractError {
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

function spellFile(file: OutputFile, run: RawRun): string {
  return fileNameIn(file, run.args) || `the file of ${file.options[0]}`;
}

export function flattened({ read, before, after }: Found): Read[] {
  const asLine = (value: string) => ({ outcome: null, value });
  return [...before.map(asLine), read, ...after.map(asLine)];
}
