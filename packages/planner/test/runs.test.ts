// Whether a check or a script runs, and what a plan says of a node that it cannot render.
import { expect, test } from "vitest";
import { assetVersion, decideCheck, decideScript, decideUnrendered, runRecordOf } from "../src/index.ts";
import { flags, inputsOf, label, nodeOf } from "./facts.ts";

const LOADER = { kind: "loader" };
const PENDING = { inputs: inputsOf({}, { awaited: ["a"] }) };
const UNKNOWN = { inputs: inputsOf({}, { unknowns: [LOADER] }) };
const UNCHANGED = { kind: "unchanged" };
const WAITS = { kind: "runs if changed", inputs: ["<a>"] };
const under = (set: object) => ({ invocation: flags(set) });
const shared = { invocation: flags(), definition: "d1", inputs: inputsOf({ raw: "v1" }), label };

const passed = {
  ...{ ...shared, node: nodeOf("test"), version: "v1", isRendered: true },
  last: { definition: "d1", dataVersion: "v1" },
};

test.each([
  ["that has passed on these rows", {}, "skip", UNCHANGED],
  ["that has passed, under --empty", under({ empty: true }), "skip", UNCHANGED],
  ["under `test`", under({ command: "test" }), "build", { kind: "requested" }],
  ["under --force", under({ force: true }), "build", { kind: "forced", by: "--force" }],
  ["under --full-refresh", under({ fullRefresh: true }), "build", { kind: "forced", by: "--full-refresh" }],
  ["with a custom materialization", { isCustom: true }, "build", { kind: "custom audit" }],
  ["that has never run", { last: undefined }, "build", { kind: "never run" }],
  ["that was edited", { definition: "d2" }, "build", { kind: "check changed" }],
  ["that reads an unknown", { ...UNKNOWN, version: "" }, "build", LOADER],
  ["that failed", { last: { definition: "d1", dataVersion: "" } }, "build", { kind: "not passed" }],
  ["that cannot be rendered ahead", { isRendered: false, version: "" }, "build", { kind: "not passed" }],
  ["on other rows", { version: "v2" }, "build", { kind: "rows changed" }],
  ["on a pending input", { ...PENDING, version: "" }, "wait", WAITS],
  ["on a node that was just written", { written: "a" }, "build", { kind: "input built", input: "<a>" }],
  ["on one that will be", { ...PENDING, toBeWritten: "a" }, "build", { kind: "input built", input: "<a>" }],
  ["whose stored failures are there", { hasFailuresTable: true }, "skip", UNCHANGED],
  ["whose stored failures are gone", { hasFailuresTable: false }, "build", { kind: "failures not stored" }],
  [
    "under --store-failures",
    { hasFailuresTable: true, ...under({ storeFailures: true }) },
    "build",
    { kind: "failures not stored" },
  ],
  ["that opts out of --store-failures", under({ storeFailures: true }), "skip", UNCHANGED],
])("a check %s", (_name, changes, kind, reason) => {
  expect(decideCheck({ ...passed, ...changes })).toMatchObject({ kind, reasons: [reason] });
});

test("only a pass keeps its version, and the same outcome is not recorded twice", () => {
  expect(runRecordOf(passed, true, undefined)).toEqual(passed.last);
  expect(runRecordOf(passed, false, passed.last)).toEqual({ definition: "d1", dataVersion: "" });
  expect(runRecordOf(passed, true, passed.last)).toBeUndefined();
});

const asset = { ...shared, node: nodeOf("asset"), inputsHash: "in1", output: "file1" };
const made = { ...asset, last: { definition: "d1", dataVersion: assetVersion(asset, asset.inputs).version } };

test.each([
  ["whose file is up to date", {}, "skip", UNCHANGED],
  ["that is a task", { node: nodeOf("task") }, "build", { kind: "task" }],
  ["under --force", under({ force: true }), "build", { kind: "forced", by: "--force" }],
  [
    "that is never skipped",
    { node: nodeOf("asset", { skip_unchanged: false }) },
    "build",
    { kind: "forced", by: "skip_unchanged: false" },
  ],
  ["that is new", { last: undefined }, "build", { kind: "new" }],
  ["whose file is gone", { output: undefined }, "build", { kind: "file gone" }],
  ["that was edited", { definition: "d2" }, "build", { kind: "script changed" }],
  ["that reads an unknown", UNKNOWN, "build", LOADER],
  ["that read one", { last: { definition: "d1", dataVersion: "" } }, "build", { kind: "last run unversioned" }],
  ["whose file was edited", { output: "file2" }, "build", { kind: "file altered" }],
  ["on other rows", { inputsHash: "in2" }, "build", { kind: "inputs changed" }],
  ["on a pending input", { ...PENDING, inputsHash: "in2" }, "wait", WAITS],
])("a script %s", (_name, changes, kind, reason) => {
  expect(decideScript({ ...made, ...changes })).toMatchObject({ kind, reasons: [reason] });
});

test.each([
  ["a table outside its depends_on", asset, inputsOf({ other: "v1" }), { kind: "undeclared input", name: "<other>" }],
  ["a pending one", asset, PENDING.inputs, { kind: "undeclared input", name: "<a>" }],
  ["an unknown", asset, UNKNOWN.inputs, LOADER],
  ["an input that has no version", { ...asset, ...UNKNOWN }, inputsOf(), undefined],
])("an asset that queried %s has no version", (_name, facts, queried, unknown) => {
  expect(assetVersion(facts, queried)).toEqual({ version: "", unknown });
});

test.each([
  ["that writes", { cause: "write" }, "build", { kind: "render writes", message: "no" }],
  ["with a mistake", { cause: "other" }, "build", { kind: "render failed", message: "no" }],
  ["whose query fails on built parents", { pendingParents: [] }, "build", { kind: "render failed", message: "no" }],
  ["that queries a pending parent", {}, "wait", { kind: "queries pending", inputs: ["<a>"] }],
  ["that does so and is new", { isNew: true }, "build", { kind: "new" }],
])("a plan of a template %s", (_name, changes, kind, reason) => {
  const failure = { message: "no", cause: "query", pendingParents: ["a"], isNew: false, label, ...changes };
  expect(decideUnrendered(failure)).toMatchObject({ kind, reasons: [reason] });
});
