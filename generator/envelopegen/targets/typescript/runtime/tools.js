/** A command's `run` and `follow`. For Node. */

import process from "node:process";

import { Child } from "./children.js";
import { Concatenated } from "./concatenated.js";
import { ContractError, asContractError } from "./errors.js";
import { WrittenFile } from "./files.js";
import { resumable } from "./resuming.js";
import { readOptionsIn, statusOf } from "./runs.js";
import { StandIn, refuseIfStoodInFor } from "./stand_ins.js";
import { LiveStream, StreamReader } from "./streams.js";
import { asLossyText, joinedBytes } from "./text.js";
import { spell } from "./wording.js";
/** @import { ChannelReader } from "./channels.js" */
/** @import { Chunk, Pipe } from "./children.js" */
/** @import { Channel, Following, RunOptions } from "./public.js" */
/** @import { Verdict } from "./reading.js" */
/** @import { RawRun } from "./runs.js" */

/**
 * @typedef {object} Tool
 * @property {string} package
 * @property {readonly string[]} program
 * @property {readonly string[]} args The fixed words after the program.
 * @property {{ readonly [name: string]: string }} env
 *   The variables that the program needs to print what the contract says.
 * @property {readonly [ChannelReader, ...ChannelReader[]]} readers
 *   That of the command's own channel, and then those of any others.
 */

/** @typedef {RunOptions<boolean>} Options */

/** How many bytes are kept of a pipe that is not read at the end, for errors to carry. */
const END_OF_PIPE = { stdout: 4 * 2 ** 20, stderr: 2 ** 16 };

/** What a pipe has given, or the end of that. */
class Kept {
  /** @type {Uint8Array[]} */
  chunks = [];
  #limit;
  #size = 0;

  /** @param {number} limit */
  constructor(limit) {
    this.#limit = limit;
  }

