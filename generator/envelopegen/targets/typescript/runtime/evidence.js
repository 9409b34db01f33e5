/** Which of several shapes a value was meant as, when it fits none. It never guesses. */

import { stepsOf } from "./constraints.js";
import { Interpreter } from "./interpreter.js";
import { ANY, Memory, fieldsByKey, hasType, leaves, shapesOfMember } from "./shapes.js";
import { identity, isObject, own } from "./values.js";
/** @import { Step } from "./public.js" */
/** @import { Shape } from "./shapes.js" */

/** So many items of a list or map, if they are of its kind, show what it holds. */
const MEMBERS_COMPARED = 100;

/** @type {(holder: Shape, step: Step) => Shape} */
export function shapeOfMember(holder, step) {
  return shapesOfMember(holder, step)[0] ?? ANY;
}

/** Serves one document. It remembers what it has found, so time stays linear. */
export class Evidence {
  #fits;
  /** @type {Memory<Set<string>>} */
  #found = new Memory();

  constructor(interpreter = new Interpreter()) {
    this.#fits = interpreter.fits;
  }

  /**
   * Those of the candidates that a value may have been meant as.
   *
   * One is dropped if its tag fails, if nothing of it is there, or if all that speaks for it
   * speaks for another too, and something more.
   * @type {<T extends { shape: Shape; isOut?: boolean }>(candidates: T[], value: unknown) => T[]}
   */
  likeliest(candidates, value) {
    const shapes = candidates.map(({ shape }) => shape);
    const out = candidates.filter(({ shape, isOut }) => isOut || tagFails(shape, shapes, value));
    return candidates.filter((candidate) => {
      const signs = this.#signs(candidate.shape, value);
      if (signs.size === 0 || out.includes(candidate)) return false;
      const covering = candidates.filter(({ shape }) => isSubset(signs, this.#signs(shape, value)));
      if (covering.some(({ shape }) => this.#signs(shape, value).size > signs.size)) return false;
      // The damage may be in the very key that rules the other shape out.
      const isRivalled = covering.some((other) => out.includes(other));
      return !isRivalled || this.isConvincing(candidate.shape, value);
    });
  }

  /**
   * Whether so much of a shape is there that a value can hardly be anything else.
   * @type {(shape: Shape, value: any) => boolean}
   */
  isConvincing(shape, value) {
    if (shape.variants) return leaves(shape).some((leaf) => this.isConvincing(leaf, value));
    if (this.#signs(shape, value).size === 0) return false;
    if (shape.type !== "array" && shape.type !== "object") return true;
    if (!shape.fields) {
      return stepsOf(value).some((step) => {
        // An error such as {"message": "..."} is a map of strings.
        const counts = shape.type === "array" || typeof value[step] === "object";
        return counts && this.isConvincing(shapeOfMember(shape, step), value[step]);
      });
    }
    const required = shape.fields.filter((field) => field.required);
    const there = shape.fields.filter(({ key }) => Object.hasOwn(value, key));
    if (required.length === 0) return 2 * there.length > Object.keys(value).length;
    const hasTag = there.some(
      ({ key }) => typeof value[key] === "string" && tagHolds(shape, key, value),
    );
    return hasTag || 2 * there.filter((field) => field.required).length > required.length;
  }

  /**
   * What speaks for a shape: each of its keys that is there, and each that fits too.
   * @type {(shape: Shape, value: unknown) => Set<string>}
   */
  #signs(shape, value) {
    return this.#found.recall(shape, value, () => new Set(this.#findSigns(shape, value)));
  }

  /** @type {(shape: Shape, value: any) => string[]} */
  #findSigns(shape, value) {
    if (shape.variants) return leaves(shape).flatMap((leaf) => [...this.#signs(leaf, value)]);
    if (shape.type === "any" || !hasType(shape, value)) return [];
    if (shape.type !== "array" && shape.type !== "object") {
      return this.#fits(shape, value) ? ["type", "fits"] : ["type"];
    }
    const steps = stepsOf(value);
    const signs = steps.length > 0 || shape.fields ? [] : ["empty"];
    let compared = 0;
    for (const step of steps) {
      const field = fieldsByKey(shape).get(String(step));
      if (field && field.shape.type !== "never") {
        signs.push(`has ${step}`);
        if (this.#fits(field.shape, value[step])) signs.push(`fits ${step}`);
      } else if (!field && compared < MEMBERS_COMPARED) {
        const ofMember = this.#signs(shapeOfMember(shape, step), value[step]);
        for (const sign of ofMember) signs.push(`member ${sign}`);
        if (ofMember.size > 0) compared++;
      }
    }
    return signs;
  }
}

/** @type {(some: Set<string>, all: Set<string>) => boolean} */
function isSubset(some, all) {
  return [...some].every((sign) => all.has(sign));
}

/**
 * The values that a key must have, if the shape requires it and fixes them.
 * @type {(shape: Shape, key: string) => readonly unknown[] | undefined}
 */
function fixedValues(shape, key) {
  const field = fieldsByKey(shape).get(key);
  return field?.required ? field.shape.values : undefined;
}

/** @type {(object: Shape, key: string, value: Record<string, unknown>) => boolean} */
function tagHolds(object, key, value) {
  return Boolean(fixedValues(object, key)) && hasType(shapeOfMember(object, key), own(value, key));
}

/**
 * A tag is a key with one value, or with a set of values that differs from a rival's. It may be
 * missing if another tag holds, and tells the shape from its rivals.
 * @type {(shape: Shape, rivals: Shape[], value: unknown) => boolean}
 */
function tagFails(shape, rivals, value) {
  if (!isObject(value)) return false;

  /** @param {string} key */
  function tellsApart(key) {
    const sets = rivals.map((rival) => fixedValues(rival, key)?.map(identity).sort().join());
    return new Set(sets.filter(Boolean)).size > 1;
  }

  let isMissing = false;
  let isTold = false;
  for (const { key, shape: ofKey } of shape.fields ?? []) {
    const isThere = Object.hasOwn(value, key);
    if (ofKey.type === "never" && isThere) return true;
    const values = fixedValues(shape, key);
    if (tagHolds(shape, key, value)) {
      isTold ||= tellsApart(key);
    } else if (values && (values.length === 1 || tellsApart(key))) {
      if (isThere) return true;
      isMissing = true;
    }
  }
  return isMissing && !isTold;
}
