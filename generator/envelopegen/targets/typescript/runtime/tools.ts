/** A command's `run` and `follow`. For Node. */

import process from "node:process";

import type { ChannelReader } from "./channels.ts";
import { type Chunk, Child, type Pipe } from "./children.ts";
import { Concatenated } from "./concatenated.ts";
import { type Channel, ContractError } from "./errors.ts";
import { WrittenFile } from "./files.ts";
import type { Verdict } from "./reading.ts";
import { resumable } from "./resuming.ts";
import type { RawRun } from "./runs.ts";
import type { RunOptions } from "./starting.ts";
import { LiveStream, StreamReader } from "./streams.ts";
import { asLossyText, joinedBytes } from "./text.ts";
import { spell } from "./wording.ts";

export interface Tool {
  readonly program: readonly string[];
  /** The fixed words after the program. */
  readonly args: readonly string[];
  /** The variables that the program needs to print what the contract says. */
  readonly env: { readonly [name: string]: string };
  /** That of the command's own channel, and then those of any others. */
  readonly readers: readonly [ChannelReader, ...ChannelReader[]];
}

export interface Following<Item> extends AsyncGenerator<Item> {
  /** Set once the program has ended. It is negative if a signal has killed the program. */
  readonly exitCode: number | undefined;
}

type Options = RunOptions<boolean>;

/** How many bytes are kept of a pipe that is not read at the end, for errors to carry. */
const END_OF_PIPE = { stdout: 4 * 2 ** 20, stderr: 2 ** 16 };

/** What a pipe has given, or the end of that. */
class Kept {
  chunks: Uint8Array[] = [];
  readonly #limit: number;
  #size = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(bytes: Uint8Array): void {
    this.chunks.push(bytes);
    this.#size += bytes.length;
    if (this.#size <= 2 * this.#limit) return;
    this.chunks = [this.bytes()];
    this.#size = this.#limit;
  }

  bytes(): Uint8Array {
    return joinedBytes(this.chunks).subarray(-this.#limit);
  }
}

/** One start of a command's program. */
class Call {
  child: Child | undefined;
  readonly #command: string;
  readonly #argv: readonly string[];
  readonly #options: Options;
  readonly #file: WrittenFile | undefined;
  readonly #described: readonly Channel[];
  readonly #kept: { readonly stdout: Kept; readonly stderr: Kept };
  /** For each pipe that may hold the result, a function that tells whether it is whole. */
  readonly #results: (() => boolean)[] = [];

