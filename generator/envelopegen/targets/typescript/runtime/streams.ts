/** Reads a channel that holds a stream of records, in any framing. */

import { ChannelReader, type ChannelTable } from "./channels.ts";
import { ContractError, Truncated, asContractError } from "./errors.ts";
import { SOME_SIGNAL, killed } from "./exits.ts";
import type { Framing } from "./framing.ts";
import type { NumberOptions } from "./numbers.ts";
import type { Read } from "./outcomes.ts";
import type { MayBeRecord } from "./prose.ts";
import { Reading, type Verdict } from "./reading.ts";
import { type RecordTable, Records } from "./records.ts";
import { resumable } from "./resuming.ts";
import { type RawRun, runOf } from "./runs.ts";
import type { Content } from "./text.ts";

/** Text or bytes, cut anywhere: a Node stream, a `ReadableStream` or an array. */
export type ChunkSource = AsyncIterable<Content> | Iterable<Content> | ReadableStream<Content>;

/** A value, a promise of it, or a function that is called when the chunks end. */
type Eventual<T> = T | PromiseLike<T> | (() => T | PromiseLike<T>);

export interface StreamOptions<Big extends boolean = false> extends NumberOptions<Big> {
  /** For a program that a signal has killed, the signal's number with a minus sign, or null. */
  readonly exitCode?: Eventual<number | null> | undefined;
  readonly stderr?: Eventual<Content> | undefined;
}

export interface StreamTable extends ChannelTable, RecordTable {
  readonly framing: new (prose: boolean, bigints: boolean, mayBeRecord: MayBeRecord) => Framing;
  /** It stands beside the command's own channel, and may be empty at any exit status. */
  readonly aside?: boolean;
  /** Without a final record, it is cut off. */
  readonly ends?: boolean;
}

const KEPT_RECORDS = 100;

/** `Item` is the union of the outcomes and any prose, which the table's checks vouch for. */
export class StreamReader<Item extends Read> extends ChannelReader {
  readonly framing: StreamTable["framing"];
  readonly aside: boolean;
  readonly ends: boolean;
  readonly records: Records;

  constructor(table: StreamTable) {
    super(table);
    this.framing = table.framing;
    this.aside = table.aside ?? false;
    this.ends = table.ends ?? false;
    this.records = new Records(this.outcomes, table);
  }

  parse(run: RawRun): Item[] {
    return this.inOrder(run) as Item[];
  }

  fromValue(value: unknown, exitCode: number | undefined): Exclude<Item, { outcome: null }> {
    try {
      if (exitCode === SOME_SIGNAL) throw killed(exitCode);
      const { name, final } = this.records.choose(value);
      const read = final
        ? this.records.finals(value).read(value, exitCode)
        : { outcome: name, value };
      return read as Exclude<Item, { outcome: null }>;
    } catch (error) {
      throw this.refusal(error, { exitCode });
    }
  }

  /** Whether a value is a record that ends the stream. */
  isFinal(value: unknown): boolean {
    return this.records.finals(value).json.some(({ check }) => !check(value));
  }

  override inOrder(run: RawRun): Read[] {
    const records: Read[] = [];
    const reading = new Reading(this, run.exitCode !== undefined, run.bigints);
    const keep = (verdict: Verdict) => {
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

  stream(source: ChunkSource, options: StreamOptions<boolean> = {}): AsyncGenerator<Item> {
    const { exitCode, stderr, bigints } = options;
    if (typeof source === "string" || ArrayBuffer.isView(source)) {
      throw new TypeError("stream takes chunks, such as a pipe; give whole output to parse");
    }
    const live = new LiveStream(this, exitCode !== undefined, bigints);
    const chunks = chunksOf(source);
    let abandoned: ContractError | undefined;

    async function* batches(): AsyncIterable<Verdict[]> {
      const known = typeof exitCode === "number" ? { exitCode } : {};
      for await (const chunk of chunks) yield live.feed(chunk, known);
      if (abandoned) throw abandoned;
      yield live.flush(known);
      const rest = { exitCode: await settled(exitCode), stderr: await settled(stderr), bigints };
      yield live.end(runOf(undefined, rest));
    }

    async function abandon(reason: ContractError): Promise<void> {
      if (Symbol.iterator in source) return; // No program waits behind an array.
      abandoned = reason;
      await chunks.return(undefined);
    }

    return resumable(batches(), { ends: this.ends, abandon });
  }
}

/** The steps of a `Reading`. Each takes what is known of the run, to complete its errors. */
export class LiveStream {
  readonly reading: Reading;
  readonly #reader: StreamReader<Read>;
  readonly #recent: Read[] = [];

  constructor(reader: StreamReader<Read>, hasStatus: boolean, bigints = false) {
    this.reading = new Reading(reader, hasStatus, bigints);
    this.#reader = reader;
  }

  feed(chunk: Content, run: RawRun): Verdict[] {
    return this.#verdicts(() => this.reading.feed(chunk), run);
  }

  flush(run: RawRun): Verdict[] {
    return this.#verdicts(() => this.reading.flush(), run);
  }

  end(run: RawRun): Verdict[] {
    return this.#verdicts(() => this.reading.end(run), run);
  }

  #verdicts(step: () => Iterable<Verdict>, run: RawRun): Verdict[] {
    const verdicts: Verdict[] = [];
    const refuse = (error: ContractError) => {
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
    }
    return verdicts;
  }
}

async function settled<T extends number | null | Content>(
  value: Eventual<T> | undefined,
): Promise<T | undefined> {
  return typeof value === "function" ? value() : value;
}

/** Not every browser can iterate over a `ReadableStream`. */
async function* chunksOf(source: ChunkSource): AsyncGenerator<Content> {
  if (!("getReader" in source)) return yield* source;
  const reader = source.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}
