import { expect, test, vi } from "vitest";
import { cancel, JobServer, reportOn } from "../src/index.ts";
import { startRun } from "../src/store/runs.ts";
import { createSite } from "./site.ts";
import { listen } from "./webhook.ts";

const HOUR = 3_600_000;
const MIDNIGHT = Date.parse("2030-01-01T00:00:00Z");
const PATIENT = { timeout: 30_000 };

const siteWith = (...jobs: object[]) => createSite({ "jobs.yml": { jobs } });

/** A new server for each hour, as after a restart. */
async function tickAt(site, ...hours: number[]) {
  for (const hour of hours) {
    const server = new JobServer(site.services);
    await server.tick(MIDNIGHT + hour * HOUR);
    await server.idle();
  }
}

test("a due time fires once, and any number of missed ones fire once", async () => {
  const site = await siteWith({ name: "nightly", steps: ["build"], schedule: "0 3 * * *" });
  await tickAt(site, 0, 2.9);
  expect(await site.history()).toEqual([]);
  await tickAt(site, 3, 3, 3.1, 2, 3);
  expect(await site.history()).toEqual(["nightly success"]);
  await tickAt(site, 100, 101);
  expect(await site.history()).toHaveLength(2);
});

test("an interval does not drift, and a chain follows only a success", async () => {
  const chain = (step: string) => [
    { name: "load", steps: [step], schedule: "6 hours" },
    { name: "check", steps: ["test"], after: "load" },
  ];
  const site = await siteWith(...chain("run"));
  await tickAt(site, 0, 7, 7, 8);
  expect(await site.history()).toEqual(["load success", "check success"]);
  site.write({ "jobs.yml": { jobs: chain("fail") } });
  await tickAt(site, 12, 12.5);
  expect(await site.history()).toEqual(["load success", "check success", "load error"]);
});

test("a job never overlaps itself, and can be cancelled", async () => {
  const site = await siteWith({ name: "slow", steps: ["wait", "test"], schedule: "1 hour" });
  const server = new JobServer(site.services);
  for (const hour of [0, 1, 2]) await server.tick(MIDNIGHT + hour * HOUR);
  await vi.waitUntil(() => site.isAt("wait"), PATIENT);
  expect(site.warnings()).toEqual([expect.stringContaining("still running")]);
  expect(await site.run("slow")).toBeUndefined();
  await cancel("slow", site.services);
  await server.idle();
  expect(await site.history()).toEqual(["slow cancelled"]);
  const { steps } = await reportOn(site.store, "1");
  expect(steps.slice(-2).map(({ status }) => status)).toEqual(["cancelled", "skipped"]);
});

test("a run past its timeout is an error", async () => {
  const site = await siteWith({ name: "slow", steps: ["wait"], timeout: "1s" });
  expect(await site.run("slow")).toMatchObject({
    exitCode: 1,
    run: { status: "error", message: expect.stringContaining("timeout") },
  });
});

test("stopping the server cancels its runs, and a second server is refused", async () => {
  const site = await siteWith({ name: "slow", steps: ["wait"], schedule: "1s" });
  const serving = new JobServer(site.services).serve(() => {});
  await vi.waitUntil(() => site.isAt("wait"), PATIENT);
  await expect(new JobServer(site.services).serve(() => {})).rejects.toThrow("Another `whorl job serve`");
  site.stop.abort();
  await serving;
  expect(await site.history()).toEqual(["slow cancelled"]);
});

test("a cut-off run is marked, and reported once", async () => {
  const hook = await listen();
  const site = await siteWith({ name: "a", steps: ["run"], notify: [{ webhook: hook.url }] });
  await startRun(site.store, { kind: "job", scope: site.dir, name: "a", trigger: "schedule", token: "gone" }, ["run"]);
  expect(await site.history()).toEqual(["a error"]);
  await tickAt(site, 0, 1);
  expect(hook.bodies).toMatchObject([{ job: "a", status: "error", message: expect.stringContaining("cut off") }]);
});

test("a bad edit of jobs.yml leaves the served jobs as they were", async () => {
  const site = await siteWith({ name: "a", steps: ["run"], schedule: "1 hour" });
  const server = new JobServer(site.services);
  await server.tick(MIDNIGHT);
  site.write({ "jobs.yml": "jobs: [" });
  await server.tick(MIDNIGHT + HOUR);
  await server.idle();
  expect(site.warnings()).toEqual([expect.stringContaining("jobs.yml:")]);
  expect(await site.history()).toEqual(["a success"]);
});
