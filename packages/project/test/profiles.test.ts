import { join } from "node:path";
import { expect, test } from "vitest";
import { folder } from "./folder.ts";

const profile = (output: object) => ({ shop: { target: "dev", outputs: { dev: output } } });
const inSchema = (schema: string) => profile({ type: "sqlite", path: "a.db", schema });
const POSTGRES = { type: "postgres", host: "db", user: "me", dbname: "sales", schema: "s" };

test("profiles.yml is taken from --profiles-dir, else the project, else ~/.dbt", () => {
  const { dir, load, write, errors } = folder({
    "profiles.yml": inSchema("project"),
    "home/.dbt/profiles.yml": inSchema("home"),
    "named/profiles.yml": inSchema("named"),
  });
  const env = { HOME: join(dir, "home") };
  expect(load({ env, profilesDir: join(dir, "named") }).project.target.schema).toBe("named");
  expect(errors({ env, profilesDir: join(dir, "home") })).toEqual([expect.stringContaining("no profiles.yml in")]);
  expect(load({ env }).project.target.schema).toBe("project");
  write({ "profiles.yml": null });
  expect(load({ env }).project.target.schema).toBe("home");
  expect(load({ env: { USERPROFILE: env.HOME } }).project.target.schema).toBe("home");
});

test("the profile and target are chosen by flag or by Jinja, and only that output is rendered", () => {
  const { load, errors } = folder({
    "profiles.yml": `shop:
  target: "{{ env_var('STAGE', 'dev') }}"
  outputs:
    dev: {type: sqlite, schema: "{{ var('who', 'anon') }}", threads: "{{ env_var('N', '3') | as_number }}"}
    prod:
      type: sqlite
      schema: "{{ env_var('PROD_SCHEMA') }}"
other: {target: x, outputs: {x: {type: duckdb}}}
`,
  });
  expect(load({ vars: "{who: ann}" }).project.target).toMatchObject({ name: "dev", schema: "ann", threads: 3 });
  expect(load({ env: { STAGE: "prod", PROD_SCHEMA: "p" } }).project.target).toMatchObject({
    name: "prod",
    schema: "p",
  });
  expect(load({ profile: "other" }).project.target).toMatchObject({ name: "x", database: "memory", threads: 1 });
  expect(errors({ target: "prod" })).toEqual([expect.stringMatching(/^profiles.yml:7: .*'PROD_SCHEMA'/)]);
  expect(errors({ target: "prd" })).toEqual([expect.stringMatching(/no target named 'prd'\nDid you mean 'prod'/)]);
  expect(errors({ profile: "sales" })).toEqual([expect.stringContaining("The profiles are: shop, other.")]);
});

test.each([
  [{ type: "duckdb", path: "data/my.sales.duckdb" }, '"my"."main"."a"'],
  [{ type: "duckdb", path: "C:\\data\\sales.duckdb" }, '"sales"."main"."a"'],
  [{ type: "duckdb", attach: [{ path: "x.db", alias: "lake" }], database: "lake" }, '"lake"."main"."a"'],
  [POSTGRES, '"sales"."s"."a"'],
  [{ type: "trino", catalog: "ice", schema: "s" }, '"ice"."s"."a"'],
])("%j places a model at %s", (output, name) => {
  const { load } = folder({ "profiles.yml": profile(output), "models/a.sql": "select 1" });
  expect(load().named.a.relation_name).toBe(name);
});

test.each([
  [{ path: "a" }, "'type' is missing"],
  [{ ...POSTGRES, schema: undefined }, "'schema' is missing"],
  [{ type: "duckdb", threads: "many" }, "'threads' must be a whole number"],
  [{ type: "duckdb", path: "a.duckdb", database: "b" }, "names this database 'a'"],
])("%j is refused", (output, message) => {
  expect(folder({ "profiles.yml": profile(output) }).errors()).toEqual([expect.stringContaining(message)]);
});

test("credentials reach the engine, and no template", () => {
  const output = { ...POSTGRES, password: "{{ env_var('DBT_ENV_SECRET_PW') }}", url: "pg://me:hunter2@db/x" };
  const env = { DBT_ENV_SECRET_PW: "s3cret" };
  const { load, write, errors } = folder({
    "profiles.yml": profile(output),
    "models/a.sql": "{{ config(meta={'seen': target | string}) }} select 1",
  });
  const { profile: rendered, secrets, named } = load({ env });
  expect(rendered.password).toBe("s3cret");
  expect([...secrets].sort()).toEqual(["hunter2", "s3cret"]);
  expect(named.a.meta.seen).toContain("'user': 'me'");
  expect(named.a.meta.seen).not.toMatch(/s3cret|hunter2/);
  write({ "models/a.sql": "select '{{ env_var('DBT_ENV_SECRET_PW') }}'" });
  expect(errors({ env })).toEqual([
    expect.stringMatching(/^models\/a.sql:1: The secret DBT_ENV_SECRET_PW can be read only/),
  ]);
  write({ "profiles.yml": profile({ ...POSTGRES, password: "a{%b" }), "models/a.sql": null });
  expect(load().profile.password).toBe("a{%b");
});
