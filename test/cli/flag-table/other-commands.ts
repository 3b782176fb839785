// The proofs for the commands that look at a project, or tend it.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { serve, tarball } from "../../../packages/deps/test/world.ts";
import { AS_IN_DBT, NO_JSON } from "./building-commands.ts";
import type { CommandProofs, Proofs } from "./proof.ts";
import type { Shop } from "./scene.ts";
import { built, deferral, GLOBAL, ran, SELECTION } from "./shared-proofs.ts";

/** dbt's switches for machinery that whorl does not have. docs/cli.md lists them. */
export const DBT_MACHINERY =
  `cache-selected-only export-saved-queries include-saved-query log-cache-events macro-debugging
  partial-parse partial-parse-file-diff partial-parse-file-path populate-cache printer-width record-timing-info
  send-anonymous-usage-stats show-resource-report single-threaded sqlparse static-parser
  upload-to-artifacts-ingest-api use-colors-file use-experimental-parser use-fast-test-edges
  hints-enabled snowflake-projects-otel use-v2-parser v2-parser skip-debug`.split(/\s+/);

const UNUSED = "concurrency defer defer-state fail-fast favor-state indirect-selection state";
const LOG_FILE = "log-path log-format-file log-level-file log-file-max-bytes";

/** For a command that parses no model: the same flags, seen in what it does print. */
const unparsed = (said: RegExp): Proofs => ({
  quiet: { hides: said },
  "log-format": { value: "json", shows: /^\{"data":/m },
});

/** For a command that parses no model, and so warns only of how it is called. */
const RESERVED = { DBT_ENGINE_FIRST: "1", DBT_ENGINE_SECOND: "2" };
const WARNING: Proofs = {
  "warn-error": { env: RESERVED, shows: /set to be an error/, fails: true },
  "warn-error-options": { env: RESERVED, value: "{silence: [Deprecations]}", hides: /DBT_ENGINE_FIRST/ },
  "show-all-deprecations": { env: RESERVED, shows: /DBT_ENGINE_SECOND/ },
};

const INCREMENTAL = {
  "models/shared.sql":
    "{{ config(materialized='incremental') }} select {{ 'id + 70 as id from shared' if is_incremental() else '1 as id' }}",
};
const QUERYING = { "models/one_model.sql": "{% if execute %}{% do run_query('select 1') %}{% endif %} select 1 as id" };
const KIT = { "packages.yml": { packages: [{ local: "kit" }] }, "kit/dbt_project.yml": "name: kit" };

/** Makes `kit` a repository with one more commit, and lists it with no revision, which warns. */
async function commitKit(shop: Shop) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  for (const args of ["init --quiet", "add --all", "commit --quiet --message=Change"]) {
    execFileSync("git", [...identity, ...args.split(" ")], { cwd: join(shop.dir, "kit") });
  }
  shop.write({ "packages.yml": { packages: [{ git: join(shop.dir, "kit") }] } });
}

/** A hub on this machine, whose one release needs a later dbt. */
async function serveHub(shop: Shop) {
  const hub = await serve();
  const release = {
    name: "kit",
    packages: [],
    require_dbt_version: [">=9.0.0"],
    downloads: { tarball: `${hub.url}/kit` },
  };
  hub.routes.set(
    "/api/v1/acme/kit.json",
    JSON.stringify({ name: "kit", namespace: "acme", versions: { "1.0.0": release } }),
  );
  hub.routes.set("/kit", tarball({ "kit/dbt_project.yml": "name: kit" }));
  shop.write({ "packages.yml": { packages: [{ package: "acme/kit", version: "1.0.0" }] } });
  return { DBT_PACKAGE_HUB_URL: hub.url };
}

async function lockThenCommit(shop: Shop) {
  await commitKit(shop);
  await shop.ok("deps");
  shop.write({ "kit/later.txt": "" });
  await commitKit(shop);
}

