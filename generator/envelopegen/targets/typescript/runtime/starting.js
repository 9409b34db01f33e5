/** Starts a program, with its arguments kept as text. For Node. */

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";

import { CannotStart } from "./errors.js";
import { spell } from "./wording.js";
/** @import { RunOptions } from "./public.js" */
/** @import { ChildProcess, StdioOptions } from "node:child_process" */

/**
 * @type {(program: string, args: readonly string[], options: RunOptions<boolean>) => ChildProcess}
 */
export function start(program, args, options) {
  const { cwd, env } = options;
  const input = options.input ?? undefined;
  if (input !== undefined && typeof input !== "string" && !ArrayBuffer.isView(input)) {
    throw new TypeError(`input must be a string or a Uint8Array, not ${typeof input}`);
  }
  const batchFile = process.platform === "win32" ? batchFileOf(program, options) : undefined;
  try {
    /** @type {StdioOptions} */
    const stdio = [input === undefined ? "ignore" : "pipe", "pipe", "pipe"];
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

/**
 * The `.cmd` or `.bat` file that a name stands for on Windows. Node starts neither.
 * @type {(program: string, options: RunOptions<boolean>) => string | undefined}
 */
function batchFileOf(program, { cwd = "", env }) {
  const path = Object.entries(env ?? {}).find(([name]) => /^path$/i.test(name))?.[1];
  const folders = /[/\\]/.test(program) ? [""] : (path ?? process.env["PATH"] ?? "").split(";");
  const endings = /\.(exe|com|cmd|bat)$/i.test(program) ? [""] : [".com", ".exe", ".bat", ".cmd"];
  const files = folders.flatMap((folder) => endings.map((e) => resolve(cwd, folder, program + e)));
  const found = files.find(existsSync);
  return found && /\.(cmd|bat)$/i.test(found) ? found : undefined;
}

/**
 * Between quotes, cmd.exe takes all as text but a quote, a percent sign and a line end.
 * @type {(words: readonly string[]) => string[]}
 */
function argsOfCmd(words) {
  const unsafe = words.find((word) => /["%\r\n]/.test(word));
  if (unsafe !== undefined) {
    const reason = `a batch file would not take ${spell(unsafe)} as text`;
    throw new CannotStart(`cannot start ${words[0]}: ${reason}`, { exitCode: 126 });
  }
  // A backslash before the closing quote would escape it.
  const quoted = words.map((word) => `"${word.replace(/\\+$/, "$&$&")}"`);
  return ["/d", "/v:off", "/s", "/c", `"${quoted.join(" ")}"`];
}

/** @type {(program: string, cwd: string | undefined, cause: Error) => CannotStart} */
export function cannotStart(program, cwd, cause) {
  const { code } = /** @type {NodeJS.ErrnoException} */ (cause);
  const isInFolder = cwd !== undefined && (code === "ENOTDIR" || !existsSync(cwd));
  const subject = isInFolder ? `${program} in ${cwd}` : program;
  let reason = cause.message;
  if (code === "ENOENT") reason = "No such file or directory";
  if (code === "EACCES") reason = "Permission denied";
  const exitCode = code === "ENOENT" && !isInFolder ? 127 : 126;
  return new CannotStart(`cannot start ${subject}: ${reason}`, { exitCode });
}
