/** The checks on a value that already has its shape's type, such as bounds and conditions. */

import { asWritten, isMultiple } from "./numbers.js";
import { characterCount, isUnique } from "./values.js";
/** @import { Fits, Pattern, Shape } from "./shapes.js" */
/** @import { Step } from "./public.js" */

/**
 * `expected` says in words what is asked for, and `when` says what the test of an "if" is. `keys`
 * are listed where a shape asks for nothing but their presence.
 *
 * @typedef {{ expected?: string } & (
 *   | { check: ">=" | ">" | "<=" | "<", limit: number | bigint }
 *   | { check: "multiple", step: number | bigint }
 *   | { check: "size", least: number, most?: number }
 *   | { check: "contains", least: number, most?: number, shape: Shape }
 *   | { check: "matches", pattern: Pattern }
 *   | { check: "unique" }
 *   | { check: "not", shape: Shape }
 *   | { check: "keyNames", shape: Shape }
 *   | { check: "choice", shape: Shape, keys?: string[] }
 *   | { check: "if", test: Shape, then?: Shape, otherwise?: Shape, when?: string }
 *   | { check: "unevaluated", cover: Cover, shape: Shape }
 * )} Constraint
 */

/**
 * The keys or items that a schema evaluates.
 *
 * @typedef {object} Cover
 * @property {boolean} [everything]
 * @property {string[]} [keys]
 * @property {Pattern[]} [patterns]
 * @property {number} [prefix]
 * @property {Shape[]} [contains]
 * @property {{ test: Shape, passes: boolean, cover: Cover }[]} [branches] More, for some values.
 */

/** @type {(constraint: Constraint, value: any, fits: Fits) => boolean} */
export function holds(constraint, value, fits) {
  switch (constraint.check) {
    case ">=":
      return asWritten(value) >= asWritten(constraint.limit);
    case ">":
      return asWritten(value) > asWritten(constraint.limit);
    case "<=":
      return asWritten(value) <= asWritten(constraint.limit);
    case "<":
      return asWritten(value) < asWritten(constraint.limit);
    case "multiple":
      return isMultiple(value, constraint.step);
    case "size":
      return allowsCount(constraint, sizeOf(value));
    case "contains":
      return allowsCount(constraint, [...value].filter((v) => fits(constraint.shape, v)).length);
    case "matches":
      return constraint.pattern.test(value);
    case "unique":
      return isUnique(value);
    case "not":
      return !fits(constraint.shape, value);
    case "keyNames":
      return Object.keys(value).every((key) => fits(constraint.shape, key));
    case "choice":
      return fits(constraint.shape, value);
    case "if": {
      const branch = fits(constraint.test, value) ? constraint.then : constraint.otherwise;
      return !branch || fits(branch, value);
    }
    case "unevaluated":
      return uncovered(constraint.cover, value, fits).every((s) =>
        fits(constraint.shape, value[s]),
      );
  }
}

/** @type {(limits: { least: number, most?: number }, count: number) => boolean} */
function allowsCount({ least, most = Infinity }, count) {
  return least <= count && count <= most;
}

/** @param {string | object} value */
function sizeOf(value) {
  if (typeof value === "string") return characterCount(value);
  return Array.isArray(value) ? value.length : Object.keys(value).length;
}

/** @type {(container: object) => Step[]} Its indexes or keys. */
export function stepsOf(container) {
  return Array.isArray(container) ? [...container.keys()] : Object.keys(container);
}

/** @type {(cover: Cover, value: any, fits: Fits, steps?: Step[]) => Step[]} */
export function uncovered(cover, value, fits, steps = stepsOf(value)) {
  const { everything, keys = [], patterns = [], prefix = 0, contains = [], branches = [] } = cover;
  const isCovered = (/** @type {Step} */ step) =>
    typeof step === "string"
      ? keys.includes(step) || patterns.some((pattern) => pattern.test(step))
      : step < prefix || contains.some((shape) => fits(shape, value[step]));
  let left = everything ? [] : steps.filter((step) => !isCovered(step));
  for (const branch of branches) {
    if (fits(branch.test, value) === branch.passes)
      left = uncovered(branch.cover, value, fits, left);
  }
  return left;
}
