import { existsSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { zipSync } from "fflate";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { deploy, openStore, setRetention } from "../src/index.ts";
import { unpackArchive } from "../src/run/archive.ts";
import { filesUnder } from "../src/run/copy.ts";
import { expiredRuns } from "../src/store/retention.ts";
import { createSite } from "./site.ts";

const DAY = 86_400_000;

test("retention is bounded, and keeps what runs and the latest success and failure", () => {
  const fields = fc.record({
    name: fc.constantFrom("a", "b"),
    status: fc.constantFrom("success", "error", "cancelled", "running"),
    hasManifest: fc.nat(1),
  });
  const limits = fc.record({ keep: fc.integer({ min: 1, max: 5 }), days: fc.integer({ min: 1, max: 30 }) });
  const property = fc.property(fc.array(fields, { maxLength: 60, size: "max" }), limits, (list, retention) => {
    const runs = list.map((run, age) => ({ ...run, kind: "job", scope: "", startedAt: -age * DAY }));
    const expired = expiredRuns(runs, retention, 0);
    expect(expired.filter(({ status }) => status === "running")).toEqual([]);
    for (const name of ["a", "b"]) {
      const ended = runs.filter((run) => run.name === name && run.status !== "running");
      expect(ended.filter((run) => !expired.includes(run)).length).toBeLessThanOrEqual(retention.keep + 4);
      for (const status of ["success", "error"])
        expect(expired).not.toContain(ended.find((run) => run.status === status));
    }
  });
  fc.assert(property, { seed: 10 });
});

test("a run that expires takes its files with it", async () => {
  const site = await createSite({ "jobs.yml": { jobs: [{ name: "a", steps: ["fail"] }] } });
  await setRetention(site.store, { keep: 1 });
  await site.run("a");
  site.write({ "jobs.yml": { jobs: [{ name: "a", steps: ["run"] }] } });
  for (let count = 0; count < 3; count++) await site.run("a");
  expect(await site.history()).toEqual(["a error", "a success"]);
  expect(readdirSync(join(site.store.home, "runs"))).toEqual(["1", "4"]);
  expect(readdirSync(join(site.store.home, "work"))).toEqual([]);
});

test("a store in a newer format is refused", async () => {
  const site = await createSite();
  await sql`pragma user_version = 99`.execute(site.store.db);
  await expect(openStore(site.services.host)).rejects.toThrow("a newer whorl wrote it, in format 99");
});

test("a deployment holds the project, and no database, secret file or old output", async () => {
  const site = await createSite({
    "env.yml": { env_config: { environments: [{ name: "a", secrets: { DBT_KEY: { file: "keys/key" } } }] } },
    ...Object.fromEntries(
      ["models/a.sql", "keys/key", "shop.duckdb", "target/manifest.json", ".git/HEAD", "../kit/b.sql"].map((path) => [
        path,
        "x",
      ]),
    ),
  });
  symlinkSync(join(site.root, "kit"), join(site.dir, "kit"));
  symlinkSync(site.dir, join(site.dir, "models/loop"));
  await deploy(site.services, "Shop", site.dir, {});
  const files = filesUnder(site.store.projectFolder("shop", 1));
  expect(files).toEqual(["dbt_project.yml", "env.yml", "kit/b.sql", "models/a.sql"]);
});

test("an archive's entry cannot leave its folder", async () => {
  const { root } = await createSite();
  writeFileSync(
    join(root, "run.zip"),
    zipSync({ "target/a.json": new Uint8Array(1), "../escaped": new Uint8Array(1) }),
  );
  expect(() => unpackArchive(join(root, "run.zip"), join(root, "into"))).toThrow("outside its folder");
  expect(["into", "escaped"].filter((name) => existsSync(join(root, name)))).toEqual([]);
});
