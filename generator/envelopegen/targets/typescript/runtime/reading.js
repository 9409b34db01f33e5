/** Follows one run's stream from its first record to its exit status. */

import { flattened } from "./channels.js";
import { Truncated, asContractError, unexpected } from "./errors.js";
import { SOME_SIGNAL, allows, killed, overlap, wasKilled } from "./exits.js";
import { Lines } from "./framing.js";
import { ambiguous } from "./outcomes.js";
import { asText, joined } from "./text.js";
import { spell, stripped, strippedEnd } from "./wording.js";
/** @import { ContractError } from "./errors.js" */
/** @import { Piece, Unreadable, Value } from "./framing.js" */
/** @import { Outcome, Read } from "./outcomes.js" */
/** @import { Content } from "./public.js" */
/** @import { RawRun } from "./runs.js" */
/** @import { StreamReader } from "./streams.js" */

/**
 * A record, or the error in place of one that is refused.
 * @typedef {Read | ContractError} Verdict
 */

export class Reading {
  #stream;
  #run;
  #place;
  #framing;
  /** Whether an exit status will come with the end. */
  #hasStatus;
  /** @type {Set<Read["outcome"]>} The outcomes of the records so far. */
  #seen = new Set();
  #hasProse = false;
  #hasRefused = false;
  /**
   * Broken JSON that may span lines, so that the start of the next record cannot be told.
   * @type {ContractError | undefined}
   */
  #broken;
  /**
   * All that has come, for as long as it may turn out to be an outcome that prints text.
   * @type {Content[] | undefined}
   */
  #opening;
  /** @type {Unreadable | undefined} Something that the end may explain. */
  #unreadable;
  /** @type {Value | undefined} */
  #final;
  /** Whether the final record waits for the exit status to say what it is. */
  #isWithheld = false;

