/** Reads a value as a shape, and says why it does not fit. */

import { holds, uncovered } from "./constraints.js";
import { Fault, closest, missing, wrongTag } from "./faults.js";
import {
  Memory,
  expected,
  fieldsByKey,
  hasType,
  narrowed,
  parts,
  shapesOfMember,
} from "./shapes.js";
import { own } from "./values.js";
import { spell } from "./wording.js";
/** @import { Constraint } from "./constraints.js" */
/** @import { Fits, Shape } from "./shapes.js" */
/** @import { Step } from "./public.js" */

/** What reading gives for a value that does not have its shape's type. */
export const MISFIT = Symbol("misfit");

/** Reads one document. It remembers each trial, so recursive unions take linear time. */
export class Interpreter {
  /** @type {Fault[]} */
  faults = [];
  /** Whether it goes on after a fault. */
  findsAll = false;
  #trials;

  /** @param {Memory<Fault | undefined>} trials */
  constructor(trials = new Memory()) {
    this.#trials = trials;
  }

  /** @type {(shape: Shape, value: unknown) => Fault | undefined} The first fault, kept apart. */
  trial(shape, value) {
    return this.#trials.recall(shape, value, () => {
      const apart = new Interpreter(this.#trials);
      apart.read(shape, value);
      return apart.faults[0];
    });
  }

  /** @type {Fits} */
  fits = (shape, value) => !this.trial(shape, value);

  get #isDone() {
    return this.faults.length > 0 && !this.findsAll;
  }

  /**
   * Adds a value's faults. Only `Salvage` needs the result.
   * @type {(shape: Shape, value: any) => unknown}
   */
  read(shape, value) {
    if (shape.type === "union") return this.union(shape, value);
    if (!hasType(shape, value)) return this.#refuse(shape, value);
    if (shape.type === "object") return this.object(shape, value);
    if (shape.constraints) this.constraints(shape, value);
    return shape.type === "array" ? this.array(shape, value) : value;
  }

  /** @type {(shape: Shape, value: unknown) => unknown} */
  #refuse(shape, value) {
    const fault = new Fault(shape.values ? "value" : "type", value, () => expected(shape));
    fault.inConstant = shape.values?.length === 1;
    this.faults.push(fault);
    return MISFIT;
  }

  /** @type {(holder: Shape, step: Step, shape: Shape, item: unknown) => unknown} */
  member(holder, step, shape, item) {
    const start = this.faults.length;
    const result = this.read(shape, item);
    const first = this.faults[start];
    if (!first) return result;
    const isSlot = holder.isTuple || fieldsByKey(holder).has(String(step));
    if (isSlot && !this.findsAll) wordNullable(shape, first);
    for (const fault of this.faults.slice(start)) {
      fault.path = [step, ...fault.path];
      fault.known = fieldsByKey(holder);
    }
    return result;
  }

  /** @type {(holder: Shape, key: string) => void} */
  lacks(holder, key) {
    this.faults.push(missing().with({ path: [key], known: fieldsByKey(holder) }));
  }

  /** @type {(array: Shape, value: unknown[]) => unknown} */
  array(array, value) {
    for (let index = 0; index < value.length && !this.#isDone; index++) {
      const shape = array.prefix?.[index] ?? array.items;
      if (shape) this.member(array, index, shape, value[index]);
    }
    return value;
  }

  /** @type {(object: Shape, value: Record<string, unknown>) => unknown} */
  object(object, value) {
    for (const { key, required, shape } of object.fields ?? []) {
      if (this.#isDone) return value;
      const item = own(value, key);
      if (item !== undefined) this.member(object, key, shape, item);
      else if (required) this.lacks(object, key);
    }
    if (!object.name) this.constraints(object, value);
    const known = fieldsByKey(object);
    for (const key of object.rest || object.patterns ? Object.keys(value) : []) {
      for (const shape of known.has(key) ? [] : shapesOfMember(object, key).reverse()) {
        if (!this.#isDone) this.member(object, key, shape, value[key]);
      }
    }
    if (object.name && object.constraints) {
      const start = this.faults.length;
      this.constraints(object, value);
      for (const fault of this.faults.slice(start)) fault.known = known;
    }
    return value;
  }

  /** @type {(union: Shape, value: any) => unknown} */
  union(union, value) {
    this.constraints(union, value);
    if (this.#isDone) return MISFIT;
    const left = narrowed(union, value);
    if (!Array.isArray(left)) {
      this.faults.push(wrongTag(left.tag, [...left.cases.keys()], own(value, left.tag)));
      return MISFIT;
    }
    if (!left[0]) return this.#refuse(union, value);
    if (left.length === 1) return this.read(left[0], value);
    const faults = left.flatMap((variant) => this.trial(variant, value) ?? []);
    const fitting = left.length - faults.length;
    if (fitting === 0) {
      this.faults.push(closest(faults, value).with({}));
    } else if (fitting > 1 && union.exclusive) {
      const wanted = () => `a value that fits one variant, not ${fitting}`;
      this.faults.push(new Fault("constraint", value, wanted));
    }
    return value;
  }

  /** @type {(host: Shape, value: unknown) => void} */
  constraints(host, value) {
    for (const constraint of host.constraints ?? []) {
      if (this.#isDone) return;
      if (!holds(constraint, value, this.fits)) this.#broken(constraint, host, value);
    }
  }

  /** @type {(constraint: Constraint, host: Shape, value: any) => void} */
  #broken(constraint, host, value) {
    const wanted = () => constraint.expected ?? "";
    if (constraint.check === "if") {
      const passes = this.fits(constraint.test, value);
      const branch = /** @type {Shape} */ (passes ? constraint.then : constraint.otherwise);
      for (const fault of this.#explain(branch, value)) {
        if (constraint.when) fault.reason += ` ${passes ? "when" : "unless"} ${constraint.when}`;
        fault.isDemanded ||= asksOnlyForKeys(branch);
      }
    } else if (constraint.check === "keyNames") {
      for (const key of Object.keys(value)) {
        for (const fault of this.#isDone ? [] : this.#explain(constraint.shape, key)) {
          Object.assign(fault, { path: [key], isKey: true, inConstant: false });
        }
      }
    } else if (constraint.check === "unevaluated") {
      for (const step of uncovered(constraint.cover, value, this.fits)) {
        if (!this.#isDone) this.member(host, step, constraint.shape, value[step]);
      }
    } else if (constraint.check !== "choice") {
      this.faults.push(new Fault("constraint", value, wanted));
    } else if (constraint.keys) {
      const found = constraint.keys.filter((key) => own(value, key) !== undefined).map(spell);
      this.faults.push(new Fault("constraint", value, wanted, found.join(" and ") || "none"));
    } else {
      this.#explain(constraint.shape, value);
    }
  }

  /** @type {(shape: Shape, value: unknown) => Fault[]} Adds a value's faults, and returns them. */
  #explain(shape, value) {
    const start = this.faults.length;
    const first = this.trial(shape, value);
    if (first && this.findsAll) this.read(shape, value);
    else if (first) this.faults.push(first.with({}));
    return this.faults.slice(start);
  }
}

/** @param {Shape} shape */
function asksOnlyForKeys({ fields, patterns, rest, constraints }) {
  if (!fields || patterns || rest || constraints) return false;
  return fields.every(({ required, shape }) => required && shape.type === "any" && isBare(shape));
}

/** @param {Shape} shape Whether it asks for one JSON type, and no more. */
function isBare(shape) {
  return !shape.constraints && !shape.values && parts(shape).length === 0;
}

/** @type {(union: Shape) => Shape | undefined} The other variant, in a union of it and null. */
function besideNull({ variants = [], constraints, exclusive }) {
  const [other, ...more] = variants.filter((one) => !(one.type === "null" && isBare(one)));
  if (!other || more.length > 0 || variants.length === 1 || constraints || exclusive) return;
  return other.variants ? besideNull(other) : other;
}

/**
 * A reader says "an integer or null" of a key, but only "an object": more is noise.
 *
 * @type {(shape: Shape, fault: Fault) => void}
 */
function wordNullable(shape, fault) {
  const other = besideNull(shape);
  if (!other || fault.kind !== "type" || fault.path.length > 0) return;
  const isScalar = ["string", "integer", "number", "boolean"].includes(other.type);
  fault.expected = () => expected(isScalar || isBare(other) ? shape : other);
  fault.inConstant = other.values?.length === 1;
}
