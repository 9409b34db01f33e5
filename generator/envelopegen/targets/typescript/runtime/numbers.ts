/** JSON numbers in JavaScript, which has only binary64. */

/** A number as `digits` times ten to the `exponent`. `digits` has no sign and no outer zeros. */
interface Decimal {
  readonly digits: string;
  readonly exponent: number;
}

function decimalOf(written: string): Decimal {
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
 */
export function isInexact(written: string): boolean {
  const number = Number(written);
  if (!Number.isInteger(number)) return Math.abs(number) === Infinity;
  if (/^-?\d+$/.test(written) && BigInt(written) !== BigInt(number)) return true;
  const printed = decimalOf(written);
  const read = decimalOf(String(number));
  return printed.digits !== read.digits || printed.exponent !== read.exponent;
}

/** A number to compare with a bigint, so that 1e23 equals the integer with 23 zeros. */
export function asWritten(number: number): number | bigint {
  if (!Number.isInteger(number)) return number;
  const { digits, exponent } = decimalOf(String(number));
  return BigInt(Math.sign(number)) * BigInt(digits) * 10n ** BigInt(exponent);
}

/** Divides as the decimals were written, so that 0.3 is a multiple of 0.1. */
export function isMultiple(number: number, step: number | bigint): boolean {
  if (typeof step === "number" && Number.isSafeInteger(step) && Number.isSafeInteger(number)) {
    return number % step === 0;
  }
  if (!Number.isFinite(number)) return false;
  const dividend = decimalOf(String(number));
  const divisor = decimalOf(String(step));
  const least = Math.min(dividend.exponent, divisor.exponent);
  const scaled = ({ digits, exponent }: Decimal) => BigInt(digits) * 10n ** BigInt(exponent - least);
  return scaled(dividend) % scaled(divisor) === 0n;
}
