// `show --failures` prints the rows that an audit failed on, wherever the build has left them.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { at, config, FEED, fed, incremental } from "../history/support.ts";
import { engines, hasTransactions } from "../support/engines.ts";
import type { Files, Project } from "../support/project.ts";

const COLUMNS = "id integer, seen timestamp, n integer";
const ALL = `select * from ${FEED}`;
const table = (sql = ALL, more = {}) => config({ materialized: "table", ...more }) + sql;
const row = (id: number, n: number | null = 0, day = id) => [id, at(day), n];
const named = (kind: string, name: string, more = {}) => ({ [kind]: { name, ...more } });
const audits = (model: string, byColumn: Record<string, unknown[]>, kind = "models") => ({
  "models/audits.yml": {
    [kind]: [{ name: model, columns: Object.entries(byColumn).map(([name, data_tests]) => ({ name, data_tests })) }],
  },
});
const FILLED = { n: [named("not_null", "filled")] };

/** What it read, and the sorted ids of the rows. */
async function shown(p: Project, audit: string, flags = "", env = {}) {
  const { stdout } = await p.ok(`show --failures ${audit} --output json ${flags}`.trim(), env);
  const { read, show } = JSON.parse(stdout);
  return [read, show.map((each) => each.ID ?? each.id).sort()];
}

