// Reads each run of a JSON file with its generated package, and writes the results beside it.

import assert from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { pathToFileURL } from "node:url";

function content(given) {
  return Array.isArray(given) ? Uint8Array.from(given) : given;
}

function* chunks(printed, size) {
  const bytes = typeof printed === "string" ? new TextEncoder().encode(printed) : printed;
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

async function read(models, { stdout, chunkSize, channel, ...options }) {
  if (!chunkSize) return models.parse(content(stdout), options);
  const printed = channel === "stderr" ? options.stderr : content(stdout);
  const records = [];
  for await (const record of models.stream(chunks(printed, chunkSize), options)) {
    records.push(record);
  }
  return records;
}

/** The paths at which reading throws. */
function* lostIn(value, models, path = []) {
  if (value instanceof models.Misfit) {
    assert.throws(() => value.anything, models.ContractError);
    yield path;
  } else if (typeof value === "object" && value !== null) {
    for (const key of Array.isArray(value) ? value.keys() : Object.getOwnPropertyNames(value)) {
      try {
        yield* lostIn(value[key], models, [...path, key]);
      } catch (error) {
        if (!(error instanceof models.ContractError)) throw error;
        yield [...path, key];
      }
    }
  }
}

const path = process.argv[2];
const results = [];
for (const { package: folder, ...run } of JSON.parse(readFileSync(path, "utf8"))) {
  const models = await import(pathToFileURL(`${folder}/index.js`).href);
  try {
    const problems = [];
    const onProblem = ({ line, path, message }) => problems.push({ line, path, message });
    const result = await read(models, { ...run, onProblem });
    const values = Array.isArray(result) ? result.map(({ value }) => value) : result.value;
    const damage = problems.length > 0 ? { problems, lost: [...lostIn(values, models)] } : {};
    results.push({ read: result, also: result.also, ...damage });
  } catch (error) {
    if (!(error instanceof models.ContractError)) throw error;
    results.push({ error: { ...error, message: error.message } });
  }
}
// Node 20 has no `JSON.rawJSON`.
const marked = (_, value) => (typeof value === "bigint" ? `<bigint ${value}>` : value);
const text = JSON.stringify(results, marked).replace(/"<bigint (-?\d+)>"/g, "$1");
writeFileSync(`${path}.results`, text);
