// The survey on a real database file: its facts are right, and it leaves the file as it was.
import { readFileSync } from "node:fs";
import { loadHash, relationOf } from "@whorl/core";
import { StateReader } from "@whorl/state";
import { openEngine } from "@whorl/warehouse";
import { describe, expect, test } from "vitest";
import { project } from "../../../test/support/project.ts";
import { loadProject } from "../../project/src/index.ts";
import { readOnlyPort, Survey, surveyAudit, throwIfRefused } from "../src/index.ts";

const hash = await loadHash();

const FILES = {
  "models/schema.yml": { sources: [{ name: "raw", schema: "main", tables: [{ name: "events" }] }] },
  "models/staged.sql": "{{ config(materialized='view') }} select * from {{ source('raw', 'events') }}",
  "models/totals.sql": "{{ config(materialized='table') }} select sum(n) as n from {{ ref('staged') }}",
  "models/batched.sql": `{{ config(materialized='incremental', cursor='n', cursor_type='integer') }}
    select n from {{ ref('staged') }}`,
  "tests/positive.sql": "select * from {{ ref('totals') }} where n < 0",
};

async function shop(engine: string, files = {}) {
  const p = project({ engine, files: { ...FILES, ...files } });
  await p.sql("create table @events (n integer)", "insert into @events values (1), (2), (3)");
  return p;
}

/** Runs `work` with a survey on a connection that can write. */
async function connected(p: ReturnType<typeof project>, work, flags = {}) {
  const emit = () => {};
  const invocation = { command: "build", projectDir: p.dir, cache: false, ...flags };
  const loaded = loadProject(invocation, { env: {}, hash, emit });
  const renderer = loaded.createRenderer({
    ...{ invocation, deferred: new Map(), selected: [], invocationId: "survey", startedAt: 0, emit },
  });
  const engine = await openEngine(p.engine, {
    ...{ profile: loaded.profile, baseDir: p.dir, projectDir: p.dir, readOnly: flags.readOnly ?? false },
    ...{ lockTimeout: 10, hash, emit, signal: new AbortController().signal },
  });
  const session = await engine.connect();
  try {
    const context = { ...loaded, invocation, engine, renderer, hash, emit, mask: (text: string) => text };
    const survey = await Survey.open(context, new StateReader(context), session);
    const options = { session, warehouse: readOnlyPort(engine.dialect.syntax, session) };
    const named = (name: string) => [...loaded.project.nodes.values()].find((node) => node.name === name);
    await work({
      survey,
      session,
      node: (name: string) => survey.node(named(name), options),
      audit: (name: string, more = {}) => surveyAudit(survey, named(name), { ...options, ...more }),
      record: (name: string) => survey.state.record(relationOf(named(name))),
    });
  } finally {
    await session.release();
    await engine.close();
  }
}

/** The same, and checks that the file's bytes stay as they were. */
async function surveying(p: ReturnType<typeof project>, work, flags = {}) {
  const before = readFileSync(p.outputs.dev.path);
  await connected(p, work, flags);
  expect(readFileSync(p.outputs.dev.path).equals(before)).toBe(true);
}

const changed = (name: string) => ({ kind: "changed", what: "input", name });

