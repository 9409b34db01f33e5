/** A run of a program: its exit status, and what it printed on each channel. */

import { type Channel, ContractError } from "./errors.ts";
import type { NumberOptions } from "./numbers.ts";
import type { Content } from "./text.ts";

/** The rest of a run, besides its stdout. */
export interface ParseOptions<Big extends boolean = false> extends NumberOptions<Big> {
  /** For a program that a signal has killed, the signal's number with a minus sign. */
  readonly exitCode?: number | undefined;
  readonly stderr?: Content | undefined;
  /** What the program wrote, by the name of the file. */
  readonly files?: { readonly [name: string]: Content } | undefined;
}

export interface RawRun extends ParseOptions<boolean> {
  readonly stdout?: Content | undefined;
  /** The command line, if it is known. */
  readonly args?: readonly string[] | undefined;
}

/** The file that a command writes: named by one of `options`, or else by `name`. */
export interface OutputFile {
  readonly options: readonly string[];
  readonly name?: string;
}

/** Callers in plain JavaScript may give null for what they do not know. */
export function runOf(stdout: Content | undefined, options: ParseOptions<boolean> = {}): RawRun {
  const exitCode = options.exitCode ?? undefined;
  if (exitCode !== undefined && !Number.isInteger(exitCode)) {
    throw new TypeError(`exitCode must be an integer, not the ${typeof exitCode} ${exitCode}`);
  }
  const { stderr, files, bigints } = options;
  return { stdout, exitCode, stderr: stderr ?? undefined, files, bigints };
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

/** The file's name on a command line, or "". The last mention counts. */
export function fileNameIn(file: OutputFile, args: readonly string[] = []): string {
  let found = file.name ?? "";
  for (const [index, word] of args.entries()) {
    for (const option of file.options) {
      const isShort = /^-.$/.test(option);
      // `-qo NAME` bundles `-q` with `-o NAME`.
      const endsBundle =
        isShort &&
        /^-\p{L}{2,4}$/u.test(word) &&
        word[1] !== option[1] &&
        word.at(-1) === option[1];
      const next = args[index + 1];
      if ((word === option || endsBundle) && next !== undefined) {
        found = next;
      } else if (word.startsWith(`${option}=`)) {
        found = word.slice(option.length + 1);
      } else if (word.startsWith(option) && (isShort || /[=:]$/.test(option))) {
        found = word.slice(option.length);
      }
    }
  }
  return found;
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
