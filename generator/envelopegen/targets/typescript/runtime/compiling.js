/**
 * The fast path: a function for each shape, which says only whether a value fits.
 *
 * A contract's text becomes code only through `JSON.stringify`. Where `new Function` is
 * forbidden, the interpreter does all the work.
 */

import { holds } from "./constraints.js";
import { Interpreter } from "./interpreter.js";
import { Memory, fieldsByKey, jsonTypes, narrowed, shapesOfMember } from "./shapes.js";
import { isAmong, isInteger, isNumber, isObject, own } from "./values.js";
/** @import { Fault } from "./faults.js" */
/** @import { Fits, Shape } from "./shapes.js" */

/** Up to this many values or keys, comparing with each is quicker than a set. */
const MOST_COMPARED = 16;
/** This near the top, checking a value again costs less than remembering its verdict. */
const SHALLOW = 2;
/** @type {Record<string, Function>} */
const GUARDS = { object: isObject, array: Array.isArray, integer: isInteger, number: isNumber };
let depth = 0;
/** @type {Memory<boolean> | undefined} */
let memory;
/** @type {boolean | undefined} */
let mayCompile;

/** @type {Fits} */
export function fits(shape, value) {
  return compiled(shape)(value);
}

/** @type {(shape: Shape, value: unknown) => Fault | undefined} */
export function firstFault(shape, value) {
  return fits(shape, value) ? undefined : new Interpreter().trial(shape, value);
}

/** @type {(shape: Shape) => (value: unknown) => boolean} */
function compiled(shape) {
  return shape.compiled ?? (shape.compiled = compile(shape));
}

/** @type {(shape: Shape) => (value: unknown) => boolean} */
function compile(shape) {
  if (!(mayCompile ??= isCompilingAllowed())) return (v) => new Interpreter().fits(shape, v);
  const check = new Source(shape).toFunction();
  return shape.rereads ? (value) => remembered(shape, value, check) : check;
}

function isCompilingAllowed() {
  try {
    return new Function("return true")();
  } catch {
    return false;
  }
}

/**
 * Runs a check that may meet one value many times. Without a memory, trying the variants of a
 * recursive shape takes exponential time. The memory lasts for the outermost call.
 *
 * @type {(shape: Shape, value: unknown, check?: (value: unknown) => boolean) => boolean}
 */
function remembered(shape, value, check = compiled(shape)) {
  depth++;
  try {
    if (depth <= SHALLOW) return check(value);
    return (memory ??= new Memory()).recall(shape, value, () => check(value));
  } finally {
    if (--depth === 0) memory = undefined;
  }
}

/** @type {Fits} */
function fitsVariant(union, value) {
  const left = narrowed(union, value);
  if (!Array.isArray(left)) return false;
  if (left[0] && left.length === 1) return fits(left[0], value);
  const isFit = (/** @type {Shape} */ variant) => remembered(variant, value);
  return union.exclusive ? left.filter(isFit).length === 1 : left.some(isFit);
}

/** @type {(object: Shape, key: string, item: unknown) => boolean} */
function fitsPatterns(object, key, item) {
  return shapesOfMember(object, key).every((shape) => fits(shape, item));
}

/** @param {unknown} value Whether `===` with its JSON text gives JSON's answer. */
function isPlain(value) {
  if (isNumber(value)) return Math.abs(Number(value)) <= Number.MAX_SAFE_INTEGER;
  return value === null || typeof value !== "object";
}

/** @param {string[]} tests */
function anyOf(tests) {
  return `(${tests.join(" || ") || "false"})`;
}

/** The text of one shape's function. A shape that it holds is compiled when it is first met. */
class Source {
  /** @type {Map<unknown, string>} The values that the text refers to, and their names in it. */
  #given = new Map();
  /** @type {Set<string>} */
  #callees = new Set();
  #body;

