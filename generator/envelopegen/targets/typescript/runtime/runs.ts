/** A run of a program: its exit status, and what it printed on each channel. */

import { type Channel, ContractError } from "./errors.ts";
import { SOME_SIGNAL } from "./exits.ts";
import type { NumberOptions } from "./numbers.ts";
import type { Content } from "./text.ts";

/** The rest of a run, besides its stdout. */
export interface ParseOptions<Big extends boolean = false> extends NumberOptions<Big> {
  /** For a program that a signal has killed, the signal's number with a minus sign, or null. */
  readonly exitCode?: number | null | undefined;
  readonly stderr?: Content | undefined;
  /** What the program wrote, by the name of the file. */
  readonly files?: { readonly [name: string]: Content } | undefined;
}

export interface RawRun extends ParseOptions<boolean> {
  readonly exitCode?: number | undefined;
  readonly stdout?: Content | undefined;
  /** The command line, if it is known. */
  readonly args?: readonly string[] | undefined;
}

/** The file that a command writes: named by one of `options`, or else by `name`. */
export interface OutputFile {
  readonly options: readonly string[];
  readonly name?: string;
}

export function runOf(stdout: Content | undefined, options: ParseOptions<boolean> = {}): RawRun {
  const { exitCode, stderr, files, bigints } = options;
  return { stdout, exitCode: statusOf(exitCode), stderr: stderr ?? undefined, files, bigints };
}

export function statusOf(exitCode: number | null | undefined): number | undefined {
  if (exitCode === null) return SOME_SIGNAL;
  if (exitCode === undefined || Number.isInteger(exitCode)) return exitCode;
  throw new TypeError(`exitCode must be an integer, not the ${typeof exitCode} ${exitCode}`);
}

/** A command's entry in a table by name. */
export function lookUp<Entry>(table: { [name: string]: Entry }, command?: string): Entry {
  const entry = command !== undefined && Object.hasOwn(table, command) ? table[command] : undefined;
  if (entry !== undefined) return entry;
  const known = Object.keys(table).join(", ");
  throw new ContractError(`command is ${JSON.stringify(command)}, and must be one of: ${known}`);
}

/** What a channel holds, or nothing for a file that is missing. */
export function contentOf(run: RawRun, channel: Channel, file?: OutputFile): Content | undefined {
  if (channel === "file") {
    const name = file && fileAmong(file, Object.keys(run.files ?? {}), run.args);
    return name === undefined ? undefined : run.files?.[name];
  }
  const content = run[channel];
  if (content === undefined && channel === "stderr") {
    throw new ContractError("the command prints JSON here: pass it");
  }
  if (typeof content === "string" || ArrayBuffer.isView(content)) return content;
  throw new TypeError(`${channel} must be a string or a Uint8Array, not ${typeof content}`);
}

/** The file's name on a command line, or "". The last sure mention counts. */
export function fileNameIn(file: OutputFile, args: readonly string[] = []): string {
  const { sure, possible } = mentions(file, args);
  // In `npm run test -- -o NAME`, the program's own options follow the `--`.
  const later = mentions(file, args.slice(args.indexOf("--") + 1));
  return sure.at(-1) ?? possible.at(-1) ?? later.sure.at(-1) ?? file.name ?? "";
}

/**
 * The names that the options surely give, and those that they possibly give.
 *
 * Only the program knows its other options. `-qo NAME` may bundle `-q` with `-o`, or give `-q`
 * the value "o". `-old` may be an option of its own, but `-old.txt` is not.
 */
function mentions(file: OutputFile, args: readonly string[]) {
  const sure: string[] = [];
  const possible: string[] = [];
  for (const [index, word] of args.entries()) {
    if (word === "--") break;
    const nextWord = args.slice(index + 1, index + 2);
    for (const option of file.options) {
      const isShort = /^-.$/.test(option);
      const rest = word.slice(option.length);
      if (word === option) {
        sure.push(...nextWord);
      } else if (word.startsWith(`${option}=`)) {
        sure.push(rest.slice(1));
      } else if (word.startsWith(option) && /[=:]$/.test(option)) {
        sure.push(rest);
      } else if (word.startsWith(option) && isShort) {
        const isPath = /^[^=]*[./\\]/.test(rest);
        (isPath ? sure : possible).push(rest);
      } else if (isShort && /^-[A-Za-z]{1,3}.$/.test(word) && word.at(-1) === option[1]) {
        possible.push(...nextWord);
      }
    }
  }
  return { sure, possible };
}

/** Which of a run's files is the command's. */
function fileAmong(file: OutputFile, names: string[], args: RawRun["args"]): string | undefined {
  const wanted = fileNameIn(file, args);
  if (names.includes(wanted)) return wanted;
  const namesake = names.find((name) => baseName(name) === baseName(wanted));
  if (namesake !== undefined) return namesake;
  const isNameKnown = wanted !== "" && (args !== undefined || file.options.length === 0);
  if (isNameKnown) return undefined;
  if (names.length > 1) {
    throw new ContractError(`${names.length} files were given: pass only this one`);
  }
  return names[0];
}

function baseName(path: string): string | undefined {
  return path.split(/[/\\]/).at(-1);
}
