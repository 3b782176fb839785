// What a terminal gets that a log does not: bad rows, and lines that fit its width.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { table } from "./support.ts";

const PLAIN = { NO_COLOR: "1" };
const AUDITED = { models: [{ name: "m", columns: [{ name: "price", data_tests: ["not_null"] }] }] };

/** The rows come from outside the project, so no SQL holds their values. */
async function orchard(fruits: string[], columns?: number, query = "select * from main.fruits") {
  const p = project({ engine: "sqlite", columns, files: { "models/m.sql": table(query), "models/m.yml": AUDITED } });
  const rows = fruits.map((fruit) => `('${fruit}', null)`).join(", ");
  await p.sql("create table @fruits (fruit text, price integer)", `insert into @fruits values ('pear', 1), ${rows}`);
  return p;
}

test("a terminal gets the first five bad rows, and no file does", async () => {
  const p = await orchard(["plum1", "plum2", "plum3", "plum4", "plum5", "plum6"], 100);
  const { stdout } = await p.run("build --log-format-file json", PLAIN);
  expect(stdout).toMatch(
    /bad rows {2}\| fruit \| price \|\n.*\n( +\| plum\d \| null {2}\|\n){5} +and more rows\n +whorl show --failures not_null_m_price\n/,
  );
  expect(stdout).not.toContain("pear");
  expect((await p.run("build --fail-fast", PLAIN)).stdout).toContain("plum1");
  await p.ok("show --failures not_null_m_price", PLAIN);
  for (const folder of ["logs", "target"]) {
    const files = readdirSync(join(p.dir, folder), { recursive: true, withFileTypes: true }).filter((each) =>
      each.isFile(),
    );
    for (const { parentPath, name } of files)
      expect(p.read(join(parentPath, name).slice(p.dir.length)), name).not.toContain("plum");
  }
});

test("`test` shows the published rows that it failed on, and not those that a build withheld", async () => {
  const p = await orchard(["plum"], 100);
  await p.ok("run", PLAIN);
  await p.sql("insert into @fruits values ('quince', null)");
  expect((await p.run("build", PLAIN)).stdout).toContain("quince");
  const { stdout } = await p.run("test", PLAIN);
  expect([stdout.includes("plum"), stdout.includes("quince")]).toEqual([true, false]);
});

/** Where the pattern's match starts, in the lines that have one. */
const starts = (text: string, pattern: RegExp) => text.split("\n").flatMap((line) => pattern.exec(line)?.index ?? []);

test.each([60, 80, 100])("in %i columns, times line up and a reason stays in one piece", async (columns) => {
  const p = await orchard(["plum"], columns);
  p.write({ "models/after.sql": "select * from {{ ref('m') }}" });
  await p.ok("run", PLAIN);
  p.write({ "models/m.sql": table("select fruit, price from main.fruits") });
  const [, lines = ""] = (await p.run("build", { ...PLAIN, CI: "1" })).stdout.split("\n\n");
  const [first, ...others] = starts(lines, /\d\.\d\ds/);
  expect([...new Set(others)]).toEqual([first]);
  expect(lines).toMatch(columns < 80 ? / its SQL changed$/m : /WITHHELD .* its SQL changed$/m);
  expect(lines).toMatch(/FAIL .* 1 row$/m);
});

test("names line up after a long kind", async () => {
  const files = {
    "macros/own.sql": `{% materialization insert_by_period, default %}
      {% call statement('main') %}create table {{ this }} as {{ sql }}{% endcall %}{{ return({'relations': [this]}) }}
    {% endmaterialization %}`,
    "models/m_own.sql": "{{ config(materialized='insert_by_period') }} select 1 as id",
    "models/m_view.sql": "select 1 as id",
  };
  const p = project({ engine: "sqlite", files });
  for (const command of ["plan", "build"]) {
    const [first, ...others] = starts((await p.ok(command)).stdout, /m_own|m_view/);
    expect(others[0], command).toBe(first);
  }
});

test.each([
  ["a pipe", undefined, "build", {}],
  ["JSON events", 100, "build --log-format json", {}],
  ["a CI system's terminal", 100, "build", { CI: "true" }],
])("%s gets no rows", async (_name, columns, args, env) => {
  const p = await orchard(["plum"], columns);
  expect((await p.run(args, { ...PLAIN, ...env })).output).not.toContain("plum");
});

test("values cannot steer the terminal, and secrets among them are masked", async () => {
  const p = await orchard(["a\u001b[2Jb\u009b\u202ec\nd", "the key is hunter2", `${"x".repeat(24)}hunter2`], 100);
  const env = { ...PLAIN, DBT_ENV_SECRET_KEY: "hunter2" };
  for (const args of ["build", "show --failures not_null_m_price", "show --failures not_null_m_price --output json"]) {
    const { stdout } = await p.run(args, env);
    expect(stdout).toContain("a\\u001b[2Jb\\u009b\\u202ec\\nd");
    expect(stdout).toContain("the key is *****");
    expect(stdout).not.toContain("hun");
  }
});

test("rows that are too wide keep the audited column, and `show` gives them a value a line", async () => {
  const filler = Array.from({ length: 12 }, (_, at) => `fruit as fruit_${at}`);
  const p = await orchard(["plum"], 60, `select ${filler}, price from main.fruits`);
  expect((await p.run("build", PLAIN)).stdout).toMatch(/\| fruit_0 .*\| price \|\n.*\n.*\n +and 9 more columns\n/);
  const { stdout } = await p.ok("show --failures not_null_m_price", PLAIN);
  expect(stdout).toMatch(/row 1\n( {2}fruit_\d+ +plum\n){12} {2}price +null\n/);
});

test.each([50, 80])("in %i columns, lines break between words, and a command can still be pasted", async (columns) => {
  const name = "orders_by_customer_and_month";
  const files = {
    [`models/${name}.sql`]: table("select null as id"),
    "models/after.sql": `select * from {{ ref('${name}') }}`,
    "models/m.yml": { models: [{ name, columns: [{ name: "id", data_tests: ["not_null"] }] }] },
  };
  const [narrow, piped] = [columns, undefined].map((each) => project({ engine: "sqlite", files, columns: each }));
  const vars = ["--vars", "{greeting: good morning to you all}"];
  const wordsOf = (text: string) => text.replace(/\d+\.\d\ds/g, "").split(/\s+/);
  for (const args of [["plan"], ["build", ...vars], ["build", "--defer"], ["build", "--help"]]) {
    const { output } = await narrow.run(args, { ...PLAIN, CI: "1" });
    expect(output.split("\n").filter((line) => line.length > columns)).toEqual([]);
    const whole = new Set([...wordsOf((await piped.run(args)).output), "\\"]);
    expect(wordsOf(output).filter((word) => !whole.has(word) && !word.includes("_whorl_"))).toEqual([]);
  }
  const { stdout } = await narrow.run(["build", ...vars], PLAIN);
  const [command] = /whorl show(?:.*\\\n)+.*/.exec(stdout) ?? [];
  const received = execFileSync("sh", ["-c", `whorl() { printf '%s\\n' "$@"; }; ${command}`], { encoding: "utf8" });
  expect(received.trim().split("\n")).toEqual(["show", "--failures", `not_null_${name}_id`, ...vars]);
});
