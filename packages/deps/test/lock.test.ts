import { expect, test } from "vitest";
import { readRequirements } from "../src/declarations.ts";
import { lockHash } from "../src/lock.ts";
import { readRequirement } from "../src/requirement.ts";
import { createWorld } from "./world.ts";

const hashOf = (...entries: Record<string, string>[]) =>
  lockHash(entries.map((entry) => readRequirement(entry, entry, { file: "packages.yml" })));

test("the hash is the one that dbt-core 1.11 writes", () => {
  expect(hashOf({ package: "fivetran/fivetran_utils", version: "0.4.7" })).toBe(
    "71304bca2138cf8004070b3573a1e17183c0c1a8",
  );
  const git = "https://github.com/dbt-labs/dbt-multipe-packages.git";
  const entries = ["dbt-utils-main", "dbt-date-main"].map((subdirectory) => ({
    git,
    subdirectory,
    revision: "v0.1.0",
  }));
  expect(hashOf(...entries)).toBe("b9c8042f29446c55a33f9f211737f445a640c7a1");
});

test.each([
  ["git: a, revision: 1.0", "7b5bfcef683dbe6c9733abaec4cc8ee42147abff"],
  ["git: a, revision: 1.10", "c6f101353abe62acd6b2641f6e43a804624d41a7"],
  ["git: a, revision: '1.10'", "4934667fc34d8ecb4e8f1651d97e5a2ae43af748"],
  ["git: a, revision: 1234567", "cbfd49bbdc39686cc532a9a0f35b406b82f3cfa6"],
  ["git: a, revision: 0123", "2b5d5e051f59273cfbb8ac86d672061bcedb9bb9"],
  ["git: a, revision: 1e5", "fd4cf12a06b887f0b087a86497af5b97426d6770"],
  ["git: a, revision: 1.5e+20", "2b10cdb1c271aff17ed7ee386d359024513101dc"],
  ["git: a, revision: 12345678901234567890", "c29cc945f0b87b80415b11cef1891e5b5fb1ffee"],
  ["private: a/b, revision: 7", "987fe10d7cb70eb68569c596685a44b1b4c24ee6"],
])("{%s} has the hash that dbt-core 1.11.7 gave it", async (entry, hash) => {
  const { options } = await createWorld();
  expect(lockHash(readRequirements({ file: "packages.yml", text: `packages: [{${entry}}]` }, options))).toBe(hash);
});

test("the lock file holds a version until an upgrade or an edit", async () => {
  const world = await createWorld();
  world.publish("tools", { "1.0.0": {} });
  world.require({ package: "acme/tools", version: ">=1.0.0" });
  await world.deps();
  const hash = hashOf({ package: "acme/tools", version: ">=1.0.0" });
  expect(world.read("package-lock.yml")).toBe(
    `packages:\n  - name: tools\n    package: acme/tools\n    version: 1.0.0\nsha1_hash: ${hash}\n`,
  );
  world.publish("tools", { "1.0.0": {}, "1.1.0": {} });
  expect(await world.deps()).toMatchObject({ packages: [{ version: "1.0.0", latest: "1.1.0" }], written: [] });
  expect(await world.versions({ upgrade: true })).toEqual({ tools: "1.1.0" });
  world.require({ package: "acme/tools", version: "<1.1.0" });
  expect(await world.versions()).toEqual({ tools: "1.0.0" });
});

test("locking alone downloads no release", async () => {
  const world = await createWorld();
  world.publish("tools", { "1.0.0": {} });
  world.require({ package: "acme/tools", version: "1.0.0" });
  await world.deps({ lockOnly: true });
  expect(world.list(".")).toEqual(["dbt_project.yml", "package-lock.yml", "packages.yml"]);
  expect(world.hub.requests).toHaveLength(1);
});

test("adding a package keeps comments and replaces the entry of the same name", async () => {
  const world = await createWorld();
  world.publish("my_tools", { "1.0.0": {}, "2.0.0": {} });
  world.write({
    "dependencies.yml": "# Ours\npackages:\n  - local: kit # shared\n  - git: ../my-tools.git\n",
    "kit/dbt_project.yml": "name: kit",
  });
  await world.deps({ add: { package: "acme/my_tools@>=1.0.0,<2.0.0", source: "hub" } });
  expect(world.read("dependencies.yml")).toBe(
    '# Ours\npackages:\n  - local: kit # shared\n  - package: acme/my_tools\n    version:\n      - ">=1.0.0"\n      - <2.0.0\n',
  );
  expect(world.read("dbt_packages/my_tools/VERSION")).toBe("1.0.0");
});

test("adding makes packages.yml, but only for a package that resolves", async () => {
  const world = await createWorld();
  expect(await world.failure({ add: { package: "acme/tools", source: "hub" } })).toContain("needs a version");
  expect(await world.failure({ add: { package: "git@127.0.0.1:a/b", source: "git" } })).toContain("needs a revision");
  expect(await world.failure({ add: { package: "acme/tools@1.0.0", source: "hub" } })).toContain("no package");
  expect(world.list(".")).toEqual(["dbt_project.yml"]);
  const repository = world.repository("tools");
  repository.commit({ "dbt_project.yml": "name: tools" });
  repository.git("branch", "fix/dates");
  await world.deps({ add: { package: "../tools@fix/dates", source: "git" } });
  expect(world.read("packages.yml")).toBe("packages:\n  - git: ../tools\n    revision: fix/dates\n");
});
