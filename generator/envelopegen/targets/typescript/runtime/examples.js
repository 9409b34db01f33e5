/** Makes up a run that shows one outcome, with as little else as the contract demands. */

import { ContractError, asContractError } from "./errors.js";
import { readJson } from "./json.js";
import { isObject } from "./values.js";
import { either, spell } from "./wording.js";
/** @import { ChannelReader } from "./channels.js" */
/** @import { Channel, FakeRun } from "./public.js" */

/**
 * @typedef {object} Example
 * @property {string} name That of its outcome.
 * @property {Channel} channel
 * @property {string} [json] It is missing if no value could be made up.
 * @property {string} [text] What an outcome without JSON prints.
 * @property {readonly string[]} [keys] The keys that may be changed, unless any may.
 * @property {readonly number[]} [exit]
 * @property {number} [ends] The index of the reader whose channel it can end.
 *
 * @typedef {object} Examples
 * @property {readonly ChannelReader[]} readers
 * @property {string} fileName
 * @property {readonly Example[]} examples That of the usual outcome is first.
 */

const USUAL_STATUSES = Array.from({ length: 126 }, (_, status) => status);

/** @type {(command: Examples, outcome?: string, changes?: unknown, exitCode?: number) => FakeRun} */
export function exampleRun(command, outcome, changes, exitCode) {
  const { readers, examples } = command;
  const wanted = outcome === undefined ? examples[0] : examples.find((e) => e.name === outcome);
  if (!wanted) throw unknown("outcome", outcome, examples.map(({ name }) => name));
  const own = { ...wanted, text: changed(wanted, changes) };
  const statuses = exitCode === undefined ? [...(wanted.exit ?? []), ...USUAL_STATUSES] : [exitCode];

  let firstError;
  for (const endings of choicesOfEndings(command)) {
    const printed = printedBy([own, ...endings], command.fileName);
    for (const status of statuses) {
      const run = { ...printed, exitCode: status };
      try {
        const read = readers.flatMap((reader) => reader.inOrder({ ...run, bigints: true }));
        if (read.some((each) => each.outcome === wanted.name)) return run;
        throw new ContractError(`readers would not take this for ${spell(wanted.name)}`);
      } catch (error) {
        firstError ??= asContractError(error);
      }
    }
  }
  throw firstError;
}

/**
 * Nothing, and then each way to give the channels a document or a last record.
 * @type {(command: Examples) => Example[][]}
 */
function choicesOfEndings({ readers, examples }) {
  /** @type {Example[][]} */
  let choices = [[]];
  for (const index of readers.keys()) {
    const endings = examples.filter(({ ends }) => ends === index);
    choices = choices.flatMap((chosen) => [chosen, ...endings.map((one) => [...chosen, one])]);
  }
  return choices;
}

/** @type {(examples: Example[], fileName: string) => Omit<FakeRun, "exitCode">} */
function printedBy(examples, fileName) {
  const printed = { stdout: "", stderr: "", file: "" };
  for (const { channel, json, text } of examples) printed[channel] += text ?? `${json}\n`;
  const { stdout, stderr, file } = printed;
  return { stdout, stderr, files: file ? { [fileName]: file } : {} };
}

/**
 * What an example prints. An object changes the keys of an object; else the whole is replaced.
 * @type {(example: Example, changes: unknown) => string}
 */
function changed({ name, json, text, keys }, changes) {
  if (text !== undefined) return String(changes ?? text);
  if (changes === undefined) {
    if (json) return `${json}\n`;
    throw new TypeError(`${spell(name)} has no example: add one to the contract, or give a value`);
  }
  const value = json && readJson(json, true);
  if (!isObject(value) || !isObject(changes)) return lineOf(changes);
  const stray = keys && Object.keys(changes).find((key) => !keys.includes(key));
  if (keys && stray !== undefined) throw unknown("key", stray, keys);
  return lineOf({ ...value, ...changes });
}

/**
 * `JSON.stringify` refuses a bigint, so each goes through it as a marked string.
 * @type {(value: unknown) => string}
 */
function lineOf(value) {
  const json = JSON.stringify(value, (_, v) => (typeof v === "bigint" ? `\0bigint ${v}` : v));
  return `${json.replace(/"\\u0000bigint (-?\d+)"/g, "$1")}\n`;
}

/** @type {(what: string, name: unknown, known: readonly string[]) => TypeError} */
function unknown(what, name, known) {
  return new TypeError(`there is no ${what} ${spell(name)}: try ${either(known.map(spell))}`);
}
