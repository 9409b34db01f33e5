/** The parts of a regular expression, as envelopegen spells it. */

export type Part =
  | { readonly kind: "character"; readonly source: RegExp }
  | { readonly kind: "start" | "end" }
  | { readonly kind: "reference"; readonly number: number }
  | { readonly kind: "repeat"; readonly body: Part; readonly least: number; readonly most: number }
  | Group
  | Lookaround;

export interface Group {
  readonly kind: "group";
  readonly branches: readonly (readonly Part[])[];
  /** 0 unless a back reference needs the group's text. */
  readonly number: number;
}

export interface Lookaround {
  readonly kind: "ahead" | "behind";
  readonly inside: Group;
  readonly mustMatch: boolean;
  /** Whether it holds a back reference. */
  readonly refers: boolean;
}

const TOKEN =
  /\((?:\?<?[:=!])?|(?:[*+?]|\{[\d,]+\})\??|\[(?:\\.|[^\]\\])*\]|\\(?:[pPu]\{.*?\}|u.{4}|x..|\d+|.)|./gsu;
const REFERENCE = /^\\[1-9]/;

export function parsePattern(source: string): Group {
  const tokens: string[] = source.match(TOKEN) ?? [];
  let next = 0;
  let captures = 0;

  function group(opener: string): Group {
    const isNeeded = opener === "(" && tokens.includes(`\\${++captures}`);
    const number = isNeeded ? captures : 0;
    let parts: Part[] = [];
    const branches = [parts];
    for (let token = tokens[next++]; token && token !== ")"; token = tokens[next++]) {
      if (token === "|") branches.push((parts = []));
      else if (/^[*+?{]/.test(token)) parts.push(repeat(parts.pop() as Part, token));
      else parts.push(part(token));
    }
    return { kind: "group", branches, number };
  }

  function part(token: string): Part {
    if (token === "(" || token === "(?:") return group(token);
    if (token.startsWith("(")) return lookaround(token);
    if (token === "^" || token === "$") return { kind: token === "^" ? "start" : "end" };
    if (REFERENCE.test(token)) return { kind: "reference", number: Number(token.slice(1)) };
    return { kind: "character", source: new RegExp(token, "u") };
  }

  function lookaround(opener: string): Lookaround {
    const first = next;
    const inside = group(opener);
    const refers = tokens.slice(first, next).some((token) => REFERENCE.test(token));
    const kind = opener.includes("<") ? "behind" : "ahead";
    return { kind, inside, mustMatch: opener.endsWith("="), refers };
  }

  return group("");
}

function repeat(body: Part, token: string): Part {
  if (token.startsWith("{")) {
    const [least, most = least] = token.slice(1, token.indexOf("}")).split(",");
    return { kind: "repeat", body, least: Number(least), most: most ? Number(most) : Infinity };
  }
  const least = token.startsWith("+") ? 1 : 0;
  return { kind: "repeat", body, least, most: token.startsWith("?") ? 1 : Infinity };
}
