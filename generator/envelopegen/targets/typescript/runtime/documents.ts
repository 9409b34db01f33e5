/** Reads a channel that holds one JSON value. */

import { ChannelReader, type Found, flattened } from "./channels.ts";
import { Concatenated } from "./concatenated.ts";
import { asContractError, unexpected } from "./errors.ts";
import { allows, killed, wasKilled } from "./exits.ts";
import { isBlank, readJson } from "./json.ts";
import type { Read } from "./outcomes.ts";
import { type WithProse, holdsJson } from "./prose.ts";
import type { RawRun } from "./runs.ts";
import { asText } from "./text.ts";
import { spell, stripped } from "./wording.ts";

/** `Result` is the union of the outcomes, which the table's checks vouch for. */
export class DocumentReader<Result extends Read> extends ChannelReader {
  parse(run: RawRun): Result {
    return this.find(run).read as Result;
  }

  parseWithProse(run: RawRun): Result & WithProse {
    const { read, before, after } = this.find(run);
    return { ...(read as Result), before, after };
  }

  fromValue(value: unknown, exitCode: number | undefined): Result {
    try {
      return this.outcomes.read(value, exitCode) as Result;
    } catch (error) {
      throw this.refusal(error, { exitCode });
    }
  }

  override inOrder(run: RawRun): Read[] {
    return flattened(this.find(run));
  }

  find(run: RawRun): Found {
    const code = run.exitCode;
    try {
      const text = asText(this.content(run) ?? "");
      if (this.prose && holdsJson(text, this.outcomes.mayPrint)) return this.#amongProse(text, run);
      const plain = this.#withoutJson(text, code);
      const hasNoJson = plain !== undefined || this.prose || isBlank(text);
      const other = hasNoJson ? this.fallback(run, plain === undefined) : undefined;
      if (other) return other.find(run);
      const read = plain ?? this.outcomes.read(this.#value(text, run), code);
      return { read, before: [], after: [] };
    } catch (error) {
      throw this.refusal(error, run);
    }
  }

  #withoutJson(text: string, code: number | undefined): Read | undefined {
    if (!this.prose || isBlank(text)) return this.outcomes.readText(text, code);
    return this.outcomes.withoutJson("text", code)?.ofText(text);
  }

  #value(text: string, run: RawRun): unknown {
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

  #amongProse(text: string, run: RawRun): Found {
    const framing = new Concatenated(true, run.bigints ?? false, this.outcomes.mayPrint);
    const before: string[] = [];
    const after: string[] = [];
    const values: unknown[] = [];
    for (const piece of [...framing.feed(text), ...framing.end()]) {
      const { line } = piece;
      if (piece.is === "unreadable") throw piece.error.with({ line });
      if (piece.is === "prose") {
        (values.length === 0 ? before : after).push(piece.text);
      } else if (values.push(piece.value) > 1) {
        throw unexpected("one JSON value", `a second: ${spell(piece.text)}`, { line });
      }
    }
    return { read: this.outcomes.read(values[0], run.exitCode), before, after };
  }
}
