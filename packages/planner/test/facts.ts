// Facts for the planner's tests: a node that is just as it was recorded, to be changed one thing at a time.
import { createHash } from "node:crypto";
import { type AfterWrite, definitionOf, recordAfterWrite } from "../src/index.ts";

export const hash = (text: string) => createHash("sha1").update(text).digest("hex").slice(0, 12);

export const flags = (set = {}) => ({
  ...{ command: "build", force: false, empty: false, reload: false, fullRefresh: false, storeFailures: false },
  ...set,
});

export const nodeOf = (type: string, config = {}, name = "orders") => ({
  ...{
    resource_type: type,
    unique_id: `${type}.shop.${name}`,
    name,
    version: null,
    config,
    unrendered_config: config,
    whorl: {},
  },
});

export const table = (config = {}) => nodeOf("model", { materialized: "table", ...config });
export const incremental = (config = {}) => nodeOf("model", { materialized: "incremental", ...config });

export const inputsOf = (versions = {}, rest = {}) => ({ versions, unknowns: [], awaited: [], ...rest });

export const defined = (parts = {}, origins = {}) =>
  definitionOf({ sql: "sql 1", ...parts }, { code: "code 1", ...origins }, hash);

export const label = (key: string) => `<${key}>`;

export const WRITTEN: AfterWrite = {
  ...{ kind: "table", stamp: "stamp 1", checksum: "rows 1" },
  ...{ buildId: "build 1", builder: undefined },
};

/** The facts before a node's first build. */
export const unbuilt = (changes = {}) => ({
  ...{ node: table(), invocation: flags(), definition: defined(), inputs: inputsOf({ raw: "v1" }), label },
  ...{ existing: undefined, record: undefined, relationStatus: "missing", incremental: false },
  ...{ isCustom: false, hasOnTableExists: false, tableName: '"orders"', readsItself: false },
  hooks: { writesRows: false },
  ...changes,
});

/** The facts after a build without flags from `unbuilt(changes)` that left nothing to settle. `recorded` is put into its record. */
export function built(changes = {}, recorded = {}) {
  const before = unbuilt(changes);
  const plain = { ...before, invocation: flags() };
  const record = { ...recordAfterWrite(plain, { ...WRITTEN, converged: true }, hash), ...recorded };
  return { ...before, record, existing: { kind: "table", stamp: WRITTEN.stamp }, relationStatus: "recorded" };
}
