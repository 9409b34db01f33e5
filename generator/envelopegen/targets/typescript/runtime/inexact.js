/** Numbers that JavaScript would round. Only the outcome can tell whether one is refused. */

import { fits } from "./compiling.js";
import { ContractError } from "./errors.js";
import { isInexact, largeInteger } from "./numbers.js";
import { ANY, narrowed, shapesOfMember } from "./shapes.js";
import { isNumber } from "./values.js";
/** @import { Step } from "./public.js" */
/** @import { Delicate } from "./scanner.js" */
/** @import { Shape } from "./shapes.js" */

/** @type {WeakMap<object, Delicate[]>} The inexact numbers of each value that has no outcome yet. */
const unsettled = new WeakMap();

/**
 * Makes a bigint of each integer that `JSON.parse` has rounded, so that checks see its digits.
 * @type {(value: unknown, delicate: readonly Delicate[], bigints: boolean) => unknown}
 */
export function withExactIntegers(value, delicate, bigints) {
  const holder = [value];
  const inexact = [];
  for (const number of delicate) {
    const integer = largeInteger(number.written);
    const isWanted = bigints && integer !== undefined;
    if (!isWanted && !isInexact(number.written)) continue;
    const isThere = replace(holder, [0, ...number.path], number.written, integer);
    if (isThere && !isWanted) inexact.push(number);
  }
  if (typeof value === "object" && value !== null) unsettled.set(value, inexact);
  else if (inexact[0]) throw wouldBeRounded(inexact[0]);
  return holder[0];
}

/**
 * Refuses an inexact number where the outcome's shape gives a type. Keeps the others.
 *
 * `keepsAll` keeps such a number too, as an object that has no shape's type.
 * @type {(shape: Shape, value: any, options?: { keepsAll: boolean }) => void}
 */
export function settleNumbers(shape, value, options) {
  const inexact = unsettled.get(value);
  if (!inexact) return;
  const typed = inexact.filter(({ path }) => hasTypeAt(shape, value, path));
  if (typed[0] && !options?.keepsAll) throw wouldBeRounded(typed[0]);
  const large = inexact.filter(({ written }) => largeInteger(written) !== undefined);
  for (const { written, path } of new Set([...typed, ...large])) {
    replace(value, path, written, boxed(written));
  }
  unsettled.delete(value);
}

/** @type {(shape: Shape, value: any, path: readonly Step[]) => boolean} */
function hasTypeAt(shape, value, path) {
  const variants = shape.variants ? narrowed(shape, value) : [];
  const branches = [...(Array.isArray(variants) ? variants : []), ...conditionalShapes(shape)];
  if (branches.some((one) => hasTypeAt(one, value, path) && fits(one, value))) return true;
  if (shape.variants || shape.type === "any") return false;
  const [step, ...rest] = path;
  if (step === undefined || shape.values) return true;
  return shapesOfMember(shape, step).some((member) => hasTypeAt(member, value[step], rest));
}

/** @type {(shape: Shape) => Shape[]} The shapes that its constraints may hold a value to. */
function conditionalShapes({ constraints = [] }) {
  return constraints.flatMap((constraint) => {
    if (constraint.check === "if") return [constraint.then ?? ANY, constraint.otherwise ?? ANY];
    return constraint.check === "choice" ? [constraint.shape] : [];
  });
}

/**
 * A `BigInt` or `Number` object that prints its true digits. A bare bigint would make
 * `JSON.stringify` throw in code that has never heard of its key.
 * @type {(written: string) => object}
 */
function boxed(written) {
  const { rawJSON = String } = /** @type {{ rawJSON?: (text: string) => unknown }} */ (JSON);
  const integer = largeInteger(written);
  const digits = String(integer ?? written);
  return Object.defineProperties(Object(integer ?? Number(written)), {
    toJSON: { value: () => rawJSON(digits) },
    toString: { value: integer === undefined ? () => written : BigInt.prototype.toString },
  });
}

/**
 * Whether the written number is at its path, since a repeated key may have replaced it. If so,
 * any replacement takes its place.
 * @type {(root: any, path: readonly Step[], written: string, replacement: unknown) => boolean}
 */
function replace(root, path, written, replacement) {
  let [parent, member] = [undefined, root];
  for (const step of path) {
    if (typeof member !== "object" || member === null || !Object.hasOwn(member, step)) return false;
    [parent, member] = [member, member[step]];
  }
  if (!isNumber(member) || Number(member) !== Number(written)) return false;
  Reflect.set(parent ?? {}, path.at(-1) ?? 0, replacement ?? member);
  return true;
}

/** @type {(number: { written: string; path: readonly Step[] }) => ContractError} */
export function wouldBeRounded({ written, path }) {
  const advice = largeInteger(written) === undefined ? "" : ": pass bigints to read it";
  const problem = `the number ${written.slice(0, 30)} would be rounded in JavaScript${advice}`;
  return new ContractError(problem, { kind: "inexact", path });
}
