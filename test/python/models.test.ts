// Python models on DuckDB. Each one starts an interpreter, so one model holds many checks.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { engines, typeOf } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { startWatch } from "../support/watch.ts";
import { model, withPython } from "./support.ts";

const table = (sql: string) => `{{ config(materialized='table') }} ${sql}`;
const notNull = (name: string, column: string) => ({ name, columns: [{ name: column, data_tests: ["not_null"] }] });

describe.each(engines.filter((engine) => typeOf(engine) === "duckdb"))("%s", (engine) => {
  test("it reads staged parents, and is audited and merged like any model", async ({ skip }) => {
    const env = withPython(skip);
    const p = project({
      engine,
      files: {
        "models/base.sql": table("select 1 as id, {{ var('amount') }} as amount"),
        "models/shown.sql": "select * from {{ ref('base') }}",
        "models/inlined.sql": "{{ config(materialized='ephemeral') }} select * from {{ ref('shown') }}",
        "models/ledger.py": model(
          "dbt.config(materialized='incremental', unique_key='id', on_schema_change='append_new_columns')",
          "rows = dbt.ref('inlined').project('id, amount + (select amount from shown) as total')",
          "if dbt.is_incremental:",
          "    rows = session.sql(f'select *, (select max(total) from {dbt.this}) as before from rows')",
          "return rows",
        ),
        "models/p.yml": { models: [notNull("ledger", "total")] },
      },
    });
    await p.ok("build --atomic --vars {amount:\t1}", env);
    expect(await p.rows("ledger")).toEqual([[1, 2]]);
    await p.ok("build --atomic --vars {amount:\t5}", env);
    expect(await p.rows("ledger")).toEqual([[1, 10, 2]]);
    const { outcomes } = await p.run("build --atomic --vars {amount:\tnull::int}", env);
    expect(outcomes).toMatchObject({ ledger: "WITHHELD", not_null_ledger_total: "fail" });
    expect(await p.contents(["base", "ledger"])).toEqual({ base: [[1, 5]], ledger: [[1, 10, 2]] });
  });
});

