/** Reads a channel that holds a stream of records, in any framing. */

import { ChannelReader } from "./channels.js";
import { ContractError, Truncated, asContractError } from "./errors.js";
import { SOME_SIGNAL, killed } from "./exits.js";
import { settleNumbers } from "./inexact.js";
import { Misfit } from "./misfits.js";
import { Reading } from "./reading.js";
import { Records } from "./records.js";
import { resumable } from "./resuming.js";
import { readOptionsIn, runOf } from "./runs.js";
import { ANY } from "./shapes.js";
import { mayTolerate, reported, salvaged } from "./tolerance.js";
/** @import { ChannelTable } from "./channels.js" */
/** @import { Details } from "./errors.js" */
/** @import { Framing } from "./framing.js" */
/** @import { Read } from "./outcomes.js" */
/** @import { MayBeRecord } from "./prose.js" */
/** @import { ChunkSource, Content, Eventual } from "./public.js" */
/** @import { ReadOptions, StreamOptions, ToleranceOptions } from "./public.js" */
/** @import { Verdict } from "./reading.js" */
/** @import { RecordTable } from "./records.js" */
/** @import { RawRun } from "./runs.js" */

/**
 * `aside`: It stands beside the command's own channel, and may be empty at any exit status.
 * `ends`: Without a final record, it is cut off.
 * @typedef {ChannelTable & RecordTable & {
 *   framing: new (prose: boolean, bigints: boolean, mayBeRecord: MayBeRecord) => Framing;
 *   aside?: boolean;
 *   ends?: boolean;
 * }} StreamTable
 */

const KEPT_RECORDS = 100;

export class StreamReader extends ChannelReader {
  /** @param {StreamTable} table */
  constructor(table) {
    super(table);
    this.framing = table.framing;
    this.aside = table.aside ?? false;
    this.ends = table.ends ?? false;
    this.records = new Records(this.outcomes, table);
  }

  /** @type {(run: RawRun) => Read[]} */
  parse(run) {
    return this.inOrder(run);
  }

  /** @type {(value: unknown, exitCode?: number, options?: ToleranceOptions) => Read} */
  fromValue(value, exitCode, options) {
    try {
      if (exitCode === SOME_SIGNAL) throw killed(exitCode);
      const { name, final } = this.records.choose(value);
      return final ? this.records.finals(value).read(value, exitCode) : { outcome: name, value };
    } catch (error) {
      const run = { ...options, exitCode };
      try {
        const isFinal = asContractError(error).kind === "exit";
        const read = !isFinal && this.toleratedRecord(error, value, run, this.placeIn(run));
        return read || this.tolerated(error, this.records.finals(value), value, run);
      } catch (refused) {
        throw this.refusal(refused, run);
      }
    }
  }

  /**
   * What `strict: false` makes of a refused record. For a final one it gives nothing, since the
   * exit status has a say. Or else it throws the record's error.
   * @type {(caught: unknown, value: unknown, run: RawRun, place: Details) => Read | undefined}
   */
  toleratedRecord(caught, value, run, place) {
    const error = asContractError(caught);
    if (!mayTolerate(error)) throw error;
    if (run.strict !== false) throw error.with({ isTolerable: true });
    const possible = this.records.possible(value);
    if (possible.length > 0 && possible.every(({ final }) => final)) return undefined;
    const [only, ...others] = possible;
    const result = only && others.length === 0 && salvaged(only, value, undefined, place);
    if (result) return reported(result, run);
    settleNumbers(ANY, value);
    const problem = error.with(place);
    const read = { outcome: undefined, value: new Misfit(value, () => problem) };
    return reported({ read, problems: [problem] }, run);
  }

  /**
   * Whether a value is a record that ends the stream.
   * @type {(value: unknown) => boolean}
   */
  isFinal(value) {
    return this.records.finals(value).json.some((outcome) => outcome.fits(value));
  }

