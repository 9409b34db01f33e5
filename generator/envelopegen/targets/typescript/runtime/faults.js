/** Why a value does not fit a shape. */

import { ContractError } from "./errors.js";
import { isObject } from "./values.js";
import { describe, spellChoice } from "./wording.js";
/** @import { Details } from "./errors.js" */
/** @import { Step } from "./public.js" */

/** @typedef {"type" | "value" | "missing" | "constraint"} FaultKind */

/** Most faults belong to a variant that was only tried, so words are found only on demand. */
export class Fault {
  /** @type {readonly Step[]} */
  path = [];
  /** The conditions that led to it: " when ok is false". */
  reason = "";
  /** Whether it is in a key's name, and not in what the key holds. */
  isKey = false;
  /** Whether it is a missing key that a condition asks for, and asks no more. */
  isDemanded = false;
  /** @type {ReadonlyMap<string, unknown> | undefined} The keys that the outermost shape knows. */
  known;
  /** A fault in a constant suggests that another variant was meant. */
  inConstant = false;
  /** @type {string | undefined} */
  outcome;

  /**
   * @param {FaultKind} kind
   * @param {unknown} value
   * @param {() => string} expected
   */
  constructor(kind, value, expected, found = "") {
    // JSON has no `undefined`, so that value can only be a key that is missing.
    this.kind = value === undefined ? "missing" : kind;
    this.value = value;
    this.expected = expected;
    this.found = found;
  }

  /** @type {(changes: Partial<Fault>) => Fault} A changed copy. */
  with(changes) {
    return Object.assign(new Fault(this.kind, this.value, this.expected), this, changes);
  }

  /** @param {Details} place */
  toError(place = {}) {
    const details = { outcome: this.outcome, ...place, path: this.path };
    if (this.kind === "missing") {
      const reason = this.isDemanded ? this.reason : "";
      return new ContractError(`expected this key${reason}, but it is missing`, details);
    }
    const found = this.found || describe(this.value);
    const problem = `expected ${this.expected()}${this.reason}, found ${found}`;
    return new ContractError(this.isKey ? `bad key: ${problem}` : problem, details);
  }
}

export function missing() {
  return new Fault("missing", undefined, () => "this key");
}

/** @type {(key: string, tags: readonly unknown[], tag: unknown) => Fault} */
export function wrongTag(key, tags, tag) {
  const fault = new Fault("value", tag, () => spellChoice(tags));
  return fault.with({ path: [key], inConstant: tags.length === 1 && tag !== undefined });
}

/**
 * Picks the fault of the variant that was most likely meant. There must be at least one.
 *
 * @type {(faults: readonly Fault[], value: unknown) => Fault}
 */
export function closest(faults, value) {
  const keys = isObject(value) ? Object.keys(value) : [];

  /** @param {Fault} fault */
  function likeness({ known, inConstant, path }) {
    const count = keys.filter((key) => known?.has(key)).length;
    const hasOtherTag = inConstant && path.length === 1;
    return hasOtherTag ? count : 2 * count + 1;
  }

  return faults.reduce((best, fault) => {
    const lead = likeness(fault) - likeness(best) || fault.path.length - best.path.length;
    return lead > 0 ? fault : best;
  });
}
