/** Which exit statuses an outcome allows, and which mean that the program was killed. */

import { ContractError } from "./errors.ts";

export type Exit = readonly number[] | "any" | "nonzero";

const WINDOWS_CRASHES = 0xc0000000;
/** Stands for Node's status null: a signal has killed the program, and its number is not known. */
export const SOME_SIGNAL = -Infinity;

/** A shell or a container reports a signal as 128 plus its number: SIGINT to SIGTERM. */
function isShellSignal(code: number): boolean {
  return code >= 130 && code <= 143;
}

/**
 * Whether a status means that the program did not end by itself.
 *
 * A program may also choose a shell's status for a signal. It is believed if its output is
 * finished: a whole document, or a stream with its final record.
 */
export function wasKilled(code: number, { finished = true } = {}): boolean {
  return code < 0 || code >= WINDOWS_CRASHES || (!finished && isShellSignal(code));
}

/** Only a list allows the status of a program that was killed. */
export function allows(exit: Exit, code: number | undefined, { finished = true } = {}): boolean {
  if (code === undefined) return true;
  if (typeof exit !== "string") return exit.includes(code);
  return code === 0 ? exit === "any" : !wasKilled(code, { finished });
}

export function overlap(one: Exit, other: Exit): boolean {
  if (typeof one !== "string") return one.some((code) => allows(other, code));
  return typeof other === "string" || overlap(other, one);
}

/** The error for a program that was killed, where no outcome lists the status. */
export function killed(code: number, errorClass = ContractError): ContractError {
  let cause = `a crash with code 0x${code.toString(16).toUpperCase()}`;
  if (code < 0) cause = `killed by signal ${-code}`;
  if (isShellSignal(code)) cause = `a shell's report of signal ${code - 128}`;
  const status = code === SOME_SIGNAL ? "null (killed, or still running)" : `${code} (${cause})`;
  const problem = `expected the program to end by itself, found exit status ${status}`;
  return new errorClass(problem, { kind: "killed" });
}
