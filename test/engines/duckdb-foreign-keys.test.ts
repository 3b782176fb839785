// A contract's foreign key on DuckDB holds, and does not keep the table that it refers to from being rebuilt.
import { describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { open } from "./warehouse.ts";

const KEYS =
  "select table_name, referenced_table from duckdb_constraints() where constraint_type = 'FOREIGN KEY' order by all";
const PRIMARY = { type: "primary_key" };
const to = (parent: string) => ({ type: "foreign_key", to: `ref('${parent}')`, to_columns: ["id"] });

function model(name: string, constraints: object[], config = {}) {
  return {
    name,
    config: { materialized: "table", contract: { enforced: true }, on_schema_change: "fail", ...config },
    columns: [{ name: "id", data_type: "integer", constraints }],
  };
}

const ids = (name: string, after = "") =>
  `${after && `-- {{ ref('${after}') }}\n`}select unnest({{ var('${name}', [1]) }}) as id`;

function family(parent = {}, child = {}, files = {}) {
  const models = [model("parent", [PRIMARY], parent), model("child", [to("parent")], child)];
  const p = project({
    files: {
      "models/parent.sql": ids("parent"),
      "models/child.sql": ids("child", "parent"),
      "models/m.yml": { models },
      ...files,
    },
  });
  const build = (vars: object, ...args: string[]) => p.run(["build", "--vars", JSON.stringify(vars), ...args]);
  return { p, build };
}

describe.runIf(engines.includes("duckdb"))("a foreign key on duckdb", () => {
  test("is still there, with its table's rows, index and stamp, after its parent alone is rebuilt", async () => {
    const { p, build } = family({}, { indexes: [{ columns: ["id"] }] });
    await p.ok("build");
    expect((await build({}, "-s", "parent", "--force")).outcomes).toEqual({ parent: "success" });
    expect(await p.sql(KEYS)).toEqual([["child", "parent"]]);
    expect(await p.sql("select count(*) from duckdb_indexes()")).toEqual([[1]]);
    await expect(p.sql("insert into @child values (9)")).rejects.toThrow(/foreign key/i);
    expect((await p.ok("build")).ran).toEqual([]);
  });

  test("lets its parent lose a row that the child is about to lose, and refuses a child that keeps it", async () => {
    const { p, build } = family();
    await p.ok("build");
    expect((await build({ parent: [2], child: [2] })).code).toBe(0);
    expect(await p.sql(KEYS)).toEqual([["child", "parent"]]);
    const { outcomes, output } = await build({ parent: [3], child: [2] });
    expect(outcomes).toEqual({ parent: "success", child: "error" });
    expect(output).toContain("is off until that table is next built");
    expect((await build({ parent: [3], child: [3] })).code).toBe(0);
    expect(await p.sql(KEYS)).toEqual([["child", "parent"]]);
  });

  test("of an incremental checks its new rows while old ones break it, and comes back once none does", async () => {
    const { p, build } = family({}, { materialized: "incremental" });
    await p.ok("build");
    expect((await build({ parent: [2], child: [2] })).code).toBe(0);
    expect((await build({ parent: [2], child: [9] })).output).toContain("has no row with the key (9)");
    expect((await build({ parent: [1, 2, 3], child: [3] })).code).toBe(0);
    expect([await p.rows("child"), await p.sql(KEYS)]).toEqual([[[1], [2], [3]], [["child", "parent"]]]);
  });

  test("lets an incremental parent replace its rows, and be fully refreshed", async () => {
    const { p, build } = family({ materialized: "incremental", unique_key: "id" });
    await p.ok("build");
    expect((await build({ parent: [1, 2] })).code).toBe(0);
    expect((await build({ parent: [1, 3] }, "--full-refresh")).code).toBe(0);
    expect([await p.rows("parent"), await p.sql(KEYS)]).toEqual([[[1], [3]], [["child", "parent"]]]);
  });

  test("lets several parents of one table be rebuilt at once, and the parent of a parent", async () => {
    const parents = ["a", "b", "c"];
    const models = [
      ...parents.map((name) => model(name, [PRIMARY])),
      model("child", [PRIMARY, ...parents.map(to)]),
      model("grandchild", [to("child")]),
    ];
    const files = Object.fromEntries(parents.map((name) => [`models/${name}.sql`, ids("parent")]));
    const p = project({
      profile: { threads: 4 },
      files: {
        ...files,
        "models/child.sql": ids("child"),
        "models/grandchild.sql": ids("child"),
        "models/m.yml": { models },
      },
    });
    await p.ok("build");
    const keys = await p.sql(KEYS);
    expect(keys).toHaveLength(4);
    await p.ok(["build", "-s", ...parents, "--vars", "parent: [1, 2]"]);
    expect(await p.sql(KEYS)).toEqual(keys);
    await p.ok(["build", "--vars", "{parent: [5], child: [5]}"]);
    expect([await p.rows("grandchild"), await p.sql(KEYS)]).toEqual([[[5]], keys]);
  });

  test("is there once after a whole chain is rebuilt in one transaction, or that is rolled back", async () => {
    const { session, schema, rows, make } = await open("duckdb");
    await rows("create table @_whorl_fingerprints as select unnest(['a', 'b', 'c']) as relation");
    const keyed = (parent?: string) => {
      const reference = parent ? ` references ${schema.schema}.${parent} (id)` : "";
      return { contract: { columns: ["id"], definitions: [`id int primary key${reference}`] } };
    };
    for (const id of [1, 2, 3]) {
      await session.begin();
      await make("a", `select ${id} as id`, "table", keyed());
      await make("b", "from @a", "table", keyed("a"));
      await make("c", "from @b", "table", keyed("b"));
      await (id < 3 ? session.commit() : session.rollback());
    }
    expect([await rows("from @c"), await rows(KEYS)]).toEqual([
      [[2]],
      [
        ["b", "a"],
        ["c", "b"],
      ],
    ]);
    await expect(rows("delete from @a")).rejects.toThrow(/foreign key/i);
  });

  test("is no obstacle from a withheld child, or once the contract is gone", async () => {
    const audit = "select * from {{ ref('child') }} where id = 2";
    const { p, build } = family({}, {}, { "tests/no_two.sql": audit });
    await p.ok("build");
    expect((await build({ parent: [1, 2], child: [2] })).outcomes.child).toBe("WITHHELD");
    expect((await build({ parent: [1, 3] })).code).toBe(0);
    p.write({
      "models/m.yml": { models: [model("parent", [PRIMARY]), { name: "child", config: { materialized: "table" } }] },
    });
    expect((await build({ parent: [1, 3] })).code).toBe(0);
    expect((await build({ parent: [4] })).code).toBe(0);
    expect(await p.sql(KEYS)).toEqual([]);
  });

  test("of a table that whorl did not build is left in force", async () => {
    const { p, build } = family();
    await p.ok("build");
    await p.sql("create table @theirs (id integer references parent (id))");
    expect((await build({ parent: [1, 2] })).outcomes.parent).toBe("error");
    expect(await p.sql(KEYS)).toHaveLength(2);
  });
});
