/** A command's `run` and `follow`. For Node. */

import process from "node:process";

import { Child } from "./children.js";
import { Concatenated } from "./concatenated.js";
import { ContractError } from "./errors.js";
import { WrittenFile } from "./files.js";
import { resumable } from "./resuming.js";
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
  child;
  #command;
  #argv;
  #options;
  #file;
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
    this.#command = own.command;
    this.#options = { ...options, env: environment(tool.env, options.env) };
    const program = [options.program ?? tool.program].flat();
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
      this.#file = new WrittenFile(ofFile.file, argv, options.cwd ?? "", isStream);
      fixed.splice([...fixed, "--"].indexOf("--"), 0, ...this.#file.addedArgs);
    }
    this.#argv = [...program, ...fixed, ...args];
  }

  /** @returns {AsyncIterable<Chunk>} */
  async *chunks() {
    const [program = "", ...args] = this.#argv;
    const isEnough = (/** @type {Pipe[]} */ held) =>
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

  /** @returns {RawRun} */
  finished() {
    return {
      stdout: this.#kept.stdout.bytes(),
      stderr: this.#kept.stderr.bytes(),
      exitCode: this.child?.exitCode,
      files: this.#file?.read(),
      args: this.#argv,
      bigints: this.#options.bigints,
    };
  }

  /** @type {(error: unknown) => unknown} */
  explained(error) {
    if (!(error instanceof ContractError)) return error;
    const stdout = () => asLossyText(this.#kept.stdout.bytes());
    const stderr = asLossyText(this.#kept.stderr.bytes());
    return error.with({ command: this.#command, stdout, stderr, quotesStderr: true });
  }

  /** @type {(reason?: ContractError) => Promise<void>} */
  async close(reason) {
    await this.child?.stop(reason);
    this.#file?.close();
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
    for await (const _ of call.chunks());
    return read(call.finished());
  } catch (error) {
    throw call.explained(error);
  }
}

/**
 * Yields the records of each pipe as they come. A document or a file is read at the end.
 * @type {(tool: Tool, args: readonly string[], options: Options) => Following<unknown>}
 */
export function followTool(tool, args, options) {
  const readers = tool.readers.filter((reader) => reader instanceof StreamReader);
  const streams = new Map(
    readers.map((reader) => [reader.channel, new LiveStream(reader, true, options.bigints)]),
  );
  /** @type {Call | undefined} */
  let call;

  /** @returns {AsyncIterable<Verdict[]>} */
  async function* batches() {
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
  const records = resumable(batches(), {
    // Where the result is a document, the program is known to end too.
    ends: !(own instanceof StreamReader) || readers.some(({ ends }) => ends),
    abandon: async (reason) => call?.close(reason),
    explained: (error) => call?.explained(error) ?? error,
  });
  const exitCode = { get: () => call?.child?.exitCode };
  return /** @type {Following<unknown>} */ (Object.defineProperty(records, "exitCode", exitCode));
}
