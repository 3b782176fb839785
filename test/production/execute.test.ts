// Deployed projects and `whorl execute`, with each step in a real child process.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { serve, tarball } from "../../packages/deps/test/world.ts";
import { site } from "./site.ts";

test("arguments name a command, or mean run, and the data lands beside the original", async () => {
  const shop = site({}, "duckdb");
  await shop.ok("project deploy db.analytics.shop");
  await shop.execute("db.analytics.shop", "--select customers other --target prod");
  expect(shop.nodesOf(1)).toEqual(["customers", "other"]);
  await shop.execute("db.analytics.shop", "test --select customers other --target prod");
  expect(shop.nodesOf(2)).toEqual(["unique_customers_id"]);
  await shop.execute("DB.ANALYTICS.SHOP", "run --select customers+ --target dev");
  expect(shop.nodesOf(3)).toEqual(["bookings", "customers"]);
  expect([await shop.rows("prod.other"), await shop.rows("bookings")]).toEqual([[[3]], [[10]]]);
});

test("a deployment is a versioned copy with defaults", async () => {
  const shop = site();
  await shop.ok(["project", "deploy", "shop", "--args", "-s other"]);
  shop.write({ "models/other.sql": "select 4 as n" });
  await shop.ok("project deploy shop");
  await shop.ok("project alter shop --live-version 1 --no-writeback");
  await shop.ok("execute shop");
  expect([shop.nodesOf(1), await shop.rows("other")]).toEqual([["other"], [[3]]]);
  await shop.ok("project alter shop --unset args");
  expect(await shop.json("project describe shop")).toMatchObject({
    live_version: 1,
    args: null,
    writeback: false,
    versions: [{ version: 1 }, { version: 2 }],
  });
  expect((await shop.ok("project list")).stdout).toMatch(/^shop +1 /m);
  await shop.ok("project drop shop");
  expect(await shop.run("execute shop")).toMatchObject({ code: 2, stderr: expect.stringContaining("No project") });
  await shop.ok("execute shop --if-exists");
  await shop.ok("project drop shop --if-exists");
  expect(await shop.json("runs")).toMatchObject([{ id: 1, name: "shop", status: "success", revision: "v1" }]);
});

test("slim CI builds only what changed, from each kind of import", async () => {
  const shop = site();
  await shop.ok("project deploy PROD_PROJECT");
  await shop.execute("prod_project", "run --target prod");
  shop.write({ "models/bookings.sql": "select id * 20 as total from {{ ref('customers') }}" });
  await shop.ok("project deploy pr");
  const imports = [
    ["last-success:prod_project=state", "state"],
    ["last-run:prod_project", "prod_project_target"],
    ["artifacts:1=state", "state/target"],
    ["archive:1=archive", "archive"],
    ["archive:1", "prod_project_dbt_artifacts/target"],
    ["@prod_project/target/", "prod_project_target"],
  ];
  for (const [index, [source, folder]] of imports.entries()) {
    await shop.execute("pr", `run --state ./imports/${folder} --defer --select state:modified+`, "--import", source);
    expect(shop.nodesOf(index + 2), source).toEqual(["bookings"]);
  }
  expect([await shop.rows("bookings"), await shop.rows("prod.bookings")]).toEqual([[[20]], [[10]]]);
  await expect(shop.rows("customers")).rejects.toThrow();
  expect(readdirSync((await shop.json("project describe pr")).files)).not.toContain("imports");
  expect((await shop.run("execute pr --import last-failure:prod_project")).stderr).toContain("has no failed run");
});

test("the last failure says what to run again", async () => {
  const shop = site({ "models/other.sql": "select * from nowhere" });
  expect((await shop.run("execute")).code).toBe(1);
  shop.write({ "models/other.sql": "select 5 as n" });
  await shop.ok([
    "execute",
    "--import",
    "last-failure:shop=failed",
    "--args",
    "-s result:error --state imports/failed",
  ]);
  expect([shop.nodesOf(2), await shop.rows("other")]).toEqual([["other"], [[5]]]);
});

test("concurrent runs without writeback keep their own artifacts, and leave the project alone", async () => {
  const shop = site();
  await shop.ok("project deploy shop");
  const { files } = await shop.json("project describe shop");
  await Promise.all(
    ["customers", "other"].map((model) => shop.execute("shop", `-s ${model} -t prod`, "--no-writeback")),
  );
  expect([shop.nodesOf(1), shop.nodesOf(2)].sort()).toEqual([["customers"], ["other"]]);
  expect(readdirSync(files).filter((name) => /target|logs/.test(name))).toEqual([]);
  expect((await shop.json("runs show 2")).artifacts).toContainEqual(expect.stringMatching(/dbt_artifacts.zip$/));
  await shop.execute("shop", "-s other --target-path out/a --log-path out/logs", "--writeback");
  expect(["a/run_results.json", "logs/whorl.log"].map((path) => existsSync(join(files, "out", path)))).toEqual([
    true,
    true,
  ]);
});

test("a project in a subfolder of the working folder is executed and written back", async () => {
  const shop = site({ "inner/dbt_project.yml": "name: inner\nprofile: shop", "inner/models/a.sql": "select 1 as n" });
  await shop.ok("execute --project-root inner");
  expect(shop.read("inner/target/run_results.json")).toContain("model.inner.a");
  expect((await shop.run("execute --project-root models")).stderr).toContain("no dbt_project.yml");
});

