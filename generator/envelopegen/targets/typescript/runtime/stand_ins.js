/** Made-up runs that the runners play in place of the program, inside `fakes.playing`. */

import { CannotStart } from "./errors.js";
/** @import { FakeRun } from "./public.js" */

/** @type {StandIn[]} The innermost is last. */
const active = [];

export class StandIn {
  /** @type {string[][]} */
  calls = [];
  #runs;

  /** @param {readonly Partial<FakeRun>[]} runs */
  constructor(runs) {
    if (!Array.isArray(runs)) throw new TypeError("playing takes an array of runs");
    this.#runs = [...runs];
  }

  static current() {
    return active.at(-1);
  }

  /** @type {(args: readonly string[]) => FakeRun} */
  nextRun(args) {
    const run = this.#runs[this.calls.push([...args]) - 1];
    if (run) return { stdout: "", stderr: "", exitCode: 0, files: {}, ...run };
    const problem = `the stand-in has played all ${this.#runs.length} of its runs`;
    throw new CannotStart(problem, { exitCode: 125 });
  }

  /** @type {<T>(packageName: string, action: (calls: string[][]) => T) => Promise<T>} */
  async during(packageName, action) {
    active.push(this);
    count(packageName, 1);
    try {
      return await action(this.calls);
    } finally {
      active.splice(active.indexOf(this), 1);
      count(packageName, -1);
    }
  }
}

/**
 * A child process, a worker and a reloaded module each have their own `active`. This variable
 * tells them how many stand-ins are in use elsewhere.
 * @type {(packageName: string) => string}
 */
const variableOf = (packageName) => `ENVELOPEGEN_STAND_INS_${packageName.toUpperCase()}`;

/** @type {(packageName: string, change: number) => void} */
function count(packageName, change) {
  const env = globalThis.process?.env ?? {};
  const total = Number(env[variableOf(packageName)] ?? 0) + change;
  if (total > 0) env[variableOf(packageName)] = String(total);
  else delete env[variableOf(packageName)];
}

/** @type {(packageName: string) => void} */
export function refuseIfStoodInFor(packageName) {
  if (!process.env[variableOf(packageName)]) return;
  const problem = "fakes.playing is in use in another process, thread or copy of this package";
  throw new CannotStart(`${problem}, so the real program was not started`, { exitCode: 125 });
}