describe.each(["sqlite", "duckdb"])("on %s", (engine) => {
  test("before any build every node is new, and no schema or state table is made", async () => {
    const elsewhere = "{{ config(schema='other') }} select 1 as n";
    const p = await shop(engine, { "models/elsewhere.sql": elsewhere });
    await surveying(p, async ({ survey, node }) => {
      for (const name of ["staged", "totals", "batched", "elsewhere"]) {
        survey.relationIndex.expect(`model.shop.${name}`);
        const { action, ...facts } = await node(name);
        expect(facts).toMatchObject({ relationStatus: "missing", record: undefined, incremental: false });
        expect([action.kind, action.write, action.reasons[0]]).toEqual(["build", "replace", { kind: "new" }]);
      }
      expect((await node("totals")).inputs.awaited).toEqual(["model.shop.staged"]);
      expect((await node("batched")).action.reasons[1]).toEqual({ kind: "windows pending" });
    });
  });

  test("after a build all is skipped, until a source changes behind a view", async () => {
    const p = await shop(engine);
    await p.ok("build");
    await surveying(p, async ({ node, audit, record }) => {
      const totals = await node("totals");
      expect(totals).toMatchObject({ relationStatus: "recorded", action: { kind: "skip", refresh: false } });
      expect(totals.inputs.versions).toEqual(record("totals").inputs);
      expect((await node("batched")).action.kind).toBe("skip");
      expect((await audit("positive")).action.kind).toBe("skip");
      expect((await audit("positive", { written: new Set(["model.shop.totals"]) })).action.kind).toBe("build");
    });

    await p.sql("insert into @events values (7)");
    const onNewRows = async ({ node }) => {
      expect((await node("totals")).action).toMatchObject({ kind: "build", reasons: [changed("staged")] });
      const { action, cursor } = await node("batched");
      expect(action).toMatchObject({ kind: "build", write: "update" });
      expect(cursor.inputs).toMatchObject([{ id: "model.shop.staged", extent: { least: 1n, greatest: 7n } }]);
      expect(cursor.windows.at(-1).end).toBe(8n);
    };
    await surveying(p, onNewRows);
    await surveying(p, onNewRows, { readOnly: true });
  });

  test("it finds an outside write, a clock behind a view, and a table that holds another node's history", async () => {
    const snapshot = `{% snapshot past %} {{ config(unique_key='n', strategy='check', check_cols='all') }}
      select n from {{ source('raw', 'events') }} {% endsnapshot %}`;
    const p = await shop(engine, {
      "snapshots/past.sql": snapshot,
      "models/stamped.sql": "{{ config(materialized='view') }} select current_timestamp as seen",
      "models/reader.sql": "{{ config(materialized='table') }} select count(*) as n from {{ ref('stamped') }}",
    });
    await p.ok("build");
    await p.sql("insert into @totals values (-1)");
    p.write({ "snapshots/past.sql": null, "models/past.sql": "select 1 as n" });
    await surveying(p, async ({ node }) => {
      expect(await node("totals")).toMatchObject({ relationStatus: "altered", action: { kind: "build" } });
      expect((await node("reader")).action.reasons).toMatchObject([
        { kind: "indirect", through: "stamped", unknown: { kind: "volatile sql", what: "clock" } },
      ]);
      const past = await node("past");
      expect(past.action.refusal).toMatchObject({ kind: "holds history", owner: "snapshot.shop.past" });
      expect(() => throwIfRefused(past)).toThrow("holds the history of snapshot.shop.past");
    });
  });

  test("of several nodes, only those whose source has changed since their survey have changed inputs", async () => {
    const reading = (name: string) => `{{ config(materialized='table') }} select n from {{ source('raw', '${name}') }}`;
    const tables = [{ name: "events" }, { name: "rates" }];
    const p = await shop(engine, {
      "models/schema.yml": { sources: [{ name: "raw", schema: "main", tables }] },
      "models/copied.sql": reading("events"),
      "models/rated.sql": reading("rates"),
    });
    await p.sql("create table @rates (n integer)", "insert into @rates values (1)");
    await p.ok("build");
    await connected(p, async ({ survey, session, node }) => {
      const nodes = [await node("copied"), await node("rated"), await node("totals")];
      const changedNames = async () =>
        (await survey.writes.ofNodes(nodes, { session })).flatMap(({ wereWritten }, at) =>
          wereWritten ? nodes[at].node.name : [],
        );
      // As on a server, the engine cannot tell whether anything else has written.
      session.outsideWrites = async () => undefined;
      expect(await changedNames()).toEqual([]);
      await session.query("insert into events values (7)");
      expect(await changedNames()).toEqual(["copied", "totals"]);
    });
  });

  test("an audit runs when the table of its stored failures is gone", async () => {
    const p = await shop(engine, {
      "tests/positive.sql": `{{ config(store_failures=true) }} ${FILES["tests/positive.sql"]}`,
    });
    await p.ok("build");
    let name = "";
    await surveying(p, async ({ survey, audit }) => {
      const { action, node } = await audit("positive");
      expect(action.kind).toBe("skip");
      name = survey.context.engine.dialect.name(relationOf(node));
    });
    await p.sql(`drop table ${name}`);
    await surveying(p, async ({ audit }) => {
      expect((await audit("positive")).action).toMatchObject({
        kind: "build",
        reasons: [{ kind: "failures not stored" }],
      });
    });
  });
});
