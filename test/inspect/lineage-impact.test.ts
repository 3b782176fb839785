// What `lineage` says of a column besides the columns made from it: its uses, and where tracing stopped.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { engines, stored, usualEngines } from "../support/engines.ts";
import { type Files, project, root } from "../support/project.ts";

const BASE = "{{ ref('base') }}";
const OWNER = { name: "Ann", email: "ann@example.com" };
const SHOP = {
  "models/base.sql": "select 1 as id, 'paid' as state, 2 as spare",
  "models/paid.sql": `select id from ${BASE} where state = 'paid'`,
  "models/ids.sql": `select id from ${BASE}`,
  "models/total.sql": "select count(*) as n from {{ ref('paid') }}",
  "models/schema.yml": {
    models: [{ name: "base", columns: ["id", "state"].map((name) => ({ name, data_tests: ["not_null"] })) }],
    exposures: [{ name: "board", type: "dashboard", owner: OWNER, depends_on: ["ref('total')"] }],
  },
};

/** The lines of a column's tree, without their branches. */
async function below(files: Files, column: string, flags = "--no-introspect") {
  const { stdout } = await project({ files }).ok(`lineage ${column} --downstream ${flags}`.trim());
  return stdout.match(/(?<=─ ).*/g) ?? [];
}

describe.each(usualEngines)("impact on %s", (engine) => {
  test("a filter leads to its model, and on to the exposures; an unused column leads nowhere", async () => {
    const shop = project({ engine, files: SHOP });
    const [state, spare] = [stored(engine, "state"), stored(engine, "spare")];
    expect((await shop.ok("lineage base.state --downstream")).stdout).toBe(`Downstream of base.${state}
├─ not_null_base_state  (audit)
└─ paid  (where)
   └─ total
      └─ board  (exposure, owner: Ann <ann@example.com>)
`);
    expect((await shop.ok("lineage base.spare --downstream")).stdout).toBe(`Nothing is downstream of base.${spare}.\n`);
  });
});

