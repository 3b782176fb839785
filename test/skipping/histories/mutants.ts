// Builds of whorl that each leave one ingredient out of the fingerprint, made by changing a line of source on its way into the bundle.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { bundling } from "../../../scripts/bundling.mjs";
import { root } from "../../support/project.ts";

interface Mutant {
  ingredient: string;
  file: string;
  original: string;
  mutated: string;
  /** Where SQLite has no such ingredient. */
  engine?: string;
}

const leftOut = (ingredient: string, file: string, original: string, mutated = "", engine?: string): Mutant => ({
  ...{ ingredient, file: join(root, "packages", file), original, mutated, engine },
});

const [define, versions, decide, recording] = [
  "survey/src/define.ts",
  "survey/src/versions.ts",
  "planner/src/decisions/node.ts",
  "planner/src/decisions/recording.ts",
];

export const mutants: Mutant[] = [
  leftOut("rendered SQL (the file's text in its place)", define, "?? reading.hash", "?? code"),
  leftOut("config", define, "configParts(node, hash)", "{}"),
  leftOut("session settings", define, "parts[SETTINGS_PART] = survey.settingsHash"),
  leftOut("a seed's rows", define, "parts[ROWS_PART] = version", "void 0"),
  leftOut("hooks", define, "Object.assign(parts, hooks.parts)"),
  leftOut("hooks with unseen effects", define, "unknowns.push(...hooks.unknowns)"),
  leftOut(
    "what hooks read",
    "survey/src/hooks.ts",
    "footprints.push(footprintOf(effect.facts))",
    "facts.reads.length = 0",
  ),
  leftOut("a table's data version", versions, "value: record.dataVersion, emptied", 'value: "same", emptied'),
  leftOut("a source's data version", versions, "value: taken.version", 'value: "same"'),
  leftOut("a view's definition", versions, '{ ...versions, "": definition }', "versions"),
  leftOut("a view's inputs", versions, '{ ...versions, "": definition }', '{ "": definition }'),
  leftOut(
    "tables named without ref",
    versions,
    "for (const name of footprint.tables)",
    "for (const name of within ? footprint.tables : [])",
  ),
  leftOut("the warehouse's functions", versions, "of footprint.foreignFunctions", "of []", "duckdb"),
  leftOut("files", versions, "own.push(...unknownsIn(footprint))", "", "duckdb"),
  leftOut(
    "that the relation is there",
    decide,
    'relationStatus === "missing"',
    'relationStatus === "missing" && !record',
  ),
  leftOut("another node's writes", "executor/src/templates/watcher.ts", "await this.#void(node, targets)"),
  leftOut("the database file, in a receipt", "workspace/src/running/receipt.ts", "variables, stamp", "variables"),
  leftOut("--empty", recording, "if (before.invocation.empty) return", "if (false) return"),
  leftOut("an incremental's last run", recording, "!keepsHistory(node) || isStable", "true"),
  leftOut("whether an audit passed", "planner/src/decisions/check.ts", 'passed ? version : ""', "version"),
];

export async function cliOf(mutant: Mutant) {
  const outfile = join(root, "dist/mutants", `${mutants.indexOf(mutant)}.cjs`);
  const contents = readFileSync(mutant.file, "utf8").replace(mutant.original, mutant.mutated);
  const setup = (bundle) =>
    bundle.onLoad({ filter: /\.ts$/ }, ({ path }) => (path === mutant.file ? { contents, loader: "ts" } : undefined));
  await build({ ...bundling, outfile, logLevel: "error", plugins: [{ name: "mutant", setup }, ...bundling.plugins] });
  return createRequire(import.meta.url)(outfile).main;
}
