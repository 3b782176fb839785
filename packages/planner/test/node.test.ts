// Whether a node is built, why, and how it is written.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decideNode, differencesFrom, isIncremental, statusByStamp, voided, withoutFlags } from "../src/index.ts";
import { built, defined, flags, incremental, inputsOf, nodeOf, table, unbuilt } from "./facts.ts";

const CLOCK = { kind: "volatile sql", what: "clock", excerpt: "now()" };
const changed = (what: string, name: string, values = {}) => ({ kind: "changed", what, name, ...values });
const forced = (by: string) => ({ kind: "forced", by });
const withVar = (sql: string, value: string, isQuoted = true) =>
  defined({ sql }, { vars: { rate: value }, quoted: isQuoted ? { "var rate": value } : undefined });
const withConfig = (value: string) => defined({ "config unlogged": value }, { quoted: { "config unlogged": value } });
/** A node that was built from one definition, and now has another. */
const redefined = (before, after) => ({ ...built({ definition: before }), definition: after });
const edited = (kind: string) =>
  redefined(defined({}, { [kind]: { x: "1" } }), defined({ sql: "sql 2" }, { [kind]: { x: "2" } }));

describe("a node is built", () => {
  test.each([
    ["when it is new", unbuilt(), [{ kind: "new" }]],
    ["when its relation is gone", { ...built(), relationStatus: "missing" }, [{ kind: "relation gone" }]],
    ["without a record", { ...built(), record: undefined, relationStatus: "unrecorded" }, [{ kind: "unrecorded" }]],
    ["after an outside write", { ...built(), relationStatus: "altered" }, [{ kind: "altered" }]],
    [
      "after another node's hook wrote it",
      { ...built(), record: voided(built().record, nodeOf("model", {}, "loader")), relationStatus: "altered" },
      [{ kind: "unsettled", why: "overwritten", writer: "loader" }],
    ],
    ["when it is a clone", built({}, { clonedFrom: "prod" }), [{ kind: "cloned", target: "prod" }]],
    ["under --force", built({ invocation: flags({ force: true, fullRefresh: true }) }), [forced("--force")]],
    ["under --empty", built({ invocation: flags({ empty: true }) }), [forced("--empty")]],
    ["under --full-refresh", built({ invocation: flags({ fullRefresh: true }) }), [forced("--full-refresh")]],
    ["under --reload", built({ node: nodeOf("source"), invocation: flags({ reload: true }) }), [forced("--reload")]],
    ["by full_refresh", built({ node: table({ full_refresh: true }) }), [forced("full_refresh: true")]],
    ["by skip_unchanged", built({ node: table({ skip_unchanged: false }) }), [forced("skip_unchanged: false")]],
    [
      "for a backfill",
      built({ node: incremental({ cursor: "at" }), invocation: flags({ force: true, startCursorTs: "2025-01-02" }) }),
      [{ kind: "backfill" }],
    ],
    ["after an edit", redefined(defined(), defined({ sql: "sql 2" }, { code: "code 2" })), [{ kind: "sql changed" }]],
    [
      "for a var",
      redefined(withVar("a", "1"), withVar("b", "2")),
      [changed("var", "rate", { before: "1", after: "2" })],
    ],
    ["for a private var", redefined(withVar("a", "1", false), withVar("b", "2", false)), [changed("var", "rate")]],
    ["for an env var", edited("env"), [changed("env var", "x")]],
    ["for a macro", edited("macros"), [changed("macro", "x")]],
    ["for an ephemeral parent", edited("inlined"), [changed("ephemeral", "x")]],
    [
      "for a config that is new",
      redefined(defined(), withConfig("true")),
      [changed("config", "unlogged", { before: null, after: "true" })],
    ],
    ["for a hook", redefined(defined(), defined({ "post-hook": "h" })), [changed("part", "post-hook")]],
    ["for a seed's rows", redefined(defined({ rows: "1" }), defined({ rows: "2" })), [{ kind: "file changed" }]],
    ["for a setting", redefined(defined(), defined({ "session settings": "2" })), [{ kind: "settings changed" }]],
    [
      "for an edit that shows in both branches, which it gives once",
      redefined(defined({ "incremental sql": "1" }), defined({ sql: "2", "incremental sql": "2" }, { code: "2" })),
      [{ kind: "sql changed" }],
    ],
    ["when it renders otherwise", redefined(defined(), defined({ sql: "2" })), [{ kind: "renders differently" }]],
    [
      "when its template reads the run",
      { ...redefined(defined(), defined({ sql: "2" })), volatile: "run_started_at" },
      [{ kind: "volatile template", name: "run_started_at" }],
    ],
    [
      "when a ref is deferred",
      { ...redefined(defined(), defined({ sql: "2" })), inputs: inputsOf({ "prod\0raw": "v1" }) },
      [{ kind: "input replaced", before: "raw", after: "prod.raw" }],
    ],
    ["for an input", { ...built(), inputs: inputsOf({ raw: "v2" }) }, [changed("input", "<raw>")]],
    [
      "on a new day",
      { ...built({ inputs: inputsOf({ current_date: "1st" }) }), inputs: inputsOf({ current_date: "2nd" }) },
      [changed("input", "current_date", { before: "1st", after: "2nd" })],
    ],
    ["when a name means another table", { ...built(), inputs: inputsOf({ other: "v1" }) }, [{ kind: "other inputs" }]],
    ["for an unknown", { ...built(), inputs: inputsOf({ raw: "v1" }, { unknowns: [CLOCK] }) }, [CLOCK]],
    ["to settle", built({}, { unsettled: "empty" }), [{ kind: "unsettled", why: "empty" }]],
  ])("%s", (_name, facts, reasons) => {
    expect(decideNode(facts)).toMatchObject({ kind: "build", fingerprint: facts.definition.hash });
    expect(decideNode(facts).reasons).toEqual(reasons);
  });

  const unsettled = built({}, { unsettled: "changed rows" });
  const firstRun = built({ definition: defined({ "incremental sql": "?" }) }, { unsettled: "first run" });
  test.each([
    ["if nothing else has changed", unsettled, true],
    ["if one branch could not be rendered", { ...firstRun, definition: defined({ "incremental sql": "1" }) }, true],
    ["but not if an input has changed", { ...unsettled, inputs: inputsOf({ raw: "v2" }) }, false],
    ["but not if it is forced", { ...unsettled, invocation: flags({ force: true }) }, false],
    [
      "but not if it was overwritten",
      { ...unsettled, record: voided(built().record), relationStatus: "altered" },
      false,
    ],
  ])("only because it is unsettled: %s", (_name, facts, isOnlyUnsettled) => {
    expect(decideNode(facts)).toMatchObject({ kind: "build", isOnlyUnsettled });
  });
});

