/** Starts a program, with its arguments kept as text. For Node. */

import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";

import { ContractError } from "./errors.ts";
import type { NumberOptions } from "./numbers.ts";
import type { Content } from "./text.ts";
import { spell } from "./wording.ts";

export interface RunOptions<Big extends boolean = false> extends NumberOptions<Big> {
  /** Replaces the contract's program: a path, or several words. */
  readonly program?: string | readonly string[] | undefined;
  readonly cwd?: string | undefined;
  /** The whole environment. By default, that of this process. The contract's `env` is added. */
  readonly env?: { readonly [name: string]: string | undefined } | undefined;
  /** What the program reads on stdin. By default, stdin is the null device. */
  readonly input?: Content | undefined;
  /** In milliseconds. The program is then stopped, and `TimedOut` is thrown. */
  readonly timeout?: number | undefined;
  /** Stops the program, and throws the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

/** The program is missing, or may not be run. `exitCode` is 127 or 126, as in a shell. */
export class CannotStart extends ContractError {
  override readonly name: string = "CannotStart";
}

export function start(
  program: string,
  args: readonly string[],
  options: RunOptions<boolean>,
): ChildProcess {
  const { cwd, env } = options;
  const input = options.input ?? undefined;
  if (input !== undefined && typeof input !== "string" && !ArrayBuffer.isView(input)) {
    throw new TypeError(`input must be a string or a Uint8Array, not ${typeof input}`);
  }
  const batchFile = process.platform === "win32" ? batchFileOf(program, options) : undefined;
  try {
    const stdio: StdioOptions = [input === undefined ? "ignore" : "pipe", "pipe", "pipe"];
    const file = batchFile ? (process.env["ComSpec"] ?? "cmd.exe") : program;
    const words = batchFile ? argsOfCmd([batchFile, ...args]) : args;
    const child = spawn(file, words, { cwd, env, stdio, windowsVerbatimArguments: !!batchFile });
    child.stdin?.on("error", () => {}); // The program need not read all of its input.
    child.stdin?.end(input);
    return child;
  } catch (error) {
    throw error instanceof Error && "errno" in error ? cannotStart(program, cwd, error) : error;
  }
}

/** The `.cmd` or `.bat` file that a name stands for on Windows. Node starts neither. */
function batchFileOf(program: string, { cwd = "", env }: RunOptions<boolean>): string | undefined {
  const path = Object.entries(env ?? {}).find(([name]) => /^path$/i.test(name))?.[1];
  const folders = /[/\\]/.test(program) ? [""] : (path ?? process.env["PATH"] ?? "").split(";");
  const endings = /\.(exe|com|cmd|bat)$/i.test(program) ? [""] : [".com", ".exe", ".bat", ".cmd"];
  const files = folders.flatMap((folder) => endings.map((e) => resolve(cwd, folder, program + e)));
  const found = files.find(existsSync);
  return found && /\.(cmd|bat)$/i.test(found) ? found : undefined;
}

/** Between quotes, cmd.exe takes all as text but a quote, a percent sign and a line end. */
function argsOfCmd(words: readonly string[]): string[] {
  const unsafe = words.find((word) => /["%\r\n]/.test(word));
  if (unsafe !== undefined) {
    const reason = `a batch file would not take ${spell(unsafe)} as text`;
    throw new CannotStart(`cannot start ${words[0]}: ${reason}`, { exitCode: 126 });
  }
  // A backslash before the closing quote would escape it.
  const quoted = words.map((word) => `"${word.replace(/\\+$/, "$&$&")}"`);
  return ["/d", "/v:off", "/s", "/c", `"${quoted.join(" ")}"`];
}

export function cannotStart(program: string, cwd: string | undefined, cause: Error): CannotStart {
  const { code } = cause as NodeJS.ErrnoException;
  const isInFolder = cwd !== undefined && (code === "ENOTDIR" || !existsSync(cwd));
  const subject = isInFolder ? `${program} in ${cwd}` : program;
  let reason = cause.message;
  if (code === "ENOENT") reason = "No such file or directory";
  if (code === "EACCES") reason = "Permission denied";
  const exitCode = code === "ENOENT" && !isInFolder ? 127 : 126;
  return new CannotStart(`cannot start ${subject}: ${reason}`, { exitCode });
}
