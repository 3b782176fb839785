// Builds of whorl that each leave one ingredient out of the fingerprint, made by changing a line of source on its way into the bundle.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { bundling } from "../../../scripts/bundling.mjs";
import { root } from "../../support/project.ts";

interface Search {
  /** Where SQLite has no such ingredient. */
  engine?: string;
  /** Only histories whose first project has this in its SQL are played. */
  mark?: string;
  /** A history that is known to catch it, and where the search starts. */
  seed?: number;
}

interface Mutant extends Required<Search> {
  ingredient: string;
  file: string;
  original: string;
  mutated: string;
}

function leftOut(ingredient: string, file: string, [original, mutated = ""]: string[], search: Search = {}): Mutant {
  return {
    ingredient,
    file: join(root, "packages", file),
    original,
    mutated,
    engine: "sqlite",
    mark: "",
    seed: 0,
    ...search,
  };
}

const define = "survey/src/define.ts";
const versions = "survey/src/versions.ts";
const objects = "survey/src/user-objects.ts";
const keys = "project/src/render/project-view.ts";
const answers = "project/src/context/shared-render-state.ts";
const decide = "planner/src/decisions/node.ts";
const recording = "planner/src/decisions/recording.ts";
const repairs = "planner/src/cursor/repairs.ts";

