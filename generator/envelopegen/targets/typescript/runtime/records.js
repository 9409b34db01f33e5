/** Which outcome a record of a stream is. */

import { Fault, wrongTag } from "./faults.js";
import { Outcome, Outcomes } from "./outcomes.js";
import { isConvincing, possibleOutcomes } from "./tolerance.js";
import { isObject, own } from "./values.js";
/** @import { OutcomeRow } from "./outcomes.js" */

/**
 * @typedef {object} RecordTable
 * @property {string} [by] The key that tells records apart.
 * @property {readonly (readonly [tag: string, outcome: string | null])[]} [tags]
 *   Each listed value of that key, with the outcome to try first, if there is one.
 * @property {OutcomeRow} [unknown] The outcome of a record with any other value.
 * @property {readonly string[]} [untagged] The outcomes that a record with a tag never is.
 */

/** The outcomes that a record may be. */
class Candidates {
  /** Records are told apart by schema: only a final one is chosen by exit status. */
  bySchema;

  /** @param {readonly Outcome[]} outcomes */
  constructor(outcomes) {
    const rows = outcomes.map(({ name, shape, when, final }) => ({ name, shape, when, final }));
    this.every = outcomes;
    this.bySchema = new Outcomes(rows);
    this.finals = new Outcomes(outcomes.filter((outcome) => outcome.final));
  }
}

export class Records {
  /** The outcomes that other records may follow. */
  kinds;
  #channel;
  #by;
  /** @type {Map<unknown, Outcome | undefined>} */
  #firstByTag = new Map();
  #unknown;
  #all;
  #tagged;

  /**
   * @param {Outcomes} channel
   * @param {RecordTable} table
   */
  constructor(channel, { by, tags = [], unknown, untagged = [] }) {
    const outcomes = channel.json;
    this.#channel = channel;
    this.kinds = outcomes.filter((outcome) => !outcome.final);
    this.#by = by;
    /** @type {Map<string | null, Outcome>} */
    const named = new Map(this.kinds.map((kind) => [kind.name, kind]));
    for (const [tag, name] of tags) this.#firstByTag.set(tag, named.get(name));
    const [first] = outcomes;
    if (by === undefined && first && !first.final && !first.when) {
      this.#firstByTag.set(undefined, first);
    }
    this.#unknown = unknown && new Outcome(unknown);
    this.#all = new Candidates(outcomes);
    this.#tagged = new Candidates(outcomes.filter(({ name }) => !untagged.includes(name)));
  }

  /**
   * The first outcome whose schema a record fits.
   * @type {(value: unknown) => Outcome}
   */
  choose(value) {
    // An inherited member is never a string, so it is no listed tag.
    const tag = this.#by !== undefined && isObject(value) ? value[this.#by] : undefined;
    const first = this.#firstByTag.get(tag);
    if (first?.fits(value)) return first;
    this.#channel.checkVersion(value);
    const chosen = this.#candidates(value).bySchema.choose(value, 0);
    return chosen instanceof Fault ? this.#asUnknown(value, chosen) : chosen;
  }

  /**
   * The outcomes that a refused record may have been meant as.
   * @type {(value: unknown) => Outcome[]}
   */
  possible(value) {
    const possible = possibleOutcomes(this.#candidates(value).every, value);
    const tagged = this.#by === undefined ? undefined : this.#firstByTag.get(this.#tagOf(value));
    if (tagged && possible.includes(tagged)) return [tagged];
    // A wrong guess at a final record would end the stream, or hide that it is cut.
    return possible.filter((outcome) => !outcome.final || isConvincing(outcome, value));
  }

  /** @type {(value: unknown) => Outcomes} */
  finals(value) {
    return this.#candidates(value).finals;
  }

  /** @type {(value: unknown) => Candidates} */
  #candidates(value) {
    return typeof this.#tagOf(value) === "string" ? this.#tagged : this.#all;
  }

  /** @type {(value: unknown) => unknown} */
  #tagOf(value) {
    return this.#by !== undefined && isObject(value) ? own(value, this.#by) : undefined;
  }

  /**
   * For a record that fits no listed outcome.
   * @type {(value: unknown, fault: Fault) => Outcome}
   */
  #asUnknown(value, fault) {
    const tag = this.#tagOf(value);
    if (this.#by === undefined || this.#firstByTag.has(tag)) throw fault.toError();
    if (this.#unknown && typeof tag === "string") {
      const unmet = this.#unknown.fault(value);
      if (unmet) throw unmet.toError();
      return this.#unknown;
    }
    const { path, inConstant, outcome } = fault;
    if (!inConstant || path.length > 1 || path[0] !== this.#by) throw fault.toError();
    throw wrongTag(this.#by, [...this.#firstByTag.keys()], tag)
      .with({ outcome })
      .toError();
  }
}
