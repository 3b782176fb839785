// A secret in --vars reaches no output and no file, and no error quotes a password.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { table } from "../support/shop.ts";

const SECRET = "var('DBT_ENV_SECRET_pepper')";

function filesWith(traces: RegExp, dir: string) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.startsWith("warehouse."))
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => traces.test(readFileSync(file, "utf8")))
    .map((file) => relative(dir, file));
}

test.each([
  ["Zq81-made-up", /zq81/i],
  ["'Zq81 it''s \\ made'", /zq81/i],
  ['"Zq81\\x2dmade"', /zq81/i],
  ["wombat", /wombat/],
  ["73519", /(?<![\da-f.])73519(?![\da-f])/],
])("the secret var %s reaches no output and no file", async (written, traces) => {
  const p = project({
    files: {
      "models/good.sql": table(
        `{{ log(${SECRET}, info=true) }} select $$<{{ ${SECRET} }}>$$ as v`,
        `meta={'pepper': ${SECRET}}, post_hook='select $$' ~ ${SECRET} ~ '$$'`,
      ),
      "models/bad.sql": table(`select cast($$x{{ ${SECRET} }}$$ as integer) as v`),
      "models/s.yml": { models: [{ name: "good", description: `Has {{ ${SECRET} }}.` }] },
      "macros/m.sql": "{% macro m(DBT_ENV_SECRET_pepper) %}{{ log(DBT_ENV_SECRET_pepper, info=true) }}{% endmacro %}",
    },
  });
  const vars = `{DBT_ENV_SECRET_pepper: ${written}}`;
  const commands = ["build --debug", "retry --log-format json", "plan -v", "plan -v --output json", "ls --output json"];
  for (const command of [...commands, "compile -s good", "show -s good", "docs generate", "run-operation m"]) {
    const args = command.startsWith("run-op") ? ["--args", vars] : [];
    const { output, code } = await p.run([...command.split(" "), ...args, "--vars", vars]);
    expect(code, output).toBeLessThan(2);
    expect([output.match(traces)?.input, filesWith(traces, p.dir)], command).toEqual([undefined, []]);
  }
  expect(String(await p.rows("good"))).toMatch(traces);
});

test("nor does a secret variable's value under a plain key, whatever case a template gives it", async () => {
  const p = project({ engine: "sqlite", files: { "models/m.sql": table("select '{{ var('key') | upper }}' as v") } });
  const env = { DBT_ENV_SECRET_KEY: "Zq81-made-up" };
  const { output } = await p.ok(["build", "--debug", "--vars", `{key: ${env.DBT_ENV_SECRET_KEY}}`], env);
  expect([output.match(/zq81/i), filesWith(/zq81/i, p.dir)]).toEqual([null, []]);
  expect(await p.rows("m")).toEqual([["ZQ81-MADE-UP"]]);
});

test("nor does a var that the profile takes for its password", async () => {
  const p = project({ engine: "sqlite", files: { "models/m.sql": "select 1 as n" } });
  const dev = { ...p.outputs.dev, password: "{{ var('pw') }}" };
  p.write({ "profiles.yml": { shop: { target: "dev", outputs: { dev } } } });
  for (const vars of [["--vars", "{pw: Zq81-made-up}"], ["--vars={pw: Zq81-made-up}"]]) {
    const { output } = await p.ok(["build", "--debug", ...vars]);
    expect([output.match(/zq81/i), filesWith(/zq81/i, p.dir)]).toEqual([null, []]);
  }
});

test("nor does the part of one that a message has cut short", async () => {
  const p = project({ files: { "models/m.sql": table(`select * from read_csv('{{ ${SECRET} }}')`) } });
  const vars = ["--vars", `{DBT_ENV_SECRET_pepper: ${"Zq81-made-up/".repeat(20)}.csv}`];
  for (const command of ["plan", "build"])
    expect((await p.run([command, ...vars])).output).toMatch(/^(?!.*Zq81).*\*{5}/s);
});