export const mutants: Mutant[] = [
  leftOut("rendered SQL (the file's text in its place)", define, ["?? reading.hash", "?? code"], { seed: 33 }),
  leftOut("config", define, ["configParts(node, hash)", "{}"], { seed: 3 }),
  leftOut("session settings", define, ["parts[SETTINGS_PART] = survey.settingsHash"], { mark: " like ", seed: 366 }),
  leftOut("a seed's rows", define, ["parts[ROWS_PART] = version", "void 0"], { mark: "'seed'", seed: 6 }),
  leftOut("hooks", define, ["Object.assign(parts, hooks.parts)"], { mark: "{{ this }} set", seed: 171 }),
  leftOut("hooks with unseen effects", define, ["unknowns.push(...hooks.unknowns)"], { mark: "pre_hook", seed: 45 }),
  leftOut(
    "what hooks read",
    "survey/src/hooks.ts",
    ["footprints.push(footprintOf(effect.facts))", "facts.reads.length = 0"],
    { mark: "set v = (select", seed: 441 },
  ),
  leftOut("a table's data version", versions, ["value: record.dataVersion, emptied", 'value: "same", emptied'], {
    seed: 0,
  }),
  leftOut("a source's data version", versions, ["value: taken.version", 'value: "same"'], { seed: 6 }),
  leftOut("a view's definition", versions, ['{ ...versions, "": definition }', "versions"], {
    mark: "view",
    seed: 219,
  }),
  leftOut("a view's inputs", versions, ['{ ...versions, "": definition }', '{ "": definition }'], {
    mark: "view",
    seed: 9,
  }),
  leftOut(
    "tables named without ref",
    versions,
    ["for (const name of footprint.tables)", "for (const name of within ? footprint.tables : [])"],
    { mark: "extra", seed: 12 },
  ),
  leftOut(
    "that the relation is there",
    decide,
    ['relationStatus === "missing"', 'relationStatus === "missing" && !record'],
    { seed: 33 },
  ),
  leftOut("the node, in its key", keys, ["this.digestOf(node) + more", "more"], { seed: 30 }),
  leftOut("macros, in a key", answers, ['macro ? this.hashOf(macro) : ""', '""'], { mark: "inner", seed: 75 }),
  leftOut("vars, in a key", answers, ["[vars[name]]", "[]"], { mark: "var('n'", seed: 33 }),
  leftOut("the environment, in a key", answers, ["[env[name]]", "[]"], { mark: "env_var", seed: 45 }),
  leftOut(
    "a clean node's record",
    "survey/src/redefine.ts",
    ["record?.definition !== hash", "!record || !(hash = record.definition)"],
    { seed: 6 },
  ),
  leftOut("--empty", recording, ["if (before.invocation.empty) return", "if (false) return"], { seed: 3 }),
  leftOut("an incremental's last run", recording, ["!keepsHistory(node) || isStable", "true"], {
    mark: "append",
    seed: 18,
  }),
  leftOut("whether an audit passed", "planner/src/decisions/check.ts", ['passed ? version : ""', "version"], {
    seed: 273,
  }),

  leftOut("another node's writes", "executor/src/templates/watcher.ts", ["await this.#void(node, targets)"], {
    mark: "set v = 4",
    seed: 393,
  }),
  leftOut(
    "edits from outside",
    "workspace/src/running/known-tables.ts",
    [
      "new KnownTables(undefined, onLook)",
      "new KnownTables(Object.fromEntries(Object.entries(kept?.facts ?? {}).filter(([, fact]) => typeof fact === 'string')))",
    ],
    { seed: 15 },
  ),
  leftOut(
    "who wrote a table's rows",
    "planner/src/fingerprint/observations.ts",
    ["if (then.writers !== now.writers) return", "if (false) return"],
    { engine: "postgres", seed: 12 },
  ),
  leftOut(
    "a source that changes back during a build",
    "executor/src/publish/recording.ts",
    ["found?.wereWritten ? withInputChanged(record) : { ...record, doubts: found?.doubts }", "record"],
    { engine: "postgres", mark: "'feed'", seed: 3 },
  ),
  leftOut("a cursor model's damaged windows", repairs, ["intersect(own.damaged, finished)", "[]"], {
    mark: "cursor_inputs={'events'",
    seed: 12,
  }),
  leftOut("late rows", repairs, ["unite([...damaged, ...late])", "damaged"], {
    mark: "cursor_inputs={'events'",
    seed: 6,
  }),

  leftOut("the warehouse's functions", versions, ["of foreignFunctions", "of []"], {
    engine: "duckdb",
    mark: "bump",
    seed: 30,
  }),
  leftOut("a function that a function calls", objects, ["...(footprint?.foreignFunctions ?? [])", "...[]"], {
    engine: "postgres",
    mark: "caller",
    seed: 24,
  }),
  leftOut(
    "an overload of a built-in",
    versions,
    ["objects?.find(use, hasOwnScope).length", "!/^overload /.test(use) && objects?.find(use, hasOwnScope).length"],
    { engine: "duckdb", mark: "sign(", seed: 9 },
  ),
  leftOut(
    "an operator",
    versions,
    ["objects?.find(use, hasOwnScope).length", "!/^operator /.test(use) && objects?.find(use, hasOwnScope).length"],
    { engine: "postgres", mark: "<+>", seed: 30 },
  ),
  leftOut("an enum's labels", objects, ["definition: used.definition && ", "definition: used.name || "], {
    engine: "duckdb",
    mark: "mood",
    seed: 150,
  }),
  leftOut("row security", "survey/src/row-security.ts", ["tables.filter(mayDiffer)", "[]"], {
    engine: "postgres",
    mark: "guarded",
    seed: 27,
  }),
  leftOut("the sign of zero", "dialects/src/sqlite/hashing.ts", ["'-0.0'", "'0.0'"], { mark: "atan2", seed: 24 }),
  leftOut("files", versions, ["of read.paths ?? []", "of []"], { engine: "duckdb", mark: "read_csv", seed: 90 }),
  leftOut("an external model's output", decide, ["facts.output !== record.output", "false"], {
    engine: "duckdb",
    mark: "external",
    seed: 480,
  }),

  leftOut("row order", "sql/src/facts/inspect-query.ts", ["this.readsOrder ||= readsRowOrder(tokens)"], {
    mark: "direction",
    seed: 63,
  }),
  leftOut("row order, in a table between", decide, ["passesOrderOn || ORDER_INPUT", "ORDER_INPUT"], {
    mark: "direction",
    seed: 63,
  }),
  leftOut(
    "a source's row order",
    versions,
    ["order = taken.version, isChecksum", "none: order = taken.version, isChecksum"],
    { mark: "direction", seed: 102 },
  ),
  leftOut("drift", decide, ["if (hasDrifted) return true;"], { mark: "indexes=", seed: 3 }),
  leftOut(
    "an edited parent that is deferred",
    "workspace/src/selecting/other-target.ts",
    ["if (deferred.has(node))", "if (false)"],
    { mark: "select * from", seed: 3 },
  ),
];

export async function cliOf(mutant: Mutant) {
  const outfile = join(root, "dist/mutants", `${mutants.indexOf(mutant)}.cjs`);
  const contents = readFileSync(mutant.file, "utf8").replace(mutant.original, mutant.mutated);
  const setup = (bundle) =>
    bundle.onLoad({ filter: /\.ts$/ }, ({ path }) => (path === mutant.file ? { contents, loader: "ts" } : undefined));
  await build({ ...bundling, outfile, logLevel: "error", plugins: [{ name: "mutant", setup }, ...bundling.plugins] });
  return createRequire(import.meta.url)(outfile).main;
}
