/** Takes in what a program prints, tells when its run has ended, and stops it. For Node. */

import { constants } from "node:os";
import process from "node:process";
import { setImmediate } from "node:timers";

import { TimedOut } from "./errors.js";
import { holdersOf, pipesOf, startWatchdog, stopAll } from "./processes.js";
import { cannotStart, start } from "./starting.js";
/** @import { RunOptions } from "./public.js" */
/** @import { Socket } from "node:net" */

/** @typedef {"stdout" | "stderr"} Pipe */
/** @typedef {readonly [pipe: Pipe, bytes: Uint8Array]} Chunk */

/** With this many chunks unread, the program has to wait for the caller. */
const WAITING_CHUNKS = 16;
/** `setTimeout` fires at once for a longer delay. */
const LONGEST_DELAY = 2 ** 31 - 1;
/** Milliseconds in which what a pipe already holds is read. */
const CATCH_UP = 50;
/** Milliseconds between looks at a file, which gives no sign when it grows. */
const POLL = 50;

export class Child {
  /** @type {number | undefined} Set once the program has exited. */
  exitCode;
  #process;
  /** Our ends of the program's pipes, as Linux names them. */
  #pipeNames;
  /** @type {Set<Pipe>} */
  #open = new Set(["stdout", "stderr"]);
  /** @type {Chunk[]} */
  #waiting = [];
  #signal;
  #timeout;
  #abort = () => void this.stop(this.#signal?.reason);
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #poll;
  #isLate = false;
  #isCatchingUp = false;
  /** @type {{ readonly reason: unknown } | undefined} */
  #failure;
  /** @type {Promise<void> | undefined} */
  #stopped;
  /** @type {(value?: unknown) => void} */
  #wake = () => {};

  /**
   * @param {string} program
   * @param {readonly string[]} args
   * @param {RunOptions<boolean>} options
   */
  constructor(program, args, options) {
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

  /** Makes `chunks` also yield an empty chunk whenever the program is silent for a moment. */
  poll() {
    this.#poll = setInterval(() => {
      if (this.#waiting.length === 0) this.#waiting.push(["stdout", new Uint8Array()]);
      this.#wake();
    }, POLL);
    this.#process.on("close", () => clearInterval(this.#poll));
  }

  /**
   * Yields what the program prints, until the run has ended.
   *
   * A child of the program may hold pipes open after the exit. `isEnough` says whether the run
   * has its result without the rest of them.
   * @type {(isEnough: (held: Pipe[]) => boolean) => AsyncIterable<Chunk>}
   */
  async *chunks(isEnough) {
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

  /**
   * Stops a run that has not ended, and waits for that. `chunks` then throws the reason.
   * @type {(reason?: unknown) => Promise<void>}
   */
  async stop(reason) {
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

  /** @type {(pipe: Pipe) => void} */
  #listenTo(pipe) {
    const stream = this.#process[pipe];
    stream?.on("data", (/** @type {Uint8Array} */ bytes) => {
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

  /** @returns {Iterable<Chunk>} */
  *#take() {
    for (let chunk; (chunk = this.#waiting.shift());) yield chunk;
    if (this.#failure) throw this.#failure.reason;
  }

  /**
   * Reads on until a condition holds, or the run fails.
   * @type {(isMet: () => boolean) => Promise<void>}
   */
  async #until(isMet) {
    for (const pipe of this.#open) this.#process[pipe]?.resume();
    while (!isMet() && !this.#failure) await new Promise((wake) => (this.#wake = wake));
  }

  /** Takes in all that the pipes hold, however much is unread. */
  async #catchUp() {
    this.#isCatchingUp = true;
    const timer = afterPendingEvents(() => {
      this.#isCatchingUp = false;
      this.#wake();
    });
    await this.#until(() => this.#open.size === 0 || !this.#isCatchingUp);
    clearTimeout(timer);
  }

  #isHeldOnlyByDaemons() {
    const { inGroup, outside } = holdersOf(this.#pipeNames);
    return inGroup.length === 0 && outside.length > 0;
  }

  /** @type {(delay: number) => void} */
  #timeOutAfter(delay) {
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
  #release() {
    clearTimeout(this.#timer);
    clearInterval(this.#poll);
    this.#signal?.removeEventListener("abort", this.#abort);
    for (const pipe of this.#open) {
      const stream = this.#process[pipe]?.resume();
      /** @type {Partial<Socket> | undefined} */ (stream)?.unref?.();
    }
    this.#open.clear();
  }
}

/**
 * After a busy spell, timers fire before the output or the exit that came meanwhile is seen.
 * @type {(action: () => void) => ReturnType<typeof setTimeout>}
 */
function afterPendingEvents(action) {
  return setTimeout(() => setImmediate(action), CATCH_UP);
}