describe.runIf(engines.includes("duckdb"))("duckdb", () => {
  test("every type comes back as it went, and the session has the warehouse and the profile", async ({ skip }) => {
    const p = project({
      profile: {
        settings: { TimeZone: "Asia/Tokyo" },
        secrets: [{ type: "http", name: "site", bearer_token: "hidden" }],
        attach: [{ path: "side.duckdb" }],
        module_paths: ["lib"],
      },
      config: { "on-run-start": ["create or replace macro scaled(n, factor := 3) as n * factor"] },
      files: {
        "lib/helper.py": "SEVEN = 7",
        "models/kinds_v1.sql": table("select *, {'HUGEINT': [hugeint]} as nested from test_all_types()"),
        "models/same.py": model("return dbt.ref('shop', 'kinds', v=1)"),
        "models/facts.py": model(
          "from helper import SEVEN",
          "dbt.ref('kinds')",
          "dbt.config(size=[1], meta={'owner': 'ann'}, pre_hook='create temp table early as select 5')",
          "one = lambda sql: session.cursor().execute(sql).fetchone()[0]",
          "seen = [SEVEN, dbt.config.get('size'), dbt.config.get('unset', 'none'), dbt.config.meta_get('owner')]",
          "seen += [dbt.this.identifier, dbt.source('side', 'far').fetchone()[0], session.table('side.far').shape]",
          "seen += [one('select scaled(n) from side.far'), one('select name from duckdb_secrets()')]",
          "seen += [one(\"select current_setting('TimeZone')\"), one('describe side.far'), one('from early')]",
          "seen += [one(\"select table_type from information_schema.tables where table_catalog = 'side'\")]",
          "session.execute('create temp table kinds_v1 as select count(*) + 1 from kinds_v1')",
          "seen += [one('select count(*) from main.kinds_v1'), session.sql('from kinds_v1').fetchone()[0]]",
          "session.execute('drop table kinds_v1')",
          'seen += [one("copy unread to \'" + __file__ + ".csv\'")]',
          `seen += [one('''select /* it's */ count(*) from "information_schema"."tables" where table_name = 'unnamed' ''')]`,
          "session.execute(f'create table scratch as select $${seen}$$ as seen')",
          "return session.table('scratch')",
        ),
        "models/p.yml": {
          models: [{ name: "kinds", versions: [{ v: 1 }] }],
          sources: [{ name: "side", database: "side", schema: "main", tables: [{ name: "far" }] }],
        },
      },
    });
    await p.sql("create table side.far as select 4 as n");
    for (const name of ["unread", "unnamed"]) await p.sql(`create table ${name} as select 1 as n`);
    const { output } = await p.ok("build", withPython(skip));
    const described = (name: string) => p.sql(`select column_name, column_type from (describe ${name})`);
    expect(await described("same")).toEqual(await described("kinds_v1"));
    expect(await p.sql("select t::varchar from same t")).toEqual(await p.sql("select t::varchar from kinds_v1 t"));
    expect(await p.rows("facts")).toEqual([
      ["[7, [1], 'none', 'ann', 'facts', 4, (1, 1), 12, 'site', 'Asia/Tokyo', 'n', 5, 'BASE TABLE', 3, 4, 1, 1]"],
    ]);
    expect(output).toMatch(/last only while it runs: scratch/);
  });

  test("it may return pandas, Arrow or Polars, and keeps a contract", async ({ skip }) => {
    const columns = [{ name: "n", data_type: "bigint", constraints: [{ type: "not_null" }] }];
    const p = project({
      files: {
        "models/frame.py": model("import pandas", "return pandas.DataFrame({'n': [1, 2]})"),
        "models/reader.py": model(
          "import pyarrow",
          "batches = dbt.ref('frame').to_arrow_reader(1)",
          "return pyarrow.RecordBatchReader.from_batches(batches.schema, (each for each in batches))",
        ),
        "models/lazy.py": model("return dbt.ref('reader').pl().lazy().sum()"),
        "models/p.yml": { models: [{ name: "lazy", config: { contract: { enforced: true } }, columns }] },
      },
    });
    await p.ok("build", withPython(skip));
    expect(await p.rows("lazy")).toEqual([[3]]);
    await expect(p.sql("insert into lazy values (null)")).rejects.toThrow(/NOT NULL/);
  });

  test("it always runs unless skip_unchanged vouches for it, and equal rows stop the spread", async ({ skip }) => {
    const env = withPython(skip);
    const vouched = (...lines: string[]) => model("dbt.config(skip_unchanged=True)", ...lines);
    const p = project({
      profile: { module_paths: ["lib"] },
      files: {
        "lib/helper.py": "STEP = 1",
        "models/base.sql": table("select 1 as n"),
        "models/always.py": model("return dbt.ref('base')"),
        "models/below.sql": table("select * from {{ ref('always') }}"),
        "models/vouched.py": vouched("import helper", "return dbt.ref('base').project(f'n + {helper.STEP} as n')"),
        "models/stray.py": vouched("return session.sql('from outside')"),
      },
    });
    await p.sql("create table outside as select 1 as n");
    expect((await p.ok("build", env)).output).toMatch(/stray is not skipped.*reads outside/);
    expect((await p.ok("plan")).stdout).toMatch(/always.*is a Python model/);
    expect((await p.ok("build", env)).ran).toEqual(["always", "stray"]);
    p.write({ "lib/helper.py": "STEP = 10" });
    await p.ok("build -s vouched", env);
    expect(await p.rows("vouched")).toEqual([[11]]);
    p.write({ "models/base.sql": table("select 2 as n") });
    await p.ok("build -s +vouched", env);
    expect(await p.rows("vouched")).toEqual([[12]]);
  });

  test("a failure names its line, and publishes nothing", async ({ skip }) => {
    const env = withPython(skip);
    const p = project({
      files: {
        "models/kept.py": `\n\n${model("def part(): return 1 / 0", "return part()")}`,
        "models/lacking.py": model("import no_such_module", "return 1"),
        "models/writing.py": model("session.execute('delete from kept')", "return 1"),
        "models/viewed.py": model("dbt.config(materialized='view')", "return 1"),
      },
    });
    await p.sql("create table kept as select 1 as n");
    const { output, code } = await p.run("build", env);
    expect(code).toBe(1);
    expect(output).toMatch(/models\/kept\.py:4\n.*ZeroDivisionError[\s\S]*line 5, in model/);
    expect(output).toMatch(/models\/lacking\.py:2\n.*no_such_module.*\n.*WHORL_PYTHON/);
    expect(output).toMatch(/models\/writing\.py:2\n.*cannot change main\.kept/);
    expect(output).toMatch(/cannot be materialized as 'view'/);
    expect(await p.contents(["kept", "lacking"])).toEqual({ kept: [[1]], lacking: null });
    const absent = await p.run("run -s kept", { WHORL_PYTHON: join(p.dir, "none") });
    expect(absent.output).toMatch(/models\/kept\.py[\s\S]*could not be run[\s\S]*WHORL_PYTHON/);
  });

  test("show, unit tests and a deferred ref run it, and compile needs no Python", async ({ skip }) => {
    const env = withPython(skip);
    const given = [{ input: "ref('base')", rows: [{ n: 10 }] }];
    const p = project({
      files: {
        "models/base.sql": table("select 21 as n"),
        "models/doubled.py": model("return dbt.ref('base').project('n + (select n from prod.base) as n')"),
        "models/p.yml": { unit_tests: [{ name: "adds", model: "doubled", given, expect: { rows: [{ n: 20 }] } }] },
      },
    });
    await p.ok("run -s base --target prod");
    await p.ok("compile -s doubled --defer-to prod", { WHORL_PYTHON: "none" });
    expect(p.read("target/compiled/shop/models/doubled.py")).toMatch(/^def model[\s\S]*# .*"prod"."base"/);
    expect((await p.ok("show -s doubled --defer-to prod", env)).stdout).toContain("42");
    expect((await p.ok("test --target prod", env)).outcomes).toEqual({ "doubled.adds": "pass" });
    expect(await p.contents(["doubled"])).toEqual({ doubled: null });
  });

  test("a project's materialization takes the languages that it lists", async ({ skip }) => {
    const own = (name: string, languages: string) => `{% materialization ${name}, default ${languages} %}
      {% call statement('main', language=model.language) %}
        {{ create_table_as(false, this, compiled_code, model.language) }}
      {% endcall %} {{ return({'relations': [this]}) }} {% endmaterialization %}`;
    const returning = (name: string) => model(`dbt.config(materialized='${name}')`, "return session.sql('select 1')");
    const p = project({
      files: {
        "macros/own.sql": own("for_sql", "") + own("for_python", ", supported_languages=['python']"),
        "models/fits.py": returning("for_python"),
        "models/unlisted.py": returning("for_sql"),
        "models/plain.sql": "{{ config(materialized='for_python') }} select 1",
      },
    });
    const { outcomes, results } = await p.run("build", withPython(skip));
    expect(outcomes).toEqual({ fits: "success", unlisted: "error", plain: "error" });
    expect(Object.values(results).filter(({ message }) => /only supports languages/.test(message))).toHaveLength(2);
    expect(await p.rows("fits")).toEqual([[1]]);
  });

  test("a watch runs it again when a module or a file that it reads is saved", async ({ skip }) => {
    const read = "return session.read_csv('data/n.csv').project(f'n + {helper.STEP} as n')";
    const p = project({
      profile: { module_paths: ["lib"] },
      files: { "lib/helper.py": "STEP = 1", "data/n.csv": "n\n1\n", "models/m.py": model("import helper", read) },
    });
    const watch = startWatch(p, "", withPython(skip));
    await watch.idle();
    await watch.save({ "lib/helper.py": "STEP = 20" }, "helper.py");
    await watch.save({ "data/n.csv": "n\n3\n" }, "n.csv");
    expect(await p.rows("m")).toEqual([[23]]);
  });

  test("Ctrl-C ends its process", async ({ skip }) => {
    const waits = ["import os, time", "os.write(os.open('pid', os.O_CREAT | os.O_WRONLY), b'%d' % os.getpid())"];
    const p = project({ files: { "models/slow.py": model(...waits, "time.sleep(600)", "return 1") } });
    const stop = new AbortController();
    const running = p.run("build", withPython(skip), stop.signal);
    const file = join(p.dir, "pid");
    const pid = await vi.waitUntil(() => existsSync(file) && Number(readFileSync(file, "utf8")), { timeout: 60_000 });
    stop.abort();
    expect((await running).outcomes).toEqual({ slow: "skipped" });
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), { timeout: 60_000 });
  });
});
