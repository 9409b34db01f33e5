/** The parts of a regular expression, as envelopegen spells it. */

/**
 * @typedef {(
 *   | { kind: "character"; source: RegExp }
 *   | { kind: "start" | "end" }
 *   | { kind: "reference"; number: number }
 *   | { kind: "repeat"; body: Part; least: number; most: number }
 *   | Group
 *   | Lookaround
 * )} Part
 */

/**
 * @typedef {object} Group
 * @property {"group"} kind
 * @property {readonly (readonly Part[])[]} branches
 * @property {number} number 0 unless a back reference needs the group's text.
 */

/**
 * @typedef {object} Lookaround
 * @property {"ahead" | "behind"} kind
 * @property {Group} inside
 * @property {boolean} mustMatch
 * @property {boolean} refers Whether it holds a back reference.
 */

const TOKEN =
  /\((?:\?<?[:=!])?|(?:[*+?]|\{[\d,]+\})\??|\[(?:\\.|[^\]\\])*\]|\\(?:[pPu]\{.*?\}|u.{4}|x..|\d+|.)|./gsu;
const REFERENCE = /^\\[1-9]/;

/** @type {(source: string) => Group} */
export function parsePattern(source) {
  /** @type {string[]} */
  const tokens = source.match(TOKEN) ?? [];
  let next = 0;
  let captures = 0;

  /** @type {(opener: string) => Group} */
  function group(opener) {
    const isNeeded = opener === "(" && tokens.includes(`\\${++captures}`);
    const number = isNeeded ? captures : 0;
    /** @type {Part[]} */
    let parts = [];
    const branches = [parts];
    for (let token = tokens[next++]; token && token !== ")"; token = tokens[next++]) {
      if (token === "|") branches.push((parts = []));
      else if (/^[*+?{]/.test(token)) parts.push(repeat(/** @type {Part} */ (parts.pop()), token));
      else parts.push(part(token));
    }
    return { kind: "group", branches, number };
  }

  /** @type {(token: string) => Part} */
  function part(token) {
    if (token === "(" || token === "(?:") return group(token);
    if (token.startsWith("(")) return lookaround(token);
    if (token === "^" || token === "$") return { kind: token === "^" ? "start" : "end" };
    if (REFERENCE.test(token)) return { kind: "reference", number: Number(token.slice(1)) };
    return { kind: "character", source: new RegExp(token, "u") };
  }

  /** @type {(opener: string) => Lookaround} */
  function lookaround(opener) {
    const first = next;
    const inside = group(opener);
    const refers = tokens.slice(first, next).some((token) => REFERENCE.test(token));
    const kind = opener.includes("<") ? "behind" : "ahead";
    return { kind, inside, mustMatch: opener.endsWith("="), refers };
  }

  return group("");
}

/** @type {(body: Part, token: string) => Part} */
function repeat(body, token) {
  if (token.startsWith("{")) {
    const [least, most = least] = token.slice(1, token.indexOf("}")).split(",");
    return { kind: "repeat", body, least: Number(least), most: most ? Number(most) : Infinity };
  }
  const least = token.startsWith("+") ? 1 : 0;
  return { kind: "repeat", body, least, most: token.startsWith("?") ? 1 : Infinity };
}
