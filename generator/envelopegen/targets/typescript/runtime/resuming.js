/** Hands out a stream's records, so that a caller can read on after one is refused. */

import { ContractError } from "./errors.js";
/** @import { Verdict } from "./reading.js" */

/** Milliseconds for which a stream that may be endless waits for a caller to read on. */
const PATIENCE = 2000;

/**
 * @typedef {object} Source
 * @property {boolean} ends
 *   Whether the stream has a final record, so that its program is known to end.
 * @property {(reason: ContractError) => Promise<void>} abandon
 *   Stops the program, if it still runs. The batches must then end by throwing `reason`.
 * @property {(error: unknown) => unknown} [explained]
 *   Adds to an error what is known of the run when it is thrown.
 */

/**
 * A generator whose `next` throws for a refused record, and can then be called again.
 * @type {(batches: AsyncIterable<Verdict[]>, source: Source) => AsyncGenerator<unknown>}
 */
export function resumable(batches, source) {
  const { explained = (error) => error } = source;
  // A generator that throws is over, so this one yields the error, and its `next` throws it.
  const verdicts = oneByOne(batches, source);
  const next = verdicts.next.bind(verdicts);
  const rethrow = (/** @type {unknown} */ error) => Promise.reject(explained(error));
  verdicts.next = () =>
    next().then(
      (step) => (step.value instanceof ContractError ? rethrow(step.value) : step),
      rethrow,
    );
  return verdicts;
}

/**
 * @param {AsyncIterable<Verdict[]>} batches
 * @param {Source} source
 */
async function* oneByOne(batches, source) {
  for await (const batch of batches) {
    for (const [index, verdict] of batch.entries()) {
      if (!(verdict instanceof ContractError)) yield verdict;
      else if (source.ends) return yield* afterTheEnd(batch.slice(index), batches);
      else yield* forAWhile(verdict, source);
    }
  }
}

/**
 * An uncaught error ends the caller and so the program. Hence the program finishes first.
 * @param {Verdict[]} held
 * @param {AsyncIterable<Verdict[]>} batches
 */
async function* afterTheEnd(held, batches) {
  try {
    for await (const batch of batches) for (const verdict of batch) held.push(verdict);
  } finally {
    yield* held;
  }
}

/**
 * A loop that an error leaves does not close its generator, so only time tells that it is left.
 * @param {ContractError} error
 * @param {Source} source
 */
function* forAWhile(error, source) {
  const problem = `nothing read on within ${PATIENCE / 1000} s of a refused record`;
  const abandon = () => source.abandon(new ContractError(`${problem}, so the run was stopped`));
  const timer = setTimeout(() => abandon().catch(() => {}), PATIENCE);
  // The timer itself must not keep a process alive. A browser's timers have no `unref`.
  /** @type {{ unref?: () => void }} */ (timer).unref?.();
  try {
    yield error;
  } finally {
    clearTimeout(timer);
  }
}