test("retry asks for the secret vars by name, and keeps the others as they were typed", async () => {
  const model = table(
    `select '{{ ${SECRET} }} {{ var('a', 0) }} {{ var('b', 0) * 2 }} {{ var('c', 0) }}' as v from later`,
  );
  const p = project({ engine: "sqlite", files: { "models/m.sql": model } });
  await p.run(["run", "--vars", "{DBT_ENV_SECRET_pepper: hunter, a: 1.0, b: 0.0000001, c: 'yes'}"]);
  expect(JSON.parse(p.read("target/run_results.json")).args.vars).toMatchObject({
    DBT_ENV_SECRET_pepper: "*****",
    a: 1,
  });
  await p.sql("create table later as select 1 as n");
  for (const args of [["retry"], ["retry", "--vars", "{a: 2}"]])
    expect(await p.run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining("with DBT_ENV_SECRET_pepper") });
  await p.ok(["retry", "--vars", "{DBT_ENV_SECRET_pepper: hunter}"]);
  expect(await p.rows("m")).toEqual([["hunter 1.0 2e-07 yes"]]);
});

test("retry does not build with the mask that dbt stored for a secret var", async () => {
  const p = project({ engine: "sqlite", files: { "models/m.sql": table(`select '{{ ${SECRET} }}' as v from later`) } });
  await p.run(["run", "--vars", "{DBT_ENV_SECRET_pepper: hunter}"]);
  const saved = JSON.parse(p.read("target/run_results.json"));
  p.write({ "target/run_results.json": { ...saved, args: { ...saved.args, whorl: undefined } } });
  await p.sql("create table later as select 1 as n");
  expect((await p.run("retry")).stderr).toContain("Give --vars again");
});

const output = (lines: string) =>
  `shop:\n  target: dev\n  outputs:\n    dev:\n      type: duckdb\n${lines.replace(/^/gm, "      ")}\n`;

test.each([
  ...[
    "!Zq81secret",
    "*Zq81secret",
    "!!Zq81secret",
    "!Zq81!secret",
    "!<Zq81 secret",
    "!Zq81%zz",
    "!Zq81{secret}",
    "@Zq81secret",
  ].map((password) => output(`password: ${password}`)),
  output('password: "a{{ Zq81 Zq81secret }}"'),
  output('token: "{% Zq81secret"'),
  output('path: "postgres://me:{%Zq81secret@host/db"'),
  output("password: \"{{ env_var('PLAIN') | as_number }}\""),
  output("secrets: Zq81secret"),
  output("attach: [postgres://me:Zq81secret@host/db]"),
  output("  password:Zq81secret"),
  "shop:\n  target: dev\n  outputs:\n    dev:\n      type:duckdb\n      pass:Zq81secret\n",
  "shop:\n  target: dev\n  outputs: {pass:Zq81secret}\n",
  "Zq81secret",
])("an error in a profile does not quote its password: %j", async (profile) => {
  const p = project({ files: { "profiles.yml": profile, "models/a.sql": "select 1 as n" } });
  for (const command of ["build --debug", "debug", "build --log-format json"]) {
    const { code, output } = await p.run(command, { PLAIN: "Zq81secret" });
    expect(code).not.toBe(0);
    expect(output).not.toMatch(/Zq81/);
  }
});

test.each([
  "{DBT_ENV_SECRET_a: !Zq81secret }",
  "{DBT_ENV_SECRET_a: *Zq81secret }",
  "{DBT_ENV_SECRET_a:Zq81secret}",
  "DBT_ENV_SECRET_a=Zq81secret",
  "{DBT_ENV_SECRET_a: 'Zq81secret",
])("nor does one in --vars %s", async (vars) => {
  const { code, output } = await project({ engine: "sqlite" }).run(["parse", "--debug", "--vars", vars]);
  expect([code, output]).toEqual([2, expect.stringMatching(/^(?!.*Zq81).*--vars/s)]);
});
