// What Cosmos and dagster-dbt read of a command's output.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Writable } from "node:stream";
import { expect, test } from "vitest";
import { main, project } from "../support/project.ts";

const FILES = {
  "models/m.sql": `{{ config(materialized='table', group='till', post_hook="{{ log('noted', info=true) if execute }}") }}
    select 1 as id`,
  "models/broken.sql": "{{ config(materialized='table', group='till') }} select nope",
  "models/after.sql": "select * from {{ ref('broken') }}",
  "tests/few.sql": "{{ config(severity='warn') }} select * from {{ ref('m') }}",
  "models/m.yml": `
groups: [{name: till, owner: {name: Ann, email: [a@example.com, b@example.com]}}]
exposures: [{name: board, type: dashboard, owner: {name: Ann}, depends_on: ["ref('m')"]}]
sources:
  - name: dock
    schema: main
    tables:
      - name: crates
        config: {loaded_at_field: landed, freshness: {warn_after: {count: 1, period: day}}}`,
};
const shop = () => project({ engine: "sqlite", files: FILES });
const eventsIn = (text: string) => text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));

test("piped text ends with dbt's lines on failures, warnings and freshness, and its tally", async () => {
  const p = shop();
  const untimed = (text: string) =>
    text
      .replace(/^\d\d:\d\d:\d\d {2}/gm, "TIME ")
      .trim()
      .split("\n");
  const lines = untimed((await p.run("build --log-format-file json")).stdout);
  const after = (heading: string) => lines[lines.indexOf(heading) + 1];
  expect(after("TIME Failure in model broken (models/broken.sql)")).toMatch(/^TIME .*nope/);
  expect(after("TIME Warning in test few (tests/few.sql)")).toMatch(/^TIME Got 1 result/);
  expect(lines.at(-1)).toBe("Done. PASS=1 WARN=1 ERROR=1 SKIP=1 NO-OP=1 TOTAL=5");
  const logged = eventsIn(p.read("logs/whorl.log")).map(({ info }) => info.name);
  expect(logged.filter((name) => name === "NodeFinished")).toHaveLength(5);
  expect(logged.at(-1)).toBe("CommandCompleted");

  await p.sql("create table crates as select '2021-05-04 03:02:01' as landed");
  expect(untimed((await p.ok("source freshness")).stdout).at(-1)).toMatch(
    /^TIME 1 of 1 WARN freshness of dock\.crates \[WARN in [\d.]+s\]$/,
  );
  const [checked] = JSON.parse(p.read("target/sources.json")).results;
  expect(checked.max_loaded_at).toBe("2021-05-04T03:02:01+00:00");
  expect(checked.timing.map(({ name }) => name)).toEqual(["compile", "execute"]);
});

test("JSON events name their node and its group, and a node's files are there when it is reported", async () => {
  const p = shop();
  const events: ReturnType<typeof eventsIn> = [];
  let present: boolean[] = [];
  const stdout = new Writable({
    write(chunk, _encoding, done) {
      const [event] = eventsIn(String(chunk));
      events.push(event);
      if (event.info.name === "LogModelResult" && event.data.node_info.node_name === "m")
        present = ["manifest.json", "compiled/shop/models/m.sql"].map((file) =>
          existsSync(join(p.dir, "target", file)),
        );
      done();
    },
  });
  const env = { DBT_LOG_FORMAT: "json", DBT_ENV_CUSTOM_ENV_ticket: "t-77" };
  await main(["build"], { cwd: p.dir, env, stdout, stderr: stdout, self: [], signal: new AbortController().signal });
  expect(present).toEqual([true, true]);
  expect(events.slice(0, 2).map(({ info }) => info.name)).toEqual(["MainReportVersion", "AdapterRegistered"]);
  expect(new Set(events.map(({ info }) => info.extra.ticket))).toEqual(new Set(["t-77"]));

  const only = (name: string) => {
    const found = events.filter(({ info }) => info.name === name);
    expect(found, name).toHaveLength(1);
    return found[0];
  };
  expect(only("JinjaLogInfo")).toMatchObject({
    info: { msg: "noted" },
    data: { node_info: { unique_id: "model.shop.m", node_status: "executing" } },
  });
  const group = { name: "till", owner: { name: "Ann", email: "['a@example.com', 'b@example.com']" } };
  expect(only("RunResultFailure").data).toMatchObject({ node_name: "broken", group });
  expect(only("RunResultError").data).toMatchObject({ msg: expect.stringContaining("nope"), group });
  expect(only("RunResultWarning").info.msg).toBe("Warning in test few (tests/few.sql)");
  expect(only("SkippingDetails").data.node_info.node_name).toBe("after");
  expect(only("LogNodeNoOpResult").data.node_info.node_name).toBe("board");
  expect(only("StatsLine")).toMatchObject({
    info: { msg: "Done. PASS=1 WARN=1 ERROR=1 SKIP=1 NO-OP=1 TOTAL=5" },
    data: { stats: { pass: 1, noop: 1 } },
  });
});