test.each([
  ["that is as recorded", built(), false],
  ["under --reload, if it is no source", built({ invocation: flags({ reload: true }) }), false],
  ["with new grants", { ...built(), grantsHash: "new" }, true],
  ["whose rows are intact under another stamp", { ...built(), relationStatus: "restored" }, true],
  ["whose record was migrated", built({}, { migrated: true }), true],
  ["that has been given full_refresh: false", { ...built(), node: table({ full_refresh: false }) }, true],
])("a node %s is skipped", (_name, facts, refresh) => {
  expect(decideNode(facts)).toMatchObject({ kind: "skip", reasons: [{ kind: "unchanged" }], refresh });
});

test("a node waits for an input that is still to be built, unless it must be built anyway", () => {
  const inputs = inputsOf({}, { awaited: ["model.shop.raw"] });
  const reasons = [{ kind: "builds if changed", inputs: ["<model.shop.raw>"] }];
  const waits = { kind: "wait", awaited: ["model.shop.raw"], write: "replace", reasons };
  expect(decideNode({ ...built(), inputs })).toMatchObject(waits);
  expect(decideNode({ ...built(), queriedParents: ["model.shop.raw"] })).toMatchObject(waits);
  expect(decideNode({ ...built(), inputs, definition: defined({ sql: "2" }) }).kind).toBe("build");
});

test("a cursor model's windows come last among its reasons", () => {
  const windows = { kind: "windows pending" };
  expect(decideNode(unbuilt(), windows).reasons).toEqual([{ kind: "new" }, windows]);
});