test("the dbt version is the deployed one, unless the execution names another", async () => {
  const shop = site({ "models/other.sql": "select '{{ dbt_version }}' as v" });
  await shop.ok("project deploy finance --dbt-version 1.9.4");
  await shop.ok("execute finance");
  expect(await shop.rows("other")).toEqual([["1.9.4"]]);
  await shop.ok("execute finance --dbt-version 1.11.11");
  expect(await shop.rows("other")).toEqual([["1.11.11"]]);
  shop.write({ "dbt_project.yml": { name: "shop", profile: "shop", "require-dbt-version": ">=1.10.0" } });
  expect(await shop.run("execute --dbt-version 1.9")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(">=1.10.0"),
  });
});

test("the environment is chosen by the flag, the deployment, then the file; and --env-vars beats it", async () => {
  const environments = ["dev", "test", "prod"].map((name) => ({ name, env: { DBT_NAME: name, DBT_DATABASE: "main" } }));
  const shop = site({
    "env.yml": { env_config: { default_environment: "dev", environments } },
    "models/other.sql": "select '{{ env_var('DBT_NAME', 'none') }} {{ env_var('DBT_DATABASE', 'none') }}' as v",
  });
  const seen = async (...flags: string[]) => {
    await shop.execute("shop", "-s other", ...flags);
    return (await shop.rows("other"))[0][0];
  };
  await shop.ok("project deploy shop");
  expect(await seen()).toBe("dev main");
  await shop.ok("project alter shop --environment test");
  expect(await seen()).toBe("test main");
  expect(await seen("--environment", "prod", "--env-vars", "DBT_DATABASE=staging")).toBe("prod staging");
  expect(await seen("--environment", "NO_ENV")).toBe("none none");
});

test.each(["sqlite", "duckdb"])("on %s a value may be a query, even one that the profile needs", async (engine) => {
  const output = { type: engine, path: `warehouse.${engine}`, schema: "{{ env_var('DBT_SCHEMA') }}" };
  const environments = [{ name: "a", env: { DBT_SCHEMA: "{{ select 'pr' || 'od' }}" } }];
  const shop = site(
    {
      "profiles.yml": { shop: { target: "dev", outputs: { dev: output } } },
      "env.yml": { env_config: { default_environment: "a", environments } },
      "models/other.sql": "select '{{ env_var('DBT_DAY') }}' as v",
    },
    engine,
  );
  await shop.ok(["execute", "--env-vars", "DBT_DAY={{ select upper('monday') }}"]);
  expect(await shop.rows("prod.other")).toEqual([["MONDAY"]]);
  const two = await shop.run(["execute", "--env-vars", "DBT_DAY={{ select 'a' union all select 'b' }}"]);
  expect(two).toMatchObject({ code: 2, stderr: expect.stringContaining("must give one cell") });
});

test("a secret reaches the steps, and nothing that is printed or kept", async () => {
  const server = await serve();
  server.routes.set("/open-sesame/kit.tgz", tarball({ "kit/dbt_project.yml": "name: kit" }));
  const environments = [{ name: "a", secrets: [{ name: "DBT_KEY", file: "key.txt" }] }];
  const shop = site({
    "env.yml": { env_config: { default_environment: "a", environments } },
    "key.txt": "open-sesame\n",
    "packages.yml": { packages: [{ tarball: `${server.url}/{{ env_var('DBT_KEY') }}/kit.tgz`, name: "kit" }] },
    "models/other.sql": "{{ log('open-' ~ 'sesame', info=true) }} select length('{{ 'open-' ~ 'sesame' }}') as n",
  });
  await shop.ok(`project deploy shop --external-access ${server.host}`);
  const { output } = await shop.execute("shop", "build");
  expect(await shop.rows("other")).toEqual([[11]]);
  expect(output).toContain("*****");
  expect(output).not.toContain("open-sesame");
  const files = readdirSync(join(shop.dir, ".whorl"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const all = [...files, join(shop.dir, "warehouse.sqlite")];
  expect(all.filter((path) => readFileSync(path).includes("open-sesame"))).toEqual([]);
  shop.write({ "packages.yml": null, "models/other.sql": "select '{{ env_var('DBT_KEY') }}' as leak" });
  expect((await shop.run("execute")).output).toMatch(/DBT_KEY.*profiles.yml/s);
});

test("a deployed project's deps reaches only the listed hosts", async () => {
  const server = await serve();
  server.routes.set(
    "/kit.tgz",
    tarball({ "kit/dbt_project.yml": "name: kit", "kit/models/gift.sql": "select 7 as n" }),
  );
  const shop = site({ "packages.yml": { packages: [{ tarball: `${server.url}/kit.tgz`, name: "kit" }] } });
  await shop.ok("project deploy shop");
  expect(await shop.run("execute shop --args deps")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("may not reach"),
  });
  expect(server.requests).toEqual([]);
  await shop.execute("shop", "deps", "--external-access", server.host);
  await shop.execute("shop", "run -s gift");
  expect(await shop.rows("gift")).toEqual([[7]]);
});

test("a project's .env reaches its steps, beneath the host's variables, and its secrets are masked", async () => {
  const shop = site({
    "inner/dbt_project.yml": "name: inner\nprofile: shop",
    "inner/.env": "A=file\nB=file\nDBT_PROJECT_DIR=nowhere\nDBT_ENV_SECRET_KEY=opensesame99",
    "inner/models/a.sql": "{{ log([env_var('A'), env_var('B'), 'opensesame' ~ 99] | join('/'), true) }} select 1 as n",
  });
  expect((await shop.ok("execute --project-root inner", { B: "host" })).output).toContain("file/host/*****");
});
