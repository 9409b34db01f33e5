/** Which exit statuses an outcome allows, and which mean that the program was killed. */

import { ContractError } from "./errors.js";

/** @typedef {readonly number[] | "any" | "nonzero"} Exit */

const WINDOWS_CRASHES = 0xc0000000;
/** Stands for Node's status null: a signal has killed the program, and its number is not known. */
export const SOME_SIGNAL = -Infinity;

/**
 * A shell or a container reports a signal as 128 plus its number: SIGINT to SIGTERM.
 * @type {(code: number) => boolean}
 */
function isShellSignal(code) {
  return code >= 130 && code <= 143;
}

/**
 * Whether a status means that the program did not end by itself.
 *
 * A program may also choose a shell's status for a signal. It is believed if its output is
 * finished: a whole document, or a stream with its final record.
 * @type {(code: number, options?: { finished?: boolean }) => boolean}
 */
export function wasKilled(code, { finished = true } = {}) {
  return code < 0 || code >= WINDOWS_CRASHES || (!finished && isShellSignal(code));
}

/**
 * Only a list allows the status of a program that was killed.
 * @type {(exit: Exit, code: number | undefined, options?: { finished?: boolean }) => boolean}
 */
export function allows(exit, code, { finished = true } = {}) {
  if (code === undefined) return true;
  if (typeof exit !== "string") return exit.includes(code);
  return code === 0 ? exit === "any" : !wasKilled(code, { finished });
}

/** @type {(one: Exit, other: Exit) => boolean} */
export function overlap(one, other) {
  if (typeof one !== "string") return one.some((code) => allows(other, code));
  return typeof other === "string" || overlap(other, one);
}

/**
 * The error for a program that was killed, where no outcome lists the status.
 * @type {(code: number, errorClass?: typeof ContractError) => ContractError}
 */
export function killed(code, errorClass = ContractError) {
  let cause = `a crash with code 0x${code.toString(16).toUpperCase()}`;
  if (code < 0) cause = `killed by signal ${-code}`;
  if (isShellSignal(code)) cause = `a shell's report of signal ${code - 128}`;
  const status = code === SOME_SIGNAL ? "null (killed, or still running)" : `${code} (${cause})`;
  const problem = `expected the program to end by itself, found exit status ${status}`;
  return new errorClass(problem, { kind: "killed" });
}
