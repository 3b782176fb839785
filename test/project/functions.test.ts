// The nodes of `functions/`: how they are parsed, written, skipped and deferred, and what their callers then do.
import { describe, expect, test } from "vitest";
import { engines, hasTransactions, typeOf } from "../support/engines.ts";
import { type Files, project } from "../support/project.ts";

const int = (name: string, more: object = {}) => ({ name, data_type: "integer", ...more });
const RETURNS = { returns: { data_type: "integer" } };
const TABLE = "{{ config(materialized='table') }}";
const call = (name: string, args: string) => `{{ function('${name}') }}(${args})`;
const described = (...functions: object[]) => ({ "functions/f.yml": { functions } });
const PAIR = { defined_in: "taxed_pair", arguments: [int("a"), int("b"), int("c")] };
const TAXED = { name: "taxed", arguments: [int("pence"), int("rate", { default_value: 2 })], ...RETURNS };
const OTHERS = [
  { name: "wrapped", arguments: [int("pence")], ...RETURNS, config: { schema: "udfs" } },
  { name: "price_of", arguments: [int("wanted")], returns: { data_type: "decimal(10,2)" } },
];
const SHOP: Files = {
  ...described({ ...TAXED, overloads: [PAIR] }, ...OTHERS),
  "functions/taxed.sql": "{{ config(volatility='deterministic') }}\nselect pence * rate as taxed; -- in pence",
  "functions/taxed_pair.sql": "a + b + c + {{ var('extra', 0) }}",
  "functions/wrapped.sql": `select ${call("taxed", "pence")} + 1`,
  "functions/price_of.sql": "select max(price) from {{ ref('prices') }} where id = wanted",
  "seeds/prices.csv": "id,price\n1,50\n2,70\n",
  // A table may have a function's name.
  "models/direct.sql": `{{ config(materialized='table', alias='taxed') }} select ${call("taxed", "5")} as n, ${call("taxed", "1, 2, 3")} as m`,
  "models/shown.sql": `select ${call("wrapped", "5")} as n`,
  "models/below.sql": `${TABLE} select * from {{ ref('shown') }}`,
  "models/priced.sql": `${TABLE} select id, cast(${call("price_of", "id")} as integer) as price from (select 1 as id union all select 2) as ids`,
  "tests/is_small.sql": "select * from {{ ref('shown') }} where n > 100",
};

describe.each(engines.filter((engine) => engine !== "sqlite" && engine !== "trino"))("%s", (engine) => {
  const shop = () => project({ engine, files: SHOP });

  test("callers follow a function, through views and other functions, and nothing else runs", async () => {
    const p = shop();
    await p.ok("build");
    expect(await p.contents(["taxed", "below", "priced"])).toEqual({
      taxed: [[10, 6]],
      below: [[11]],
      priced: [
        [1, 50],
        [2, 70],
      ],
    });
    expect((await p.ok("build")).ran).toEqual([]);

    p.write({ "functions/taxed.sql": "select pence * rate * 2" });
    expect((await p.ok("plan")).stdout).toMatch(/function +taxed.*\n(.*\n)*.*direct.*if taxed/);
    expect((await p.ok("build")).ran).toEqual(["below", "direct", "is_small", "shown", "taxed"]);
    expect(await p.contents(["taxed", "below"])).toEqual({ taxed: [[20, 6]], below: [[21]] });

    p.write({ "seeds/prices.csv": "id,price\n1,55\n2,70\n" });
    expect((await p.ok("build")).ran).toEqual(["priced", "prices"]);

    await p.sql("drop function @price_of");
    expect((await p.ok("build")).ran).toEqual(["price_of"]);
    await p.sql(
      typeOf(engine) === "duckdb"
        ? "create or replace macro @price_of(wanted) as 0"
        : "create or replace function @price_of(wanted integer) returns numeric language sql as 'select 0'",
    );
    expect((await p.ok("build")).ran).toEqual(["price_of"]);

    p.write(
      described({ ...TAXED, overloads: [PAIR] }, OTHERS[0], {
        ...OTHERS[1],
        config: { volatility: "non-deterministic" },
      }),
    );
    await p.ok("build -s price_of+");
    expect((await p.ok("build")).ran).toEqual(["priced"]);
  });

  test("a signature may change under a view, a removed overload goes, and a failed audit holds the function back", async () => {
    const p = shop();
    await p.ok("build");
    p.write({
      ...described(TAXED, { ...OTHERS[0], arguments: [int("amount")], returns: { data_type: "bigint" } }, OTHERS[1]),
      "functions/wrapped.sql": "select amount + 2",
      "functions/taxed_pair.sql": null,
      "models/direct.sql": null,
    });
    expect((await p.ok("build")).output).not.toContain("earlier form");
    expect(await p.rows("below")).toEqual([[7]]);
    await expect(p.sql("select @taxed(1, 2, 3)")).rejects.toThrow();

    p.write({ "functions/wrapped.sql": "select amount + 200" });
    const { outcomes } = await p.run("build");
    expect(outcomes).toMatchObject({ is_small: "fail", below: "skipped" });
    if (hasTransactions(engine)) expect([outcomes.wrapped, await p.rows("shown")]).toEqual(["WITHHELD", [[7]]]);
  });
});
