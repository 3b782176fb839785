import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { satisfies } from "../src/versions.ts";
import { createWorld, tarball } from "./world.ts";

const RELEASES = { "0.9.0": {}, "1.2.0": {}, "1.10.0": {}, "1.11.0-b1": {}, "2.0.0rc1": {}, "2.0.0": {} };

test.each([
  [{ version: "1.2.0" }, "1.2.0"],
  [{ version: "=0.9.0" }, "0.9.0"],
  [{ version: ">0.9.0" }, "2.0.0"],
  [{ version: [">=1.0.0", "<2.0.0"] }, "1.10.0"],
  [{ version: [">=1.0.0", "<2.0.0"], install_prerelease: true }, "1.11.0-b1"],
  [{ version: "2.0.0rc1" }, "2.0.0rc1"],
])("%j installs %s", async (bounds, version) => {
  const world = await createWorld();
  world.publish("tools", RELEASES);
  world.require({ package: "acme/tools", ...bounds });
  await world.deps();
  expect(world.read("dbt_packages/tools/VERSION")).toBe(version);
});

test("bounds compare numbers, not text", () => {
  const version = fc.tuple(fc.nat(12), fc.nat(12), fc.nat(12));
  const rank = (parts: number[]) => parts.reduce((sum, part) => sum * 100 + part);
  const property = fc.property(version, version, version, (value, low, high) => {
    const inside = rank(low) <= rank(value) && rank(value) < rank(high);
    expect(satisfies(value.join("."), [`>=${low.join(".")}`, `<${high.join(".")}`])).toBe(inside);
  });
  fc.assert(property, { seed: 6 });
});

test("a package's own requirements narrow the project's, and a cycle ends", async () => {
  const world = await createWorld();
  world.publish("tools", { ...RELEASES, "1.2.0": { packages: [{ package: "acme/sales", version: ">=1.0.0" }] } });
  world.publish("sales", { "1.0.0": { packages: [{ package: "acme/tools", version: "<1.3.0" }] } });
  world.require({ package: "acme/tools", version: ">=1.0.0" }, { package: "acme/sales", version: "1.0.0" });
  expect(await world.versions()).toEqual({ tools: "1.2.0", sales: "1.0.0" });
  expect(world.hub.requests).toHaveLength(4);
});

test("a conflict names both sides", async () => {
  const world = await createWorld();
  world.publish("tools", RELEASES);
  world.publish("sales", { "1.0.0": { packages: [{ package: "acme/tools", version: "<1.0.0" }] } });
  world.require({ package: "acme/tools", version: "2.0.0" }, { package: "acme/sales", version: "1.0.0" });
  expect(await world.failure()).toContain("No release fits 2.0.0 (packages.yml:1) and <1.0.0 (acme/sales@1.0.0)");
});

test("releases for another dbt version are passed over, unless the check is off", async () => {
  const world = await createWorld();
  world.publish("tools", {
    "1.0.0": { require_dbt_version: [">=1.0.0", "<2.0.0"] },
    "2.0.0": { require_dbt_version: ">=2.0.0" },
  });
  world.require({ package: "acme/tools", version: ">=1.0.0" });
  expect(await world.versions()).toEqual({ tools: "1.0.0" });
  world.require({ package: "acme/tools", version: "2.0.0" });
  expect(await world.failure()).toContain("requires dbt >=2.0.0");
  expect(await world.versions({ dbtVersions: undefined })).toEqual({ tools: "2.0.0" });
});

test("a renamed package installs, with its new name in a warning", async () => {
  const world = await createWorld();
  world.publish("tools", RELEASES, { redirectnamespace: "newco" });
  world.require({ package: "acme/tools", version: "1.2.0" });
  expect(await world.versions()).toEqual({ tools: "1.2.0" });
  expect(world.warnings).toEqual([expect.stringContaining("acme/tools is now newco/tools")]);
});

test("an answer of the hub's that stays wrong is explained", async () => {
  const cases = [
    [undefined, "no package of this name"],
    ["<html>", "lacks JSON"],
    ["null", "lacks a list of versions"],
    ['{"versions": {"1.0.0": {"downloads": {}}}}', "download of version 1.0.0"],
  ];
  const checks = cases.map(async ([answer, message]) => {
    const world = await createWorld();
    if (answer) world.hub.routes.set("/api/v1/acme/tools.json", answer);
    world.require({ package: "acme/tools", version: "1.0.0" });
    expect(await world.failure()).toMatch(new RegExp(`^packages.yml:1: acme/tools: .*${message}`));
  });
  await Promise.all(checks);
});

test("an answer that is wrong or cut off once is asked for again", async () => {
  const archive = tarball({ "top/dbt_project.yml": "name: tools", "top/VERSION": "1.0.0" });
  const plain = gunzipSync(archive);
  const cuts = [0, 5, archive.length >> 1, archive.length - 9, archive.length - 1].map((end) =>
    archive.subarray(0, end),
  );
  const cases = [
    ...["null", "", "[]", '{"versions": {"1.0', '{"versions": {"1.0.0": {}}}'].map(
      (body) => ["/api/v1/acme/tools.json", body] as const,
    ),
    ...[...cuts, plain.subarray(0, 1024), plain.subarray(0, 1536), plain.subarray(0, 1100)].map(
      (body) => ["/files/tools/1.0.0", body] as const,
    ),
  ];
  const checks = cases.map(async ([path, body]) => {
    const world = await createWorld();
    world.publish("tools", { "1.0.0": {} });
    world.hub.first(path, body);
    world.require({ package: "acme/tools", version: "1.0.0" });
    await world.deps();
    return [world.read("dbt_packages/tools/VERSION"), world.hub.requests.length];
  });
  expect(await Promise.all(checks)).toEqual(cases.map(() => ["1.0.0", 3]));
});

test.each([429, 403])("after HTTP %i with Retry-After, nothing is asked before that time", async (status) => {
  const world = await createWorld();
  world.publish("tools", { "1.0.0": {} });
  const path = "/api/v1/acme/tools.json";
  const record = world.hub.routes.get(path);
  let opensAt: number | undefined;
  world.hub.routes.set(path, (response) => {
    opensAt ??= Date.now() + 900;
    if (Date.now() < opensAt) response.writeHead(status, { "retry-after": "1" }).end();
    else response.end(record);
  });
  world.require({ package: "acme/tools", version: "1.0.0" });
  await world.deps({ lockOnly: true });
  expect(world.hub.requests).toHaveLength(2);
});

test("the hub cannot choose a folder outside dbt_packages", async () => {
  const world = await createWorld();
  world.publish("tools", { "1.0.0": { name: "../models" } });
  world.require({ package: "acme/tools", version: "1.0.0" });
  expect(await world.failure()).toContain("cannot be a folder");
});
