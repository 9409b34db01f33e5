/** A command's `run` and `follow`. For Node. */

import type { ChannelReader } from "./channels.ts";
import { type Chunk, Child, type RunOptions } from "./children.ts";
import { type Channel, ContractError } from "./errors.ts";
import { WrittenFile } from "./files.ts";
import type { Read } from "./outcomes.ts";
import type { RawRun } from "./runs.ts";
import { type LiveStream, StreamReader } from "./streams.ts";
import { asLossyText, joinedBytes } from "./text.ts";
import { spell } from "./wording.ts";

export interface Tool {
  readonly program: readonly string[];
  /** The fixed words after the program. */
  readonly args: readonly string[];
  /** That of the command's own channel, and then those of any others. */
  readonly readers: readonly [ChannelReader, ...ChannelReader[]];
}

type Options = RunOptions<boolean>;

/** How many bytes are kept of a pipe that is not read at the end, for errors to quote. */
const END_OF_PIPE = 2 ** 16;

/** One start of a command's program. */
class Call {
  readonly #command: string;
  readonly #argv: readonly string[];
  readonly #file: WrittenFile | undefined;
  /** The channels that are read at the end. */
  readonly #whole: ReadonlySet<Channel>;
  readonly #kept: { stdout: Uint8Array[]; stderr: Uint8Array[] } = { stdout: [], stderr: [] };
  readonly #options: Options;
  #child: Child | undefined;

  /** `followed` are the channels that are read as they arrive. */
  constructor(tool: Tool, args: readonly string[], options: Options, followed: Channel[] = []) {
    this.#command = tool.readers[0].command;
    this.#options = options;
    const program = [options.program ?? tool.program].flat();
    if (program.length === 0) {
      throw new TypeError(`the contract of ${spell(this.#command)} names no program: pass program`);
    }
    if (!Array.isArray(args)) throw new TypeError("args must be an array of strings");
    const readers = tool.readers.flatMap((reader) => [reader, ...reader.fallbacks]);
    const channels = readers.map(({ channel }) => channel);
    this.#whole = new Set(channels.filter((channel) => !followed.includes(channel)));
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
    this.#child = new Child(program, args, this.#options);
    for await (const chunk of this.#child.chunks()) {
      this.#keep(chunk);
      yield chunk;
    }
  }

  #keep([pipe, bytes]: Chunk): void {
    if (this.#whole.has(pipe)) this.#kept[pipe].push(bytes);
    else this.#kept[pipe] = [joinedBytes([...this.#kept[pipe], bytes]).subarray(-END_OF_PIPE)];
  }

  finished(): RawRun {
    return {
      stdout: joinedBytes(this.#kept.stdout),
      stderr: joinedBytes(this.#kept.stderr),
      exitCode: this.#child?.exitCode,
      files: this.#file?.read(),
      args: this.#argv,
      bigints: this.#options.bigints,
    };
  }

  explained(error: unknown): unknown {
    if (!(error instanceof ContractError)) return error;
    const stderr = asLossyText(joinedBytes(this.#kept.stderr));
    return error.with({ command: this.#command, stderr, quotesStderr: true });
  }

  async close(): Promise<void> {
    await this.#child?.stop();
    this.#file?.removeIfTemporary();
  }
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
  } finally {
    await call.close();
  }
}

/** Yields the records of each pipe as they come. A document or a file is read at the end. */
export async function* followTool<Item>(
  tool: Tool,
  args: readonly string[],
  options: Options,
): AsyncGenerator<Item> {
  const streams = new Map<Channel, LiveStream<Read>>();
  for (const reader of tool.readers) {
    const isLive = reader instanceof StreamReader && reader.channel !== "file";
    if (isLive) streams.set(reader.channel, reader.start(true, options.bigints));
  }
  const call = new Call(tool, args, options, [...streams.keys()]);

  async function* records(): AsyncIterable<Read> {
    for await (const [pipe, bytes] of call.chunks())
      yield* streams.get(pipe)?.feed(bytes, {}) ?? [];
    const run = call.finished();
    // The command's own channel ends last.
    for (const reader of [...tool.readers].reverse()) {
      const live = streams.get(reader.channel);
      yield* live ? live.flush(run) : reader.inOrder(run);
      if (live) yield* live.end(run);
    }
  }

  try {
    yield* records() as AsyncIterable<Item>;
  } catch (error) {
    throw call.explained(error);
  } finally {
    await call.close();
  }
}
