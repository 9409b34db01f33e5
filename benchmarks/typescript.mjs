// From a parsed value to a checked one: prints the best time of each rival, in seconds.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const [packages, module, schemaFile, valuesFile] = process.argv.slice(2);
const require = createRequire(`${packages}/`);
const Ajv = require("ajv/dist/2020");
const { z } = require("zod");
const { fromValue } = await import(pathToFileURL(module).href);

const schema = JSON.parse(readFileSync(schemaFile, "utf8"));
const values = JSON.parse(readFileSync(valuesFile, "utf8"));
const mayCompile = !process.execArgv.includes("--disallow-code-generation-from-strings");
const validate = mayCompile && new Ajv({ strict: false, validateFormats: false }).compile(schema);
const zodSchema = z.fromJSONSchema(schema);

// Each rival has its own loop, so that the engine optimises each for its one callee.
const rivals = {
  envelopegen: () => values.every((value) => fromValue(value, 0).value === value),
  Ajv: () => values.every((value) => validate(value)),
  zod: () => values.every((value) => zodSchema.safeParse(value).success),
};
if (!mayCompile) delete rivals.Ajv;
const best = {};
for (let round = 0; round < 60; round++) {
  for (const [name, accepts] of Object.entries(rivals)) {
    const start = performance.now();
    if (!accepts()) throw new Error(`${name} refuses a valid value`);
    best[name] = Math.min(best[name] ?? Infinity, (performance.now() - start) / 1000);
  }
}
console.log(JSON.stringify(best));
