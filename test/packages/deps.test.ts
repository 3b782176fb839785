// `whorl deps` from the command line, with packages that are then built.
import { existsSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { serve, tarball } from "../../packages/deps/test/world.ts";
import { project } from "../support/project.ts";

test("a hub package and a local one are installed, and their macros and models build", async () => {
  const hub = await serve();
  const release = { name: "tools", packages: [], downloads: { tarball: `${hub.url}/tools.tgz` } };
  hub.routes.set("/api/v1/acme/tools.json", JSON.stringify({ name: "tools", versions: { "1.2.0": release } }));
  hub.routes.set(
    "/tools.tgz",
    tarball({
      "top/dbt_project.yml": "name: tools",
      "top/macros/twice.sql": "{% macro twice(x) %}2 * {{ x }}{% endmacro %}",
    }),
  );
  const shop = project({
    engine: "sqlite",
    config: { "packages-install-path": "vendor" },
    files: {
      "packages.yml": "packages:\n  - local: \"{{ var('kit') }}\"\n",
      "kit/dbt_project.yml": "name: kit",
      "kit/models/base.sql": "select 21 as n",
      "models/answer.sql": "select {{ tools.twice('n') }} as n from {{ ref('base') }}",
    },
  });
  const env = { DBT_PACKAGE_HUB_URL: hub.url, WHORL_ALLOWED_HOSTS: hub.host };
  const vars = ["--vars", "{kit: kit}"];
  await shop.ok(["deps", "--lock", "--add-package", "acme/tools@>=1.0.0", ...vars], env);
  expect(existsSync(join(shop.dir, "vendor"))).toBe(false);
  expect((await shop.ok(["deps", ...vars], env)).stdout).toContain("Installed tools 1.2.0 from acme/tools");
  await shop.ok(["build", ...vars]);
  expect(await shop.rows("answer")).toEqual([[42]]);

  const moved = { name: "tools", namespace: "acme", redirectname: "kitbag", versions: { "1.2.0": release } };
  hub.routes.set("/api/v1/acme/tools.json", JSON.stringify(moved));
  expect((await shop.ok(["deps", ...vars], env)).stderr).toContain("is now acme/kitbag");
  expect((await shop.run(["deps", "--warn-error", ...vars], env)).code).toBe(2);
});

test("deps needs no var of the project's, its list has a profile's Jinja, and a locked package must be there", async () => {
  const shop = project({
    engine: "sqlite",
    config: { "target-path": "{{ var('out') }}", models: { "+materialized": "{{ var('out') }}" } },
    files: {
      "packages.yml": {
        packages: [{ local: `{{ fromjson('["kit"]')[0] }}{{ log(env_var('DBT_ENV_SECRET_A'), true) }}` }],
      },
      "kit/dbt_project.yml": "name: kit",
      "kit/packages.yml": "packages: [{local: base}]",
      "base/dbt_project.yml": "name: base",
    },
  });
  const { output } = await shop.ok("deps", { DBT_ENV_SECRET_A: "sesame-42" });
  expect(output).toContain("*****");
  expect(output + shop.read("package-lock.yml")).not.toContain("sesame-42");
  const parse = ["parse", "--vars", "out: view"];
  await shop.ok(parse);
  unlinkSync(join(shop.dir, "dbt_packages/base"));
  expect((await shop.run(parse)).output).toContain("dbt_packages holds 1 and lacks base");
});
