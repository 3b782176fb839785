import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkHost } from "../src/network.ts";
import { createWorld, serve, tarball } from "./world.ts";

const PACKAGE = { "top/dbt_project.yml": "name: tools" };

async function worldWith(archive: Buffer) {
  const world = await createWorld();
  world.hub.routes.set("/tools.tgz", archive);
  world.require({ tarball: `${world.hub.url}/tools.tgz`, name: "kit" });
  return world;
}

test("an entry that leaves the folder is refused", async () => {
  const world = await worldWith(tarball({}));
  for (const path of ["../../../escaped", "top/../../../../escaped", join(world.root, "escaped"), "top\\..\\..\\x"]) {
    world.hub.routes.set("/tools.tgz", tarball({ ...PACKAGE, [path]: "x" }));
    expect(await world.failure()).toContain("outside the package's folder");
  }
  expect(readdirSync(world.root, { recursive: true })).toHaveLength(3);
});

test("a link to a file inside is copied, and no link leads outside", async () => {
  const world = await worldWith(tarball({}));
  const links = { "top/copy.yml": { link: "dbt_project.yml" }, "top/out": { link: world.root } };
  world.hub.routes.set("/tools.tgz", tarball({ ...PACKAGE, ...links, "top/out/escaped": "x" }));
  await world.deps();
  expect(world.read("dbt_packages/kit/copy.yml")).toBe("name: tools");
  expect(readdirSync(world.root)).toEqual(["shop"]);
  expect(world.warnings).toEqual([expect.stringContaining("'top/out' is left out")]);
});

test.each([
  [tarball({ ...PACKAGE, "top/long": "abc".repeat(9000) }).subarray(0, 130), "cannot be unpacked"],
  [tarball({ "top/readme": "" }), "must hold one folder"],
])("a bad archive leaves the old packages and lock file whole (%#)", async (archive, message) => {
  const world = await worldWith(tarball(PACKAGE));
  await world.deps();
  const lock = world.read("package-lock.yml");
  world.publish("sales", { "1.0.0": {} });
  world.publish("stock", { "1.0.0": {} });
  world.hub.routes.set("/files/stock/1.0.0", archive);
  world.require({ package: "acme/sales", version: "1.0.0" }, { package: "acme/stock", version: "1.0.0" });
  expect(await world.failure()).toContain(message);
  expect(world.list()).toEqual(["kit"]);
  expect(world.read("package-lock.yml")).toBe(lock);
  expect(world.list(".")).toEqual(["dbt_packages", "dbt_project.yml", "package-lock.yml", "packages.yml"]);
});

test("a dropped connection is tried again", async () => {
  const world = await worldWith(tarball(PACKAGE));
  world.hub.routes.set("/tools.tgz", (response) => {
    world.hub.routes.set("/tools.tgz", tarball(PACKAGE));
    response.destroy();
  });
  await world.deps();
  expect(world.list()).toEqual(["kit"]);
});

test("a redirect must be to an allowed host, and carries no credentials there", async () => {
  const world = await createWorld();
  const mirror = await serve();
  mirror.routes.set("/real", tarball(PACKAGE));
  world.hub.routes.set("/moved", (response) => response.writeHead(302, { location: `${mirror.url}/real` }).end());
  world.require({ tarball: `http://ci:sesame@${world.hub.host}/moved`, name: "kit" });
  const failure = await world.failure({ env: { WHORL_ALLOWED_HOSTS: world.hub.host } });
  expect(failure).toContain(`may not reach ${mirror.host}`);
  expect(failure).not.toContain("sesame");
  expect(mirror.requests).toEqual([]);
  await world.deps();
  expect(world.hub.requests[0]?.headers.authorization).toBe(`Basic ${btoa("ci:sesame")}`);
  expect(mirror.requests[0]?.headers.authorization).toBeUndefined();
});

test("an allowed host is matched whole, or as a domain", () => {
  const check = (url: string) => () => checkHost(new URL(url), { WHORL_ALLOWED_HOSTS: "a.test, *.B.test,c.test:443" });
  for (const url of ["https://a.test:8/", "https://x.b.test", "https://c.test"]) expect(check(url)).not.toThrow();
  for (const url of ["https://xa.test", "https://xb.test", "https://a.test@d.test", "http://c.test"]) {
    expect(check(url)).toThrow("may not reach");
  }
});
