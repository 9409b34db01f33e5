/** The file that one call of a program writes. For Node. */

import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { ContractError } from "./errors.ts";
import { type OutputFile, fileNameIn } from "./runs.ts";

type Files = { [name: string]: Uint8Array };

export class WrittenFile {
  /** The words to add to a command line that names no file. */
  readonly addedArgs: readonly string[] = [];
  readonly #name: string;
  readonly #path: string;
  readonly #scratch: string | undefined;
  readonly #stateBefore: string | undefined;
  readonly #earlierRecords: Buffer | undefined;
  #files: Files | undefined;

  constructor(file: OutputFile, argv: readonly string[], cwd: string, isStream: boolean) {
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

  /** The file by its name, unless it is missing or an earlier run has left it. */
  read(): Files {
    return (this.#files ??= this.#readNow());
  }

  /** Removes a temporary file. `read` still gives what it held. */
  close(): void {
    if (!this.#scratch) return;
    this.read();
    rmSync(this.#scratch, { recursive: true, force: true });
  }

  #readNow(): Files {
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

  /** Something that changes whenever a regular file is written, or nothing for no such file. */
  #state(): string | undefined {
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
