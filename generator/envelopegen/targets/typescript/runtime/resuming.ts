/** Hands out a stream's records, so that a caller can read on after one is refused. */

import { ContractError } from "./errors.ts";
import type { Verdict } from "./reading.ts";

/** Milliseconds for which a stream that may be endless waits for a caller to read on. */
const PATIENCE = 2000;

interface Source {
  /** Whether the stream has a final record, so that its program is known to end. */
  readonly ends: boolean;
  /** Stops the program, if it still runs. The batches must then end by throwing `reason`. */
  readonly abandon: (reason: ContractError) => Promise<void>;
  /** Adds to an error what is known of the run when it is thrown. */
  readonly explained?: (error: unknown) => unknown;
}

/** A generator whose `next` throws for a refused record, and can then be called again. */
export function resumable<Item>(
  batches: AsyncIterable<Verdict[]>,
  source: Source,
): AsyncGenerator<Item> {
  const { explained = (error) => error } = source;
  // A generator that throws is over, so this one yields the error, and its `next` throws it.
  const verdicts = oneByOne(batches, source);
  const next = verdicts.next.bind(verdicts);
  const rethrow = (error: unknown) => Promise.reject(explained(error));
  verdicts.next = () =>
    next().then(
      (step) => (step.value instanceof ContractError ? rethrow(step.value) : step),
      rethrow,
    );
  return verdicts as AsyncGenerator<Item>;
}

async function* oneByOne(batches: AsyncIterable<Verdict[]>, source: Source) {
  for await (const batch of batches) {
    for (const [index, verdict] of batch.entries()) {
      if (!(verdict instanceof ContractError)) yield verdict;
      else if (source.ends) return yield* afterTheEnd(batch.slice(index), batches);
      else yield* forAWhile(verdict, source);
    }
  }
}

/** An uncaught error ends the caller and so the program. Hence the program finishes first. */
async function* afterTheEnd(held: Verdict[], batches: AsyncIterable<Verdict[]>) {
  try {
    for await (const batch of batches) for (const verdict of batch) held.push(verdict);
  } finally {
    yield* held;
  }
}

/** A loop that an error leaves does not close its generator, so only time tells that it is left. */
function* forAWhile(error: ContractError, source: Source) {
  const problem = `nothing read on within ${PATIENCE / 1000} s of a refused record`;
  const abandon = () => source.abandon(new ContractError(`${problem}, so the run was stopped`));
  const timer = setTimeout(() => abandon().catch(() => {}), PATIENCE);
  // The timer itself must not keep a process alive. A browser's timers have no `unref`.
  (timer as { unref?: () => void }).unref?.();
  try {
    yield error;
  } finally {
    clearTimeout(timer);
  }
}
