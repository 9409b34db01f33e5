/** Which of a channel's outcomes a value is, given the exit status. */

import { ContractError, unexpected } from "./errors.ts";
import { type Exit, allows, killed, overlap, wasKilled } from "./exits.ts";
import { type Check, Fault, closest } from "./faults.ts";
import { isBlank, isJson } from "./json.ts";
import { holdsRecord } from "./prose.ts";
import { anything, isObject, own } from "./values.ts";
import { describe, either, spell, spellChoice } from "./wording.ts";

type Prints = "json" | "empty" | "text";

const OPENS_CONTAINER = /^\p{White_Space}*[[{]/u;

/** A row of a command's table of outcomes. */
export interface OutcomeRow {
  readonly name: string;
  readonly check?: Check;
  readonly exit?: Exit;
  /** The keys that lead to a copy of the exit status. */
  readonly exitKey?: readonly string[];
  readonly prints?: Prints;
  readonly when?: Check | undefined;
  readonly final?: boolean;
}

/** The key in which a value states its version, and the versions that can be read. */
export interface VersionKey {
  readonly key: string;
  readonly values: readonly unknown[];
}

/** A document, a record or a line of prose, before a command's module gives it its type. */
export interface Read {
  readonly outcome: string | null;
  readonly value: unknown;
}

/** One thing that a command can print. */
export class Outcome {
  readonly name: string;
  readonly check: Check;
  readonly exit: Exit;
  readonly exitKey: readonly string[];
  readonly prints: Prints;
  readonly when: Check | undefined;
  readonly final: boolean;

  constructor(row: OutcomeRow) {
    this.name = row.name;
    this.check = row.check ?? anything;
    this.exit = row.exit ?? "any";
    this.exitKey = row.exitKey ?? [];
    this.prints = row.prints ?? "json";
    this.when = row.when;
    this.final = row.final ?? false;
  }

  /** Whether a run with this outcome may end with this status. */
  allows(code: number | undefined): boolean {
    return allows(this.exit, code, { finished: this.prints === "json" });
  }

  /** The exit statuses that may come with this value. */
  exits(value: unknown): Exit {
    if (this.exitKey.length === 0) return this.exit;
    for (const key of this.exitKey) value = isObject(value) ? own(value, key) : undefined;
    if (typeof value !== "number") return this.exit;
    return allows(this.exit, value) ? [value] : [];
  }

  /** The result for an outcome that prints no JSON. */
  ofText(text: string): Read {
    return { outcome: this.name, value: this.prints === "text" ? text : null };
  }

  wrongExit(value: unknown, code: number | undefined): ContractError {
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
  readonly every: readonly Outcome[];
  readonly json: readonly Outcome[];
  /** The keys that the outcomes list. */
  readonly #keys: readonly string[];
  readonly #versionKey: VersionKey | undefined;

  constructor(rows: readonly OutcomeRow[], keys: readonly string[] = [], versionKey?: VersionKey) {
    this.#keys = keys;
    this.#versionKey = versionKey;
    this.every = rows.map((row) => new Outcome(row));
    this.json = this.every.filter((outcome) => outcome.prints === "json");
  }

  /** Another version explains every other fault, so it is looked for first. */
  checkVersion(value: unknown): void {
    if (!this.#versionKey || !isObject(value)) return;
    const { key, values } = this.#versionKey;
    const stated = own(value, key);
    if (stated === undefined || values.includes(stated)) return;
    const isVersion = ["number", "bigint", "string"].includes(typeof stated);
    const found = isVersion ? `version ${spell(stated)}` : describe(stated);
    const wanted = `version ${spellChoice(values)} of the output`;
    throw unexpected(wanted, found, { kind: "version", path: [key] });
  }

  read(value: unknown, code: number | undefined): Read {
    this.checkVersion(value);
    const chosen = this.choose(value, code);
    if (chosen instanceof Fault) throw chosen.toError();
    return { outcome: chosen.name, value };
  }

  /** The first outcome that a JSON value fits. A fault of the exit status is thrown. */
  choose(value: unknown, code: number | undefined): Outcome | Fault {
    const found: Outcome[] = [];
    let faults: Fault[] = [];
    let otherExits: Outcome[] = [];
    let isBound = false; // A `when` has held, so outcomes without one are out.
    for (const outcome of this.json) {
      if (found[0] && overlap(found[0].exit, outcome.exit)) continue;
      if (outcome.when ? outcome.when(value) : isBound) continue;
      if (outcome.when && !isBound) {
        isBound = true;
        faults = [];
        otherExits = [];
      }
      if (!allows(outcome.exits(value), code)) {
        otherExits.push(outcome);
        continue;
      }
      const fault = outcome.check(value);
      if (fault) faults.push(fault.inOutcome(outcome.name));
      else if (code === undefined) found.push(outcome);
      else return outcome;
    }
    if (found.length > 1) throw ambiguous(found);
    return found[0] ?? this.#closestFault(value, code, faults, otherExits);
  }

  #closestFault(
    value: unknown,
    code: number | undefined,
    faults: Fault[],
    otherExits: readonly Outcome[],
  ): Fault {
    for (const outcome of otherExits) {
      const fault = outcome.check(value);
      if (fault) {
        if (outcome.when && faults.length === 0) faults.push(fault.inOutcome(outcome.name));
        continue;
      }
      // A failure that demands no key fits any object, so its fit shows nothing.
      const hasKeys = isObject(value) && Object.keys(value).length > 0;
      if (!code && faults.length > 0 && hasKeys && !outcome.check({})) continue;
      throw outcome.wrongExit(value, code);
    }
    // The damage may be in the very key that a `when` looks for.
    for (const outcome of this.json) {
      const unmet = allows(outcome.exit, code) ? outcome.when?.(value) : undefined;
      if (unmet) faults.push((outcome.check(value) ?? unmet).inOutcome(outcome.name));
    }
    if (faults.length > 0) return closest(faults, value);
    return new Fault(() => `no outcome prints ${describe(value)}`);
  }

  /** Whether a value fits an outcome, or has one of their keys. */
  readonly mayPrint = (value: unknown): boolean => {
    const hasKey = isObject(value) && this.#keys.some((key) => Object.hasOwn(value, key));
    return hasKey || this.json.some(({ check }) => !check(value));
  };

  allow(code: number | undefined): boolean {
    return this.every.some((outcome) => outcome.allows(code));
  }

  /** The outcome that prints text, or is empty, at this status. */
  withoutJson(prints: Prints, code: number | undefined): Outcome | undefined {
    const [first, ...others] = this.#printing(prints, code);
    if (!first) return undefined;
    const rivals = others.filter((other) => !overlap(other.exit, first.exit));
    if (rivals.length > 0) throw ambiguous([first, ...rivals]);
    return first;
  }

  /** Reads a whole output as an outcome that prints no JSON, if it is one. */
  readText(text: string, code: number | undefined): Read | undefined {
    const prints = isBlank(text) ? "empty" : "text";
    if (this.#printing(prints, code).length === 0) return undefined;
    const mayBeJson = prints === "text" && this.#printing("json", code).length > 0;
    if (mayBeJson && (OPENS_CONTAINER.test(text) || isJson(text))) return undefined;
    if (mayBeJson && holdsRecord(text, this.mayPrint)) return undefined;
    return this.withoutJson(prints, code)?.ofText(text);
  }

  #printing(prints: Prints, code: number | undefined): Outcome[] {
    return this.every.filter((outcome) => outcome.prints === prints && outcome.allows(code));
  }
}

export function ambiguous(outcomes: readonly Outcome[]): ContractError {
  const names = either(outcomes.map((outcome) => spell(outcome.name)));
  const problem = `the outcome may be ${names}: pass exitCode to tell which`;
  return new ContractError(problem, { kind: "ambiguous" });
}
