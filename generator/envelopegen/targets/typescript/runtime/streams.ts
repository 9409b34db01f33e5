/** Reads a channel that holds a stream of records, in any framing. */

import { ChannelReader, type ChannelTable } from "./channels.ts";
import { type ContractError, Truncated } from "./errors.ts";
import type { Framing } from "./framing.ts";
import type { NumberOptions } from "./numbers.ts";
import type { Read } from "./outcomes.ts";
import type { MayBeRecord } from "./prose.ts";
import { Reading } from "./reading.ts";
import { type RecordTable, Records } from "./records.ts";
import { type RawRun, runOf } from "./runs.ts";
import type { Content } from "./text.ts";

/** Text or bytes, cut anywhere: a Node stream, a `ReadableStream` or an array. */
export type ChunkSource = AsyncIterable<Content> | Iterable<Content> | ReadableStream<Content>;

/** A value, a promise of it, or a function that is called when the chunks end. */
type Eventual<T> = T | PromiseLike<T> | (() => T | PromiseLike<T>);

export interface StreamOptions<Big extends boolean = false> extends NumberOptions<Big> {
  /** For a program that a signal has killed, the signal's number with a minus sign. */
  readonly exitCode?: Eventual<number> | undefined;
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
    this.records = new Records(this.outcomes.json, table);
  }

  parse(run: RawRun): Item[] {
    return this.inOrder(run) as Item[];
  }

  fromValue(value: unknown, exitCode: number | undefined): Exclude<Item, { outcome: null }> {
    try {
      const { name, final } = this.records.choose(value);
      const read = final
        ? this.records.finals(value).read(value, exitCode)
        : { outcome: name, value };
      return read as Exclude<Item, { outcome: null }>;
    } catch (error) {
      throw this.refusal(error, { exitCode });
    }
  }

  override inOrder(run: RawRun): Read[] {
    const records: Read[] = [];
    const reading = new Reading(this, run.exitCode !== undefined, run.bigints);
    try {
      for (const record of reading.feed(this.content(run) ?? "")) records.push(record);
      for (const record of reading.flush()) records.push(record);
      return records.concat(reading.end(run));
    } catch (error) {
      throw this.#failure(error, run, records);
    }
  }

  async *stream(source: ChunkSource, options: StreamOptions<boolean> = {}): AsyncGenerator<Item> {
    const { exitCode, stderr, bigints } = options;
    if (typeof source === "string" || ArrayBuffer.isView(source)) {
      throw new TypeError("stream takes chunks, such as a pipe; give whole output to parse");
    }
    const live = this.start(exitCode !== undefined && exitCode !== null, bigints);
    const known = typeof exitCode === "number" ? { exitCode } : {};
    for await (const chunk of chunksOf(source)) yield* live.feed(chunk, known);
    yield* live.flush(known);
    const rest = { exitCode: await settled(exitCode), stderr: await settled(stderr), bigints };
    yield* live.end(runOf(undefined, rest));
  }

  /** Begins to read a stream that is still being printed. */
  start(hasStatus: boolean, bigints = false): LiveStream<Item> {
    const reading = new Reading(this, hasStatus, bigints);
    const recent: Read[] = [];
    const failure = (error: unknown, run: RawRun) => this.#failure(error, run, recent);

    function* guarded(step: () => Iterable<Read>, run: RawRun): Iterable<Item> {
      try {
        for (const record of step()) {
          if (recent.push(record) > KEPT_RECORDS) recent.shift();
          yield record as Item;
        }
      } catch (error) {
        throw failure(error, run);
      }
    }

    return {
      feed: (chunk, run) => guarded(() => reading.feed(chunk), run),
      flush: (run) => guarded(() => reading.flush(), run),
      end: (run) => guarded(() => reading.end(run), run),
    };
  }

  #failure(error: unknown, run: RawRun, records: readonly Read[]): ContractError {
    return this.refusal(error, run, Truncated).with({ records });
  }
}

/** The steps of a `Reading`. Each takes what is known of the run, to complete its errors. */
export interface LiveStream<Item> {
  feed(chunk: Content, run: RawRun): Iterable<Item>;
  flush(run: RawRun): Iterable<Item>;
  end(run: RawRun): Iterable<Item>;
}

async function settled<T extends number | Content>(
  value: Eventual<T> | undefined,
): Promise<T | undefined> {
  return typeof value === "function" ? value() : value;
}

/** Not every browser can iterate over a `ReadableStream`. */
async function* chunksOf(source: ChunkSource): AsyncIterable<Content> {
  if (!("getReader" in source)) return yield* source;
  const reader = source.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}
