/** The steps that generated checks are built from. */

import { Fault, mismatch } from "./faults.ts";
import { asWritten } from "./numbers.ts";
import { spell, spellChoice } from "./wording.ts";

export type JsonObject = { readonly [key: string]: unknown };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isArray(value: unknown): value is readonly unknown[] {
  return Array.isArray(value);
}

export function isInteger(value: unknown): value is number | bigint {
  return Number.isInteger(value) || typeof value === "bigint";
}

export function isNumber(value: unknown): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}

/** Reads a key such as `constructor`, which every object seems to have. */
export function own(object: JsonObject, key: string): unknown {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** JSON Schema counts code points, and `length` counts UTF-16 units. */
export function characterCount(text: string): number {
  let count = 0;
  for (let index = 0; index < text.length; index++, count++) {
    const isPair =
      (text.charCodeAt(index) & 0xfc00) === 0xd800 &&
      (text.charCodeAt(index + 1) & 0xfc00) === 0xdc00;
    if (isPair) index++;
  }
  return count;
}

/** A text that equal JSON values share, whatever the order of their keys. */
function identity(value: unknown): string {
  if (isArray(value)) return `[${value.map(identity).join()}]`;
  if (isNumber(value)) return String(asWritten(value));
  if (!isObject(value)) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${identity(value[key])}`).join()}}`;
}

export function isAmong(allowed: readonly unknown[], value: unknown): boolean {
  return allowed.map(identity).includes(identity(value));
}

export function isUnique(items: readonly unknown[]): boolean {
  if (items.length < 2) return true;
  const hasContainer = items.some((item) => typeof item === "object");
  return new Set(hasContainer ? items.map(identity) : items).size === items.length;
}

export function anything(_value: unknown): Fault | undefined {
  return undefined;
}

export function forbidden(value: unknown): Fault | undefined {
  return mismatch("nothing here", value);
}

export function strings(value: unknown): Fault | undefined {
  if (!isArray(value)) return mismatch("an array", value);
  for (let index = 0; index < value.length; index++) {
    const item = value[index];
    if (typeof item !== "string") return mismatch("a string", item).at(index);
  }
  return undefined;
}

export function someKey(
  object: JsonObject,
  howMany: "exactly one" | "at least one",
  keys: readonly string[],
): Fault | undefined {
  const found = keys.filter((key) => Object.hasOwn(object, key));
  if (howMany === "exactly one" ? found.length === 1 : found.length > 0) return undefined;
  return new Fault(() => {
    const present = found.map(spell).join(" and ") || "none";
    return `expected ${howMany} of the keys ${spellChoice(keys)}, found ${present}`;
  });
}