describe.runIf(engines.includes("duckdb"))("impact", () => {
  const shared = { "models/base.sql": SHOP["models/base.sql"] };

  test("the manual's samples are what it prints", async () => {
    const shop = project({ engine: "sqlite", from: "examples/bookshop" });
    const samples = [
      ...readFileSync(join(root, "docs/inspect.md"), "utf8").matchAll(/^\$ whorl (lineage .*)\n([^`]*)/gm),
    ];
    expect(samples).toHaveLength(2);
    for (const [, command, output] of samples) expect((await shop.ok(command)).stdout).toBe(output);
  });

  test("JSON keeps `downstream` for columns, and Mermaid labels each use", async () => {
    const shop = project({ files: { ...SHOP, "models/odd.sql": `pivot ${BASE} on id` } });
    const json = JSON.parse((await shop.ok("lineage base.state --output json")).stdout);
    const parent = "model.shop.base.state";
    expect(json).toMatchObject({ version: 1, root: parent, upstream: [], downstream: [] });
    expect(json.uses).toContainEqual({ parent, child: "model.shop.paid", how: ["where"] });
    expect(json.uses).toContainEqual({ parent: "model.shop.paid", child: "model.shop.total", how: ["rows"] });
    expect(json.nodes.find(({ type }) => type === "exposure").owner).toEqual(OWNER);
    expect(json.nodes.filter(({ possibly }) => possibly).map(({ label }) => label)).toEqual(["odd"]);
    expect(json.untraced).toMatchObject([{ id: "model.shop.odd", direction: "downstream", reason: "syntax" }]);
    const chart = (await shop.ok("lineage base.state --output mermaid")).stdout;
    expect(chart).toMatch(/ --o\|"where"\| /);
    expect(chart).toMatch(/ -\.-o\|"possibly affected"\| /);
    expect(chart).toContain('["odd<br>not traced#58; its SQL has syntax that whorl does not follow"]');
    expect(chart).toContain("board<br>exposure<br>owner#58; Ann #60;ann#64;example.com#62;");
  });

  test("--depth says where it stopped, and only where there is more", async () => {
    const shop = project({ files: SHOP });
    expect((await shop.ok("lineage base.state --depth 1")).stdout).toContain(
      "(audit)\n└─ paid  (where, more beyond --depth)",
    );
    expect((await shop.ok("lineage total --upstream --depth 1")).stdout).toContain("paid  (more beyond --depth)");
    expect((await shop.ok("lineage base.state --depth 3")).stdout).not.toContain("beyond");
    const { untraced } = JSON.parse((await shop.ok("lineage base.state --depth 2 --output json")).stdout);
    expect(untraced).toMatchObject([{ id: "model.shop.total", reason: "depth" }]);
  });

  test.each([
    ["it is written in Python", "py", "def model(dbt, session):\n    return dbt.ref('base')\n"],
    ["syntax that whorl does not follow", "sql", `with b as (select * from ${BASE}) unpivot b on id`],
    ["syntax that whorl does not follow", "sql", `select id from ${BASE} limit (select max(spare) from ${BASE})`],
    ["a table function", "sql", `select id from ${BASE} union all from query('select spare from {{ ref("base") }}')`],
    ["it pivots", "sql", `select * from ${BASE} pivot (count(*) for id in (1))`],
    ["without naming them", "sql", `select max(columns('^s')) from ${BASE}`],
    ["without naming them", "sql", `select #3 as third from ${BASE}`],
    ["it did not compile", "sql", `select id from ${BASE} {% if execute %}{{ no_such_macro() }}{% endif %}`],
    [
      "queries the warehouse",
      "sql",
      `select id from ${BASE} {% if execute %}{% do run_query('select 1') %}{% endif %}`,
    ],
    ["its SQL does not show", "sql", `-- depends_on: ${BASE}\nselect 1 as id`],
  ])("a reader is possibly affected, with all below it, where %s (%#)", async (reason, extension, code) => {
    const files = {
      ...shared,
      [`models/odd.${extension}`]: code,
      "models/next.sql": "select 1 as n from {{ ref('odd') }}",
    };
    const { stdout } = await project({ files }).ok("lineage base.spare --downstream");
    expect(stdout).toContain("└─ odd  (possibly affected)\n   └─ next\n\nTracing stopped at these.");
    expect(stdout).toMatch(new RegExp(`^  odd: .*${reason}`, "m"));
  });

  test("upstream, a column of a Python model is not said to come from nothing", async () => {
    const files = {
      ...shared,
      "models/odd.py": "def model(dbt, session):\n    return dbt.ref('base')\n",
      "models/next.sql": "select score from {{ ref('odd') }}",
    };
    const shop = project({ files });
    expect((await shop.ok("lineage next.score --upstream")).stdout).toMatch(
      /└─ odd.score\n\n.*\n {2}odd.score: .*Python/,
    );
    expect((await shop.ok("lineage odd.score --upstream")).stdout).toMatch(/^Nothing was traced upstream.*Python/s);
  });

  test("sources whose columns are not known: stars pass on what YAML names, and a bare name may be either table's", async () => {
    const tables = [
      { name: "a", columns: [{ name: "x" }, { name: "y" }, { name: "z" }] },
      { name: "b" },
      { name: "file", config: { meta: { external_location: "read_csv('none.csv')" } } },
    ];
    const files = {
      "models/sources.yml": { sources: [{ name: "raw", tables }] },
      "models/staged.sql": "select * exclude (z) from {{ source('raw', 'a') }} where true",
      "models/both.sql": "select 1 as n from {{ ref('staged') }}, {{ source('raw', 'b') }} where x > 0",
      "models/filed.sql": "select 1 as n from {{ source('raw', 'file') }} where w > 0",
    };
    expect(await below(files, "raw.a.x")).toEqual(["staged.x", "both  (possibly affected)"]);
    expect(await below(files, "raw.a.y")).toEqual(["staged.y"]);
    expect(await below(files, "raw.a.z")).toEqual(["staged  (named but not output)", "both"]);
    expect(await below(files, "raw.file.w", "")).toEqual(["filed  (where)"]);
    expect((await project({ files }).run("lineage raw.a.true")).stderr).toContain("cannot tell");
  });

  test("SQL that names a table without a `ref` is followed, whichever of the two comes first", async () => {
    const files = {
      ...shared,
      "models/all.sql": "select * from main.base",
      "models/some.sql": "select 1 as n from base where id > 0",
    };
    expect(await below(files, "base.id")).toEqual(["all.id", "some  (where)"]);
  });

  test("so is a hook, a macro or a Jinja string that names it, and a name that needs quotes", async () => {
    const files = {
      ...shared,
      "macros/place.sql": "{% macro place() %}main.base{% endmacro %} {% macro read() %}{{ place() }}{% endmacro %}",
      "models/by_macro.sql": "select spare from {{ read() }}",
      "models/by_string.sql": "select spare from {{ api.Relation.create(schema='main', identifier='base') }}",
      "models/by_hook.sql": "{{ config(post_hook='select spare from main.base') }} select 1 as n",
      "seeds/two-words.csv": "a\n1\n",
      "models/quoted.sql": 'select a from main."two-words"',
    };
    const shop = project({
      files,
      config: { "on-run-end": ["select spare from main.base", "{{ results[0].status }}"] },
    });
    const lineage = async (column: string) => (await shop.ok(`lineage ${column} --downstream`)).output;
    const output = await lineage("base.spare");
    expect(output.match(/(?<=─ ).*/g)).toEqual([
      "by_macro.spare",
      "by_string.spare",
      "by_hook  (hook)",
      "shop-on-run-end-0  (hook)",
    ]);
    expect(output).not.toMatch(/warning|stopped/i);
    expect(await lineage("two-words.a")).toContain("quoted.a");
  });

  test("two sources that name one table have each other's readers", async () => {
    const columns = ["id", "state", "idle"].map((name) => ({ name }));
    const source = (name: string) => ({ name, schema: "raw", tables: [{ name: "t", identifier: "events", columns }] });
    const files = {
      "models/sources.yml": { sources: [source("ours"), source("theirs")] },
      "models/paid.sql": "select id from {{ source('theirs', 't') }} where state = 'paid'",
      "models/plain.sql": "select count(*) as n from raw.events group by state",
    };
    expect(await below(files, "ours.t.id")).toEqual(["paid.id"]);
    expect(await below(files, "ours.t.state")).toEqual(["paid  (where)", "plain  (group by)"]);
    expect(await below(files, "ours.t.idle")).toEqual([]);
  });

  test("config that names a column is listed, and does not bring in the node's other readers", async () => {
    const columns = ["k", "at", "c", "idle"].map((name) => ({ name }));
    const freshness = { warn_after: { count: 1, period: "day" }, filter: "c > 0" };
    const source = "{{ source('raw', 'a') }}";
    const files = {
      "models/sources.yml": {
        sources: [
          {
            name: "raw",
            tables: [{ name: "a", columns, config: { loaded_at_field: "max(at)", freshness, event_time: "k" } }],
          },
        ],
      },
      "models/batched.sql": `{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='day',
        batch_size='day', begin='2025-01-01', on_schema_change='sync_all_columns') }} select 1 as day, 2 as n from ${source}`,
      "models/after.sql": "select n from {{ ref('batched') }}",
      "snapshots/kept.sql": `{% snapshot kept %} {{ config(unique_key="id || '-'", strategy='check', check_cols=['v'], updated_at='t') }}
        select 1 as id, 2 as v, 3 as t, 4 as free {% endsnapshot %}`,
    };
    expect(await below(files, "raw.a.at")).toEqual(["raw.a  (source, loaded_at_field)"]);
    expect(await below(files, "raw.a.c")).toEqual(["raw.a  (source, freshness filter)"]);
    expect(await below(files, "raw.a.k")).toEqual(["batched  (event_time)", "after", "raw.a  (source, event_time)"]);
    expect(await below(files, "raw.a.idle")).toEqual([]);
    expect(await below(files, "batched.day")).toEqual(["batched  (event_time)"]);
    for (const [column, key] of Object.entries({ id: "unique_key", v: "check_cols", t: "updated_at" })) {
      expect(await below(files, `kept.${column}`)).toEqual([`kept  (snapshot, ${key})`]);
    }
    expect(await below(files, "kept.free")).toEqual([]);
  });

  test("foreign keys, semantic models, analyses, unit tests, and a source that names a model's table", async () => {
    const key = { type: "foreign_key", to: "ref('base')", to_columns: ["id"] };
    const files = {
      ...shared,
      "models/child.sql": "select 1 as base_id",
      "models/copy.sql": `select id, spare from ${BASE}`,
      "analyses/look.sql": `select state from ${BASE}`,
      "models/schema.yml": {
        models: [{ name: "child", columns: [{ name: "base_id", constraints: [key] }] }],
        semantic_models: [
          { name: "things", model: "ref('base')", entities: [{ name: "thing", type: "primary", expr: "id" }] },
        ],
        unit_tests: [
          { name: "copies", model: "copy", given: [{ input: "ref('base')", rows: [] }], expect: { rows: [{ id: 1 }] } },
        ],
      },
      "models/days.sql": "select current_date as day",
      "models/days.yml": {
        models: [
          {
            name: "days",
            time_spine: { standard_granularity_column: "day" },
            columns: [{ name: "day", granularity: "day" }],
          },
        ],
      },
    };
    expect(await below(files, "base.id")).toEqual([
      "copy.id",
      "copies  (unit test, expect)",
      "child  (foreign key)",
      "things  (semantic model, entity)",
    ]);
    expect(await below(files, "base.spare")).toEqual(["copy.spare", "copies  (unit test, read by its model)"]);
    expect(await below(files, "base.state")).toEqual(["look  (analysis, select)"]);
    const twin = { "models/twin.yml": { sources: [{ name: "own", schema: "main", tables: [{ name: "base" }] }] } };
    expect(await below({ ...shared, ...twin }, "base.id")).toEqual(["own.base  (source, possibly affected)"]);
  });
});
