// What changes between a job's failure and its retry: the project, jobs.yml, and the shell.
import { expect, test } from "vitest";
import { COUNTER, job, site } from "./site.ts";

const BROKEN = "select * from nowhere";

test("an audit that the fix has edited guards its model, in a retry of a retry too", async () => {
  const accepting = (...values: string[]) => {
    const audit = { accepted_values: { arguments: { values } } };
    return { "models/sizes.yml": { models: [{ name: "sizes", columns: [{ name: "size", data_tests: [audit] }] }] } };
  };
  const sizes = "select 's' as size union all select 'm' union all select 'l'";
  const shop = site({ "models/sizes.sql": sizes, "models/counter.sql": COUNTER, ...accepting("s") });
  await shop.run("build");
  for (const values of [["s", "m"], ["m"]]) {
    shop.write(accepting(...values));
    expect((await shop.run("retry")).code).toBe(1);
  }
  await expect(shop.rows("sizes")).rejects.toThrow();
  shop.write(accepting("s", "m", "l"));
  await shop.ok("retry");
  expect([(await shop.rows("sizes")).length, (await shop.rows("counter")).length]).toEqual([3, 1]);
});

test("a node that the fix has renamed is built, if the step selects it", async () => {
  const shop = site({
    ...job({ steps: ["run --exclude aside"] }),
    "models/first.sql": BROKEN,
    "models/counter.sql": COUNTER,
  });
  await shop.run("job run nightly");
  shop.write({ "models/first.sql": null, "models/second.sql": BROKEN, "models/aside.sql": BROKEN });
  expect((await shop.run("job retry nightly")).output).toMatch(
    /Failed: second\n.*already built: whorl job run nightly/s,
  );
  shop.write({ "models/second.sql": null, "models/third.sql": "select 3 as n" });
  await shop.ok("job retry nightly");
  expect([await shop.rows("third"), (await shop.rows("counter")).length]).toEqual([[[3]], 1]);
});

test("a retry stays in its run's target and environment, whatever chose them", async () => {
  const steps = ["run -s other", "run -s last"];
  const environments = ["one", "two"].map((name) => ({ name, env: { DBT_WORD: name } }));
  const shop = site({
    ...job({ steps, environment: "one" }),
    "env.yml": { env_config: { environments } },
    "models/other.sql": BROKEN,
    "models/last.sql": "select '{{ env_var('DBT_WORD') }}' as word",
  });
  shop.write({ "profiles.yml": { shop: { target: "{{ env_var('STAGE', 'dev') }}", outputs: shop.outputs } } });
  await shop.run("job run nightly", { STAGE: "prod" });
  shop.write({ ...job({ steps, environment: "two" }), "models/other.sql": "select 1 as n" });
  await shop.ok("job retry nightly --target prod");
  expect(await shop.rows("prod.last")).toEqual([["one"]]);
});

test("a new value in a finished step is refused, and edits elsewhere are not", async () => {
  const counting = (n: number) => `run -s counter --vars '{n: ${n}}'`;
  const shop = site({
    ...job({ steps: ["run -s other"] }),
    "models/counter.sql": COUNTER,
    "models/other.sql": "select {{ var('n') }} as n",
    "models/last.sql": BROKEN,
  });
  await shop.run("job run nightly");
  // The built-in steps take these vars too.
  const first = "run -s other --vars '{n: 1}'";
  shop.write(job({ steps: [first, counting(1), "run -s last"] }));
  expect((await shop.run("job retry nightly")).output).toContain("Step 6 failed");
  shop.write({ ...job({ steps: [first, counting(2), "run -s last"] }), "models/last.sql": "select 1 as n" });
  expect((await shop.run("job retry nightly")).stderr).toContain("Step 5 of nightly has changed");
  shop.write(job({ steps: [first, counting(1), "run -s last"], source_freshness: true }));
  await shop.ok("job retry nightly");
  expect([await shop.rows("last"), (await shop.rows("counter")).length]).toEqual([[[1]], 1]);
});
