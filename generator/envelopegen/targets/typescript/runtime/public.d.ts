/** The types that users see. The runtime's JSDoc imports them from here. */

/// <reference lib="es2018.asyncgenerator" />

export type Content = string | Uint8Array;

export interface ToleranceOptions {
  /** With `false`, a fault costs only the value that has it: reading that value throws. */
  readonly strict?: boolean | undefined;
  /** Hears of each fault that `strict: false` lets pass. By default, `console.warn` does. */
  readonly onProblem?: ((problem: ContractError) => void) | undefined;
}

export interface ReadOptions<Big extends boolean> extends ToleranceOptions {
  /** Read each integer past 2^53 as a `bigint`. Otherwise a `number` that would be rounded is refused. */
  readonly bigints?: Big | undefined;
}

/** The rest of a run, besides its stdout. */
export interface ParseOptions<Big extends boolean = false> extends ReadOptions<Big> {
  /** For a program that a signal has killed, the signal's number with a minus sign, or null. */
  readonly exitCode?: number | null | undefined;
  readonly stderr?: Content | undefined;
  /** What the program wrote, by the name of the file. */
  readonly files?: { readonly [name: string]: Content } | undefined;
}

/** Text or bytes, cut anywhere: a Node stream, a `ReadableStream` or an array. */
export type ChunkSource = AsyncIterable<Content> | Iterable<Content> | WebStream;

/** What is used of a `ReadableStream`, which a project may have no types for. */
export interface WebStream {
  getReader(): {
    read(): Promise<{ done: false; value: Content } | { done: true }>;
    cancel(): Promise<void>;
  };
}

/** `AbortSignal`, in a project that has the types of a browser or of Node. */
export type Signal = typeof globalThis extends { AbortSignal: { prototype: infer S } } ? S : never;

/** A value, a promise of it, or a function that is called when the chunks end. */
export type Eventual<T> = T | PromiseLike<T> | (() => T | PromiseLike<T>);

export interface StreamOptions<Big extends boolean = false> extends ReadOptions<Big> {
  /** For a program that a signal has killed, the signal's number with a minus sign, or null. */
  readonly exitCode?: Eventual<number | null> | undefined;
  readonly stderr?: Eventual<Content> | undefined;
}

export interface RunOptions<Big extends boolean = false> extends ReadOptions<Big> {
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
  readonly signal?: Signal | undefined;
}

export interface Following<Item> extends AsyncGenerator<Item> {
  /** Set once the program has ended. It is negative if a signal has killed the program. */
  readonly exitCode: number | undefined;
}

/** A made-up run of the program. */
export interface FakeRun {
  stdout: string;
  stderr: string;
  exitCode: number;
  files: { [name: string]: string };
}

/** Some keys of an object, or the whole of any other value. */
export type Changes<Value> = Value extends readonly unknown[]
  ? Widened<Value>
  : Value extends object
    ? { [Key in keyof Value]?: Widened<Value[Key]> | undefined }
    : Widened<Value>;

/** A line of prose that stands beside JSON, without its line end. */
export interface ProseLine {
  readonly outcome: null;
  readonly value: string;
}

/** The lines of prose around a document. */
export interface WithProse {
  readonly before: string[];
  readonly after: string[];
}

/** A result's type, given the option `bigints`. */
export type WithBigints<T, Big extends boolean = true> = Big extends true ? Widened<T> : T;

export type Widened<T> = unknown extends T
  ? T
  : T extends string | number | boolean | null | undefined
    ? T | (number extends T ? bigint : never)
    : T extends (infer Item)[] & { also: infer Also }
      ? Widened<Item>[] & { also: Widened<Also> }
      : { [Key in keyof T]: Widened<T[Key]> };

/** A key of an object, or an index of an array. */
export type Step = string | number;

export type Channel = "stdout" | "stderr" | "file";

/** Tells apart the faults that are not a value's failure to fit its shape. */
export type Kind =
  | "exit"
  | "killed"
  | "ambiguous"
  | "after-final"
  | "cut-off"
  | "not-utf8"
  | "mixed"
  | "version"
  | "inexact"
  | "too-deep";

/** Output that the contract does not allow. */
export declare class ContractError extends Error {
  constructor(problem: string);
  /** What is wrong, without where. */
  readonly problem: string;
  /** The keys and indexes that lead to the fault, from the document or record. */
  readonly path: readonly Step[];
  /** For a stream, the line of the record, counted from 1. */
  readonly line: number | undefined;
  readonly command: string | undefined;
  /** The outcome that the output came closest to. */
  readonly outcome: string | undefined;
  /** The run's exit status, if it was given and the program has ended. */
  readonly exitCode: number | undefined;
  /** What the program printed, where the reader had it. From `follow`, the last 4 MiB. */
  readonly stdout: string | undefined;
  /** The run's stderr, if it was given and the program has ended. */
  readonly stderr: string | undefined;
  /** Where the fault is. */
  readonly channel: Channel | undefined;
  readonly kind: Kind | undefined;
}

/** A stream that ended before its final record, or whose program was killed. */
export declare class Truncated extends ContractError {
  /** The records so far: all of them from `parse`, the last 100 from `stream`. */
  readonly records: readonly unknown[];
}

/** With `strict: false`, an item or a record of no known kind. Its properties throw. */
export declare class Misfit {
  private constructor();
  private readonly printed: unknown;
}

/** The program is missing, or may not be run. `exitCode` is 127 or 126, as in a shell. */
export declare class CannotStart extends ContractError {}

/** The program did not end in time, and was stopped. */
export declare class TimedOut extends ContractError {}
