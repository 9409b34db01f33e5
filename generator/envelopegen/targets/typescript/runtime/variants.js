/** Trying variants, for the unions that nothing quicker can tell apart. */

import { closest, mismatch } from "./faults.js";
/** @import { Check, Fault } from "./faults.js" */

/** This near the top, checking a value again costs less than remembering its verdict. */
const SHALLOW = 2;
let depth = 0;
/** @type {Map<Check, Map<unknown, Fault | undefined>> | undefined} */
let memory;

/**
 * Runs a check that may meet one value many times.
 *
 * Without a memory, trying the variants of a recursive shape takes exponential time. The memory
 * lasts for the outermost call.
 * @type {(check: Check, value: unknown) => Fault | undefined}
 */
export function remembered(check, value) {
  depth++;
  try {
    if (depth <= SHALLOW) return check(value);
    memory ??= new Map();
    const verdicts = memory.get(check) ?? new Map();
    memory.set(check, verdicts);
    if (!verdicts.has(value)) verdicts.set(value, check(value));
    return verdicts.get(value);
  } finally {
    if (--depth === 0) memory = undefined;
  }
}

/** @type {(value: unknown, variants: readonly Check[]) => Fault | undefined} */
export function anyOf(value, variants) {
  const faults = [];
  for (const variant of variants) {
    const fault = remembered(variant, value);
    if (!fault) return undefined;
    faults.push(fault);
  }
  return closest(faults, value);
}

/** @type {(value: unknown, variants: readonly Check[]) => Fault | undefined} */
export function oneOf(value, variants) {
  const faults = [];
  for (const variant of variants) {
    const fault = remembered(variant, value);
    if (fault) faults.push(fault);
  }
  const fitting = variants.length - faults.length;
  if (fitting === 1) return undefined;
  if (fitting === 0) return closest(faults, value);
  return mismatch(`a value that fits one variant, not ${fitting}`, value);
}
