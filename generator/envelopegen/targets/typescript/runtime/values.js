/** Questions about JSON values. */

import { asWritten } from "./numbers.js";

/** @typedef {{ readonly [key: string]: unknown }} JsonObject */

/** @type {(value: unknown) => value is JsonObject} */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @type {(value: unknown) => value is readonly unknown[]} */
export function isArray(value) {
  return Array.isArray(value);
}

/** @type {(value: unknown) => value is number | bigint} */
export function isInteger(value) {
  return Number.isInteger(value) || typeof value === "bigint";
}

/** @type {(value: unknown) => value is number | bigint} */
export function isNumber(value) {
  return typeof value === "number" || typeof value === "bigint";
}

/** @type {(value: unknown) => boolean} Whether it stands for a number that would be rounded. */
export function isBoxed(value) {
  return value instanceof BigInt || value instanceof Number;
}

/**
 * Reads a key such as `constructor`, which every object seems to have.
 * @type {(object: JsonObject, key: string) => unknown}
 */
export function own(object, key) {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/**
 * JSON Schema counts code points, and `length` counts UTF-16 units.
 * @type {(text: string) => number}
 */
export function characterCount(text) {
  let count = 0;
  for (let index = 0; index < text.length; index++, count++) {
    const isPair =
      (text.charCodeAt(index) & 0xfc00) === 0xd800 &&
      (text.charCodeAt(index + 1) & 0xfc00) === 0xdc00;
    if (isPair) index++;
  }
  return count;
}

/**
 * A text that equal JSON values share, whatever the order of their keys.
 * @type {(value: unknown) => string}
 */
export function identity(value) {
  if (isArray(value)) return `[${value.map(identity).join()}]`;
  if (isNumber(value) || isBoxed(value)) return String(asWritten(value));
  if (!isObject(value)) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${identity(value[key])}`).join()}}`;
}

/** @type {(allowed: readonly unknown[], value: unknown) => boolean} */
export function isAmong(allowed, value) {
  if (typeof value === "string") return allowed.includes(value);
  return allowed.map(identity).includes(identity(value));
}

/** @type {(items: readonly unknown[]) => boolean} */
export function isUnique(items) {
  if (items.length < 2) return true;
  const hasContainer = items.some((item) => typeof item === "object");
  return new Set(hasContainer ? items.map(identity) : items).size === items.length;
}
