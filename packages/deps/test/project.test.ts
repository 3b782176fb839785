import { expect, test } from "vitest";
import { createWorld } from "./world.ts";

test("a local package is linked, and a package no longer required goes", async () => {
  const world = await createWorld();
  world.write({
    "dependencies.yml": "projects: [{name: other}]\npackages: [{local: \"{{ var('up') }}/kit\"}]",
    "../kit/dbt_project.yml": "name: kit",
    "vendor/dbt/old/dbt_project.yml": "name: old",
  });
  const options = { vars: "up: ..", packagesPath: "vendor/dbt" };
  await world.deps(options);
  await world.deps(options);
  world.write({ "../kit/macros/new.sql": "edited" });
  expect(world.list("vendor/dbt")).toEqual(["kit"]);
  expect(world.read("vendor/dbt/kit/macros/new.sql")).toBe("edited");
});

test("a package's test project may require its own parent folder", async () => {
  const world = await createWorld();
  world.write({ "../dbt_project.yml": "name: kit", "packages.yml": "\uFEFFpackages:\r\n  - local: ../\r\n" });
  await world.deps();
  await world.deps();
  expect(world.read("dbt_packages/kit/dbt_project.yml")).toBe("name: kit");
});

test("with nothing required, nothing is touched", async () => {
  const world = await createWorld();
  world.write({ "packages.yml": "packages:\n# - local: kit", "dbt_packages/kit/dbt_project.yml": "name: kit" });
  expect(await world.deps()).toEqual({ packages: [], written: [] });
  expect(world.list()).toEqual(["kit"]);
});

test.each([
  ["- local: kit", "packages.yml:1: The file must be a mapping"],
  ["package: []", "packages.yml:1: 'package' is not a key of this file.\nDid you mean 'packages'?"],
  ["packages: kit", "packages.yml:1: 'packages' must be a list"],
  ["packages:\n  - local: kit\n  - kit", "packages.yml:3: Each package needs exactly one of"],
  ["packages:\n  - git: x\n    revison: v1", "Did you mean 'revision'?"],
  ["packages:\n  - package: tools\n    version: 1.0.0", "packages.yml:2: 'tools' is not the name of a hub package"],
  ["packages:\n  - package: a/b", "a/b needs a 'version'"],
  ["packages:\n  - package: a/b\n    version: ^1.0.0", "'^1.0.0' is not a version"],
  ["packages:\n  - tarball: x", "needs a 'name'"],
  ["packages:\n  - local: nowhere", "packages.yml:2: nowhere: There is no dbt_project.yml"],
  ["packages:\n  - local: .", "the project itself are both named 'shop'"],
  ["packages:\n  - local: \"{{ env_var('KIT') }}\"", "packages.yml:2: Env var required but not provided: 'KIT'"],
  ["packages:\n  - local: dbt_packages/own", "installing would delete it"],
])("%j is refused", async (text, message) => {
  const world = await createWorld();
  world.write({ "packages.yml": text, "dbt_packages/own/dbt_project.yml": "name: own" });
  expect(await world.failure()).toContain(message);
  expect(world.list()).toEqual(["own"]);
});

test("packages are declared in one file only", async () => {
  const world = await createWorld();
  world.write({ "packages.yml": "packages: []", "dependencies.yml": "packages: []" });
  expect(await world.failure()).toContain("both list packages");
});

test.each([".", "..", "models"])("%s is not emptied to make room for packages", async (path) => {
  const world = await createWorld();
  world.write({
    "models/orders.sql": "select 1",
    "packages.yml": "packages: [{local: kit}]",
    "kit/dbt_project.yml": "name: kit",
  });
  expect(await world.failure({ packagesPath: path })).toContain("which installing would delete");
  expect(world.list("models")).toEqual(["orders.sql"]);
});
