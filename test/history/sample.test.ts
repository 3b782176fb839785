// `--sample` reads a window of its inputs, and nothing that it leaves is taken for a full build.
import { describe, expect, test } from "vitest";
import { fixedSample } from "../../packages/planner/src/index.ts";
import { usualEngines } from "../support/engines.ts";
import { type Project, project } from "../support/project.ts";

const WINDOW = ["--sample", "{'start': '2025-03-02', 'end': '2025-03-04'}"];
const days = (last: number) =>
  `id,happened\n${Array.from({ length: last }, (_, at) => `${at + 1},2025-03-0${at + 1} 06:00:00\n`).join("")}`;
const model = (config: string, from = "{{ ref('days') }}") =>
  `{{ config(${config}) }} select id, happened from ${from}`;
const INCREMENTAL = "materialized='incremental'";
const NEWER = "{% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}";
const FILES = {
  "seeds/days.csv": days(5),
  "models/p.yml": {
    seeds: [{ name: "days", config: { event_time: "happened" } }],
    sources: [
      { name: "raw", schema: "{{ target.schema }}", tables: [{ name: "days", config: { event_time: "happened" } }] },
    ],
  },
  "models/inlined.sql": model("materialized='ephemeral'"),
  "models/shown.sql": model("materialized='view'", "{{ source('raw', 'days') }}"),
  "models/copied.sql": model("materialized='table'", "{{ ref('inlined') }}"),
  "models/whole.sql": model("materialized='table'", "{{ ref('days').render() }}"),
  "models/below.sql": model(INCREMENTAL, "{{ ref('copied') }}") + NEWER,
  "models/added.sql":
    model(`${INCREMENTAL}, pre_hook="{{ 'delete from ' ~ this ~ ' where id > 4' if is_incremental() }}"`) + NEWER,
  "models/by_cursor.sql": model(`${INCREMENTAL}, cursor='happened', batch_size='1d'`),
  "models/batched.sql": model(
    `${INCREMENTAL}, incremental_strategy='microbatch', event_time='happened', batch_size='day', begin='2025-03-01'`,
  ),
  "snapshots/seen.sql": `{% snapshot seen %} ${model("unique_key='id', strategy='check', check_cols='all', hard_deletes='invalidate'")} {% endsnapshot %}`,
};
const HISTORY = ["below", "added", "by_cursor", "batched", "seen"];
const SAMPLED = ["shown", "copied", ...HISTORY];

async function expectIds(p: Project, names: readonly string[], ids: string) {
  const found = Object.entries(await p.contents(names)).map(([name, rows]) => [name, rows?.map(([id]) => id).join("")]);
  expect(Object.fromEntries(found)).toEqual(Object.fromEntries(names.map((name) => [name, ids])));
}

describe.each(usualEngines)("%s", (engine) => {
  test("a sample is replaced by the next full build, and never enters a table that holds history", async () => {
    const p = project({ engine, files: FILES });
    const first = await p.ok(["build", ...WINDOW]);
    await expectIds(p, SAMPLED, "23");
    await expectIds(p, ["days", "whole"], "12345");
    expect(first.results.batched.batch_results.successful).toHaveLength(2);

    const later = await p.ok(["build", "--sample", "{start: 2025-03-04, end: 2025-03-04 12:00:00}"]);
    expect(later.outcomes.days).toBe("UNCHANGED");
    await expectIds(p, ["added"], "234");
    await expectIds(p, ["copied", "by_cursor", "batched"], "4");

    await p.ok("build");
    await expectIds(p, SAMPLED, "12345");

    p.write({ "seeds/days.csv": days(7) });
    const spared = await p.ok(["build", "--sample", "{start: 2025-03-07, end: 2025-03-08}"]);
    expect(spared.output).toContain("added holds history");
    await expectIds(p, ["copied"], "7");
    await expectIds(p, HISTORY, "12345");
    expect(await p.sql("select id from @seen where dbt_valid_to is not null")).toEqual([]);
    expect((await p.run("run -s below")).results.below.message).toContain(
      "copied was last built with --empty or --sample",
    );

    await p.ok("build");
    await expectIds(p, SAMPLED, "1234567");
  });
});

test("a sample that holds every row does not leave its readers marked, and a retry keeps its window", async () => {
  const reader = { "models/reader.sql": model("materialized='table'", "{{ ref('copied') }} where nothing") };
  const p = project({ engine: "sqlite", files: { ...FILES, ...reader } });
  const stored = () => JSON.parse(p.read("target/run_results.json")).args.whorl.invocation.sample;
  await p.run(["build", "-s", "+reader", "--sample", "900 years"]);
  const sample = stored();
  p.write({ "models/reader.sql": model("materialized='table'", "{{ ref('copied') }}") });
  await p.ok("retry");
  expect(stored()).toBe(sample);
  expect((await p.ok("build -s +reader")).ran).toEqual(["copied", "reader"]);
  expect((await p.ok("build -s +reader")).ran).toEqual([]);
});

test.each([
  ["1 day", "2025-03-30 02:03:00", "2025-03-31 02:03:00"],
  ["6 HOURS", "2025-03-30 20:03:00", "2025-03-31 02:03:00"],
  ["1 month", "2025-02-28 02:03:00", "2025-03-31 02:03:00"],
  ["{start: 2025-01-01, end: '2025-01-02T03:00:00+01:00'}", "2025-01-01 00:00:00", "2025-01-02 02:00:00"],
])("the window of '%s'", (text, start, end) => {
  expect(JSON.parse(fixedSample(text, Date.parse("2025-03-31T02:03:00Z")))).toEqual({ start, end });
});

test.each([
  ["3 fortnights", "a length of time or a window"],
  ["0 days", "does not end after it starts"],
  ["{start: 2025-01-01}", "has no end"],
  ["{start: soon, end: 2025-01-01}", "must be an ISO time"],
  ["{begin: 2025-01-01, end: 2025-01-02}", "no 'begin'"],
])("'%s' is refused", (text, message) => {
  expect(() => fixedSample(text, 0)).toThrow(message);
});
