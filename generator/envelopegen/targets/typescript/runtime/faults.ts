/**
 * Why a value does not fit a shape.
 *
 * A check returns its fault and does not throw it, because trying a union's variants would
 * otherwise pay for a stack trace each time.
 */

import { ContractError } from "./errors.ts";
import { type Step, describe, spellChoice } from "./wording.ts";

/** Returns nothing if the value fits. */
export type Check = (value: unknown) => Fault | undefined;

interface Evidence {
  /** The keys that the outermost shape knows. */
  readonly known?: ReadonlySet<string> | undefined;
  /** A fault in a constant suggests that another variant was meant. */
  readonly inConstant?: boolean | undefined;
  readonly outcome?: string | undefined;
}

export class Fault {
  /** Words the fault. Most faults belong to a variant that was only tried, and need no words. */
  readonly problem: () => string;
  readonly path: readonly Step[];
  readonly evidence: Evidence;

  constructor(problem: () => string, path: readonly Step[] = [], evidence: Evidence = {}) {
    this.problem = problem;
    this.path = path;
    this.evidence = evidence;
  }

  /** The fault as the enclosing array or object sees it. */
  at(step: Step, known?: ReadonlySet<string>): Fault {
    const { inConstant } = this.evidence;
    return new Fault(this.problem, [step, ...this.path], { known, inConstant });
  }

  /** The fault of a check on a whole record, which knows these keys. */
  within(known: ReadonlySet<string>): Fault {
    return new Fault(this.problem, this.path, { ...this.evidence, known });
  }

  /** Names the case in which the check applies: " when ok is false". */
  given(reason: string): Fault {
    const problem = () => this.problem().replace(", found ", (found) => reason + found);
    return new Fault(problem, this.path, this.evidence);
  }

  /** The fault of a key's name, and not of its value. */
  inKey(key: string): Fault {
    return new Fault(() => `bad key: ${this.problem()}`, [key]);
  }

  inOutcome(outcome: string | undefined): Fault {
    return new Fault(this.problem, this.path, { ...this.evidence, outcome });
  }

  toError(): ContractError {
    return new ContractError(this.problem(), { path: this.path, outcome: this.evidence.outcome });
  }
}

export function missing(reason = ""): Fault {
  return new Fault(() => `expected this key${reason}, but it is missing`);
}

/** JSON has no `undefined`, so that value can only be a key that is missing. */
export function mismatch(expected: string, value: unknown): Fault {
  if (value === undefined) return missing();
  return new Fault(() => `expected ${expected}, found ${describe(value)}`);
}

export function notAmong(
  allowed: readonly unknown[] | ReadonlySet<unknown>,
  value: unknown,
): Fault {
  if (value === undefined) return missing();
  const problem = () => `expected ${spellChoice([...allowed])}, found ${describe(value)}`;
  const count = "size" in allowed ? allowed.size : allowed.length;
  return new Fault(problem, [], { inConstant: count === 1 });
}

/** Picks the fault of the variant that was most likely meant. There must be at least one. */
export function closest(faults: readonly Fault[], value: unknown): Fault {
  const isRecord = typeof value === "object" && value !== null && !Array.isArray(value);
  const keys = isRecord ? Object.keys(value) : [];

  function likeness({ evidence, path }: Fault): number {
    const known = keys.filter((key) => evidence.known?.has(key)).length;
    const hasOtherTag = evidence.inConstant && path.length === 1;
    return hasOtherTag ? known : 2 * known + 1;
  }

  return faults.reduce((best, fault) => {
    const lead = likeness(fault) - likeness(best) || fault.path.length - best.path.length;
    return lead > 0 ? fault : best;
  });
}
