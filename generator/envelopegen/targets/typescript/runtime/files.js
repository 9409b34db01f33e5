/** The file that one call of a program writes. For Node. */

import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { ContractError } from "./errors.js";
import { fileNameIn } from "./runs.js";
/** @import { OutputFile } from "./runs.js" */

const CHUNK = 2 ** 16;

/** The first bytes of a file, kept as an FNV-1a checksum. */
class FileStart {
  size = 0;
  #checksum = 0x811c9dc5;

  /** @type {(path: string, size?: number) => FileStart} */
  static of(path, size = Infinity) {
    const start = new FileStart();
    for (let chunk; start.size < size && (chunk = chunkAt(path, start.size)).length > 0; ) {
      start.add(chunk.subarray(0, size - start.size));
    }
    return start;
  }

  /** @type {(chunk: Uint8Array) => void} */
  add(chunk) {
    this.size += chunk.length;
    this.#checksum = chunk.reduce((sum, byte) => Math.imul(sum ^ byte, 0x1000193), this.#checksum);
  }

  /** @type {(path: string) => boolean} */
  isIn(path) {
    const found = FileStart.of(path, this.size);
    return found.size === this.size && found.#checksum === this.#checksum;
  }
}

export class WrittenFile {
  /** @type {readonly string[]} The words to add to a command line that names no file. */
  addedArgs = [];
  #name;
  #path;
  /** @type {string | undefined} */
  #scratch;
  #before;
  #earlierRecords = new FileStart();
  /** What `added` has given, and from which file. */
  #taken = new FileStart();
  #inode = 0n;

  /**
   * @param {OutputFile} file
   * @param {readonly string[]} argv
   * @param {string} cwd
   * @param {boolean} isStream
   */
  constructor(file, argv, cwd, isStream) {
    this.#name = fileNameIn(file, argv);
    const [option] = file.options;
    if (!this.#name && option !== undefined && !option.endsWith(":")) {
      this.#scratch = fs.mkdtempSync(join(tmpdir(), "output-"));
      this.#name = join(this.#scratch, "output.json");
      this.addedArgs = option.endsWith("=") ? [option + this.#name] : [option, this.#name];
    }
    this.#path = resolve(cwd, this.#name);
    this.#before = stateOf(this.#path);
    if (isStream && this.#before) this.#earlierRecords = FileStart.of(this.#path);
  }

  /**
   * The file by its name, unless it is missing or an earlier run has left it. Of a file that is
   * followed, only the start.
   * @type {(isFollowed: boolean) => { [name: string]: Uint8Array }}
   */
  read(isFollowed) {
    const now = this.#written();
    if (!now) return {};
    if (now.size > this.#earlierRecords.size && this.#mayHoldEarlierRecords()) {
      throw new ContractError(
        `${this.#name} starts with what it held before this run, so those records may be ` +
          "an earlier run's: remove the file first",
      );
    }
    return { [this.#name]: isFollowed ? chunkAt(this.#path, 0) : fs.readFileSync(this.#path) };
  }

  /**
   * Yields what the program has added since the last time.
   * @type {(hasEnded: boolean) => Iterable<Uint8Array>}
   */
  *added(hasEnded) {
    const now = this.#written();
    const taken = this.#taken;
    if (!now && hasEnded && taken.size > 0) {
      throw new ContractError(`${this.#name} was removed, so its last records may be lost`);
    }
    if (!now || (taken.size === 0 && !hasEnded && this.#mayHoldEarlierRecords())) return;
    const isDoubtful = hasEnded || now.ino !== this.#inode || now.size < taken.size;
    if (isDoubtful && !taken.isIn(this.#path)) {
      const problem = `${this.#name} was rewritten after some of its records were read: use run`;
      throw new ContractError(problem);
    }
    this.#inode = now.ino;
    for (let chunk; (chunk = chunkAt(this.#path, taken.size, now.ino)).length > 0; ) {
      taken.add(chunk);
      yield chunk;
    }
  }

  /** @type {(content: string) => void} For a stand-in, whose file is surely this run's. */
  write(content) {
    fs.writeFileSync(this.#path, content);
    this.#before = undefined;
    this.#earlierRecords = new FileStart();
  }

  /** Removes a temporary file. */
  close() {
    if (this.#scratch) fs.rmSync(this.#scratch, { recursive: true, force: true });
  }

  #mayHoldEarlierRecords() {
    return this.#earlierRecords.size > 0 && this.#earlierRecords.isIn(this.#path);
  }

  /** The file's state, unless it is missing or is as it was before the run. */
  #written() {
    const now = stateOf(this.#path);
    return now?.stamp === this.#before?.stamp ? undefined : now;
  }
}

/**
 * Nothing unless it is a regular file. `stamp` changes whenever the file is written.
 * @type {(path: string) => { ino: bigint, size: bigint, stamp: string } | undefined}
 */
function stateOf(path) {
  try {
    const found = fs.statSync(path, { bigint: true });
    const { ino, mtimeNs, ctimeNs, size } = found;
    return found.isFile() ? { ino, size, stamp: [ino, mtimeNs, ctimeNs, size].join() } : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Empty if the file has gone, or no longer has this inode. The file is not kept open: on Windows,
 * nobody could then replace or remove it.
 * @type {(path: string, position: number, inode?: bigint) => Uint8Array}
 */
function chunkAt(path, position, inode) {
  let file;
  try {
    file = fs.openSync(path, "r");
    const chunk = new Uint8Array(CHUNK);
    const isSame = inode === undefined || fs.fstatSync(file, { bigint: true }).ino === inode;
    return chunk.slice(0, isSame ? fs.readSync(file, chunk, 0, CHUNK, position) : 0);
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== "ENOENT") throw error;
    return new Uint8Array();
  } finally {
    if (file !== undefined) fs.closeSync(file);
  }
}
