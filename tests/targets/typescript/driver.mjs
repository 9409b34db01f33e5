// Reads each run of a JSON file with its generated package, and writes the results beside it.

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

const path = process.argv[2];
const results = [];
for (const { package: folder, ...run } of JSON.parse(readFileSync(path, "utf8"))) {
  const models = await import(pathToFileURL(`${folder}/index.js`).href);
  try {
    const result = await read(models, run);
    results.push({ read: result, also: result.also });
  } catch (error) {
    if (!(error instanceof models.ContractError)) throw error;
    results.push({ error: { ...error, message: error.message } });
  }
}
const withDigits = (_, value) => (typeof value === "bigint" ? JSON.rawJSON(`${value}`) : value);
writeFileSync(`${path}.results`, JSON.stringify(results, withDigits));
