// The publisher on a real database, under each strategy, with two tables of which the second reads the first.
import { loadHash, relationOf, WhorlError } from "@whorl/core";
import { StateReader } from "@whorl/state";
import { openEngine } from "@whorl/warehouse";
import { describe, expect, onTestFinished, test } from "vitest";
import { project } from "../../../test/support/project.ts";
import { open as openStaged } from "../../../test/support/staged/engine.ts";
import { loadProject } from "../../project/src/index.ts";
import { memberFor } from "../src/publish/group.ts";
import { NodeWork } from "../src/publish/node-work.ts";
import { Publisher } from "../src/publish/publisher.ts";
import { openSurvey } from "../src/surveying.ts";
import { Worker } from "../src/worker.ts";

const hash = await loadHash();
const table = (sql: string) => `{{ config(materialized='table') }} ${sql}`;

const ENGINES = {
  "a transaction": (options) => openEngine("duckdb", options),
  "staging tables and a transaction": async (options) => {
    const engine = await openEngine("duckdb", options);
    return { ...engine, can: { ...engine.can, replaceInPlace: false } };
  },
  "staging tables alone": openStaged,
};

/** `base` holds 1 and `double` 2. Their models now give 5 and 10. */
async function scene(strategy: keyof typeof ENGINES) {
  const double = table("select 2 * n as n from {{ ref('base') }}");
  const p = project({
    engine: ENGINES[strategy] === openStaged ? "staged" : "duckdb",
    files: { "models/base.sql": table("select 1 as n"), "models/double.sql": double },
  });
  await p.ok("build");
  p.write({ "models/base.sql": table("select 5 as n") });

  const shared = { hash, emit: () => {}, signal: new AbortController().signal, invocationId: "the run" };
  const invocation = { command: "build", projectDir: p.dir, cache: false };
  const loaded = loadProject(invocation, { env: {}, ...shared });
  const renderer = loaded.createRenderer({ ...shared, invocation, deferred: new Map(), selected: [], startedAt: 0 });
  const place = { profile: loaded.profile, baseDir: p.dir, projectDir: p.dir, readOnly: false, lockTimeout: 10 };
  const engine = await ENGINES[strategy]({ ...shared, ...place });
  onTestFinished(() => engine.close());
  const request = { ...loaded, ...shared, invocation, engine, renderer, mask: (text: string) => text };
  const [session, reader] = [await engine.connect(), await engine.connect()];
  const worker = new Worker(1, request, await openSurvey(request, session), session);
  const nodes = ["base", "double"].map((name) => loaded.project.nodes.get(`model.shop.${name}`));

  const writes = nodes.map((node) => ({
    work: new NodeWork(worker, node),
    async change() {
      const { sql } = await renderer.render(node, {});
      return { kind: "replace", rows: { from: "query", content: { kind: "table", sql } } };
    },
    afterWrite: async () => ({
      ...{ kind: "table", grantsAndComments: { config: {} }, checksumLimit: Infinity },
      record: (sealed) => ({ ...worker.survey.state.record(relationOf(node)), ...sealed }),
    }),
  }));
  const members = [memberFor(writes[0])];
  members.push({ ...memberFor(writes[1]), after: [members[0]] });
  const valuesIn = async (from) => {
    const cells = nodes.map(relationOf).map((relation) => `(select n from ${engine.dialect.name(relation)})`);
    return (await from.query(`select ${cells}`)).rows[0];
  };

  /** What the audits and a reader each saw, whenever the gate was asked. */
  const seen: { audits: unknown; reader: unknown }[] = [];
  const gate = (passes: boolean) => ({
    isOpen: true,
    async judge(judging, member) {
      if (member !== members[1]) return;
      seen.push({ audits: await valuesIn(judging.reads.session), reader: await valuesIn(reader) });
      this.isOpen = passes;
    },
    blocks: () => false,
    confirm: async () => {},
  });

  /** For each table, its value and whether this run's record vouches for it. */
  async function live() {
    const state = new StateReader(request);
    await state.load(reader, nodes.map(relationOf));
    const isRecorded = nodes.map((node) => state.record(relationOf(node))?.invocationId === "the run");
    for (const node of nodes) expect(await state.relationStatus(reader, relationOf(node))).toBe("recorded");
    return { values: await valuesIn(reader), isRecorded };
  }
  const publish = (group) => new Publisher(worker, group).publish();
  return { members, writes, gate, seen, live, publish, hasTransactions: engine.dialect.traits.hasTransactions };
}

const OLD = { values: [1, 2], isRecorded: [false, false] };

describe.each(Object.keys(ENGINES) as (keyof typeof ENGINES)[])("with %s", (strategy) => {
  test("a member and the audits read the staged results while readers see the old, and then all goes live", async () => {
    const { members, gate, seen, live, publish } = await scene(strategy);
    const { published, stop } = await publish({ members, gate: gate(true) });
    expect([published.size, stop]).toEqual([2, undefined]);
    expect(seen[0]).toEqual({ audits: [5, 10], reader: [1, 2] });
    expect(await live()).toEqual({ values: [5, 10], isRecorded: [true, true] });
  });

  test("a gate that refuses leaves every table and record as it was, and the group can be tried again", async () => {
    const { members, gate, live, publish } = await scene(strategy);
    const { published, stop } = await publish({ members, gate: gate(false) });
    expect([published.size, stop]).toEqual([0, { kind: "withheld" }]);
    expect(await live()).toEqual(OLD);
    await publish({ members, gate: gate(true) });
    expect((await live()).values).toEqual([5, 10]);
  });

  test("a member that cannot be staged keeps the one before it from going live", async () => {
    const { members, writes, live, publish } = await scene(strategy);
    const error = new WhorlError("BROKEN", "broken");
    writes[1].change = () => Promise.reject(error);
    expect((await publish({ members })).stop).toEqual({ kind: "failed", id: members[1].id, error });
    expect(await live()).toEqual(OLD);
  });

  test("a failure while publishing undoes all, or without transactions says which members went live", async () => {
    const { members, writes, live, publish, hasTransactions } = await scene(strategy);
    writes[1].change = async () => ({ kind: "delta", statements: ["select error('refused')"], result: "select 1" });
    const { published, stop } = await publish({ members });
    expect(stop).toMatchObject({ kind: "failed", error: { code: "SQL_FAILED" } });
    expect([...published.keys()]).toEqual(hasTransactions ? [] : [members[0].id]);
    expect(await live()).toEqual(hasTransactions ? OLD : { values: [5, 2], isRecorded: [true, false] });
  });
});
