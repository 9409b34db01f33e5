/** JSON numbers in JavaScript, which has only binary64. */

/**
 * A number as `digits` times ten to the `exponent`. `digits` has no sign and no outer zeros.
 * @typedef {{ digits: string; exponent: number }} Decimal
 */

/** @type {(written: string) => Decimal} */
function decimalOf(written) {
  const [mantissa = "", exponent = "0"] = written.toLowerCase().split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  const padded = (whole + fraction).replace(/^-?0*/, "");
  let length = padded.length;
  while (padded[length - 1] === "0") length--;
  if (length === 0) return { digits: "0", exponent: 0 };
  return {
    digits: padded.slice(0, length),
    exponent: Number(exponent) - fraction.length + padded.length - length,
  };
}

/**
 * Whether reading a number would change an integer, or make an integer of a fraction.
 *
 * A fraction that stays a fraction is rounded as in every JSON reader. `1e23` stands for the
 * float that is written so, but an integer that is written in full must be held exactly.
 * @type {(written: string) => boolean}
 */
export function isInexact(written) {
  const number = Number(written);
  if (!Number.isInteger(number)) return Math.abs(number) === Infinity;
  if (/^-?\d+$/.test(written) && BigInt(written) !== BigInt(number)) return true;
  const printed = decimalOf(written);
  const read = decimalOf(String(number));
  return printed.digits !== read.digits || printed.exponent !== read.exponent;
}

/**
 * Whether a number is inexact, or is a bigint for those who ask for them.
 * @type {(written: string) => boolean}
 */
export function isDelicate(written) {
  if (written.length < 16 && !/e/i.test(written)) return false; // Fifteen digits always survive.
  return Math.abs(Number(written)) > Number.MAX_SAFE_INTEGER || isInexact(written);
}

/**
 * The integer that a number is written as, if it is one that lies past 2^53.
 * @type {(written: string) => bigint | undefined}
 */
export function largeInteger(written) {
  if (Math.abs(Number(written)) <= Number.MAX_SAFE_INTEGER) return undefined;
  const { digits, exponent } = decimalOf(written);
  if (exponent < 0) return undefined;
  return BigInt(written.startsWith("-") ? `-${digits}` : digits) * 10n ** BigInt(exponent);
}

/**
 * A value to compare with a bigint, so that 1e23 equals the integer with 23 zeros.
 * @type {<T>(value: T) => T | bigint}
 */
export function asWritten(value) {
  return Number.isFinite(value) ? (largeInteger(String(value)) ?? value) : value;
}

/**
 * Divides as the decimals were written, so that 0.3 is a multiple of 0.1.
 * @type {(number: number | bigint, step: number | bigint) => boolean}
 */
export function isMultiple(number, step) {
  if (Number.isSafeInteger(step) && Number.isSafeInteger(number)) {
    return Number(number) % Number(step) === 0;
  }
  if (typeof number === "number" && !Number.isFinite(number)) return false;
  const dividend = decimalOf(String(number));
  const divisor = decimalOf(String(step));
  const least = Math.min(dividend.exponent, divisor.exponent);
  const scaled = (/** @type {Decimal} */ { digits, exponent }) =>
    BigInt(digits) * 10n ** BigInt(exponent - least);
  return scaled(dividend) % scaled(divisor) === 0n;
}
