/** How messages spell values and paths. */

/** A key of an object, or an index of an array. */
export type Step = string | number;

const LONGEST_VALUE = 60;
const MOST_CHOICES = 12;

/** Names a value in a few words, whatever its size. */
export function describe(value: unknown): string {
  if (Array.isArray(value)) {
    return `an array of ${value.length} item${value.length === 1 ? "" : "s"}`;
  }
  if (value === null || typeof value === "boolean") return String(value);
  if (typeof value === "object") return "an object";
  return `the ${typeof value === "string" ? "string" : "number"} ${spell(value)}`;
}

/** Writes a JSON value on one short, printable line. */
export function spell(value: unknown): string {
  const text = asJson(value);
  const start = firstCharacters(text, LONGEST_VALUE);
  if (start === text) return printable(text);
  return printable(`${firstCharacters(text, LONGEST_VALUE - 4)}...${text.slice(-1)}`);
}

function asJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(asJson).join(", ")}]`;
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  const members = Object.entries(value).map(([key, item]) => `${asJson(key)}: ${asJson(item)}`);
  return `{${members.join(", ")}}`;
}

/** Cuts a text without splitting a surrogate pair. */
export function firstCharacters(text: string, count: number): string {
  return [...text.slice(0, 2 * count)].slice(0, count).join("");
}

/** Unlike `trim`, this keeps a byte-order mark, which a message must show. */
export function stripped(text: string): string {
  return strippedEnd(text).replace(/^\p{White_Space}+/u, "");
}

export function strippedEnd(text: string): string {
  let end = text.length;
  while (/\p{White_Space}/u.test(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

export function printable(text: string): string {
  return text.replace(/(?! )[\p{C}\p{Z}]/gu, (character) => {
    if (character < " ") return JSON.stringify(character).slice(1, -1);
    const units = character.split("").map((unit) => unit.charCodeAt(0).toString(16));
    return units.map((digits) => `\\u${digits.padStart(4, "0")}`).join("");
  });
}

export function spellChoice(values: readonly unknown[]): string {
  if (values.length === 0) return "nothing here";
  const spelt = values.slice(0, MOST_CHOICES).map(spell);
  if (values.length > MOST_CHOICES) spelt.push(`${values.length - MOST_CHOICES} more`);
  return either(spelt);
}

export function either(options: readonly string[]): string {
  if (options.length < 2) return options.join("");
  return `${options.slice(0, -1).join(", ")} or ${options.at(-1)}`;
}

/** Writes a path as `files[3].lines`. */
export function spellPath(path: readonly Step[]): string {
  const steps = path.map((step) => {
    const isName = typeof step === "string" && /^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(step);
    return isName ? `.${step}` : `[${spell(step)}]`;
  });
  return steps.join("").replace(/^\./, "");
}
