/** Shapes, which generated modules declare as data, and what can be asked of them. */

import { asWritten } from "./numbers.js";
import { isAmong, isBoxed, isInteger, isObject, own } from "./values.js";
import { either, spellChoice } from "./wording.js";
/** @import { Constraint } from "./constraints.js" */
/** @import { Step } from "./public.js" */

/**
 * @typedef {object} Shape
 * @property {"any" | "never" | "constants" | "union" | "integer" | JsonType} type
 * @property {readonly Constraint[]} [constraints]
 * @property {readonly unknown[]} [values] The closed set of "constants".
 * @property {readonly Shape[]} [prefix] The first items of an array.
 * @property {Shape} [items] The items after the prefix.
 * @property {boolean} [isTuple] Whether an array has its prefix and nothing else.
 * @property {string} [name] The interface that an object is read as.
 * @property {readonly Field[]} [fields] In the order to check them.
 * @property {readonly { pattern: Pattern, shape: Shape }[]} [patterns] For keys that are no field.
 * @property {Shape} [rest] For a key that is no field and matches no pattern.
 * @property {readonly Shape[]} [variants]
 * @property {boolean} [exclusive] Whether a value that fits two variants is refused.
 * @property {Dispatch} [dispatch] How to narrow down the variants for an object.
 * @property {boolean} [rereads] Whether it may read a deep value more than once.
 * @property {(value: unknown) => boolean} [compiled] The fast path, once the shape has been used.
 */

/** @typedef {"object" | "array" | "string" | "number" | "boolean" | "null"} JsonType */
/** @typedef {{ key: string, required?: boolean, shape: Shape }} Field */
/** @typedef {{ test(text: string): boolean }} Pattern */
/** @typedef {(shape: Shape, value: unknown) => boolean} Fits */
/** @typedef {{ tag: string, cases: Map<unknown, Dispatch>, otherwise?: Dispatch }} ByTag */
/** @typedef {{ has?: string[], lacks?: string[], variant: number, otherwise: Dispatch }} ByKeys */
/** @typedef {number[] | ByTag | ByKeys} Dispatch A list has the indexes of the variants to try. */

/** @type {Shape} */
export const ANY = { type: "any" };

/** @type {Record<string, string>} */
const WORDS = {
  any: "any value",
  never: "nothing here",
  object: "an object",
  array: "an array",
  integer: "an integer",
  null: "null",
};

/**
 * Makes a function of a shape work out each answer once.
 *
 * @template T
 * @param {(shape: Shape) => T} answer
 * @returns {(shape: Shape) => T}
 */
export function cached(answer) {
  const answers = new WeakMap();
  return (shape) => {
    if (!answers.has(shape)) answers.set(shape, answer(shape));
    return answers.get(shape);
  };
}

/**
 * What has been found out about pairs of a shape and a value.
 *
 * @template T
 */
export class Memory {
  /** @type {Map<Shape, Map<unknown, T>>} */
  #byShape = new Map();

  /** @type {(shape: Shape, value: unknown, find: () => T) => T} */
  recall(shape, value, find) {
    let found = this.#byShape.get(shape);
    if (!found) this.#byShape.set(shape, (found = new Map()));
    if (!found.has(value)) found.set(value, find());
    return /** @type {T} */ (found.get(value));
  }
}

/** @param {unknown} value */
export function jsonType(value) {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  if (isBoxed(value)) return "inexact";
  return typeof value === "bigint" ? "number" : typeof value;
}

/** @type {(shape: Shape) => Shape[]} A shape or, for a union, its variants, with unions opened. */
export const leaves = cached((shape) =>
  shape.variants ? [...new Set(shape.variants.flatMap((variant) => leaves(variant)))] : [shape],
);

/** @type {(shape: Shape) => Set<string>} */
export const jsonTypes = cached((shape) => new Set(leaves(shape).flatMap(typesOfLeaf)));

/** @param {Shape} leaf */
function typesOfLeaf({ type, values }) {
  if (values) return values.map(jsonType);
  if (type === "any") return ["object", "array", "string", "number", "boolean", "null"];
  if (type === "never") return [];
  return [type === "integer" ? "number" : type];
}

/** @type {Fits} Whether a value fits, leaving aside what it holds and the constraints. */
export function hasType(shape, value) {
  if (shape.values) return isAmong(shape.values, value);
  if (shape.variants) return leaves(shape).some((leaf) => hasType(leaf, value));
  if (shape.type === "integer") return isInteger(value);
  return shape.type === "any" || shape.type === jsonType(value);
}

/** @type {(shape: Shape) => string} A shape's type in words: "a string or null". */
export function expected(shape) {
  if (shape.values) return spellChoice(shape.values);
  if (!shape.variants) return WORDS[shape.type] ?? `a ${shape.type}`;
  const words = new Set(leaves(shape).map(expected));
  if (words.delete("null")) words.add("null");
  return either(words.size < 9 ? [...words] : [...[...words].slice(0, 7), "another variant"]);
}

export const fieldsByKey = cached(({ fields = [] }) => new Map(fields.map((f) => [f.key, f])));

/** @type {(holder: Shape, step: Step) => Shape[]} Every shape that a key or an item must fit. */
export function shapesOfMember(holder, step) {
  if (typeof step === "number") return [holder.prefix?.[step] ?? holder.items ?? ANY];
  const field = fieldsByKey(holder).get(step);
  if (field) return [field.shape];
  const matching = holder.patterns?.filter(({ pattern }) => pattern.test(step)) ?? [];
  return matching.length > 0 ? matching.map(({ shape }) => shape) : [holder.rest ?? ANY];
}

/** @type {(shape: Shape) => Shape[]} The shapes that a type is made of. */
export function parts({ fields = [], patterns = [], prefix = [], variants = [], items, rest }) {
  const ofKeys = [...fields, ...patterns].map(({ shape }) => shape);
  return [...ofKeys, ...prefix, ...variants, items, rest].filter((part) => part !== undefined);
}

const variantsByType = cached(({ variants = [] }) => {
  /** @type {Map<string, Shape[]>} */
  const byType = new Map();
  for (const variant of variants) {
    for (const type of jsonTypes(variant)) byType.set(type, [...(byType.get(type) ?? []), variant]);
  }
  return byType;
});

/**
 * The variants that a value may fit, or the step at which its tag is wrong.
 *
 * @type {(union: Shape, value: unknown) => Shape[] | ByTag}
 */
export function narrowed(union, value) {
  const { variants = [] } = union;
  let step = union.dispatch;
  if (!step || !isObject(value)) return variantsByType(union).get(jsonType(value)) ?? [];
  const has = (/** @type {string} */ key) => own(value, key) !== undefined;
  while (!Array.isArray(step)) {
    /** @type {Dispatch | undefined} */
    let next = step.otherwise;
    if ("tag" in step) {
      next = step.cases.get(asWritten(own(value, step.tag))) ?? next;
    } else if ((step.has ?? []).every(has) && !step.lacks?.some(has)) {
      next = [step.variant];
    }
    if (!next) return /** @type {ByTag} */ (step);
    step = next;
  }
  return step.map((index) => /** @type {Shape} */ (variants[index]));
}
