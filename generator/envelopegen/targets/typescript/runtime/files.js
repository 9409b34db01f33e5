/** The file that one call of a program writes. For Node. */

import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { ContractError } from "./errors.js";
import { fileNameIn } from "./runs.js";
/** @import { OutputFile } from "./runs.js" */

/** @typedef {{ [name: string]: Uint8Array }} Files */

export class WrittenFile {
  /** @type {readonly string[]} The words to add to a command line that names no file. */
  addedArgs = [];
  #name;
  #path;
  /** @type {string | undefined} */
  #scratch;
  #stateBefore;
  /** @type {Buffer | undefined} */
  #earlierRecords;
  /** @type {Files | undefined} */
  #files;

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
      this.#scratch = mkdtempSync(join(tmpdir(), "output-"));
      this.#name = join(this.#scratch, "output.json");
      this.addedArgs = option.endsWith("=") ? [option + this.#name] : [option, this.#name];
    }
    this.#path = resolve(cwd, this.#name);
    this.#stateBefore = this.#state();
    if (isStream && this.#stateBefore) this.#earlierRecords = readFileSync(this.#path);
  }

  /**
   * The file by its name, unless it is missing or an earlier run has left it.
   * @returns {Files}
   */
  read() {
    return (this.#files ??= this.#readNow());
  }

  /** Removes a temporary file. `read` still gives what it held. */
  close() {
    if (!this.#scratch) return;
    this.read();
    rmSync(this.#scratch, { recursive: true, force: true });
  }

  /** @returns {Files} */
  #readNow() {
    const state = this.#state();
    if (!state || state === this.#stateBefore) return {};
    const content = readFileSync(this.#path);
    const earlier = this.#earlierRecords;
    const hasGrown = earlier && earlier.length > 0 && content.length > earlier.length;
    if (hasGrown && earlier.equals(content.subarray(0, earlier.length))) {
      throw new ContractError(
        `${this.#name} starts with what it held before this run, so those records may be ` +
          "an earlier run's: remove the file first",
      );
    }
    return { [this.#name]: content };
  }

  /**
   * Something that changes whenever a regular file is written, or nothing for no such file.
   * @returns {string | undefined}
   */
  #state() {
    try {
      const found = statSync(this.#path, { bigint: true });
      return found.isFile()
        ? [found.ino, found.mtimeNs, found.ctimeNs, found.size].join()
        : undefined;
    } catch {
      return undefined;
    }
  }
}