  /** @type {(run: RawRun) => Read[]} */
  inOrder(run) {
    /** @type {Read[]} */
    const records = [];
    const reading = new Reading(this, run.exitCode !== undefined, run);
    const keep = (/** @type {Verdict} */ verdict) => {
      if (verdict instanceof ContractError) throw verdict;
      records.push(verdict);
    };
    try {
      for (const verdict of reading.feed(this.content(run) ?? "")) keep(verdict);
      for (const verdict of reading.flush()) keep(verdict);
      for (const verdict of reading.end(run)) keep(verdict);
      return records;
    } catch (error) {
      throw this.refusal(error, run, Truncated).with({ records });
    }
  }

  /** @type {(source: ChunkSource, options?: StreamOptions<boolean>) => AsyncGenerator<unknown>} */
  stream(source, options = {}) {
    const { exitCode, stderr } = options;
    if (typeof source === "string" || ArrayBuffer.isView(source)) {
      throw new TypeError("stream takes chunks, such as a pipe; give whole output to parse");
    }
    const live = new LiveStream(this, exitCode !== undefined, options);
    const chunks = chunksOf(source);
    /** @type {ContractError | undefined} */
    let abandoned;

    /** @returns {AsyncIterable<Verdict[]>} */
    async function* batches() {
      const known = typeof exitCode === "number" ? { exitCode } : {};
      for await (const chunk of chunks) yield* live.feed(chunk, known);
      if (abandoned) throw abandoned;
      yield* live.flush(known);
      const rest = { exitCode: await settled(exitCode), stderr: await settled(stderr) };
      yield* live.end(runOf(undefined, { ...options, ...rest }));
    }

    /** @type {(reason: ContractError) => Promise<void>} */
    async function abandon(reason) {
      if (Symbol.iterator in source) return; // No program waits behind an array.
      abandoned = reason;
      await chunks.return(undefined);
    }

    return resumable(batches(), { ends: this.ends, abandon });
  }
}

/** The steps of a `Reading`. Each takes what is known of the run, to complete its errors. */
export class LiveStream {
  #reader;
  /** @type {Read[]} */
  #recent = [];

  /**
   * @param {StreamReader} reader
   * @param {boolean} hasStatus
   * @param {ReadOptions<boolean>} options
   */
  constructor(reader, hasStatus, options) {
    this.reading = new Reading(reader, hasStatus, readOptionsIn(options));
    this.#reader = reader;
  }

  /** @type {(chunk: Content, run: RawRun) => Iterable<Verdict[]>} */
  feed(chunk, run) {
    return this.#batch(() => this.reading.feed(chunk), run);
  }

  /** @type {(run: RawRun) => Iterable<Verdict[]>} */
  flush(run) {
    return this.#batch(() => this.reading.flush(), run);
  }

  /** @type {(run: RawRun) => Iterable<Verdict[]>} */
  end(run) {
    return this.#batch(() => this.reading.end(run), run);
  }

  /**
   * Yields one batch. If `onProblem` throws, the records before that come first.
   * @type {(step: () => Iterable<Verdict>, run: RawRun) => Iterable<Verdict[]>}
   */
  *#batch(step, run) {
    /** @type {Verdict[]} */
    const verdicts = [];
    const refuse = (/** @type {ContractError} */ error) => {
      const records = [...this.#recent];
      verdicts.push(this.#reader.refusal(error, run, Truncated).with({ records }));
    };
    try {
      for (const verdict of step()) {
        if (verdict instanceof ContractError) {
          refuse(verdict);
        } else {
          verdicts.push(verdict);
          if (this.#recent.push(verdict) > KEPT_RECORDS) this.#recent.shift();
        }
      }
    } catch (error) {
      refuse(asContractError(error));
    } finally {
      yield verdicts;
    }
  }
}

/**
 * @template {number | null | Content} T
 * @param {Eventual<T> | undefined} value
 * @returns {Promise<T | undefined>}
 */
async function settled(value) {
  return typeof value === "function" ? value() : value;
}

/**
 * Not every browser can iterate over a `ReadableStream`.
 * @type {(source: ChunkSource) => AsyncGenerator<Content>}
 */
async function* chunksOf(source) {
  if (!("getReader" in source)) return yield* source;
  const reader = source.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}