const CHOSEN = Object.fromEntries(
  ["exclude", "resource-type", "exclude-resource-type"].map((flag) => [
    flag,
    { ...SELECTION[flag], args: "-s tag:one tag:two" },
  ]),
);

export const OTHER_COMMANDS: Readonly<Record<string, CommandProofs>> = {
  ls: {
    proofs: {
      "defer-to": { value: "prod", args: "-s state:old", shows: /two_/ },
      output: { value: "path", shows: /^models\/one_model\.sql/m },
      "output-keys": { value: "alias", shows: /\{"alias":"one_model"\}/ },
    },
    idle: { [AS_IN_DBT]: "concurrency defer defer-state fail-fast favor-state" },
  },
  parse: { idle: { [AS_IN_DBT]: UNUSED } },
  compile: {
    proofs: {
      "full-refresh": { files: INCREMENTAL, args: "-s shared", hides: /id \+ 70/ },
      empty: { args: "-s one_model", shows: /limit 0/ },
      "inject-ephemeral-ctes": {
        value: false,
        files: { "models/shared.sql": "{{ config(materialized='ephemeral') }} select 77 as id" },
        args: "-s one_model",
        hides: /select 77/,
      },
      inline: { value: "select {{ 6 * 7 }}", shows: /select 42/ },
      output: { value: "json", shows: /"compiled"/ },
      introspect: { value: false, files: QUERYING, shows: /^Error/m, fails: true },
    },
    idle: { "it renders one node at a time, and all of them": "concurrency fail-fast" },
  },
  show: {
    args: "-s one_model",
    proofs: {
      ...CHOSEN,
      select: { value: "two_model", args: "", shows: /two_model/ },
      models: { value: "two_model", args: "", shows: /two_model/ },
      selector: { value: "first", args: "", shows: /one_model/ },
      "indirect-selection": {
        ...SELECTION["indirect-selection"],
        before: built,
        args: "-s one_model --resource-type test",
      },
      state: { value: "saved", args: "-s state:old,two_model", shows: /two_model/ },
      "full-refresh": { files: INCREMENTAL, args: "-s shared", hides: /71/ },
      empty: { hides: /\| +dev/ },
      inline: { value: "select {{ 6 * 7 }} as n", args: "", shows: /42/ },
      "inline-direct": { value: "select '{{' as n", args: "", shows: /\{\{/ },
      failures: {
        value: "stray",
        args: "",
        files: { "tests/stray.sql": "select id + 70 as id from {{ ref('shared') }}" },
        shows: /Bad rows of stray.*\n.*\n.*\n.*71/,
      },
      output: { value: "json", shows: /"show"/ },
      limit: { value: "1", hides: /2 +\| +dev/ },
    },
    idle: { [AS_IN_DBT]: "concurrency fail-fast", ...NO_JSON },
  },
  lineage: {
    args: "one_model",
    proofs: {
      upstream: { hides: /downstream of/i },
      downstream: { hides: /upstream of/i },
      depth: {
        value: "1",
        files: { "models/last.sql": "select * from {{ ref('one_model') }}" },
        args: "last",
        hides: /shared/,
      },
      output: { value: "mermaid", shows: /-->/ },
      introspect: {
        value: false,
        args: "one_model.id",
        files: {
          "profiles.yml": {
            shop: { target: "dev", outputs: { dev: { type: "sqlite", path: "rows.csv", schema: "main" } } },
          },
        },
        hides: /^Error/m,
      },
    },
    idle: NO_JSON,
  },
  diff: {
    args: "--against prod",
    prepare: built,
    proofs: {
      state: {
        ...SELECTION.state,
        args: "--against prod -s state:new",
        files: {
          "saved/manifest.json": {
            metadata: { dbt_schema_version: "https://schemas.getdbt.com/dbt/manifest/v12.json" },
            nodes: {},
          },
        },
      },
      against: { value: "prod", args: "", shows: /two_model/ },
      key: { value: "id", args: "--against prod -s one_model", shows: /2 changed/ },
      ignore: { value: "at", args: "--against prod -s one_model", hides: /2 added/ },
      tolerance: {
        value: "0.5",
        files: { "models/near.sql": "select {{ 1.5 if target.name == 'prod' else 1.25 }} as n" },
        before: (shop) => shop.ok("run -s near -t prod").then(() => shop.ok("run -s near")),
        args: "--against prod -s near",
        hides: /1 added/,
      },
      limit: { value: "0", args: "--against prod -s one_model", hides: /1\W+prod/ },
      output: { value: "json", shows: /"unique_id"/ },
      "exit-code": { shows: /^exit 1/ },
    },
    idle: NO_JSON,
  },
  prune: {
    async prepare(shop) {
      await ran("run -s one_model two_model")(shop);
      for (const tag of ["one", "two"])
        shop.write({ [`models/${tag}_model.sql`]: null, [`tests/${tag}_audit.sql`]: null });
    },
    proofs: {
      yes: { shows: /^old table one_model/m },
      all: { shows: /shared/ },
      select: { value: "one_model", hides: /two_model/ },
    },
    idle: NO_JSON,
  },
  "run-operation": {
    args: "greet",
    proofs: {
      ...deferral("greet"),
      sql: { value: "select {{ log('ad' ~ 'hoc', true) }} 1", args: "", shows: /adhoc/ },
      args: { value: "{who: Ada}", shows: /hello Ada/ },
      state: { value: "saved", args: "greet --defer", shows: /reads \S*prod\.remote/ },
    },
    idle: { [AS_IN_DBT]: "concurrency fail-fast indirect-selection" },
  },
  "source freshness": {
    prepare: ran("load"),
    proofs: {
      concurrency: { value: "3", shows: /on 3 threads/ },
      output: { value: "ages.json", shows: /^wrote ages\.json/m },
    },
    idle: { [AS_IN_DBT]: "fail-fast indirect-selection" },
  },
  "docs generate": {
    proofs: {
      compile: { value: false, hides: /^wrote target\/compiled/m },
      "empty-catalog": { shows: /with 0 relations/ },
      static: { shows: /^wrote target\/static_index\.html/m },
    },
    idle: { [AS_IN_DBT]: "concurrency fail-fast" },
  },
  "docs serve": {
    args: "--port 0",
    prepare: async (shop) => shop.write({ "target/index.html": "<p>" }),
    until: async () => true,
    proofs: {
      ...unparsed(/Ctrl-C/),
      "target-path": { value: "out", shows: /^Error.*out/m, fails: true },
      vars: {
        value: "{v: out}",
        files: { "dbt_project.yml": "name: shop\ntarget-path: \"{{ var('v', 'target') }}\"" },
        shows: /^Error.*out/m,
        fails: true,
      },
      port: { value: "70000", shows: /70000/, fails: true },
      host: { value: "localhost", shows: /localhost/ },
      browser: {
        env: { BROWSER: "$PROJECT/browser.sh" },
        before: async ({ dir }) =>
          writeFileSync(join(dir, "browser.sh"), `#!/bin/sh\necho "$1" > "${dir}/opened"\n`, { mode: 0o755 }),
        awaits: "opened",
        shows: /^wrote opened/m,
      },
    },
    idle: {
      [AS_IN_DBT]: `${UNUSED} profiles-dir profile target cache version-check maximum-seed-size-mib write-json print warn-error warn-error-options show-all-deprecations ${LOG_FILE}`,
    },
  },
  init: {
    args: "fresh",
    proofs: {
      ...unparsed(/Made the project/),
      "project-dir": { value: "below", shows: /^wrote below\/fresh\/dbt_project\.yml/m },
      "profiles-dir": { value: "below", shows: /^wrote below\/profiles\.yml/m },
      profile: { value: "second", reads: /dbt_project\.yml/, shows: /profile: "second"/ },
      target: { value: "ci", after: "debug --project-dir fresh --profiles-dir fresh", shows: /target +ci/ },
      engine: { value: "duckdb", reads: /profiles\.yml/, shows: /type: duckdb/ },
      "skip-profile-setup": { hides: /^wrote fresh\/profiles\.yml/m },
    },
    idle: {
      [AS_IN_DBT]: `${UNUSED} vars target-path cache version-check maximum-seed-size-mib write-json print warn-error warn-error-options show-all-deprecations ${LOG_FILE}`,
    },
  },
  debug: {
    proofs: {
      ...unparsed(/All checks passed/),
      ...WARNING,
      "project-dir": { value: "elsewhere", shows: /ELSEWHERE/ },
      "profiles-dir": { value: "other", shows: /threads +7/ },
      profile: { value: "second", shows: /profile second/ },
      target: { value: "prod", shows: /schema +prod/ },
      vars: {
        value: "{v: given}",
        files: { "dbt_project.yml": "name: \"{{ var('v', 'shop') }}\"\nprofile: shop" },
        shows: /project +given/,
      },
      "log-level": { value: "none", hides: /All checks passed/ },
      "use-colors": { shows: /\[32mOK/ },
      connection: { hides: /dbt_project\.yml/ },
      "config-dir": { hides: /Connection test/ },
      "self-test": { shows: /A rollback restores the earlier rows +OK/ },
      grant: { value: "select=analyst", args: "--self-test", hides: /add --grant/ },
    },
    idle: {
      [AS_IN_DBT]: `${UNUSED} target-path cache version-check maximum-seed-size-mib write-json print ${LOG_FILE}`,
    },
  },
  clean: {
    prepare: async (shop) => shop.write({ "dbt_project.yml": "name: shop", "target/a": "", "out/a": "" }),
    proofs: {
      ...unparsed(/Cleaned/),
      ...WARNING,
      "target-path": { value: "out", shows: /^deleted out\/a/m },
      vars: {
        value: "{v: out}",
        files: { "dbt_project.yml": "name: shop\nclean-targets: [\"{{ var('v', 'target') }}\"]" },
        shows: /^deleted out\/a/m,
      },
      "clean-project-files-only": {
        value: false,
        files: { "inner/dbt_project.yml": "name: inner\nclean-targets: [../out]" },
        args: "--project-dir inner",
        shows: /^deleted out\/a/m,
      },
    },
    idle: {
      [AS_IN_DBT]: `${UNUSED} profiles-dir profile target cache version-check maximum-seed-size-mib write-json print ${LOG_FILE}`,
    },
  },
  deps: {
    prepare: async (shop) => shop.write(KIT),
    proofs: {
      ...unparsed(/Installed/),
      "show-all-deprecations": WARNING["show-all-deprecations"],
      vars: {
        value: "{v: absent}",
        files: { "packages.yml": { packages: [{ local: "{{ var('v', 'kit') }}" }] } },
        shows: /no dbt_project\.yml in it/,
        fails: true,
      },
      "log-path": { ...GLOBAL["log-path"], reads: /whorl\.log$/ },
      "version-check": { value: false, args: "--lock", serves: serveHub, shows: /Locked kit 1\.0\.0/ },
      "warn-error": { before: commitKit, shows: /set to be an error/, fails: true },
      "warn-error-options": { value: "{error: all}", before: commitKit, shows: /set to be an error/, fails: true },
      upgrade: { before: lockThenCommit, shows: /^wrote dbt_packages\/kit\/later\.txt/m },
      lock: { hides: /Installed/ },
      "add-package": {
        value: "kit",
        files: { "packages.yml": null },
        args: "--source local",
        shows: /^wrote packages\.yml/m,
      },
      source: {
        value: "local",
        files: { "packages.yml": null },
        args: "--add-package kit",
        shows: /^wrote packages\.yml/m,
      },
    },
    idle: {
      [AS_IN_DBT]: `${UNUSED} maximum-seed-size-mib profiles-dir profile target target-path cache write-json print`,
    },
  },
  completion: { args: "bash" },
};
