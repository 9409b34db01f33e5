/** Which of a channel's outcomes a value is, given the exit status. */

import { firstFault, fits } from "./compiling.js";
import { ContractError, unexpected } from "./errors.js";
import { allows, killed, overlap, wasKilled } from "./exits.js";
import { Fault, closest } from "./faults.js";
import { settleNumbers } from "./inexact.js";
import { isBlank, isJson } from "./json.js";
import { holdsRecord } from "./prose.js";
import { ANY } from "./shapes.js";
import { isObject, own } from "./values.js";
import { describe, either, spell, spellChoice } from "./wording.js";
/** @import { Exit } from "./exits.js" */
/** @import { Shape } from "./shapes.js" */

/** @typedef {"json" | "empty" | "text"} Prints */

const OPENS_CONTAINER = /^\p{White_Space}*[[{]/u;

/**
 * A row of a command's table of outcomes.
 * @typedef {object} OutcomeRow
 * @property {string} name
 * @property {Shape} [shape]
 * @property {Exit} [exit]
 * @property {readonly string[]} [exitKey] The keys that lead to a copy of the exit status.
 * @property {Prints} [prints]
 * @property {Shape | undefined} [when]
 * @property {boolean} [final]
 */

/**
 * The key in which a value states its version, and the versions that can be read.
 * @typedef {{ key: string; values: readonly unknown[] }} VersionKey
 */

/**
 * A document, a record or a line of prose, before a command's module gives it its type. The
 * outcome is null for prose, and undefined for a record of no known kind.
 * @typedef {{ outcome: string | null | undefined; value: unknown }} Read
 */

/** One thing that a command can print. */
export class Outcome {
  /** @param {OutcomeRow} row */
  constructor(row) {
    this.name = row.name;
    this.shape = row.shape ?? ANY;
    this.exit = row.exit ?? "any";
    this.exitKey = row.exitKey ?? [];
    this.prints = row.prints ?? "json";
    this.when = row.when;
    this.final = row.final ?? false;
  }

  /** @type {(value: unknown) => boolean} */
  fits(value) {
    return fits(this.shape, value);
  }

  /** @type {(value: unknown, shape?: Shape) => Fault | undefined} */
  fault(value, shape = this.shape) {
    return firstFault(shape, value)?.with({ outcome: this.name });
  }

  /**
   * Whether a run with this outcome may end with this status.
   * @type {(code: number | undefined) => boolean}
   */
  allows(code) {
    return allows(this.exit, code, { finished: this.prints === "json" });
  }

  /**
   * The exit statuses that may come with this value.
   * @type {(value: unknown) => Exit}
   */
  exits(value) {
    if (this.exitKey.length === 0) return this.exit;
    for (const key of this.exitKey) value = isObject(value) ? own(value, key) : undefined;
    if (typeof value !== "number") return this.exit;
    return allows(this.exit, value) ? [value] : [];
  }

  /**
   * The result for a value that has been found to be this outcome.
   * @type {(value: unknown) => Read}
   */
  ofValue(value) {
    settleNumbers(this.shape, value);
    return { outcome: this.name, value };
  }

  /**
   * The result for an outcome that prints no JSON.
   * @type {(text: string) => Read}
   */
  ofText(text) {
    return { outcome: this.name, value: this.prints === "text" ? text : null };
  }

  /** @type {(value: unknown, code: number | undefined) => ContractError} */
  wrongExit(value, code) {
    if (code !== undefined && wasKilled(code)) return killed(code);
    let exit = this.exit;
    let source = "";
    if (allows(exit, code)) {
      const key = this.exitKey.join(".");
      const stated = this.exits(value);
      source = stated.length > 0 ? `, as ${key} says` : `, equal to ${key}`;
      if (stated.length > 0) exit = stated;
    }
    const listed = typeof exit === "string" ? exit : either(exit.map(String));
    const wanted = exit === "nonzero" ? "a nonzero exit status" : `exit status ${listed}`;
    return unexpected(wanted + source, String(code), { kind: "exit", outcome: this.name });
  }
}

/** The outcomes of one channel, in the order to try them. */
export class Outcomes {
  /** The keys that the outcomes list. */
  #keys;
  #versionKey;

  /**
   * @param {readonly OutcomeRow[]} rows
   * @param {readonly string[]} keys
   * @param {VersionKey} [versionKey]
   */
  constructor(rows, keys = [], versionKey) {
    this.#keys = keys;
    this.#versionKey = versionKey;
    this.every = rows.map((row) => new Outcome(row));
    this.json = this.every.filter((outcome) => outcome.prints === "json");
  }

  /**
   * Another version explains every other fault, so it is looked for first.
   * @type {(value: unknown) => void}
   */
  checkVersion(value) {
    if (!this.#versionKey || !isObject(value)) return;
    const { key, values } = this.#versionKey;
    const stated = own(value, key);
    if (stated === undefined || values.includes(stated)) return;
    const isVersion = ["number", "bigint", "string"].includes(typeof stated);
    const found = isVersion ? `version ${spell(stated)}` : describe(stated);
    const wanted = `version ${spellChoice(values)} of the output`;
    throw unexpected(wanted, found, { kind: "version", path: [key] });
  }

  /** @type {(value: unknown, code: number | undefined) => Read} */
  read(value, code) {
    this.checkVersion(value);
    const chosen = this.choose(value, code);
    if (chosen instanceof Fault) throw chosen.toError();
    return chosen.ofValue(value);
  }

  /**
   * The first outcome that a JSON value fits. A fault of the exit status is thrown.
   * @type {(value: unknown, code: number | undefined) => Outcome | Fault}
   */
  choose(value, code) {
    /** @type {Outcome[]} */
    const found = [];
    /** @type {Outcome[]} */
    let refused = [];
    /** @type {Outcome[]} */
    let otherExits = [];
    let isBound = false; // A `when` has held, so outcomes without one are out.
    for (const outcome of this.json) {
      if (found[0] && overlap(found[0].exit, outcome.exit)) continue;
      if (outcome.when ? !fits(outcome.when, value) : isBound) continue;
      if (outcome.when && !isBound) {
        isBound = true;
        refused = [];
        otherExits = [];
      }
      if (!allows(outcome.exits(value), code)) {
        otherExits.push(outcome);
        continue;
      }
      if (!outcome.fits(value)) refused.push(outcome);
      else if (code === undefined) found.push(outcome);
      else return outcome;
    }
    if (found.length > 1) throw ambiguous(found);
    return found[0] ?? this.#closestFault(value, code, refused, otherExits);
  }

  /**
   * @param {unknown} value
   * @param {number | undefined} code
   * @param {readonly Outcome[]} refused
   * @param {readonly Outcome[]} otherExits
   * @returns {Fault}
   */
  #closestFault(value, code, refused, otherExits) {
    const faults = refused.flatMap((outcome) => outcome.fault(value) ?? []);
    for (const outcome of otherExits) {
      const fault = outcome.fault(value);
      if (fault) {
        if (outcome.when && faults.length === 0) faults.push(fault);
        continue;
      }
      // A failure that demands no key fits any object, so its fit shows nothing.
      const hasKeys = isObject(value) && Object.keys(value).length > 0;
      if (!code && faults.length > 0 && hasKeys && outcome.fits({})) continue;
      throw outcome.wrongExit(value, code);
    }
    // The damage may be in the very key that a `when` looks for.
    for (const outcome of this.json) {
      const unmet =
        outcome.when && allows(outcome.exit, code) && outcome.fault(value, outcome.when);
      if (unmet) faults.push(outcome.fault(value) ?? unmet);
    }
    if (faults.length > 0) return closest(faults, value);
    throw new ContractError(`no outcome prints ${describe(value)}`);
  }

  /** Whether a value fits an outcome, or has one of their keys. */
  mayPrint = (/** @type {unknown} */ value) => {
    const hasKey = isObject(value) && this.#keys.some((key) => Object.hasOwn(value, key));
    return hasKey || this.json.some((outcome) => outcome.fits(value));
  };

  /** @type {(code: number | undefined) => boolean} */
  allow(code) {
    return this.every.some((outcome) => outcome.allows(code));
  }

  /**
   * The outcome that prints text, or is empty, at this status.
   * @type {(prints: Prints, code: number | undefined) => Outcome | undefined}
   */
  withoutJson(prints, code) {
    const [first, ...others] = this.#printing(prints, code);
    if (!first) return undefined;
    const rivals = others.filter((other) => !overlap(other.exit, first.exit));
    if (rivals.length > 0) throw ambiguous([first, ...rivals]);
    return first;
  }

  /**
   * Reads a whole output as an outcome that prints no JSON, if it is one.
   * @type {(text: string, code: number | undefined) => Read | undefined}
   */
  readText(text, code) {
    const prints = isBlank(text) ? "empty" : "text";
    if (this.#printing(prints, code).length === 0) return undefined;
    const mayBeJson = prints === "text" && this.#printing("json", code).length > 0;
    if (mayBeJson && (OPENS_CONTAINER.test(text) || isJson(text))) return undefined;
    if (mayBeJson && holdsRecord(text, this.mayPrint)) return undefined;
    return this.withoutJson(prints, code)?.ofText(text);
  }

  /** @type {(prints: Prints, code: number | undefined) => Outcome[]} */
  #printing(prints, code) {
    return this.every.filter((outcome) => outcome.prints === prints && outcome.allows(code));
  }
}

/** @type {(outcomes: readonly Outcome[]) => ContractError} */
export function ambiguous(outcomes) {
  const names = either(outcomes.map((outcome) => spell(outcome.name)));
  const problem = `the outcome may be ${names}: pass exitCode to tell which`;
  return new ContractError(problem, { kind: "ambiguous" });
}
