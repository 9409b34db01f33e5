/** Takes in what a program prints, tells when its run has ended, and stops it. For Node. */

import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { constants } from "node:os";
import process from "node:process";
import { setImmediate } from "node:timers";

import { ContractError } from "./errors.ts";
import { holdersOf, pipesOf, startWatchdog, stopAll } from "./processes.ts";
import { type RunOptions, cannotStart, start } from "./starting.ts";

/** The program did not end in time, and was stopped. */
export class TimedOut extends ContractError {
  override readonly name: string = "TimedOut";
}

export type Pipe = "stdout" | "stderr";
export type Chunk = readonly [pipe: Pipe, bytes: Uint8Array];

/** With this many chunks unread, the program has to wait for the caller. */
const WAITING_CHUNKS = 16;
/** `setTimeout` fires at once for a longer delay. */
const LONGEST_DELAY = 2 ** 31 - 1;
/** Milliseconds in which what a pipe already holds is read. */
const CATCH_UP = 50;

export class Child {
  /** Set once the program has exited. */
  exitCode: number | undefined;
  readonly #process: ChildProcess;
  /** Our ends of the program's pipes, as Linux names them. */
  readonly #pipeNames: readonly string[];
  readonly #open = new Set<Pipe>(["stdout", "stderr"]);
  readonly #waiting: Chunk[] = [];
  readonly #signal: AbortSignal | undefined;
  readonly #timeout: number;
  readonly #abort = () => void this.stop(this.#signal?.reason);
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isLate = false;
  #isCatchingUp = false;
  #failure: { readonly reason: unknown } | undefined;
  #stopped: Promise<void> | undefined;
  #wake = () => {};

  constructor(program: string, args: readonly string[], options: RunOptions<boolean>) {
    this.#signal = options.signal;
    this.#timeout = options.timeout ?? Infinity;
    if (typeof this.#timeout !== "number" || !(this.#timeout >= 0)) {
      const found = `the ${typeof this.#timeout} ${this.#timeout}`;
      throw new TypeError(`timeout must be a number of milliseconds, 0 or more, not ${found}`);
    }
    this.#signal?.throwIfAborted();
    const earlierPipes = new Set(pipesOf(process.pid));
    const child = (this.#process = start(program, args, options));
    this.#pipeNames = pipesOf(process.pid).filter((name) => !earlierPipes.has(name));
    if (child.pid !== undefined) startWatchdog(child);

    child.on("error", (error) => void this.stop(cannotStart(program, options.cwd, error)));
    child.on("exit", (code, killer) => {
      this.exitCode = killer ? -constants.signals[killer] : (code ?? -1);
      this.#wake();
    });
    for (const pipe of this.#open) this.#listenTo(pipe);
    this.#signal?.addEventListener("abort", this.#abort);
    this.#timeOutAfter(this.#timeout);
  }

  /**
   * Yields what the program prints, until the run has ended.
   *
   * A child of the program may hold pipes open after the exit. `isEnough` says whether the run
   * has its result without the rest of them.
   */
  async *chunks(isEnough: (held: Pipe[]) => boolean): AsyncIterable<Chunk> {
    while (this.exitCode === undefined) {
      yield* this.#take();
      await this.#until(() => this.exitCode !== undefined || this.#waiting.length > 0);
    }
    let isLastRound = false;
    for (let round = 0; ; round++) {
      const wasLate = this.#isLate;
      await this.#catchUp();
      const held = [...this.#open];
      yield* this.#take();
      if (isLastRound || held.length === 0) return this.#release();
      // A search for the holders is too slow for every round.
      const isTimeToSearch = wasLate || round % 20 === 0;
      isLastRound = isEnough(held) || (isTimeToSearch && this.#isHeldOnlyByDaemons());
      if (wasLate && !isLastRound) {
        const time = `${this.#timeout / 1000} s`;
        throw new TimedOut(`a child of the program kept its output open for ${time}`);
      }
    }
  }

  /** Stops a run that has not ended, and waits for that. `chunks` then throws the reason. */
  async stop(reason?: unknown): Promise<void> {
    const hasEnded = this.exitCode !== undefined && this.#open.size === 0;
    if (!hasEnded && !this.#failure) {
      this.#failure = { reason };
      this.#wake();
      const hasStarted = this.#process.pid !== undefined;
      if (hasStarted) this.#stopped = stopAll(this.#process, holdersOf(this.#pipeNames).inGroup);
    }
    this.#release();
    await this.#stopped;
  }

  #listenTo(pipe: Pipe): void {
    const stream = this.#process[pipe];
    stream?.on("data", (bytes: Uint8Array) => {
      if (!this.#open.has(pipe)) return;
      const isFull = this.#waiting.push([pipe, bytes]) >= WAITING_CHUNKS;
      if (isFull && !this.#isCatchingUp) stream.pause();
      this.#wake();
    });
    stream?.on("end", () => {
      this.#open.delete(pipe);
      this.#wake();
    });
  }

  *#take(): Iterable<Chunk> {
    for (let chunk; (chunk = this.#waiting.shift());) yield chunk;
    if (this.#failure) throw this.#failure.reason;
  }

  /** Reads on until a condition holds, or the run fails. */
  async #until(isMet: () => boolean): Promise<void> {
    for (const pipe of this.#open) this.#process[pipe]?.resume();
    while (!isMet() && !this.#failure) await new Promise<void>((wake) => (this.#wake = wake));
  }

  /** Takes in all that the pipes hold, however much is unread. */
  async #catchUp(): Promise<void> {
    this.#isCatchingUp = true;
    const timer = afterPendingEvents(() => {
      this.#isCatchingUp = false;
      this.#wake();
    });
    await this.#until(() => this.#open.size === 0 || !this.#isCatchingUp);
    clearTimeout(timer);
  }

  #isHeldOnlyByDaemons(): boolean {
    const { inGroup, outside } = holdersOf(this.#pipeNames);
    return inGroup.length === 0 && outside.length > 0;
  }

  #timeOutAfter(delay: number): void {
    const expire = () => {
      this.#isLate = true;
      this.#isCatchingUp = false;
      if (this.exitCode !== undefined) return;
      const time = `${this.#timeout / 1000} s`;
      void this.stop(new TimedOut(`the program did not end within ${time}, and was stopped`));
    };
    const next = () => {
      if (delay > LONGEST_DELAY) return this.#timeOutAfter(delay - LONGEST_DELAY);
      // If the caller is slow, what was printed in time still waits in the pipes.
      this.#isCatchingUp = true;
      for (const pipe of this.#open) this.#process[pipe]?.resume();
      this.#timer = afterPendingEvents(expire);
    };
    this.#timer = setTimeout(next, Math.min(delay, LONGEST_DELAY));
  }

  /** Lets go of the run. What is still printed is dropped: a closed pipe would kill its writer. */
  #release(): void {
    clearTimeout(this.#timer);
    this.#signal?.removeEventListener("abort", this.#abort);
    for (const pipe of this.#open) {
      const stream = this.#process[pipe]?.resume();
      (stream as Partial<Socket> | undefined)?.unref?.();
    }
    this.#open.clear();
  }
}

/** After a busy spell, timers fire before the output or the exit that came meanwhile is seen. */
function afterPendingEvents(action: () => void): ReturnType<typeof setTimeout> {
  return setTimeout(() => setImmediate(action), CATCH_UP);
}