  /**
   * @param {StreamReader} stream
   * @param {boolean} hasStatus
   * @param {RawRun} run What is known of the run at its start.
   */
  constructor(stream, hasStatus, run) {
    this.#run = run;
    this.#place = stream.placeIn(run);
    this.#stream = stream;
    this.#framing = new stream.framing(
      stream.prose,
      run.bigints ?? false,
      stream.outcomes.mayPrint,
    );
    this.#hasStatus = hasStatus;
    const hasTextOutcome = stream.outcomes.every.some(({ prints }) => prints === "text");
    if (hasTextOutcome && !stream.prose) this.#opening = [];
  }

  get hasFinal() {
    return this.#final !== undefined;
  }

  /**
   * Yields the records that this chunk completes.
   * @type {(chunk: Content) => Iterable<Verdict>}
   */
  feed(chunk) {
    if (this.#broken) return [this.#broken];
    this.#opening?.push(typeof chunk === "string" ? chunk : new Uint8Array(chunk));
    return this.#unreadable ? [] : this.#records(this.#framing.feed(chunk));
  }

  /**
   * Yields the records that only the end of the text completes.
   * @returns {Iterable<Verdict>}
   */
  flush() {
    return this.#unreadable || this.#broken ? [] : this.#records(this.#framing.end());
  }

  /**
   * Judges the end of the stream and the exit status, and returns any last records.
   * @type {(run: RawRun) => Iterable<Verdict>}
   */
  end(run) {
    if (run.exitCode === SOME_SIGNAL) throw killed(SOME_SIGNAL, Truncated);
    if (this.#broken) throw this.#broken;
    const last = this.#unreadable ?? this.#final;
    if (!last) return this.#orFallback(run, () => this.#runOut(run));
    try {
      if (last.is === "unreadable") {
        const text = this.#asTextOutcome(last, run.exitCode);
        return this.#orFallback(run, () => text);
      }
      const read = this.#finalAtExit(last, run);
      return this.#isWithheld ? [read] : [];
    } catch (caught) {
      const error = asContractError(caught);
      const wasNoText = last.is === "unreadable" && !last.mayBeCut && error === last.error;
      if (wasNoText && this.#opening) return this.#asRecords(joined(this.#opening), run);
      const isFromFallback = error.channel !== undefined;
      throw isFromFallback ? error : error.with({ line: last.line });
    }
  }

  /**
   * Reads again what was held back because it might have been an outcome that prints text.
   * @type {(content: Content, run: RawRun) => Iterable<Verdict>}
   */
  *#asRecords(content, run) {
    const again = new Reading(this.#stream, this.#hasStatus, run);
    again.#opening = undefined;
    yield* again.feed(content);
    yield* again.flush();
    yield* again.end(run);
  }

  /** @type {(pieces: Iterable<Piece>) => Iterable<Verdict>} */
  *#records(pieces) {
    for (const piece of pieces) {
      /** @type {Verdict | undefined} */
      let verdict;
      try {
        verdict = this.#take(piece);
      } catch (error) {
        const refusal = asContractError(error).with({ line: piece.line });
        this.#hasRefused = true;
        if (piece.is === "unreadable" && !(this.#framing instanceof Lines)) this.#broken = refusal;
        verdict = refusal;
      }
      if (verdict) yield verdict;
      if (this.#unreadable || this.#broken) return;
    }
  }

  /** @type {(piece: Piece) => Read | undefined} */
  #take(piece) {
    if (piece.is === "prose") {
      this.#hasProse = true;
      return { outcome: null, value: piece.text };
    }
    if (this.#final && piece.text) {
      const found = spell(stripped(piece.text));
      throw unexpected("nothing after the final record", found, { kind: "after-final" });
    }
    if (piece.is === "unreadable") {
      const mayBeExplained = piece.mayBeCut || this.#opening !== undefined;
      if (this.#final || !mayBeExplained || piece.error.kind === "inexact") throw piece.error;
      this.#unreadable = piece;
      return undefined;
    }
    this.#opening = undefined;
    try {
      const outcome = this.#stream.records.choose(piece.value);
      if (outcome.final) return this.#takeFinal(piece, outcome);
      this.#seen.add(outcome.name);
      return outcome.ofValue(piece.value);
    } catch (error) {
      return this.#takeRefused(piece, error);
    }
  }

  /** @type {(piece: Value, error: unknown) => Read | undefined} */
  #takeRefused(piece, error) {
    const place = { ...this.#place, line: piece.line };
    const read = this.#stream.toleratedRecord(error, piece.value, this.#run, place);
    if (read) {
      this.#seen.add(read.outcome);
    } else {
      this.#final = piece;
      this.#isWithheld = true;
    }
    return read;
  }

  /** @type {(piece: Value, run: RawRun) => Read} */
  #finalAtExit({ value, line }, run) {
    const finals = this.#stream.records.finals(value);
    try {
      return finals.read(value, run.exitCode);
    } catch (error) {
      return this.#stream.tolerated(error, finals, value, run, {
        line,
        isGiven: !this.#isWithheld,
      });
    }
  }

  /**
   * A consumer gets the final record at once, unless only the exit status can say what it is.
   * @type {(piece: Value, outcome: Outcome) => Read | undefined}
   */
  #takeFinal(piece, outcome) {
    const { value } = piece;
    const finals = this.#stream.records.finals(value);
    this.#final = piece;
    if (!this.#hasStatus) return finals.read(value, undefined);
    this.#isWithheld = finals.json.filter((outcome) => outcome.fits(value)).length > 1;
    return this.#isWithheld ? undefined : outcome.ofValue(value);
  }

  /**
   * A stream with no final record may have its last one on another channel.
   * @type {(run: RawRun, ownEnd: () => Read | undefined) => Read[]}
   */
  #orFallback(run, ownEnd) {
    let last;
    try {
      last = ownEnd();
    } catch (error) {
      const other = this.#stream.fallback(run, true);
      if (!other) throw error;
      return flattened(other.find(run));
    }
    const other = this.#stream.fallback(run, false);
    if (other) return flattened(other.find(run));
    return last ? [last] : [];
  }

  /** @type {(unreadable: Unreadable, code: number | undefined) => Read} */
  #asTextOutcome(unreadable, code) {
    const { error } = unreadable;
    let isCut = unreadable.mayBeCut;
    if (this.#opening) {
      const text = asText(joined(this.#opening));
      const read = this.#stream.outcomes.readText(text, code);
      if (read) return read;
      isCut &&= strippedEnd(text).endsWith(strippedEnd(unreadable.text));
    }
    const isKilled = code !== undefined && wasKilled(code, { finished: false });
    if (!isCut || !(this.#stream.ends || isKilled)) throw error;
    throw new Truncated(error.problem, { kind: error.kind });
  }

  /**
   * Judges a stream that has ended without a final record.
   * @type {(run: RawRun) => Read | undefined}
   */
  #runOut(run) {
    const stream = this.#stream;
    const code = run.exitCode;
    const isEmpty = this.#seen.size === 0 && !this.#hasRefused;
    const seen = stream.records.kinds.filter(({ name }) => this.#seen.has(name));
    const kinds = seen.length > 0 ? seen : stream.records.kinds;
    const silence = isEmpty && stream.outcomes.withoutJson(this.#hasProse ? "text" : "empty", code);
    if (silence) {
      const rivals = kinds.filter(({ exit }) => !overlap(exit, silence.exit));
      if (code === undefined && rivals.length > 0 && !stream.ends) {
        throw ambiguous([silence, ...rivals]);
      }
      return silence.ofText("");
    }
    const stop = code === undefined ? undefined : stream.outcomes.withoutJson("empty", code);
    if (stop?.final) return stop.ofText("");
    if (isEmpty && !this.#hasProse && stream.channel === "file") {
      throw stream.nothing("a record", run);
    }
    if (stream.ends) throw new Truncated("expected a final record, but the stream ended");
    if (stream.aside && isEmpty) return undefined;
    if (code && this.#seen.size === 1 && this.#seen.has(undefined)) {
      throw unexpected("a record of a known kind", "none");
    }
    const lastKind = kinds.at(-1);
    if (!lastKind || (code && isEmpty)) {
      throw unexpected("a record", this.#hasProse ? "only prose" : "no output");
    }
    if (kinds.some(({ exit }) => allows(exit, code, { finished: false }))) return undefined;
    if (code && wasKilled(code, { finished: false })) throw killed(code, Truncated);
    throw lastKind.wrongExit(undefined, code);
  }
}