  /** @param {Shape} shape */
  constructor(shape) {
    this.#body = [
      `if (!(${this.#typeTest(shape, "value")})) return false;`,
      ...(shape.type === "object" ? [...this.#fields(shape), this.#otherKeys(shape)] : []),
      ...(shape.type === "array" ? this.#items(shape) : []),
      `return ${this.#constraints(shape, "value").join(" && ") || "true"};`,
    ];
  }

  /** @returns {(value: unknown) => boolean} */
  toFunction() {
    const names = [...this.#given.values()].map((name, index) => `${name} = given[${index}]`);
    const text = [
      ...names.map((declaration) => `const ${declaration};`),
      ...[...this.#callees].map((name) => `let ${name};`),
      `return (value) => {\nlet item;\n${this.#body.join("\n")}\n};`,
    ];
    return new Function("given", text.join("\n"))([...this.#given.keys()]);
  }

  /** @param {unknown} value */
  #name(value) {
    if (!this.#given.has(value)) this.#given.set(value, `given${this.#given.size}`);
    return /** @type {string} */ (this.#given.get(value));
  }

  /** @type {(callee: Function, ...words: string[]) => string} */
  #call(callee, ...words) {
    return `${this.#name(callee)}(${words.join(", ")})`;
  }

  /** @type {(shape: Shape, variable: string, isVariant?: boolean) => string} */
  #test(shape, variable, isVariant = false) {
    const isLarge = shape.type === "object" || shape.type === "array" || shape.rereads;
    if (isLarge || (isVariant && shape.variants)) {
      const callee = `${this.#name(shape)}Check`;
      this.#callees.add(callee);
      return `(${callee} ??= ${this.#call(compiled, this.#name(shape))})(${variable})`;
    }
    const tests = [this.#typeTest(shape, variable), ...this.#constraints(shape, variable)];
    return `(${tests.join(" && ")})`;
  }

  /** @type {(shape: Shape, variable: string) => string} */
  #typeTest(shape, variable) {
    if (shape.values) return this.#among(shape.values, variable);
    if (shape.variants) {
      const types = shape.variants.flatMap((variant) => [...jsonTypes(variant)]);
      const isOneOfEach = types.length === jsonTypes(shape).size;
      if (!isOneOfEach) return this.#call(fitsVariant, this.#name(shape), variable);
      return anyOf(shape.variants.map((variant) => this.#test(variant, variable, true)));
    }
    const guard = GUARDS[shape.type];
    if (guard) return this.#call(guard, variable);
    if (shape.type === "any" || shape.type === "never") return String(shape.type === "any");
    if (shape.type === "null") return `${variable} === null`;
    return `typeof ${variable} === ${JSON.stringify(shape.type)}`;
  }

  /** @type {(values: readonly unknown[], variable: string) => string} */
  #among(values, variable) {
    if (!values.every(isPlain)) return this.#call(isAmong, this.#name(values), variable);
    if (values.length > MOST_COMPARED) return `${this.#name(new Set(values))}.has(${variable})`;
    return anyOf(values.map((one) => `${variable} === ${JSON.stringify(one)}`));
  }

  /** @type {(shape: Shape, variable: string) => string[]} */
  #constraints({ constraints = [] }, variable) {
    return constraints.map((constraint) => {
      if ("pattern" in constraint) return `${this.#name(constraint.pattern)}.test(${variable})`;
      if ("limit" in constraint && isPlain(constraint.limit)) {
        return `${variable} ${constraint.check} ${JSON.stringify(constraint.limit)}`;
      }
      return this.#call(holds, this.#name(constraint), variable, this.#name(remembered));
    });
  }

  /** @param {Shape} object */
  #fields({ fields = [] }) {
    return fields.map(({ key, required, shape }) => {
      const quoted = JSON.stringify(key);
      const item = key in Object.prototype ? this.#call(own, "value", quoted) : `value[${quoted}]`;
      const presence = required ? "item === undefined ||" : "item !== undefined &&";
      return `item = ${item};\nif (${presence} !${this.#test(shape, "item")}) return false;`;
    });
  }

  /** @param {Shape} object */
  #otherKeys(object) {
    if (!object.rest && !object.patterns) return "";
    const test =
      object.rest && !object.patterns
        ? this.#test(object.rest, "item")
        : this.#call(fitsPatterns, this.#name(object), "key", "item");
    return `for (const key in value) {
      if (${this.#among([...fieldsByKey(object).keys()], "key")}) continue;
      item = value[key];
      if (!${test}) return false;
    }`;
  }

  /** @param {Shape} array */
  #items({ prefix = [], items }) {
    const slots = prefix.map((shape, index) => {
      const test = this.#test(shape, "item");
      return `item = value[${index}];\nif (value.length > ${index} && !${test}) return false;`;
    });
    if (!items) return slots;
    const loop = `for (let index = ${prefix.length}; index < value.length; index++) {
      item = value[index];
      if (!${this.#test(items, "item")}) return false;
    }`;
    return [...slots, loop];
  }
}
