// The flags that are typed for a run reach its steps, and what is stored of them holds no secret.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { site } from "./site.ts";

const jobs = (...list: object[]) => ({ "jobs.yml": { jobs: list } });
const environment = (settings: object) => ({
  "env.yml": { env_config: { default_environment: "a", environments: [{ name: "a", ...settings }] } },
});

test.each([
  ["a step", "run -s other -qt prod", {}],
  ["env.yml", "run -s other", environment({ env: { DBT_ENGINE_TARGET: "prod" } })],
])("a typed target beats the one of %s", async (_where, step, files) => {
  const shop = site({ ...jobs({ name: "nightly", steps: [step] }), ...files });
  await shop.ok(["project", "deploy", "shop", "--args", step]);
  await shop.ok("job run nightly -t dev");
  await shop.ok("execute shop -t dev");
  expect(await shop.contents(["other", "prod.other"])).toEqual({ other: [[3]], "prod.other": null });
  expect((await shop.json("runs")).map(({ trigger }) => trigger)).toEqual(["manual", "redirected"]);
  await shop.ok("job run nightly", { DBT_TARGET: "dev" });
  expect(await shop.rows("prod.other")).toEqual([[3]]);
});

test("--env-vars beats env.yml, however that spells the variable", async () => {
  const shop = site(environment({ env: { DBT_ENGINE_TARGET: "prod" } }));
  await shop.ok("execute --env-vars DBT_TARGET=dev");
  expect(await shop.contents(["other", "prod.other"])).toEqual({ other: [[3]], "prod.other": null });
});

test("a job's run in another target is not imported as the job's, and starts no chained job", async () => {
  const shop = site(
    jobs(
      { name: "nightly", steps: ["run -s other -t prod"] },
      { name: "next", steps: ["parse"], after: "nightly" },
      { name: "clock", steps: ["parse"], schedule: "1 second" },
    ),
  );
  const stop = new AbortController();
  const serving = shop.run("job serve", {}, stop.signal);
  const runsOf = async (name: string) => (await shop.json(`runs --name ${name}`)).length;
  const nextTurn = async () => {
    const seen = await runsOf("clock");
    await vi.waitUntil(async () => (await runsOf("clock")) > seen, { timeout: 90_000, interval: 200 });
  };
  try {
    await nextTurn();
    await shop.ok("job run nightly -t dev");
    await nextTurn();
  } finally {
    stop.abort();
    await serving;
  }
  expect(await runsOf("next")).toBe(0);
  expect((await shop.run("execute --import last-success:nightly")).stderr).toContain("has no successful run");
});

test("the built-in steps connect like the first step that needs a target", async () => {
  const shop = site(jobs({ name: "nightly", steps: ["deps", "parse -t prod"] }));
  await shop.ok("job run nightly");
  expect(await shop.stepsOf(1)).toContain("debug --connection --target prod: success");
});

test("typed vars are added to a step's own, and each keeps its type", async () => {
  const shop = site({ "models/other.sql": "select '{{ [var('a'), var('b'), var('c')] | join(' ') }}' as v" });
  await shop.ok(["execute", "--args", "run -s other --vars '{a: 1.0, b: old}'", "--vars", "b: new\nc: '007'"]);
  expect(await shop.rows("other")).toEqual([["1.0 new 007"]]);
});

test("the history holds no value of --vars, and no secret of another argument", async () => {
  const shop = site();
  const env = { DBT_ENV_SECRET_KEY: "it's-made-up" };
  await shop.ok(["execute", "--args", `ls -s "tag:it's-made-up"`, "--vars", "{pepper: made-up-too}"], env);
  expect(await shop.stepsOf(1)).toContain("ls -s tag:***** --vars '{pepper: …}': success");
  expect(readFileSync(join(shop.dir, ".whorl/whorl.db")).includes("made-up")).toBe(false);
});

test("default arguments that hold a secret are refused", async () => {
  const shop = site({ ...environment({ secrets: [{ name: "DBT_KEY", file: "key.txt" }] }), "key.txt": "made-up-key" });
  const dev = { ...shop.outputs.dev, password: "{{ var('pw', '') }}" };
  shop.write({ "profiles.yml": { shop: { target: "dev", outputs: { dev } } } });
  for (const vars of ["{a: made-up-key}", "{DBT_ENV_SECRET_a: b}", "{pw: Made-Up-77}"]) {
    const { code, stderr } = await shop.run(["project", "deploy", "shop", "--args", `run --vars '${vars}'`]);
    expect([code, stderr], vars).toEqual([2, expect.stringContaining("hold a secret")]);
  }
  expect(readdirSync(join(shop.dir, ".whorl/projects"))).toEqual([]);
  await shop.ok(["project", "deploy", "shop", "--args", "run --vars '{a: b}'"]);
  expect((await shop.json("project describe shop")).args).toBe("run --vars '{a: b}'");
});
