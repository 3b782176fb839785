import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { type Files, project } from "../support/project.ts";

/** `id` is null three times, and `shop` 9 twice. */
const ORDERS = "n,id,shop,status\n1,1,1,paid\n2,,1,paid\n3,,9,lost\n4,,9,odd\n5,1,,\n";

function audited(engine: string, tests: Record<string, object>, files: Files = {}) {
  const data_tests = Object.entries(tests).map(([name, test]) => {
    const [[kind, body]] = Object.entries(test);
    return { [kind]: { name, ...body } };
  });
  return project({
    engine,
    files: {
      "seeds/orders.csv": ORDERS,
      "seeds/shops.csv": "id\n1\n",
      "seeds/seeds.yml": { seeds: [{ name: "orders", data_tests }] },
      ...files,
    },
  });
}
const nulls = (config: object) => ({ not_null: { arguments: { column_name: "id" }, config } });
const verdicts = ({ results }: { results: Record<string, { status: string; failures: number }> }) =>
  Object.fromEntries(Object.entries(results).map(([name, { status, failures }]) => [name, `${status} ${failures}`]));

describe.each(usualEngines)("audits on %s", (engine) => {
  test("those that share a scan of a view each get their own count, also when it is empty", async () => {
    const columns = ["n", "id", "shop"].map((name) => ({ name, data_tests: ["unique", "not_null"] }));
    const p = audited(
      engine,
      {},
      {
        "models/v.sql": "select * from {{ ref('orders') }} where n <= {{ env_var('N') }}",
        "models/v.yml": { models: [{ name: "v", columns }] },
      },
    );
    const failing = async (N: string) => {
      await p.ok("build --no-audits", { N });
      const all = Object.entries(verdicts(await p.run("test", { N })));
      return Object.fromEntries(all.filter(([, verdict]) => verdict !== "pass 0"));
    };
    expect([await failing("0"), await failing("1")]).toEqual([{}, {}]);
    expect(await failing("5")).toEqual({
      ...{ unique_v_id: "fail 1", unique_v_shop: "fail 2" },
      ...{ not_null_v_id: "fail 3", not_null_v_shop: "fail 1" },
    });
    p.write({ "models/v.yml": { models: [{ name: "v", columns: columns.slice(1, 2) }] } });
    expect([await failing("4"), await failing("5")]).toEqual([
      { not_null_v_id: "fail 3" },
      { unique_v_id: "fail 1", not_null_v_id: "fail 3" },
    ]);
  });

  test("each kind counts its failing rows as dbt does", async () => {
    const p = audited(
      engine,
      {
        filled: nulls({}),
        distinct_ids: { unique: { arguments: { column_name: "id" } } },
        distinct_pairs: { unique: { arguments: { column_name: "n * 10 + id" } } },
        known: { accepted_values: { arguments: { column_name: "status", values: ["paid"] } } },
        numbered: { accepted_values: { arguments: { column_name: "shop", values: [1, 9], quote: false } } },
        related: { relationships: { arguments: { column_name: "shop", to: "ref('shops')", field: "id" } } },
        small: { below: { arguments: { column_name: "n", bound: 5 } } },
      },
      {
        "tests/generic/below.sql":
          "{% test below(model, column_name, bound) %} select * from {{ model }} where {{ column_name }} >= {{ bound }} {% endtest %}",
        "tests/singular.sql": "select * from {{ ref('orders') }} where n > 3; -- the last two",
        "tests/broken.sql": "select nothing from {{ ref('orders') }}",
      },
    );
    await p.ok("seed");
    const run = await p.run("test");
    expect(run.code).toBe(1);
    expect(verdicts(run)).toEqual({
      filled: "fail 3",
      distinct_ids: "fail 1",
      distinct_pairs: "pass 0",
      known: "fail 2",
      numbered: "pass 0",
      related: "fail 2",
      small: "fail 1",
      singular: "fail 2",
      broken: "error null",
    });
  });

  test("severity, thresholds, where, limit and fail_calc decide the verdict", async () => {
    const p = audited(engine, {
      warns: nulls({ severity: "WARN" }),
      between: nulls({ warn_if: ">1", error_if: ">3" }),
      above: nulls({ warn_if: ">1", error_if: ">=3" }),
      below: nulls({ warn_if: ">3", error_if: "> 5" }),
      never_errs: nulls({ severity: "warn", warn_if: ">3", error_if: ">0" }),
      in_range: nulls({ warn_if: "between 2 and 3", error_if: "in (4, 5)" }),
      filtered: nulls({ where: "shop = 9" }),
      filtered_out: nulls({ where: "n = 1" }),
      limited: nulls({ limit: 2, error_if: ">2" }),
      summed: { unique: { arguments: { column_name: "shop" }, config: { fail_calc: "sum(n_records)" } } },
    });
    await p.ok("seed");
    expect(verdicts(await p.run("test"))).toEqual({
      warns: "warn 3",
      between: "warn 3",
      above: "fail 3",
      below: "pass 0",
      never_errs: "pass 0",
      in_range: "warn 3",
      filtered: "fail 2",
      filtered_out: "pass 0",
      limited: "warn 2",
      summed: "fail 4",
    });
    expect((await p.run("test -s warns")).code).toBe(0);
    expect((await p.run("test -s warns --warn-error")).outcomes).toEqual({ warns: "fail" });
  });

  test("a warning lets rows through and comes again; an error withholds them until it is waived", async () => {
    const p = audited(engine, { filled: nulls({ warn_if: ">0", error_if: ">3" }) });
    expect((await p.ok("build")).outcomes).toMatchObject({ orders: "success", filled: "warn" });
    expect((await p.ok("build")).outcomes).toMatchObject({ orders: "UNCHANGED", filled: "warn" });
    p.write({ "seeds/orders.csv": `${ORDERS}6,,1,paid\n` });
    expect((await p.run("build")).outcomes).toMatchObject({ orders: "WITHHELD", filled: "fail" });
    expect(await p.sql("select count(*) from @orders")).toEqual([[5]]);
    await p.ok("build --waive filled");
    expect(await p.sql("select count(*) from @orders")).toEqual([[6]]);
  });

  test("failing rows are stored where the config or the flag says, and replaced by the next run", async () => {
    const stored = (config: object) => nulls({ severity: "warn", ...config });
    const p = audited(
      engine,
      {
        as_table: stored({ store_failures: true, limit: 2 }),
        as_view: stored({ store_failures_as: "view" }),
        by_flag: stored({}),
        never: stored({ store_failures: false }),
      },
      { "macros/schema.sql": "{% macro generate_schema_name(name, node) %}{{ target.schema }}{% endmacro %}" },
    );
    const counts = async () => {
      const count = (name: string) =>
        p.rows(name).then(
          (rows) => rows.length,
          () => "absent",
        );
      return [await count("as_table"), await count("as_view"), await count("by_flag"), await count("never")];
    };
    await p.ok("build");
    expect(await counts()).toEqual([2, 3, "absent", "absent"]);
    await p.ok("test --store-failures");
    expect(await counts()).toEqual([2, 3, 3, "absent"]);
    p.write({ "seeds/orders.csv": "n,id,shop,status\n1,1,1,paid\n" });
    await p.ok("build");
    expect(await counts()).toEqual([0, 0, 3, "absent"]);
  });

  test("audits that share a scan count what they would alone", async () => {
    const cell = fc.constantFrom("a", "b", "A", "");
    const columns = fc.sample(fc.array(cell, { minLength: 4, maxLength: 4 }), { seed: 4, numRuns: 15 });
    const tests: Record<string, object> = {};
    const expected: Record<string, number> = {};
    columns.forEach((cells, at) => {
      const [column_name, values] = [`c${at}`, [...new Set(cells.filter(Boolean))]];
      tests[`n${at}`] = { not_null: { arguments: { column_name } } };
      tests[`u${at}`] = { unique: { arguments: { column_name } } };
      tests[`a${at}`] = { accepted_values: { arguments: { column_name, values: ["a", "b"] } } };
      expected[`n${at}`] = cells.filter((each) => each === "").length;
      expected[`u${at}`] = values.filter((value) => cells.indexOf(value) !== cells.lastIndexOf(value)).length;
      expected[`a${at}`] = Number(values.includes("A"));
    });
    const rows = [0, 1, 2, 3].map((row) => columns.map((cells) => cells[row]));
    const p = audited(engine, tests, { "seeds/orders.csv": [columns.map((_, at) => `c${at}`), ...rows].join("\n") });
    const { results } = await p.run("build -s orders");
    expect(Object.fromEntries(Object.keys(tests).map((name) => [name, results[name].failures]))).toEqual(expected);
  });
});
