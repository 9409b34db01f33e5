/** Finds and stops the processes that a program has started. For Node. */

import { spawn, spawnSync } from "node:child_process";
import { readFileSync, readdirSync, readlinkSync } from "node:fs";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
/** @import { ChildProcess } from "node:child_process" */

/** Seconds that a process has to clean up, between SIGTERM and SIGKILL. */
const GRACE = 2;

/** Stops the program `$1` and its descendants if stdin ends without a line. */
const WATCHDOG = `
trap 'signalled=1 again=1' HUP INT QUIT TERM
again=1 signalled=
while [ "$again" ]; do again=; read -r line && exit; done
family() {
  for pid; do echo $pid; family $(cat /proc/$pid/task/*/children || pgrep -P $pid); done
}
pids=$(family $1)
# A signal to the whole group has reached the program too, so it may be cleaning up.
[ "$signalled" ] && sleep ${GRACE}
kill -TERM $pids; sleep ${GRACE}; kill -KILL $(family $pids)`;

/** @typedef {{ pid: number; parent: number; group: number }} Process */

/**
 * Sees to it that a program does not outlive this process. On Windows, Node does so itself.
 * @type {(child: ChildProcess) => void}
 */
export function startWatchdog(child) {
  if (process.platform === "win32") return;
  const args = ["-c", WATCHDOG, "watchdog", String(child.pid)];
  const watchdog = attempt(() => spawn("/bin/sh", args, { stdio: ["pipe", "ignore", "ignore"] }));
  watchdog?.on("error", () => {}); // The system has no shell.
  watchdog?.stdin.on("error", () => {});
  child.on("exit", () => watchdog?.stdin.end("\n"));
}

/**
 * Stops a program, some other processes, and the descendants of them all.
 * @type {(child: ChildProcess, others: readonly number[]) => Promise<void>}
 */
export async function stopAll(child, others) {
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  const program = () => (child.pid !== undefined && isRunning() ? [child.pid] : []);
  if (process.platform === "win32" && isRunning()) {
    spawnSync("taskkill", ["/T", "/F", "/PID", String(child.pid)]);
  }
  let left = descendants(program(), others);
  for (const signal of /** @type {const} */ (["SIGTERM", "SIGKILL"])) {
    child.kill(signal);
    for (const pid of left) attempt(() => process.kill(pid, signal));
    const deadline = performance.now() + GRACE * 1000;
    while ((isRunning() || left.length > 0) && performance.now() < deadline) {
      await sleep(25);
      left = descendants(program(), left);
    }
  }
}

/**
 * The living descendants of both lists, together with the `others` that live.
 * @type {(program: readonly number[], others: readonly number[]) => number[]}
 */
function descendants(program, others) {
  const all = living();
  const found = new Set([...program, ...others]);
  for (const ancestor of found) {
    for (const { pid, parent } of all) if (parent === ancestor) found.add(pid);
  }
  return all.map(({ pid }) => pid).filter((pid) => found.has(pid) && !program.includes(pid));
}

/** @returns {Process[]} */
function living() {
  if (process.platform === "win32") return [];
  const rows = attempt(rowsOfProc) ?? attempt(rowsOfPs) ?? [];
  return rows.flatMap((row) => {
    const [pid, state, parent, group] = row.trim().split(/\s+/);
    if (!state || state.startsWith("Z")) return [];
    return { pid: Number(pid), parent: Number(parent), group: Number(group) };
  });
}

function rowsOfProc() {
  readFileSync("/proc/self/stat"); // It throws unless this is the /proc of Linux.
  const pids = readdirSync("/proc").filter(Number);
  const rows = pids.map((pid) => attempt(() => readFileSync(`/proc/${pid}/stat`, "utf8")) ?? "");
  return rows.map((row) => row.replace(/\(.*\)/s, "")); // The name may hold spaces.
}

function rowsOfPs() {
  const columns = ["pid=", "stat=", "ppid=", "pgid="].flatMap((column) => ["-o", column]);
  return spawnSync("ps", ["-A", ...columns], { encoding: "utf8" }).stdout.split("\n");
}

/**
 * The pipes and sockets that a process holds, as Linux names them. Elsewhere, none.
 * @type {(pid: number) => string[]}
 */
export function pipesOf(pid) {
  const folder = `/proc/${pid}/fd`;
  const numbers = attempt(() => readdirSync(folder)) ?? [];
  const names = numbers.map((number) => attempt(() => readlinkSync(`${folder}/${number}`)) ?? "");
  return names.filter((name) => /^(pipe|socket):/.test(name));
}

/**
 * Who holds the other ends of these pipes of ours: in our process group, and outside it.
 * @type {(pipes: readonly string[]) => { inGroup: number[]; outside: number[] }}
 */
export function holdersOf(pipes) {
  // The pipes of Node and Bun are pairs of sockets, which Linux numbers one after the other.
  const ends = pipes.map((name) => name.replace(/(?<=socket:\[)\d+/, (n) => `${Number(n) + 1}`));
  const all = ends.length > 0 ? living() : [];
  const self = all.find(({ pid }) => pid === process.pid);
  const holders = { inGroup: /** @type {number[]} */ ([]), outside: /** @type {number[]} */ ([]) };
  for (const { pid, group } of all) {
    const isHolder = pid !== process.pid && pipesOf(pid).some((name) => ends.includes(name));
    if (isHolder) holders[group === self?.group ? "inGroup" : "outside"].push(pid);
  }
  return holders;
}

/**
 * A process may end at any moment, or be another user's, and Deno may lack a permission.
 * @type {<T>(action: () => T) => T | undefined}
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
