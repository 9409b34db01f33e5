/** The classes that users see. `public.d.ts` declares them. */

export { CannotStart, ContractError, TimedOut, Truncated } from "./errors.js";
export { Misfit } from "./misfits.js";
