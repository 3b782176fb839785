// The proofs of the flags that several commands have.

import type { Proof, Proofs } from "./proof.ts";
import type { Shop } from "./scene.ts";

/** Makes any command print an error. */
const BROKEN = { WHORL_HOME: "rows.csv", DBT_PROJECT_DIR: "rows.csv" };

/** A unit test can take a seed's own rows only if the seed is small enough to be read with the project. */
const LARGE_FIXTURE = {
  "seeds/large.csv": `id\n${"x".repeat(2 ** 20)}\n`,
  "models/reader.sql": "select 1 as id",
  "models/large.yml": {
    unit_tests: [
      {
        name: "on_large",
        model: "reader",
        config: { enabled: false },
        given: [{ input: "ref('large')" }],
        expect: { rows: [] },
      },
    ],
  },
};

export const GLOBAL: Proofs = {
  "project-dir": { value: "elsewhere", shows: /ELSEWHERE/, fails: true },
  "profiles-dir": { value: "other", shows: /called with \w+\/\w+\/7/, together: "settings", reads: /whorl\.log$/ },
  profile: { value: "second", shows: /called with second\//, together: "settings" },
  target: { value: "ci", shows: /called with \w+\/ci\//, together: "settings" },
  vars: { value: "{v: given}", shows: /called with \S+\/given/, together: "settings" },
  "target-path": { value: "out", shows: /^wrote out\//m, together: "settings" },
  "log-path": { value: "journal", shows: /^wrote journal\/whorl\.log/m, together: "settings" },
  "log-format-file": { value: "json", shows: /whorl\.log: \{"data"/, together: "settings" },
  print: { value: false, hides: /^printed$/m, together: "settings" },
  debug: { shows: /^whorl \d\S+: /m, together: "settings" },
  cache: { value: false, hides: /^wrote .*whorl_cache/m, together: "less" },
  "write-json": { value: false, hides: /^wrote .*manifest\.json/m, together: "less" },
  "log-level-file": { value: "none", hides: /^wrote .*whorl\.log/m, together: "less" },
  "log-format": { value: "json", shows: /^\{"data":/m, together: "less" },
  "warn-error-options": { value: "{silence: [JinjaLogWarning]}", hides: /warned/, together: "less" },
  "show-all-deprecations": { shows: /'team' is not one of dbt's/, together: "settings" },
  quiet: { hides: /called with/, together: "quiet" },
  "log-file-max-bytes": { value: "1", shows: /^wrote .*whorl\.log\.1/m, together: "quiet" },
  "version-check": { value: false, env: { WHORL_DBT_VERSION: "0.9.0" }, hides: />=1\.0\.0/ },
  "maximum-seed-size-mib": { value: "0", files: LARGE_FIXTURE, hides: /too large to be a fixture/ },
  "warn-error": { shows: /set to be an error/, fails: true },
  "log-level": { value: "none", env: BROKEN, hides: /Error/, fails: true },
  "use-colors": { env: BROKEN, shows: /\[31mError/, fails: true },
};

const ONE = "-s tag:one";
const SECOND = /two_/;

export const SELECTION: Proofs = {
  select: { value: "tag:one", hides: SECOND },
  models: { value: "tag:one", hides: SECOND },
  exclude: { value: "tag:two", hides: SECOND },
  selector: { value: "first", hides: SECOND },
  "resource-type": { value: "exposure", hides: SECOND },
  "exclude-resource-type": { value: "all", hides: SECOND },
  "indirect-selection": { value: "empty", args: "-s one_model", hides: /one_audit/ },
  state: { value: "saved", args: "-s state:old", shows: SECOND },
  defer: { args: `${ONE} --state saved`, shows: /reads \S*prod\.remote/ },
  "defer-state": { value: "saved", args: `${ONE} --defer`, shows: /reads \S*prod\.remote/ },
  "favor-state": { args: `${ONE} --defer --state saved`, shows: /reads .*prod\.shared/ },
  "defer-to": { value: "prod", args: ONE, shows: /reads .*prod\.shared/ },
  "defer-sources-to": { value: "prod", args: ONE, shows: /reads .*prod_kept\.common/ },
};

/** For a command that is given its nodes in another way: the same proofs, with these arguments instead of a selection. */
export function deferral(args: string): Proofs {
  const names = ["defer", "defer-state", "favor-state", "defer-to", "defer-sources-to"];
  return Object.fromEntries(
    names.map((name) => [name, { ...SELECTION[name], args: SELECTION[name].args.replace(ONE, args) }]),
  );
}

export const built = (shop: Shop) => shop.ok("build");

/** Runs commands, whatever their outcome. */
export const ran =
  (...commands: string[]) =>
  async (shop: Shop) => {
    for (const command of commands) await shop.run(command);
  };

export const FAILING = {
  "tests/one_audit.sql": "select * from {{ ref('one_model') }}",
  "tests/two_audit.sql": "select * from {{ ref('two_model') }}",
};

const MISSPELT = "select idd from {{ ref('shared') }}";
const snapshot = (tag: string, sql: string) =>
  `{% snapshot ${tag}_snapshot %} {{ config(unique_key='id', strategy='check', check_cols='all') }} ${sql} {% endsnapshot %}`;

/** Two nodes of each type that cannot be built. */
export const BAD = Object.fromEntries(
  ["one", "two"].flatMap((tag) => [
    [`models/${tag}_model.sql`, "select * from nowhere"],
    [`seeds/${tag}_seed.csv`, "id\n1,2,3\n"],
    [`tests/${tag}_audit.sql`, "select * from nowhere"],
    [`snapshots/${tag}_snapshot.sql`, snapshot(tag, "select * from nowhere")],
    ["rows.csv", "id,at\n1,2,3,4\n"],
  ]),
);

const cursorModel = (config: string) =>
  `{{ config(materialized='incremental', ${config}) }} select * from {{ ref('days') }}`;
const CURSORS = {
  "seeds/days.csv": "id,at\n1,2025-01-01\n2,2025-01-02\n3,2025-01-03\n",
  "models/by_time.sql": cursorModel("cursor='at'"),
  "models/by_id.sql": cursorModel("cursor='id', cursor_type='integer'"),
};
const backfill = (model: string, value: string, hides: RegExp, more = ""): Proof => ({
  files: CURSORS,
  before: ran("seed -s days"),
  args: `-s ${model} ${more}`,
  value,
  hides,
});
const [FIRST_DAY, LAST_DAY] = [/new table by_\w+ .*01-01/, /new table by_\w+ .*01-03/];

const HISTORY = "{{ config(materialized='incremental') }} select 1 as id";

/** Protects the target, in which a model and a seed then have history to lose. */
export async function protect(shop: Shop) {
  shop.write({ "models/held.sql": HISTORY, "models/was_held.sql": HISTORY });
  await shop.ok("run -s held was_held");
  const profiles = JSON.parse(shop.read("profiles.yml"));
  profiles.shop.outputs.dev.protected = true;
  shop.write({ "profiles.yml": profiles, "models/was_held.sql": null, "seeds/was_held.csv": "id\n1\n" });
}

export const BUILDING: Proofs = {
  yes: { before: protect, args: "-s held was_held --full-refresh", hides: /is protected/ },
  force: { before: built, shows: /--force/ },
  "full-refresh": { before: built, shows: /--full-refresh/ },
  empty: { args: ONE, shows: /^new table one_\w+ \[\]/m },
  sample: {
    ...backfill("by_time", "{start: 2025-01-02, end: 2025-01-04}", FIRST_DAY),
    files: { ...CURSORS, "seeds/days.yml": { seeds: [{ name: "days", config: { event_time: "at" } }] } },
  },
  verify: {
    first: "build",
    args: `${ONE} --debug`,
    shows: /Checking the rows of \S*one_(model|snapshot|seed)/,
  },
  atomic: {
    files: Object.fromEntries(Object.entries(BAD).filter(([path]) => path.includes("two_"))),
    hides: /^new table one_/m,
  },
  "include-stale-upstreams": { args: `${ONE} --no-audits`, shows: /^new table remote/m },
  tests: {
    value: false,
    files: {
      "models/unit.yml": {
        unit_tests: [{ name: "a_unit", model: "remote", given: [], expect: { rows: [{ id: 1 }] } }],
      },
    },
    args: "-s remote -v",
    hides: /a_unit/,
  },
  audits: { value: false, hides: /one_audit/ },
  python: {
    value: false,
    files: {
      "models/task.yml": { tasks: [{ name: "a_task", script: "task.js" }] },
      "task.js": "export default () => {};",
    },
    args: "-s a_task",
    hides: /task +a_task/,
  },
  load: { value: false, hides: /one_source/ },
  reload: { before: built, shows: /--reload/ },
  "store-failures": { files: FAILING, shows: /^new table \S*audit\.one_audit/m },
  waive: { value: "one_audit", files: FAILING, shows: /WAIVED/ },
  "sql-analysis": {
    value: false,
    files: { "models/one_model.sql": MISSPELT, "snapshots/one_snapshot.sql": snapshot("one", MISSPELT) },
    hides: /Did you mean/,
  },
  "start-cursor-ts": backfill("by_time", "2025-01-02", FIRST_DAY),
  "end-cursor-ts": backfill("by_time", "2025-01-02", LAST_DAY),
  "start-cursor-int": backfill("by_id", "2", FIRST_DAY),
  "end-cursor-int": backfill("by_id", "2", LAST_DAY),
  // Neither is taken without the other, so each is added to a command that lacks it.
  "event-time-start": {
    ...backfill("by_time", "2025-01-02", undefined, "--event-time-end 2025-01-03"),
    shows: /by_time \[\[2,[^\]]*\]\]/,
  },
  "event-time-end": {
    ...backfill("by_time", "2025-01-03", undefined, "--event-time-start 2025-01-02"),
    shows: /by_time \[\[2,[^\]]*\]\]/,
  },
  // SQLite has one writer.
  concurrency: { value: "2", args: "-t duck", reads: /run_results\.json$/, shows: /Thread-2/ },
  "lock-timeout": { value: "0", isLocked: true, shows: /still locked .* after 0 s/, fails: true },
  "fail-fast": { files: BAD, hides: /(ERROR|error).*two_|two_.*ERROR/ },
  verbose: { before: built, shows: /one_\w+.*UNCHANGED/ },
  manifest: { reads: /manifest\.json$/, shows: /"fingerprint"/ },
  show: { args: "-s one_seed", shows: /^\W*41\W*$/m },
};
