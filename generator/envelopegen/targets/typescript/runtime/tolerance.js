/** `strict: false`: which outcome a refused document or record is, and who hears of its faults. */

import { fits } from "./compiling.js";
import { Evidence } from "./evidence.js";
import { allows, overlap, wasKilled } from "./exits.js";
import { settleNumbers } from "./inexact.js";
import { MISFIT } from "./interpreter.js";
import { Salvage } from "./salvage.js";
import { leaves } from "./shapes.js";
/** @import { ContractError, Details } from "./errors.js" */
/** @import { Outcome, Read } from "./outcomes.js" */
/** @import { ToleranceOptions } from "./public.js" */

/** @typedef {{ read: Read; problems: ContractError[] }} Salvaged */

/**
 * Whether an error says only that a value or an exit status does not fit.
 * @param {ContractError} error
 */
export function mayTolerate({ kind }) {
  return kind === undefined || kind === "exit" || kind === "inexact";
}

/**
 * The outcomes that the content alone leaves.
 * @type {(outcomes: readonly Outcome[], value: unknown) => Outcome[]}
 */
export function possibleOutcomes(outcomes, value) {
  const held = outcomes.filter(({ when }) => when && fits(when, value));
  const candidates = (held.length > 0 ? held : outcomes).flatMap((outcome) => {
    const isOut = held.length === 0 && outcome.when !== undefined;
    return leaves(outcome.shape).map((shape) => ({ outcome, shape, isOut }));
  });
  return [...new Set(new Evidence().likeliest(candidates, value).map(({ outcome }) => outcome))];
}

/**
 * The outcome that the content tells, or else the content and the status.
 * @type {(outcomes: readonly Outcome[], value: unknown, code?: number) => Outcome | undefined}
 */
export function toldOutcome(outcomes, value, code) {
  const isAllowed = (/** @type {Outcome} */ outcome) => allows(outcome.exits(value), code);
  const possible = possibleOutcomes(outcomes, value);
  const allowed = possible.filter(isAllowed);
  if (allowed.length > 0) return firstOfEquals(allowed, value, code);
  const [only, ...others] = possible;
  if (!only || others.length > 0 || wasKilled(code ?? 0, { finished: false })) return undefined;
  // The status speaks against it, so the content must leave no doubt.
  const isRivalled = outcomes.some((rival) => isAllowed(rival) && isConvincing(rival, value));
  if (isRivalled && !only.fits(value)) return undefined;
  return isConvincing(only, value) ? only : undefined;
}

/**
 * If all have the same faults, strict reading of the mended value would take the first.
 * @type {(outcomes: Outcome[], value: unknown, code?: number) => Outcome | undefined}
 */
function firstOfEquals(outcomes, value, code) {
  const [first] = outcomes;
  if (!first || outcomes.length === 1) return first;
  if (code === undefined && !outcomes.every(({ exit }) => overlap(first.exit, exit))) return;
  const faults = outcomes.map((outcome) => {
    const problems = salvaged(outcome, value, undefined, {})?.problems ?? [];
    return JSON.stringify(problems.map(({ message }) => message).sort());
  });
  return new Set(faults).size === 1 ? first : undefined;
}

/** @type {(outcome: Outcome, value: unknown) => boolean} */
export function isConvincing(outcome, value) {
  return new Evidence().isConvincing(outcome.shape, value);
}

/**
 * The result and its problems, unless no part of the value can be given.
 * @type {(outcome: Outcome, value: unknown, code: number | undefined, place: Details) =>
 *   Salvaged | undefined}
 */
export function salvaged(outcome, value, code, place) {
  settleNumbers(outcome.shape, value, { keepsAll: true });
  const salvage = new Salvage({ ...place, outcome: outcome.name });
  const result = salvage.read(outcome.shape, value);
  const problems = salvage.errors();
  if (!allows(outcome.exits(value), code))
    problems.push(outcome.wrongExit(value, code).with(place));
  if (result === MISFIT || problems.length === 0) return undefined;
  return { read: { outcome: outcome.name, value: result }, problems };
}

/** @type {(salvaged: Salvaged, options: ToleranceOptions) => Read} */
export function reported({ read, problems }, { onProblem }) {
  for (const problem of problems) {
    if (onProblem) onProblem(problem);
    else console.warn(String(problem));
  }
  return read;
}