  /** `followed` has the channels that are read as they arrive. */
  constructor(
    tool: Tool,
    args: readonly string[],
    options: Options,
    followed = new Map<Channel, LiveStream>(),
  ) {
    const [own] = tool.readers;
    this.#command = own.command;
    this.#options = { ...options, env: environment(tool.env, options.env) };
    const program = [options.program ?? tool.program].flat();
    if (program.length === 0) {
      throw new TypeError(`the contract of ${spell(this.#command)} names no program: pass program`);
    }
    if (!Array.isArray(args)) throw new TypeError("args must be an array of strings");

    const readers = tool.readers.flatMap((reader) => [reader, ...reader.fallbacks]);
    this.#described = readers.map(({ channel }) => channel);
    const keep = (pipe: Pipe) => {
      const isReadAtEnd = this.#described.includes(pipe) && !followed.has(pipe);
      return new Kept(isReadAtEnd ? Infinity : END_OF_PIPE[pipe]);
    };
    this.#kept = { stdout: keep("stdout"), stderr: keep("stderr") };
    for (const reader of [own, ...own.fallbacks]) {
      if (reader.channel === "file") continue;
      const live = followed.get(reader.channel);
      const { chunks } = this.#kept[reader.channel];
      this.#results.push(live ? () => live.reading.hasFinal : wholeness(reader, chunks));
    }

    const fixed = [...tool.args];
    const ofFile = readers.find(({ file }) => file);
    if (ofFile?.file) {
      const argv = [...program, ...fixed, ...args];
      const isStream = ofFile instanceof StreamReader;
      this.#file = new WrittenFile(ofFile.file, argv, options.cwd ?? "", isStream);
      fixed.splice([...fixed, "--"].indexOf("--"), 0, ...this.#file.addedArgs);
    }
    this.#argv = [...program, ...fixed, ...args];
  }

  async *chunks(): AsyncIterable<Chunk> {
    const [program = "", ...args] = this.#argv;
    const isEnough = (held: Pipe[]) =>
      !held.some((pipe) => this.#described.includes(pipe)) ||
      this.#results.some((isWhole) => isWhole());
    try {
      this.child = new Child(program, args, this.#options);
      for await (const [pipe, bytes] of this.child.chunks(isEnough)) {
        this.#kept[pipe].add(bytes);
        yield [pipe, bytes];
      }
    } finally {
      await this.close();
    }
  }

  finished(): RawRun {
    return {
      stdout: this.#kept.stdout.bytes(),
      stderr: this.#kept.stderr.bytes(),
      exitCode: this.child?.exitCode,
      files: this.#file?.read(),
      args: this.#argv,
      bigints: this.#options.bigints,
    };
  }

  explained(error: unknown): unknown {
    if (!(error instanceof ContractError)) return error;
    const stdout = () => asLossyText(this.#kept.stdout.bytes());
    const stderr = asLossyText(this.#kept.stderr.bytes());
    return error.with({ command: this.#command, stdout, stderr, quotesStderr: true });
  }

  async close(reason?: ContractError): Promise<void> {
    await this.child?.stop(reason);
    this.#file?.close();
  }
}

/** The contract's variables override inherited ones, also where the caller has copied those. */
function environment(needed: Tool["env"], given: Options["env"]): Options["env"] {
  if (Object.keys(needed).length === 0) return given;
  const env = { ...(given ?? process.env) };
  for (const [name, value] of Object.entries(needed)) {
    if (env[name] === undefined || env[name] === process.env[name]) env[name] = value;
  }
  return env;
}

/** A function that tells whether a growing list of chunks has a document or a final record yet. */
function wholeness(reader: ChannelReader, chunks: readonly Uint8Array[]): () => boolean {
  const framing = new Concatenated(reader.prose, true, reader.outcomes.mayPrint);
  const isLast = (value: unknown) => !(reader instanceof StreamReader) || reader.isFinal(value);
  let count = 0;
  return () => {
    const pieces = [...framing.feed(joinedBytes(chunks.slice(count)))];
    count = chunks.length;
    return pieces.some((piece) => piece.is === "value" && isLast(piece.value));
  };
}

export async function runTool<Result>(
  tool: Tool,
  read: (run: RawRun) => Result,
  args: readonly string[],
  options: Options,
): Promise<Result> {
  const call = new Call(tool, args, options);
  try {
    for await (const _ of call.chunks());
    return read(call.finished());
  } catch (error) {
    throw call.explained(error);
  }
}

/** Yields the records of each pipe as they come. A document or a file is read at the end. */
export function followTool<Item>(
  tool: Tool,
  args: readonly string[],
  options: Options,
): Following<Item> {
  const readers = tool.readers.filter((reader) => reader instanceof StreamReader);
  const streams = new Map(
    readers.map((reader) => [reader.channel, new LiveStream(reader, true, options.bigints)]),
  );
  let call: Call | undefined;

  async function* batches(): AsyncIterable<Verdict[]> {
    call = new Call(tool, args, options, streams);
    for await (const [pipe, bytes] of call.chunks()) yield streams.get(pipe)?.feed(bytes, {}) ?? [];
    const run = call.finished();
    // The command's own channel ends last.
    for (const reader of [...tool.readers].reverse()) {
      const live = streams.get(reader.channel);
      if (live && reader.channel === "file") yield live.feed(reader.content(run) ?? "", run);
      yield live ? [...live.flush(run), ...live.end(run)] : reader.inOrder(run);
    }
  }

  const [own] = tool.readers;
  const records = resumable<Item>(batches(), {
    // Where the result is a document, the program is known to end too.
    ends: !(own instanceof StreamReader) || readers.some(({ ends }) => ends),
    abandon: async (reason) => call?.close(reason),
    explained: (error) => call?.explained(error) ?? error,
  });
  const exitCode = { get: () => call?.child?.exitCode };
  return Object.defineProperty(records, "exitCode", exitCode) as Following<Item>;
}