describe.each(engines)("show --failures on %s", (engine) => {
  /** Builds good rows, and then fails on these. */
  async function failing(files: Files, bad: Parameters<Awaited<ReturnType<typeof fed>>["add"]>, flags = "") {
    const p = await fed(engine, COLUMNS, files);
    await p.add(row(1), row(2));
    await p.ok("build");
    await p.add(...bad);
    expect((await p.run(`build ${flags}`.trim())).code).toBe(1);
    return p;
  }

  test("gives the whole withheld rows for each built-in audit, until the table is published", async () => {
    const files = {
      "models/m.sql": table(),
      "models/known.sql": table(`select id from ${FEED} where id < 5`),
      ...audits("m", {
        id: [named("relationships", "linked", { arguments: { to: "ref('known')", field: "id" } })],
        seen: [named("unique", "once")],
        n: [
          ...FILLED.n,
          named("accepted_values", "listed", {
            arguments: { values: [0], quote: false },
            config: { where: "id <> 6" },
          }),
        ],
      }),
    };
    const p = await failing(files, [row(3, null), row(4, 7, 1), row(5), row(6, 7)]);
    const results = p.read("target/run_results.json");
    expect(await shown(p, "filled")).toEqual(["withheld", [3]]);
    expect(await shown(p, "once")).toEqual(["withheld", [1, 4]]);
    expect(await shown(p, "listed")).toEqual(["withheld", [4]]);
    expect(await shown(p, "linked")).toEqual(["withheld", [5, 6]]);
    expect(p.read("target/run_results.json")).toBe(results);

    // A pass on the old rows changes nothing, and target/ is not needed.
    await p.ok("test");
    p.write({ target: null });
    const { stdout } = await p.ok("show --failures once --limit 1");
    expect(stdout).toMatch(
      /^Bad rows of once, in the withheld rows of m, kept in \S*_whorl_.*\n(\|.*\n){3}There are more/,
    );
    expect(existsSync(join(p.dir, "target/run_results.json"))).toBe(false);

    await p.run("build");
    await p.ok("retry --waive filled --waive once --waive listed --waive linked");
    expect(await shown(p, "once")).toEqual(["published", [1, 4]]);
    await p.sql("delete from @feed where id > 2");
    await p.ok("build");
    expect((await p.ok("show --failures once")).stdout).toMatch(
      /^No bad rows for once, in the published rows of \S+\.\n$/,
    );
  });

  test("reads a new view over a withheld table, and a singular audit's several parents", async () => {
    const p = await fed(engine, COLUMNS, {
      "models/base.sql": table(),
      "models/other.sql": table(),
      "models/m.sql": "select * from {{ ref('base') }}",
      "tests/agree.sql": "select m.id from {{ ref('m') }} m join {{ ref('other') }} o on o.id = m.id where o.n > 5",
      ...audits("m", FILLED),
    });
    await p.add(row(1), row(2, null), row(3, 7));
    await p.run("build");
    expect(await shown(p, "filled")).toEqual(["withheld", [2]]);
    expect(await shown(p, "agree")).toEqual(["withheld", [3]]);
  });

  test("finds a withheld change of a view's own query, which no table keeps", async () => {
    const p = await fed(engine, COLUMNS, { "models/m.sql": `${ALL} where n = 0`, ...audits("m", FILLED) });
    await p.add(row(1), row(2, null));
    await p.ok("build");
    p.write({ "models/m.sql": ALL });
    await p.run("build");
    expect(await shown(p, "filled")).toEqual(["withheld", [2]]);

    p.write({ "models/m.sql": `${ALL} where n = 0` });
    expect(await p.run("show --failures filled")).toMatchObject({ code: 2, stdout: "" });
    await p.ok("build");
    expect(await shown(p, "filled")).toEqual(["published", []]);
  });

  test("sees an increment beside the rows that it would join", async () => {
    const sql = `${ALL} {{ 'where id > 2' if is_incremental() }}`;
    const files = { "models/m.sql": incremental({}, sql), ...audits("m", { seen: [named("unique", "once")] }) };
    expect(await shown(await failing(files, [row(3, 0, 1), row(4)]), "once")).toEqual(["withheld", [1, 3]]);
  });

  test("reads the batch that stopped a cursor model", async () => {
    const files = {
      "models/m.sql": incremental({ cursor: "seen", batch_size: "1d" }),
      ...audits("m", { ...FILLED, id: [named("unique", "once")] }),
    };
    const p = await failing(files, [row(3), row(4, null), row(1, 0, 4), row(5)]);
    expect(await shown(p, "filled")).toEqual(["withheld", [4]]);
    expect(await shown(p, "once")).toEqual(["withheld", [1, 1]]);
  });

  test("reads what a snapshot would have held", async () => {
    const settings = config({ unique_key: "id", strategy: "check", check_cols: ["n"] });
    const files = {
      "snapshots/m.sql": `{% snapshot m %}${settings}${ALL}{% endsnapshot %}`,
      ...audits("m", FILLED, "snapshots"),
    };
    expect(await shown(await failing(files, [row(3, null)]), "filled")).toEqual(["withheld", [3]]);
  });

  test("reads an atomic build's rows, and never takes the old ones for them once they are gone", async () => {
    const files = { "models/base.sql": table(), "models/m.sql": table("select * from {{ ref('base') }}") };
    const p = await failing({ ...files, ...audits("m", FILLED) }, [row(3, null)], "--atomic");
    expect(await shown(p, "filled")).toEqual(["withheld", [3]]);

    p.write({ "models/m.sql": table("select nope from {{ ref('base') }}") });
    await p.run("build");
    const { code, output } = await p.run("show --failures filled");
    expect([code, output]).toEqual([2, expect.stringMatching(/new rows of m are still withheld.*no longer there/)]);
  });

  test("an atomic build's audit needs only the staging tables that it read", async () => {
    const files = { "models/base.sql": table(), "models/m.sql": table("select * from {{ ref('base') }}") };
    const p = await failing({ ...files, ...audits("m", FILLED) }, [row(3, null)], "--atomic");
    expect(JSON.parse((await p.ok("show --failures filled --output json")).stdout).tables).toHaveLength(1);
  });

  test("a view is withheld no longer than the table beneath it, however that is mended", async () => {
    const files = { "models/base.sql": table(), "models/m.sql": "select * from {{ ref('base') }}" };
    const p = await failing({ ...files, ...audits("m", FILLED) }, [row(3, null)]);
    await p.sql("delete from @feed where id = 3");
    await p.ok("run -s base");
    expect(await shown(p, "filled")).toEqual(["published", []]);
  });

  test("an --empty build of an incremental model does not pass for a cure", async () => {
    const p = await failing({ "models/m.sql": incremental({ unique_key: "id" }), ...audits("m", FILLED) }, [
      row(3, null),
    ]);
    await p.ok("build --empty");
    expect((await p.run("show --failures filled")).output).toMatch(/withheld rows of m|m are still withheld/);
  });

  test("falls back on stored failures", async () => {
    const p = await failing({ "models/m.sql": table(), ...audits("m", FILLED) }, [row(3, null)], "--store-failures");
    const [kept] = JSON.parse((await p.ok("show --failures filled --output json")).stdout).tables;
    await p.sql(`drop table ${kept}`);
    expect(await shown(p, "filled")).toEqual(["stored", [3]]);
  });

  test.runIf(hasTransactions(engine))("says so where only a hook made the bad rows", async () => {
    const post_hook = "update {{ this }} set n = null where id = 3";
    const p = await failing({ "models/m.sql": table(ALL, { post_hook }), ...audits("m", FILLED) }, [row(3)]);
    const { code, output } = await p.run("show --failures filled");
    expect([code, output]).toEqual([2, expect.stringContaining("could not be kept")]);
  });

  test("reads published rows after a warning, through an ephemeral model too", async () => {
    const p = await fed(engine, COLUMNS, {
      "models/m.sql": config({ materialized: "ephemeral" }) + ALL,
      ...audits("m", { n: [named("unique", "once", { config: { severity: "warn" } })] }),
    });
    await p.add(row(1), row(2), row(3, 1));
    expect((await p.ok("build")).stdout).toContain("whorl show --failures once\n");
    expect(await shown(p, "once")).toEqual(["published", [1, 2]]);
  });
});

