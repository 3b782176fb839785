// The proofs for the commands that build nodes, or say what would be built.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { CommandProofs, Proof } from "./proof.ts";
import type { Shop } from "./scene.ts";
import { BAD, BUILDING, deferral, FAILING, GLOBAL, protect, ran, SELECTION } from "./shared-proofs.ts";

export const AS_IN_DBT = "dbt takes it here, and has no use for it either";
export const NO_JSON = { "it writes no JSON artifact anyway": "write-json" };
const models = ran("run -s one_model two_model");
const LOADER = {
  "models/api.yml": { sources: [{ name: "api", tables: [{ name: "asked", config: { load: { script: "ask.js" } } }] }] },
  "ask.js": "export default ({ start, end }) => [{ asked: 'from ' + start + ' to ' + end }];",
};
const SOURCE_AUDIT = { "tests/one_audit.sql": "select * from {{ source('rawone', 'one_source') }}" };

const asked = (value: string, shows: RegExp): Proof => ({ files: LOADER, args: "-s source:api", value, shows });
const planned = (flag: string, shows: RegExp): Proof => ({ ...BUILDING[flag], shows, hides: undefined });
const isWatching = async ({ dir, read }: Shop) =>
  existsSync(join(dir, "logs/whorl.log")) && read("logs/whorl.log").includes("Watching");
const failed = ran("build");
const retried = (flag: string, more: Partial<Proof>): Proof => ({ ...BUILDING[flag], args: "", ...more });
const CLONING = {
  "clone-incrementals": {
    files: { "models/remote.sql": "{{ config(materialized='incremental') }} select 2 as id" },
    args: "-s remote one_snapshot shared --defer-to prod",
    shows: /from a copy of \S*prod\./,
  },
};

export const BUILDING_COMMANDS: Readonly<Record<string, CommandProofs>> = {
  build: {
    proofs: {
      ...CLONING,
      watch: { args: "-s shared", until: isWatching, shows: /Watching for changes/ },
    },
  },
  plan: {
    proofs: {
      ...deferral("-s tag:one -v"),
      ...CLONING,
      "start-cursor-ts": planned("start-cursor-ts", /window \[2025-01-02, /),
      "end-cursor-ts": planned("end-cursor-ts", /window \[\S+ 2025-01-03\)/),
      "start-cursor-int": planned("start-cursor-int", /window \[2, /),
      "end-cursor-int": planned("end-cursor-int", /window \[\S+ 3\)/),
      "event-time-start": planned("event-time-start", /window \[2025-01-02, 2025-01-03\)/),
      "event-time-end": planned("event-time-end", /window \[2025-01-02, 2025-01-03\)/),
      "indirect-selection": { ...SELECTION["indirect-selection"], args: "-s one_model -v" },
      empty: { shows: /--empty/ },
      sample: planned("sample", /--sample/),
      atomic: { files: BUILDING.python.files, args: "-s a_task", shows: /a_task cannot take part/, fails: true },
      "include-stale-upstreams": { args: "-s tag:one", shows: /build +table +remote/ },
      audits: { ...BUILDING.audits, args: "-v" },
      verbose: { shows: /Would run/ },
      output: { value: "json", shows: /"unique_id"/ },
    },
    idle: {
      "it only steers a running build, whose flags plan takes": "concurrency fail-fast store-failures waive yes",
      ...NO_JSON,
    },
  },
  run: {
    proofs: {
      ...CLONING,
      "indirect-selection": { ...SELECTION["indirect-selection"], args: "-s one_model --audits" },
      audits: { shows: /one_audit/ },
      "store-failures": { ...BUILDING["store-failures"], args: "--audits" },
      waive: { ...BUILDING.waive, args: "--audits" },
    },
  },
  test: {
    prepare: models,
    proofs: { concurrency: { ...BUILDING.concurrency, before: ran("run -t duck") }, verbose: { shows: /select/ } },
  },
  load: {
    proofs: {
      "indirect-selection": { ...SELECTION["indirect-selection"], files: SOURCE_AUDIT, args: "-s source:rawone" },
      "defer-sources-to": { value: "prod", hides: /one_source/ },
      atomic: { files: SOURCE_AUDIT, shows: /two_source.*WITHHELD/ },
      audits: { ...BUILDING.audits, files: SOURCE_AUDIT },
      "store-failures": { ...BUILDING["store-failures"], files: SOURCE_AUDIT },
      waive: { ...BUILDING.waive, files: SOURCE_AUDIT },
      "start-cursor-ts": asked("2025-01-02", /from 2025-01-02/),
      "end-cursor-ts": asked("2025-01-02", /to 2025-01-02/),
      "start-cursor-int": asked("2", /from 2/),
      "end-cursor-int": asked("2", /to 2/),
    },
  },
  seed: {
    idle: { [AS_IN_DBT]: "indirect-selection" },
  },
  snapshot: {
    proofs: {
      ...CLONING,
      "include-stale-upstreams": {
        files: {
          "snapshots/last.yml": {
            snapshots: [
              {
                name: "last",
                relation: "ref('one_snapshot')",
                config: { unique_key: "id", strategy: "check", check_cols: ["id"] },
              },
            ],
          },
        },
        args: "-s last",
        shows: /^new table one_snapshot/m,
      },
    },
    idle: { [AS_IN_DBT]: "indirect-selection", "no flag discards a snapshot's history": "yes" },
  },
  retry: {
    async prepare(shop) {
      shop.write(FAILING);
      await failed(shop);
    },
    proofs: {
      target: { value: "ci", shows: /cannot go on in 'ci'/, fails: true },
      "target-path": { value: "out", shows: /out.run_results\.json/, fails: true },
      "write-json": { ...GLOBAL["write-json"], hides: /^wrote .*run_results\.json/m },
      state: { value: "saved", shows: /saved.run_results\.json/, fails: true },
      waive: { value: "one_audit", shows: /WAIVED/ },
      "full-refresh": { shows: /--full-refresh/ },
      yes: retried("yes", {
        async before(shop) {
          await protect(shop);
          shop.write({ "models/held.sql": shop.read("models/held.sql").replace("1 as id", "nothing") });
          await shop.run("run -s held --full-refresh --yes");
        },
      }),
      concurrency: retried("concurrency", { files: BAD, before: ran("build -t duck") }),
      "fail-fast": retried("fail-fast", { before: failed }),
      verbose: { shows: /create table/ },
    },
    idle: { "the first run's hold": "defer defer-state favor-state indirect-selection" },
  },
  clone: {
    args: "--state saved",
    proofs: {
      state: { value: "saved", args: "", shows: /^new table two_model/m },
      "defer-to": { value: "prod", args: "", shows: /^new table two_model/m },
      "defer-state": { value: "saved", args: "", shows: /^new table two_model/m },
      yes: { ...BUILDING.yes, args: undefined },
      link: { shows: /^new view two_model/m },
      "full-refresh": { before: models, shows: /^new table two_model .*prod/m },
      concurrency: { ...BUILDING.concurrency, args: "-t duck --from duck_prod", before: ran("build -t duck_prod") },
      "fail-fast": {
        // A table cannot take the name of an index.
        before: (shop) => shop.sql("create index one_model on shared (id)", "create index two_model on shared (id)"),
        args: "--state saved -s one_model two_model",
        hides: /2 failed/,
      },
    },
    idle: { [AS_IN_DBT]: "defer favor-state indirect-selection" },
  },
};
