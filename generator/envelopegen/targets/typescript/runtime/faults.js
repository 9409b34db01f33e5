/**
 * Why a value does not fit a shape.
 *
 * A check returns its fault and does not throw it, because trying a union's variants would
 * otherwise pay for a stack trace each time.
 */

import { ContractError } from "./errors.js";
import { describe, spellChoice } from "./wording.js";
/** @import { Step } from "./public.js" */

/**
 * Returns nothing if the value fits.
 * @typedef {(value: unknown) => Fault | undefined} Check
 */

/**
 * @typedef {object} Evidence
 * @property {ReadonlySet<string> | undefined} [known] The keys that the outermost shape knows.
 * @property {boolean | undefined} [inConstant]
 *   A fault in a constant suggests that another variant was meant.
 * @property {string | undefined} [outcome]
 */

export class Fault {
  /** Words the fault. Most faults belong to a variant that was only tried, and need no words. */
  problem;

  /**
   * @param {() => string} problem
   * @param {readonly Step[]} path
   * @param {Evidence} evidence
   */
  constructor(problem, path = [], evidence = {}) {
    this.problem = problem;
    this.path = path;
    this.evidence = evidence;
  }

  /**
   * The fault as the enclosing array or object sees it.
   * @type {(step: Step, known?: ReadonlySet<string>) => Fault}
   */
  at(step, known) {
    const { inConstant } = this.evidence;
    return new Fault(this.problem, [step, ...this.path], { known, inConstant });
  }

  /**
   * The fault of a check on a whole record, which knows these keys.
   * @type {(known: ReadonlySet<string>) => Fault}
   */
  within(known) {
    return new Fault(this.problem, this.path, { ...this.evidence, known });
  }

  /**
   * Names the case in which the check applies: " when ok is false".
   * @type {(reason: string) => Fault}
   */
  given(reason) {
    const problem = () => this.problem().replace(", found ", (found) => reason + found);
    return new Fault(problem, this.path, this.evidence);
  }

  /**
   * The fault of a key's name, and not of its value.
   * @type {(key: string) => Fault}
   */
  inKey(key) {
    return new Fault(() => `bad key: ${this.problem()}`, [key]);
  }

  /** @type {(outcome: string | undefined) => Fault} */
  inOutcome(outcome) {
    return new Fault(this.problem, this.path, { ...this.evidence, outcome });
  }

  /** @returns {ContractError} */
  toError() {
    return new ContractError(this.problem(), { path: this.path, outcome: this.evidence.outcome });
  }
}

/** @type {(reason?: string) => Fault} */
export function missing(reason = "") {
  return new Fault(() => `expected this key${reason}, but it is missing`);
}

/**
 * JSON has no `undefined`, so that value can only be a key that is missing.
 * @type {(expected: string, value: unknown) => Fault}
 */
export function mismatch(expected, value) {
  if (value === undefined) return missing();
  return new Fault(() => `expected ${expected}, found ${describe(value)}`);
}

/** @type {(allowed: readonly unknown[] | ReadonlySet<unknown>, value: unknown) => Fault} */
export function notAmong(allowed, value) {
  if (value === undefined) return missing();
  const problem = () => `expected ${spellChoice([...allowed])}, found ${describe(value)}`;
  const count = "size" in allowed ? allowed.size : allowed.length;
  return new Fault(problem, [], { inConstant: count === 1 });
}

/**
 * Picks the fault of the variant that was most likely meant. There must be at least one.
 * @type {(faults: readonly Fault[], value: unknown) => Fault}
 */
export function closest(faults, value) {
  const isRecord = typeof value === "object" && value !== null && !Array.isArray(value);
  const keys = isRecord ? Object.keys(value) : [];

  /** @type {(fault: Fault) => number} */
  function likeness({ evidence, path }) {
    const known = keys.filter((key) => evidence.known?.has(key)).length;
    const hasOtherTag = evidence.inConstant && path.length === 1;
    return hasOtherTag ? known : 2 * known + 1;
  }

  return faults.reduce((best, fault) => {
    const lead = likeness(fault) - likeness(best) || fault.path.length - best.path.length;
    return lead > 0 ? fault : best;
  });
}
