// `whorl clone`, and the builds that follow it.
import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";

const files = {
  "seeds/raw.csv": "id\n1\n2\n",
  "models/staged.sql": "select id from {{ ref('raw') }}",
  "models/events.sql": `{{ config(materialized='incremental') }} select id, '{{ target.name }}' as built_in from {{ ref('staged') }}
    {% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}`,
  "models/total.sql": "{{ config(materialized='table') }} select count(*) as n from {{ ref('events') }}",
};

test("clone --fail-fast stops at the first failure", async () => {
  const shop = project({ engine: "sqlite", files });
  await shop.ok("build -t prod");
  await shop.sql("drop table @prod.raw");
  const { code, outcomes } = await shop.run("clone --from prod --fail-fast");
  expect([code, outcomes]).toEqual([1, { raw: "success", staged: "error", events: "skipped", total: "skipped" }]);
});

describe.each(usualEngines)("clone on %s", (engine) => {
  test("copies tables, so that an incremental goes on from the other target's rows", async () => {
    const shop = project({ engine, files });
    for (const flags of ["", " --from dev", " --from prod"]) expect((await shop.run(`clone${flags}`)).code).toBe(2);
    await shop.ok("build -t prod");
    shop.write({ "seeds/raw.csv": "id\n1\n2\n3\n", "models/fresh.sql": "select 1 as n" });
    expect((await shop.ok("clone --from prod")).stdout).toContain("3 copied, 1 linked, 1 skipped, 0 failed");
    expect(await shop.rows("total")).toEqual([[2]]);
    expect((await shop.ok("plan -s total")).stdout).toContain("it was cloned from prod");

    await shop.ok("build");
    expect((await shop.rows("events")).map(([, target]) => target)).toEqual(["prod", "prod", "dev"]);
    expect(await shop.rows("prod.events")).toHaveLength(2);
    expect((await shop.ok("clone --from prod -s total")).stdout).toContain("here already");
    expect(await shop.rows("total")).toEqual([[3]]);

    await shop.ok("clone --from prod -s total --full-refresh");
    expect(await shop.rows("total")).toEqual([[2]]);
    expect((await shop.ok("build -s total")).ran).toEqual(["total"]);
    expect(await shop.rows("total")).toEqual([[3]]);
  });

  test("clones several at once, and writes results from which retry goes on cloning", async () => {
    const tables = ["a", "b", "c", "d"];
    const table = "{{ config(materialized='table') }} select '{{ target.name }}' as built_in";
    const shop = project({ engine, files: Object.fromEntries(tables.map((name) => [`models/${name}.sql`, table])) });
    await shop.ok("build -t prod");
    const { results } = await shop.ok("clone --from prod --threads 2 -s a b");
    const threads = new Set([results.a.thread_id, results.b.thread_id]);
    expect(threads.size).toBe(engine === "sqlite" ? 1 : 2);

    const run = JSON.parse(shop.read("target/run_results.json"));
    run.results = [{ unique_id: "model.shop.c", status: "skipped" }];
    shop.write({ "target/run_results.json": run });
    expect((await shop.ok("retry")).outcomes).toEqual({ c: "success" });
    expect(await shop.contents(tables)).toEqual({ a: [["prod"]], b: [["prod"]], c: [["prod"]], d: null });
  });

  test("a cursor model and a snapshot keep the history that they were cloned with", async () => {
    const shop = project({
      engine,
      files: {
        "seeds/raw.csv": "id,state\n1,new\n2,new\n",
        "models/events.sql": `{{ config(materialized='incremental', incremental_strategy='append', cursor='id',
          cursor_type='integer', replay_on_change='full') }} select id, '{{ target.name }}' as built_in from {{ ref('raw') }}`,
        "snapshots/states.sql": `{% snapshot states %}{{ config(unique_key='id', strategy='check', check_cols='all') }}
          select * from {{ ref('raw') }} {% endsnapshot %}`,
      },
    });
    await shop.ok("build -t prod");
    await shop.ok("clone --from prod");
    shop.write({ "seeds/raw.csv": "id,state\n1,old\n2,new\n3,new\n" });
    await shop.ok("build");
    expect(await shop.rows("events")).toMatchObject([
      [1, "prod"],
      [2, expect.any(String)],
      [3, "dev"],
    ]);
    expect(await shop.sql("select state from @states where id = 1 order by state")).toEqual([["new"], ["old"]]);
  });

  test("links by a saved manifest; readers follow the link, and prune removes only the link", async () => {
    const shop = project({ engine, files });
    await shop.ok("build -t prod --target-path saved");
    await shop.ok("clone --state saved --link -s events");
    await shop.ok("build -s total");
    expect((await shop.ok("build -s total")).ran).toEqual([]);
    shop.write({ "seeds/raw.csv": "id\n1\n2\n3\n" });
    await shop.ok("build -t prod");
    await shop.ok("build -s total");
    expect(await shop.rows("total")).toEqual([[3]]);

    await shop.ok("prune --all --yes");
    await expect(shop.rows("events")).rejects.toThrow();
    expect(await shop.rows("prod.events")).toHaveLength(3);
  });
});