  /** @type {(bytes: Uint8Array) => void} */
  add(bytes) {
    this.chunks.push(bytes);
    this.#size += bytes.length;
    if (this.#size <= 2 * this.#limit) return;
    this.chunks = [this.bytes()];
    this.#size = this.#limit;
  }

  bytes() {
    return joinedBytes(this.chunks).subarray(-this.#limit);
  }
}

/** One start of a command's program. */
class Call {
  /** @type {Child | undefined} */
  #child;
  /** @type {number | undefined} */
  #playedExitCode;
  file;
  #package;
  #command;
  #program;
  #args;
  #options;
  #followsFile;
  #described;
  #kept;
  /**
   * For each pipe that may hold the result, a function that tells whether it is whole.
   * @type {(() => boolean)[]}
   */
  #results = [];

  /**
   * `followed` has the channels that are read as they arrive.
   * @param {Tool} tool
   * @param {readonly string[]} args
   * @param {Options} options
   * @param {Map<Channel, LiveStream>} followed
   */
  constructor(tool, args, options, followed = new Map()) {
    const [own] = tool.readers;
    this.#package = tool.package;
    this.#command = own.command;
    this.#followsFile = followed.has("file");
    this.#options = { ...options, env: environment(tool.env, options.env) };
    const program = (this.#program = [options.program ?? tool.program].flat());
    if (program.length === 0) {
      throw new TypeError(`the contract of ${spell(this.#command)} names no program: pass program`);
    }
    if (!Array.isArray(args)) throw new TypeError("args must be an array of strings");

    const readers = tool.readers.flatMap((reader) => [reader, ...reader.fallbacks]);
    this.#described = readers.map(({ channel }) => channel);
    const keep = (/** @type {Pipe} */ pipe) => {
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
      this.file = new WrittenFile(ofFile.file, argv, options.cwd ?? "", isStream);
      fixed.splice([...fixed, "--"].indexOf("--"), 0, ...this.file.addedArgs);
    }
    this.#args = [...fixed, ...args];
  }

  get exitCode() {
    return this.#child?.exitCode ?? this.#playedExitCode;
  }

  /** @type {(standIn: StandIn | undefined) => AsyncIterable<Chunk>} */
  async *chunks(standIn) {
    for await (const [pipe, bytes] of standIn ? this.#played(standIn) : this.#started()) {
      if (bytes.length > 0) this.#kept[pipe].add(bytes);
      yield [pipe, bytes];
    }
  }

  #started() {
    refuseIfStoodInFor(this.#package);
    const [program = "", ...args] = [...this.#program, ...this.#args];
    this.#child = new Child(program, args, this.#options);
    if (this.#followsFile) this.#child.poll();
    return this.#child.chunks(
      (held) =>
        !held.some((pipe) => this.#described.includes(pipe)) ||
        this.#results.some((isWhole) => isWhole()),
    );
  }

  /** @type {(standIn: StandIn) => Iterable<Chunk>} */
  *#played(standIn) {
    this.#options.signal?.throwIfAborted();
    const run = standIn.nextRun(this.#args);
    for (const content of Object.values(run.files)) this.file?.write(content);
    yield ["stdout", new TextEncoder().encode(run.stdout)];
    yield ["stderr", new TextEncoder().encode(run.stderr)];
    this.#playedExitCode = statusOf(run.exitCode) ?? 0;
  }

  /** @returns {RawRun} */
  finished() {
    return {
      stdout: this.#kept.stdout.bytes(),
      stderr: this.#kept.stderr.bytes(),
      exitCode: this.exitCode,
      files: this.file?.read(this.#followsFile),
      args: [...this.#program, ...this.#args],
      ...readOptionsIn(this.#options),
    };
  }

  /** @type {(error: unknown) => unknown} */
  explained(error) {
    if (!(error instanceof ContractError)) return error;
    const stdout = () => asLossyText(this.#kept.stdout.bytes());
    const stderr = asLossyText(this.#kept.stderr.bytes());
    return error.with({ command: this.#command, stdout, stderr, quotesStderr: true });
  }

  /**
   * Stops the program. If it has ended by itself, its file is kept for a caller who reads on.
   * @type {(reason: ContractError) => Promise<void>}
   */
  async abandon(reason) {
    const isRunning = this.#child && this.exitCode === undefined;
    await this.#child?.stop(reason);
    if (isRunning) this.file?.close();
  }

  async close() {
    await this.#child?.stop();
    this.file?.close();
  }
}

/**
 * The contract's variables override inherited ones, also where the caller has copied those.
 * @type {(needed: Tool["env"], given: Options["env"]) => Options["env"]}
 */
function environment(needed, given) {
  if (Object.keys(needed).length === 0) return given;
  const env = { ...(given ?? process.env) };
  for (const [name, value] of Object.entries(needed)) {
    if (env[name] === undefined || env[name] === process.env[name]) env[name] = value;
  }
  return env;
}

/**
 * A function that tells whether a growing list of chunks has a document or a final record yet.
 * @type {(reader: ChannelReader, chunks: readonly Uint8Array[]) => () => boolean}
 */
function wholeness(reader, chunks) {
  const framing = new Concatenated(reader.prose, true, reader.outcomes.mayPrint);
  const isLast = (/** @type {unknown} */ value) =>
    !(reader instanceof StreamReader) || reader.isFinal(value);
  let count = 0;
  return () => {
    const pieces = [...framing.feed(joinedBytes(chunks.slice(count)))];
    count = chunks.length;
    return pieces.some((piece) => piece.is === "value" && isLast(piece.value));
  };
}

/**
 * @template Result
 * @param {Tool} tool
 * @param {(run: RawRun) => Result} read
 * @param {readonly string[]} args
 * @param {Options} options
 * @returns {Promise<Result>}
 */
export async function runTool(tool, read, args, options) {
  const call = new Call(tool, args, options);
  try {
    for await (const _ of call.chunks(StandIn.current()));
    return read(call.finished());
  } catch (error) {
    throw call.explained(error);
  } finally {
    await call.close();
  }
}

/**
 * Yields the records of each stream as they come. A document is read at the end.
 * @type {(tool: Tool, args: readonly string[], options: Options) => Following<unknown>}
 */
export function followTool(tool, args, options) {
  const readers = tool.readers.filter((reader) => reader instanceof StreamReader);
  const streams = new Map(
    readers.map((reader) => [reader.channel, new LiveStream(reader, true, options)]),
  );
  /** @type {Call | undefined} */
  let call;

  // The program starts with the first loop, which may come after `playing` has ended.
  const standIn = StandIn.current();

  /** @type {(hasEnded: boolean) => Iterable<Verdict[]>} */
  function* ofFile(hasEnded) {
    const live = streams.get("file");
    if (!live || !call?.file) return;
    try {
      for (const bytes of call.file.added(hasEnded)) yield* live.feed(bytes, {});
    } catch (error) {
      streams.delete("file");
      yield [asContractError(error)];
    }
  }

  /** @returns {AsyncIterable<Verdict[]>} */
  async function* batches() {
    call = new Call(tool, args, options, streams);
    try {
      for await (const [pipe, bytes] of call.chunks(standIn ?? StandIn.current())) {
        if (bytes.length > 0) yield* streams.get(pipe)?.feed(bytes, {}) ?? [];
        yield* ofFile(false);
      }
      const run = call.finished();
      yield* ofFile(true);
      // The command's own channel ends last.
      for (const reader of [...tool.readers].reverse()) {
        const live = streams.get(reader.channel);
        if (live) {
          yield* live.flush(run);
          yield* live.end(run);
        } else if (!(reader instanceof StreamReader)) {
          yield reader.inOrder(run);
        }
      }
    } finally {
      await call.close();
    }
  }

  const [own] = tool.readers;
  const records = resumable(batches(), {
    // Where the result is a document, the program is known to end too.
    ends: !(own instanceof StreamReader) || readers.some(({ ends }) => ends),
    abandon: async (reason) => call?.abandon(reason),
    explained: (error) => call?.explained(error) ?? error,
  });
  const exitCode = { get: () => call?.exitCode };
  return /** @type {Following<unknown>} */ (Object.defineProperty(records, "exitCode", exitCode));
}
