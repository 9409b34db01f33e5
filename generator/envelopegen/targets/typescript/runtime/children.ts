/** Starts a program with no shell, takes in what it prints, and stops it. For Node. */

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";

import { ContractError } from "./errors.ts";
import type { NumberOptions } from "./numbers.ts";
import type { Content } from "./text.ts";

export interface RunOptions<Big extends boolean = false> extends NumberOptions<Big> {
  /** Replaces the contract's program: a path, or several words. */
  readonly program?: string | readonly string[] | undefined;
  readonly cwd?: string | undefined;
  /** The whole environment. By default, that of this process. */
  readonly env?: { readonly [name: string]: string | undefined } | undefined;
  /** What the program reads on stdin. By default, nothing. */
  readonly input?: Content | undefined;
  /** In milliseconds. The program is then stopped, and `TimedOut` is thrown. */
  readonly timeout?: number | undefined;
  /** Stops the program, and throws the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

/** The program is missing, or may not be run. `exitCode` is 127 or 126, as in a shell. */
export class CannotStart extends ContractError {
  override readonly name: string = "CannotStart";
}

/** The program did not end in time, and was stopped. */
export class TimedOut extends ContractError {
  override readonly name: string = "TimedOut";
}

export type Chunk = readonly [pipe: "stdout" | "stderr", bytes: Uint8Array];

/** Milliseconds that a program has to clean up, between SIGTERM and SIGKILL. */
const GRACE = 2000;
/** With this many chunks unread, the program has to wait for the caller. */
const WAITING_CHUNKS = 16;
/** `setTimeout` fires at once for a longer delay. */
const LONGEST_DELAY = 2 ** 31 - 1;

export class Child {
  /** Set once the program has ended and its pipes are closed. */
  exitCode: number | undefined;
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #closed: Promise<void>;
  readonly #waiting: Chunk[] = [];
  #failure: { readonly reason: unknown } | undefined;
  #wake = () => {};

  constructor(program: string, args: readonly string[], options: RunOptions<boolean>) {
    const { cwd, env, input, timeout = Infinity, signal } = options;
    signal?.throwIfAborted();
    try {
      this.#process = spawn(program, args, { cwd, env, windowsHide: true });
    } catch (error) {
      throw error instanceof Error && "errno" in error ? cannotStart(program, cwd, error) : error;
    }
    const child = this.#process;
    child.on("error", (error) => this.#fail(cannotStart(program, cwd, error)));
    child.stdin.on("error", () => {}); // The program need not read all of its input.
    child.stdin.end(input ?? "");
    for (const pipe of ["stdout", "stderr"] as const) {
      child[pipe].on("data", (bytes: Uint8Array) => {
        const isFull = this.#waiting.push([pipe, bytes]) >= WAITING_CHUNKS;
        if (isFull && !this.#hasExited()) child[pipe].pause();
        this.#wake();
      });
    }

    const abort = () => this.#fail(signal?.reason);
    signal?.addEventListener("abort", abort);
    const timer = setTimeout(() => this.#timeOut(timeout), Math.min(timeout, LONGEST_DELAY));
    this.#closed = new Promise((resolve) => {
      child.on("close", (code, killer) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
        this.exitCode = killer ? -constants.signals[killer] : (code ?? -1);
        this.#wake();
        resolve();
      });
    });
  }

  /** Yields what the program prints, until it has ended. */
  async *chunks(): AsyncIterable<Chunk> {
    for (;;) {
      const chunk = this.#waiting.shift();
      if (chunk) {
        yield chunk;
        continue;
      }
      if (this.#failure) throw this.#failure.reason;
      if (this.exitCode !== undefined) return;
      this.#process.stdout.resume();
      this.#process.stderr.resume();
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
  }

  /** Stops the program if it still runs, and waits for that. */
  async stop(): Promise<void> {
    if (this.exitCode !== undefined) return;
    const child = this.#process;
    // A program that never started has no process to signal.
    const kill = (name: NodeJS.Signals) => child.pid !== undefined && child.kill(name);
    // The program's own children may hold the pipes open.
    const closePipes = () => child.stdio.forEach((pipe) => pipe?.destroy());
    if (this.#hasExited()) closePipes();
    else child.once("exit", closePipes);
    kill("SIGTERM");
    const timer = setTimeout(() => kill("SIGKILL"), GRACE);
    await this.#closed;
    clearTimeout(timer);
  }

  #hasExited(): boolean {
    return this.#process.exitCode !== null || this.#process.signalCode !== null;
  }

  #timeOut(milliseconds: number): void {
    const time = `${milliseconds / 1000} s`;
    const problem = this.#hasExited()
      ? `a child of the program kept its output open for ${time}`
      : `the program did not end within ${time}, and was stopped`;
    this.#fail(new TimedOut(problem));
  }

  #fail(reason: unknown): void {
    this.#failure ??= { reason };
    this.#wake();
    void this.stop();
  }
}

function cannotStart(program: string, cwd: string | undefined, cause: Error): CannotStart {
  const { code } = cause as NodeJS.ErrnoException;
  const isInFolder = cwd !== undefined && (code === "ENOTDIR" || !existsSync(cwd));
  const subject = isInFolder ? `${program} in ${cwd}` : program;
  let reason = cause.message;
  if (code === "ENOENT") reason = "No such file or directory";
  if (code === "EACCES") reason = "Permission denied";
  const exitCode = code === "ENOENT" && !isInFolder ? 127 : 126;
  return new CannotStart(`cannot start ${subject}: ${reason}`, { exitCode });
}
