/** Reads a channel that holds one JSON value. */

import { ChannelReader, flattened } from "./channels.js";
import { Concatenated } from "./concatenated.js";
import { asContractError, unexpected } from "./errors.js";
import { allows, killed, wasKilled } from "./exits.js";
import { isBlank, readJson } from "./json.js";
import { holdsJson } from "./prose.js";
import { asText } from "./text.js";
import { spell, stripped } from "./wording.js";
/** @import { Found } from "./channels.js" */
/** @import { Read } from "./outcomes.js" */
/** @import { ToleranceOptions, WithProse } from "./public.js" */
/** @import { RawRun } from "./runs.js" */

export class DocumentReader extends ChannelReader {
  /** @type {(run: RawRun) => Read} */
  parse(run) {
    return this.find(run).read;
  }

  /** @type {(run: RawRun) => Read & WithProse} */
  parseWithProse(run) {
    const { read, before, after } = this.find(run);
    return { ...read, before, after };
  }

  /** @type {(value: unknown, exitCode?: number, options?: ToleranceOptions) => Read} */
  fromValue(value, exitCode, options) {
    const run = { ...options, exitCode };
    try {
      return this.#outcome(value, run);
    } catch (error) {
      throw this.refusal(error, run);
    }
  }

  /** @type {(value: unknown, run: RawRun) => Read} */
  #outcome(value, run) {
    try {
      return this.outcomes.read(value, run.exitCode);
    } catch (error) {
      return this.tolerated(error, this.outcomes, value, run);
    }
  }

  /** @type {(run: RawRun) => Read[]} */
  inOrder(run) {
    return flattened(this.find(run));
  }

  /** @type {(run: RawRun) => Found} */
  find(run) {
    const code = run.exitCode;
    try {
      const text = asText(this.content(run) ?? "");
      if (this.prose && holdsJson(text, this.outcomes.mayPrint)) return this.#amongProse(text, run);
      const plain = this.#withoutJson(text, code);
      const hasNoJson = plain !== undefined || this.prose || isBlank(text);
      const other = hasNoJson ? this.fallback(run, plain === undefined) : undefined;
      if (other) return other.find(run);
      const read = plain ?? this.#outcome(this.#value(text, run), run);
      return { read, before: [], after: [] };
    } catch (error) {
      throw this.refusal(error, run);
    }
  }

  /** @type {(text: string, code: number | undefined) => Read | undefined} */
  #withoutJson(text, code) {
    if (!this.prose || isBlank(text)) return this.outcomes.readText(text, code);
    return this.outcomes.withoutJson("text", code)?.ofText(text);
  }

  /** @type {(text: string, run: RawRun) => unknown} */
  #value(text, run) {
    try {
      if (this.prose) throw unexpected("JSON", `only prose: ${spell(stripped(text))}`);
      return readJson(text, run.bigints ?? false);
    } catch (error) {
      if (asContractError(error).kind === "inexact") throw error; // The document is whole.
      const code = run.exitCode;
      const { every } = this.outcomes;
      const isListed = every.some(({ exit }) => allows(exit, code, { finished: false }));
      if (code && wasKilled(code, { finished: false }) && !isListed) throw killed(code);
      const possible = new Set(every.filter((one) => one.allows(code)).map((one) => one.prints));
      const only = possible.size === 1 ? [...possible][0] : undefined;
      if (isBlank(text)) throw this.nothing(only === "text" ? "text" : "JSON", run);
      throw only === "empty" ? unexpected("no output", spell(text)) : error;
    }
  }

  /** @type {(text: string, run: RawRun) => Found} */
  #amongProse(text, run) {
    const framing = new Concatenated(true, run.bigints ?? false, this.outcomes.mayPrint);
    /** @type {string[]} */
    const before = [];
    /** @type {string[]} */
    const after = [];
    /** @type {unknown[]} */
    const values = [];
    for (const piece of [...framing.feed(text), ...framing.end()]) {
      const { line } = piece;
      if (piece.is === "unreadable") throw piece.error.with({ line });
      if (piece.is === "prose") {
        (values.length === 0 ? before : after).push(piece.text);
      } else if (values.push(piece.value) > 1) {
        throw unexpected("one JSON value", `a second: ${spell(piece.text)}`, { line });
      }
    }
    return { read: this.#outcome(values[0], run), before, after };
  }
}