describe("show --failures", () => {
  test("the command that a failure gives has the run's target, vars and deferral", async () => {
    const p = await fed("duckdb", COLUMNS, {
      "models/base.sql": table("select 1 as id, 5 as n union all select 2, 6"),
      "models/m.sql": "select id, nullif(n, {{ var('bad', 0) }}) as n from {{ ref('base') }}",
      ...audits("m", FILLED),
    });
    await p.ok("build -t prod");
    const { stdout } = await p.run(["build", "-s", "m", "-t", "dev", "--defer-to", "prod", "--vars", "bad: 6"]);
    expect(stdout).toContain('whorl show --failures filled --target dev --vars "bad: 6" --defer-to prod\n');
    expect(await shown(p, "filled", "--vars {bad:\t6} --defer-to prod")).toEqual(["withheld", [2]]);
    expect(await shown(p, "filled", "--target prod")).toEqual(["published", []]);
  });

  test("reads a withheld load, and another audit of it says that it has read the old rows", async () => {
    const columns = [
      { name: "n", data_tests: FILLED.n },
      { name: "id", data_tests: [named("unique", "once")] },
    ];
    const tables = [{ name: "loaded", config: { load: { file: "rows.csv", strategy: "append" } }, columns }];
    const p = await fed("duckdb", COLUMNS, {
      "rows.csv": "id,n\n1,0\n",
      "models/files.yml": { sources: [{ name: "files", tables }] },
    });
    await p.ok("load");
    p.write({ "rows.csv": "id,n\n2,\n3,0\n" });
    await p.run("load");
    expect(await shown(p, "filled")).toEqual(["withheld", [2]]);
    expect((await p.ok("show --failures once")).stdout).toContain(
      "not the new rows of files.loaded, which are still withheld",
    );
  });

  test("an audit that failed for want of rows has none, and one that passed on a node never published says so", async () => {
    const p = await fed("sqlite", COLUMNS, {
      "models/m.sql": table(),
      "tests/has_rows.sql": `${config({ error_if: "=0" })}select * from {{ ref('m') }}`,
      ...audits("m", FILLED),
    });
    await p.run("build");
    expect(await shown(p, "has_rows")).toEqual(["withheld", []]);
    expect((await p.run("show --failures filled")).stderr).toContain("m has never been published");
  });

  test("an unknown name, a model's and a shared one are refused", async () => {
    const p = await fed("sqlite", COLUMNS, {
      "models/m.sql": table(),
      ...audits("m", { ...FILLED, id: [named("not_null", "twin")], seen: [named("not_null", "twin")] }),
    });
    await p.add([null, at(1), 0]);
    expect((await p.run("show --failures filed")).stderr).toContain("Did you mean 'filled'?");
    expect((await p.run("show --failures m")).stderr).toContain("lists its audits");
    const { code, stderr } = await p.run("show --failures twin");
    expect([code, stderr.match(/test\.shop\.twin\.\w+/g)?.length]).toEqual([2, 2]);
    const [, id = ""] = /show --failures (\S+)/.exec((await p.run("build")).stdout) ?? [];
    expect(await shown(p, id)).toEqual(["withheld", [null]]);
  });

  test("what is recorded of a withheld increment holds no variable's value", async () => {
    const sql = `{{ config(materialized='incremental', unique_key='id', incremental_predicates=["'" ~ env_var('WORD') ~ "' <> ''"]) }} ${ALL}`;
    const p = await fed("sqlite", COLUMNS, { "models/m.sql": sql, ...audits("m", FILLED) });
    const env = { WORD: "quince" };
    await p.ok("build", env);
    await p.add(row(1, null));
    await p.run("build", env);
    expect(JSON.stringify(await p.rows("_whorl_fingerprints"))).not.toContain("quince");
    expect(await shown(p, "filled", "", env)).toEqual(["withheld", [1]]);
  });
});