test("a node is skipped exactly when its definition, its relation and every input are as recorded", () => {
  const usually = <T>(usual: T, ...others: T[]) =>
    fc.oneof({ weight: 5, arbitrary: fc.constant(usual) }, { weight: 1, arbitrary: fc.constantFrom(...others) });
  const entries = (...keys: string[]) =>
    fc.record(Object.fromEntries(keys.map((key) => [key, usually("1", "2", "?", undefined)])));
  const present = (all: object) => Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  const state = fc.record({
    parts: entries("incremental sql", "config x").map(present),
    versions: entries("raw", "current_date").map(present),
  });
  const doubts = fc.record({
    relationStatus: usually("recorded", "restored", "altered", "missing"),
    unknowns: usually([], [CLOCK]),
    awaited: usually([], ["model.shop.raw"]),
    unsettled: usually(undefined, "empty"),
  });
  const kinds = new Set<string>();
  const property = fc.property(state, state, doubts, (then, now, { relationStatus, unsettled, ...rest }) => {
    const recorded = built({ definition: defined(then.parts), inputs: inputsOf(then.versions) }, { unsettled });
    const inputs = inputsOf(now.versions, rest);
    const { kind, reasons } = decideNode({ ...recorded, relationStatus, definition: defined(now.parts), inputs });
    const isIntact = ["recorded", "restored"].includes(relationStatus);
    const isKnown = !unsettled && rest.unknowns.length + rest.awaited.length === 0;
    expect(kind === "skip").toBe(JSON.stringify(then) === JSON.stringify(now) && isIntact && isKnown);
    expect(reasons).not.toEqual([]);
    kinds.add(kind);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
  expect([...kinds].sort()).toEqual(["build", "skip", "wait"]);
});

/** The write mode and the refusal of a forced build over a table that is there. */
function effects(node, set = {}, changes = {}, recorded = {}) {
  const facts = { ...built({ node, invocation: flags({ force: true, ...set }) }, recorded), ...changes };
  return decideNode({ ...facts, incremental: isIncremental(node, facts.invocation, facts) });
}

const [EMPTY, REFRESH, KEEPS] = [{ empty: true }, { fullRefresh: true }, { hasOnTableExists: true }];
const SKIP = { on_table_exists: "skip" };

test.each([
  ["a table", effects(table()), "replace"],
  ["an incremental model", effects(incremental()), "update"],
  ["one over a view", effects(incremental(), {}, { existing: { kind: "view" } }), "replace"],
  ["one that only --empty has built", effects(incremental(), {}, {}, { emptied: true }), "replace"],
  ["one filled since", effects(incremental(), {}, { relationStatus: "altered" }, { emptied: true }), "update"],
  ["one under --full-refresh", effects(incremental(), REFRESH), "replace"],
  ["one with full_refresh: false", effects(incremental({ full_refresh: false }), REFRESH), "update"],
  ["one with full_refresh: true", effects(incremental({ full_refresh: true })), "replace"],
  ["a snapshot under --full-refresh", effects(nodeOf("snapshot"), REFRESH), "update"],
  ["an incremental model under --empty", effects(incremental(), { ...EMPTY, ...REFRESH }), "validate"],
  ["a snapshot under --empty", effects(nodeOf("snapshot"), EMPTY), "validate"],
  ["a cursor model under --empty", effects(incremental({ cursor: "at" }), EMPTY), "update"],
  ["a source under --empty", effects(nodeOf("source"), EMPTY), "update"],
  ["a custom materialization under --empty", effects(incremental(), EMPTY, { isCustom: true }), "update"],
  ["a table with on_table_exists", effects(table(SKIP), {}, KEEPS), "keep"],
  ["one on an engine without it", effects(table(SKIP)), "replace"],
  ["one that is not there", effects(table(SKIP), {}, { ...KEEPS, existing: undefined }), "replace"],
  ["an incremental model with it", effects(incremental(SKIP), {}, KEEPS), "update"],
  ["one with it under --full-refresh", effects(incremental(SKIP), REFRESH, KEEPS), "keep"],
  ["one with it and no rows to keep", effects(incremental(SKIP), {}, KEEPS, { emptied: true }), "replace"],
])("the write mode of %s", (_name, action, write) => {
  expect(action.write).toBe(write);
});

const SNAPSHOT = { node: "snapshot.shop.old" };
const EMPTIED = { inputs: inputsOf({}, { emptied: "raw" }) };
const holds = (owner: string) => ({ kind: "holds history", table: '"orders"', owner });
const emptied = { kind: "emptied input", input: "raw" };

test.each([
  ["a model over a snapshot's table", effects(table(), {}, {}, SNAPSHOT), holds(SNAPSHOT.node)],
  ["a renamed snapshot over it", effects(nodeOf("snapshot"), {}, {}, SNAPSHOT), undefined],
  ["a model over a clone of it", effects(table(), {}, {}, { ...SNAPSHOT, clonedFrom: "prod" }), undefined],
  ["a model over an empty one", effects(table(), {}, {}, { ...SNAPSHOT, emptied: true }), undefined],
  ["a model over one that was replaced", effects(table(), {}, { relationStatus: "altered" }, SNAPSHOT), undefined],
  [
    "a model over appended loads",
    effects(table(), {}, {}, { node: "source.a", rebuildable: false }),
    holds("source.a"),
  ],
  ["a model over a replaced load", effects(table(), {}, {}, { node: "source.a", rebuildable: true }), undefined],
  ["an incremental model on an emptied input", effects(incremental(), {}, EMPTIED), emptied],
  ["its full refresh", effects(incremental(), REFRESH, EMPTIED), emptied],
  ["a snapshot on one", effects(nodeOf("snapshot"), {}, EMPTIED), emptied],
  ["a snapshot on one under --empty", effects(nodeOf("snapshot"), EMPTY, EMPTIED), undefined],
  ["an emptied snapshot on one", effects(nodeOf("snapshot"), {}, EMPTIED, { emptied: true }), undefined],
  ["a table on one", effects(table(), {}, EMPTIED), undefined],
])("the refusal of %s", (_name, action, refusal) => {
  expect(action.refusal).toEqual(refusal);
});

test("an unselected node is decided as if no flag were given", () => {
  const invocation = withoutFlags(flags({ force: true, empty: true, fullRefresh: true, reload: true }));
  expect(decideNode(built({ node: nodeOf("source"), invocation })).kind).toBe("skip");
});

const [MOVED, VERIFY] = [{ stamp: "stamp 2" }, { verify: true }];

test.each([
  ["the recorded stamp", {}, {}, {}, "recorded"],
  ["another kind", { kind: "view" }, {}, {}, "altered"],
  ["another stamp", MOVED, {}, {}, "restored, if intact"],
  ["another stamp and no checksum", MOVED, { checksum: undefined }, {}, "altered"],
  ["an empty stamp", { stamp: "" }, { stamp: "" }, {}, "restored, if intact"],
  ["a view with another stamp", { ...MOVED, kind: "view" }, { kind: "view", checksum: undefined }, {}, "altered"],
  ["--verify", {}, {}, VERIFY, "recorded, if intact"],
  ["--verify and no checksum", {}, { checksum: undefined }, VERIFY, "altered"],
  ["--verify of a view", { kind: "view" }, { kind: "view" }, VERIFY, "recorded"],
  ["a stamp that can miss a write", {}, {}, { isExact: false }, "recorded, if intact"],
  ["such a stamp and no checksum", {}, { checksum: undefined }, { isExact: false }, "unverified"],
])("the status of a relation with %s", (_name, entry, recorded, trust, expected) => {
  const { existing, record } = built({}, recorded);
  const status = statusByStamp({ existing: { ...existing, ...entry }, record }, { isExact: true, ...trust });
  expect(typeof status === "string" ? status : `${status.ifIntact}, if intact`).toBe(expected);
});

test.each([
  ["nothing", built(), []],
  ["a macro", edited("macros"), ["body", "macros"]],
  ["a var", edited("vars"), ["body"]],
  ["a config", redefined(defined(), withConfig("true")), ["configs"]],
  ["the session", redefined(defined(), defined({ "session settings": "2" })), []],
  ["the run", { ...redefined(defined(), defined({ sql: "2" })), volatile: "run_started_at" }, []],
  ["a comment", { ...built(), grantsHash: "new" }, ["persisted_descriptions", "configs"]],
])("state:modified, where %s differs", (_name, facts, differences) => {
  expect(differencesFrom(facts)).toEqual(differences);
});
