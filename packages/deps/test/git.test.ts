import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { privateAddress } from "../src/private.ts";
import { createWorld } from "./world.ts";

test("a revision is a tag, a branch, a commit or the start of one", async () => {
  const world = await createWorld();
  const { path, git, commit } = world.repository("tools");
  const first = commit({ "dbt_project.yml": "name: tools", VERSION: "1" });
  git("tag", "--annotate", "--message=First", "v1");
  git("tag", "1.10");
  const second = commit({ VERSION: "2" });
  git("branch", "stable");
  commit({ VERSION: "3" });
  const cases = { v1: first, "1.10": first, stable: second, [first]: first, [`"${second.slice(0, 9)}"`]: second };
  for (const [revision, expected] of Object.entries(cases)) {
    world.write({ "packages.yml": `packages:\n- git: ${pathToFileURL(path)}\n  revision: ${revision}` });
    expect(await world.versions()).toEqual({ tools: expected });
    expect(world.read("dbt_packages/tools/VERSION")).toBe(expected === first ? "1" : "2");
  }
  expect(world.list("dbt_packages/tools")).toEqual(["VERSION", "dbt_project.yml"]);
  expect(world.warnings).toEqual([expect.stringContaining("packages.yml:2: put the revision 1.10 in quotes")]);
});

test("an unpinned package warns, and stays at its locked commit", async () => {
  const world = await createWorld();
  const { path, commit } = world.repository("tools");
  const first = commit({ "dbt_project.yml": "name: tools" });
  world.require({ git: path });
  await world.deps();
  expect(world.warnings).toEqual([expect.stringContaining("follows HEAD")]);
  const second = commit({ VERSION: "2" });
  expect(await world.versions()).toEqual({ tools: first });
  world.require({ git: path, "warn-unpinned": false });
  expect(await world.versions()).toEqual({ tools: second });
  expect(world.warnings).toHaveLength(1);
});

test("two subdirectories of a repository are two packages, each with its own requirements", async () => {
  const world = await createWorld();
  world.publish("tools", { "1.0.0": {} });
  const { path, commit } = world.repository("mono");
  commit({
    "a/dbt_project.yml": "name: sales",
    "a/packages.yml": "packages: [{package: acme/tools, version: 1.0.0}]",
    "b/c/dbt_project.yml": "name: stock",
  });
  world.require({ git: path, subdirectory: "a" }, { git: path, subdirectory: "b/c/" });
  await world.deps();
  expect(world.list()).toEqual(["sales", "stock", "tools"]);
});

test.each([
  [[{ revision: "v9" }], "v9"],
  [[{ revision: "abcdef1" }], "no revision 'abcdef1'"],
  [[{ revision: "--upload-pack=x" }], "is not a branch"],
  [[{ subdirectory: "../../.." }], "no subdirectory"],
  [[{ revision: "main" }, { revision: "v1" }], "different revisions: main (packages.yml:1) and v1"],
])("%j is refused", async (entries, message) => {
  const world = await createWorld();
  const { path, commit } = world.repository("tools");
  commit({ "dbt_project.yml": "name: tools" });
  world.require(...entries.map((entry) => ({ git: path, ...entry })));
  expect(await world.failure()).toContain(message);
});

test("a token from the environment is sent, and is kept out of files and messages", async () => {
  const world = await createWorld();
  const { path, git, commit } = world.repository("tools");
  const id = commit({ "dbt_project.yml": "name: tools" });
  git("update-server-info");
  const served = ["info/refs?service=git-upload-pack", "HEAD"].concat(
    git("rev-list", "--objects", "--no-object-names", "--all")
      .split("\n")
      .map((object) => `objects/${object.slice(0, 2)}/${object.slice(2)}`),
  );
  for (const file of served) {
    const source = join(path, ".git", file.replace(/\?.*/, ""));
    world.hub.routes.set(`/tools.git/${file}`, (response, { headers }) => {
      if (headers.authorization === `Basic ${btoa("ci:sesame-42")}`) response.end(readFileSync(source));
      else response.writeHead(401, { "www-authenticate": "Basic" }).end();
    });
  }
  world.require({ git: `http://ci:{{ env_var('TOKEN') }}@${world.hub.host}/tools.git`, revision: id });
  const failure = await world.failure({ env: { TOKEN: "wrong-token" } });
  expect(failure).toContain("git fetch failed");
  expect(failure).not.toContain("wrong-token");
  expect(await world.versions({ env: { TOKEN: "sesame-42" } })).toEqual({ tools: id });
  expect(world.read("package-lock.yml")).toContain("{{ env_var('TOKEN') }}");
  expect(existsSync(join(world.projectDir, "dbt_packages/tools/.git"))).toBe(false);
  expect((await world.deps({ env: { TOKEN: "sesame-42" } })).written).toEqual([]);
});

test("a private package is found through the provider variable", async () => {
  const world = await createWorld();
  const id = world.repository("acme/tools").commit({ "dbt_project.yml": "name: tools" });
  const accounts = [{ org: "acme", url: `${pathToFileURL(world.root)}/acme/{repo}`, token: "t", provider: "gitlab" }];
  const env = { DBT_ENV_PRIVATE_GIT_PROVIDER_INFO: JSON.stringify(accounts) };
  world.require({ private: "acme/tools", provider: "gitlab" });
  expect(await world.versions({ env })).toEqual({ tools: id });
  expect(world.read("package-lock.yml")).toContain("private: acme/tools\n    provider: gitlab");
  world.require({ private: "other/tools" });
  expect(await world.failure({ env })).toContain("no entry that fits other/tools");
});

test("without that variable, a private package has an SSH address", () => {
  expect(privateAddress("acme/tools", undefined, {})).toBe("git@github.com:acme/tools.git");
  expect(privateAddress("acme/data/tools", "ado", {})).toBe("git@ssh.dev.azure.com:v3/acme/data/tools");
  expect(() => privateAddress("acme/tools", "ado", {})).toThrow("organization/project/repository");
});

test("of several accounts, a private package takes the one whose path is its name", () => {
  const urls = ["team/{repo}.git", "{group}/{repo}.git", "{repo}.git"].map((path) => `file:///acme/${path}`);
  const accounts = urls.map((url) => ({ org: "acme", url, token: "t" }));
  const env = { DBT_ENV_PRIVATE_GIT_PROVIDER_INFO: JSON.stringify(accounts) };
  for (const name of ["acme/tools", "acme/team/tools", "acme/a/b/tools"])
    expect(privateAddress(name, undefined, env)).toBe(`file:///${name}.git`);
});

test("git does not contact a host that is not allowed", async () => {
  const world = await createWorld();
  world.require({ git: `${world.hub.url}/tools.git` });
  expect(await world.failure({ env: { WHORL_ALLOWED_HOSTS: "" } })).toContain(`may not reach ${world.hub.host}`);
  expect(world.hub.requests).toEqual([]);
});
