/** A run of a program: its exit status, and what it printed on each channel. */

import { ContractError } from "./errors.js";
import { SOME_SIGNAL } from "./exits.js";
/** @import { Channel, Content, ParseOptions, ReadOptions } from "./public.js" */

/**
 * `args`: The command line, if it is known.
 * @typedef {ParseOptions<boolean> & {
 *   exitCode?: number | undefined;
 *   stdout?: Content | undefined;
 *   args?: readonly string[] | undefined;
 * }} RawRun
 */

/**
 * The file that a command writes: named by one of `options`, or else by `name`.
 * @typedef {{ options: readonly string[]; name?: string }} OutputFile
 */

/** @type {(stdout: Content | undefined, options?: ParseOptions<boolean>) => RawRun} */
export function runOf(stdout, options = {}) {
  const exitCode = statusOf(options.exitCode);
  const { stderr, files } = options;
  return { stdout, exitCode, stderr: stderr ?? undefined, files, ...readOptionsIn(options) };
}

/** @type {(options: ReadOptions<boolean>) => ReadOptions<boolean>} */
export function readOptionsIn({ bigints, strict, onProblem }) {
  return { bigints, strict, onProblem };
}

/** @type {(exitCode: number | null | undefined) => number | undefined} */
export function statusOf(exitCode) {
  if (exitCode === null) return SOME_SIGNAL;
  if (exitCode === undefined || Number.isInteger(exitCode)) return exitCode;
  throw new TypeError(`exitCode must be an integer, not the ${typeof exitCode} ${exitCode}`);
}

/**
 * A command's entry in a table by name.
 * @type {<Entry>(table: { [name: string]: Entry }, command?: string) => Entry}
 */
export function lookUp(table, command) {
  const entry = command !== undefined && Object.hasOwn(table, command) ? table[command] : undefined;
  if (entry !== undefined) return entry;
  const known = Object.keys(table).join(", ");
  throw new ContractError(`command is ${JSON.stringify(command)}, and must be one of: ${known}`);
}

/**
 * What a channel holds, or nothing for a file that is missing.
 * @type {(run: RawRun, channel: Channel, file?: OutputFile) => Content | undefined}
 */
export function contentOf(run, channel, file) {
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

/**
 * The file's name on a command line, or "". The last sure mention counts.
 * @type {(file: OutputFile, args?: readonly string[]) => string}
 */
export function fileNameIn(file, args = []) {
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
 * @param {OutputFile} file
 * @param {readonly string[]} args
 */
function mentions(file, args) {
  /** @type {string[]} */
  const sure = [];
  /** @type {string[]} */
  const possible = [];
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

/**
 * Which of a run's files is the command's.
 * @type {(file: OutputFile, names: string[], args: RawRun["args"]) => string | undefined}
 */
function fileAmong(file, names, args) {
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

/** @type {(path: string) => string | undefined} */
function baseName(path) {
  return path.split(/[/\\]/).at(-1);
}
