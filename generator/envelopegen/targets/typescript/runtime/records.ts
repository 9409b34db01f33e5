/** Which outcome a record of a stream is. */

import { Fault, notAmong } from "./faults.ts";
import { Outcome, type OutcomeRow, Outcomes } from "./outcomes.ts";
import { isObject, own } from "./values.ts";

export interface RecordTable {
  /** The key that tells records apart. */
  readonly by?: string;
  /** Each listed value of that key, with the outcome to try first, if there is one. */
  readonly tags?: readonly (readonly [tag: string, outcome: string | null])[];
  /** The outcome of a record with any other value. */
  readonly unknown?: OutcomeRow;
  /** The outcomes that a record with a tag never is. */
  readonly untagged?: readonly string[];
}

/** The outcomes that a record may be. */
class Candidates {
  /** Records are told apart by schema: only a final one is chosen by exit status. */
  readonly bySchema: Outcomes;
  readonly finals: Outcomes;

  constructor(outcomes: readonly Outcome[]) {
    const rows = outcomes.map(({ name, check, when, final }) => ({ name, check, when, final }));
    this.bySchema = new Outcomes(rows);
    this.finals = new Outcomes(outcomes.filter((outcome) => outcome.final));
  }
}

export class Records {
  /** The outcomes that other records may follow. */
  readonly kinds: readonly Outcome[];
  readonly #channel: Outcomes;
  readonly #by: string | undefined;
  readonly #firstByTag = new Map<unknown, Outcome | undefined>();
  readonly #unknown: Outcome | undefined;
  readonly #all: Candidates;
  readonly #tagged: Candidates;

  constructor(channel: Outcomes, { by, tags = [], unknown, untagged = [] }: RecordTable) {
    const outcomes = channel.json;
    this.#channel = channel;
    this.kinds = outcomes.filter((outcome) => !outcome.final);
    this.#by = by;
    const named = new Map<string | null, Outcome>(this.kinds.map((kind) => [kind.name, kind]));
    for (const [tag, name] of tags) this.#firstByTag.set(tag, named.get(name));
    const [first] = outcomes;
    if (by === undefined && first && !first.final && !first.when) {
      this.#firstByTag.set(undefined, first);
    }
    this.#unknown = unknown && new Outcome(unknown);
    this.#all = new Candidates(outcomes);
    this.#tagged = new Candidates(outcomes.filter(({ name }) => !untagged.includes(name)));
  }

  /** The first outcome whose schema a record fits. */
  choose(value: unknown): Outcome {
    // An inherited member is never a string, so it is no listed tag.
    const tag = this.#by !== undefined && isObject(value) ? value[this.#by] : undefined;
    const first = this.#firstByTag.get(tag);
    if (first && !first.check(value)) return first;
    this.#channel.checkVersion(value);
    const chosen = this.#candidates(value).bySchema.choose(value, 0);
    return chosen instanceof Fault ? this.#asUnknown(value, chosen) : chosen;
  }

  finals(value: unknown): Outcomes {
    return this.#candidates(value).finals;
  }

  #candidates(value: unknown): Candidates {
    return typeof this.#tagOf(value) === "string" ? this.#tagged : this.#all;
  }

  #tagOf(value: unknown): unknown {
    return this.#by !== undefined && isObject(value) ? own(value, this.#by) : undefined;
  }

  /** For a record that fits no listed outcome. */
  #asUnknown(value: unknown, fault: Fault): Outcome {
    const tag = this.#tagOf(value);
    if (this.#by === undefined || this.#firstByTag.has(tag)) throw fault.toError();
    if (this.#unknown && typeof tag === "string") {
      const unmet = this.#unknown.check(value);
      if (unmet) throw unmet.toError();
      return this.#unknown;
    }
    const { path, evidence } = fault;
    if (!evidence.inConstant || path.length > 1 || path[0] !== this.#by) throw fault.toError();
    const wrongTag = notAmong([...this.#firstByTag.keys()], tag);
    throw wrongTag.at(this.#by).inOutcome(evidence.outcome).toError();
  }
}
