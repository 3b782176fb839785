// What dbt does in place, between two builds, does not lead to a wrong skip.
import { describe, expect, test } from "vitest";
import { drivers } from "../support/engines.ts";
import { project } from "../support/project.ts";

// DuckDB's stamp misses such a reload, which whorl allows for only where the warehouse is not shared.
describe.each(drivers)("%s", (engine) => {
  test("a seed that was emptied and loaded with as many other rows is loaded again", async () => {
    const shop = project({
      engine,
      files: {
        "seeds/rates.csv": "id,rate\n1,5\n",
        "models/copied.sql": "{{ config(materialized='table') }} select * from {{ ref('rates') }}",
      },
    });
    await shop.ok("build");
    expect((await shop.ok("build")).ran).toEqual([]);
    await shop.sql("delete from @rates", "insert into @rates values (1, 6)");
    expect((await shop.ok("build")).ran).toContain("rates");
    expect(await shop.rows("rates")).toEqual([[1, 5]]);
    expect(await shop.rows("copied")).toEqual([[1, 5]]);
  });
});
