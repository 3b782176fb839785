// `openProject`, in this process, on real engines.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import type * as Api from "../../packages/workspace/src/library/api.ts";
import { engines, STAGED_BUNDLE } from "../support/engines.ts";
import { type Files, project } from "../support/project.ts";

const require = createRequire(import.meta.url);
const library = (engine: string): typeof Api => require(engine === "staged" ? STAGED_BUNDLE : "../../dist/whorl.cjs");
const { WhorlError } = library("sqlite");

const table = (sql: string) => `{{ config(materialized='table') }} ${sql}`;
const orders = (id: string) => ({ "models/orders.sql": table(`select cast(${id} as integer) as id`) });
const FILES: Files = {
  ...orders("1"),
  "models/total.sql": table("select cast(sum(id) * {{ var('rate', 10) }} as integer) as n from {{ ref('orders') }}"),
  "models/schema.yml": { models: [{ name: "orders", columns: [{ name: "id", data_tests: ["not_null"] }] }] },
};

async function shop(engine: string, files: Files = {}, options: Partial<Api.OpenOptions> = {}) {
  const p = project({ engine, files: { ...FILES, ...files } });
  const whorl = await library(engine).openProject({ projectDir: p.dir, env: {}, ...options });
  onTestFinished(() => whorl.close());
  const events: Api.WhorlEvent[] = [];
  return { ...p, whorl, events, onEvent: (event: Api.WhorlEvent) => void events.push(event) };
}

const statuses = ({ nodes }: Api.RunResult) => Object.fromEntries(nodes.map(({ node, status }) => [node.name, status]));
const actions = (plan: readonly Api.NodePlan[]) => plan.map(({ node, action }) => `${action} ${node.name}`);
const rejection = (promise: Promise<unknown>) =>
  promise.then(
    () => expect.unreachable("It did not reject."),
    (error) => error,
  );

describe.each(engines)("on %s", (engine) => {
  test("plan writes nothing, and build does what it said", async () => {
    const p = await shop(engine, {}, { vars: { rate: 7 } });
    const plan = await p.whorl.plan();
    expect(actions(plan)).toEqual(["build orders", "build not_null_orders_id", "build total"]);
    expect(plan[0].reasons).not.toEqual([]);
    expect(await p.contents(["orders"])).toEqual({ orders: null });

    const result = await p.whorl.build({ onEvent: p.onEvent });
    expect(result.status).toBe("success");
    expect(statuses(result)).toEqual({ orders: "success", not_null_orders_id: "pass", total: "success" });
    expect(await p.rows("total")).toEqual([[7]]);
    expect(JSON.parse(p.read("target/run_results.json")).metadata.invocation_id).toBe(result.invocationId);
    expect(p.events.filter(({ kind }) => kind !== "log")).toMatchObject([
      { kind: "began", total: 2 },
      { kind: "started", node: { id: "model.shop.orders", type: "model", file: "models/orders.sql" } },
      { kind: "finished", outcome: { status: "success" }, checks: [{ node: { type: "test" }, status: "pass" }] },
      { kind: "started", node: { name: "total", dependsOn: ["model.shop.orders"] } },
      { kind: "finished", outcome: { node: { name: "total" } }, checks: [] },
    ]);
  });

  test("an atomic build withholds a node that has no fault of its own", async () => {
    const p = await shop(engine, { ...orders("null"), "models/aside.sql": table("select 1 as id") });
    expect(statuses(await p.whorl.build({ atomic: true }))).toMatchObject({ aside: "withheld", orders: "withheld" });
    expect(await p.contents(["aside"])).toEqual({ aside: null });
  });

  test("an open project sees edited files, and lets the CLI build in between", async () => {
    const p = await shop(engine);
    await p.whorl.build();
    for (const _ of [1, 2]) expect(statuses(await p.whorl.build())).toMatchObject({ total: "unchanged" });
    p.write({ ...orders("2"), "models/more.sql": table("select n from {{ ref('total') }}") });
    expect(actions(await p.whorl.plan({ select: ["+total"], audits: false }))).toEqual(["build orders", "maybe total"]);
    await p.whorl.build();
    expect(await p.rows("more")).toEqual([[20]]);

    p.write(orders("3"));
    await p.ok("build --lock-timeout 0");
    expect(statuses(await p.whorl.build())).toMatchObject({ orders: "unchanged", more: "unchanged" });
    expect(await p.rows("more")).toEqual([[30]]);
  });

  test("rows that fail an audit are withheld, and retry goes on from there", async () => {
    const p = await shop(engine, { "models/other.sql": table("select 1 as id") });
    await p.whorl.build();
    p.write(orders("null"));
    const failed = await p.whorl.build();
    expect(failed.status).toBe("failed");
    expect(statuses(failed)).toMatchObject({ orders: "withheld", not_null_orders_id: "fail", total: "skipped" });
    const audit = failed.nodes.find(({ status }) => status === "fail");
    expect(await p.sql(String(audit?.error?.query))).toEqual([[null]]);
    expect(await p.rows("orders")).toEqual([[1]]);

    p.write(orders("4"));
    const retried = await p.whorl.retry();
    expect(statuses(retried)).toEqual({ orders: "success", not_null_orders_id: "pass", total: "success" });
    expect(await p.rows("total")).toEqual([[40]]);
    expect(await p.whorl.retry()).toMatchObject({ status: "success", nodes: [] });
  });

  test("a signal cancels the build, and the next call is not cancelled", async () => {
    const p = await shop(engine);
    const stop = new AbortController();
    const onEvent = ({ kind }: Api.WhorlEvent) => kind === "finished" && stop.abort();
    const result = await p.whorl.build({ signal: stop.signal, onEvent });
    expect([result.status, statuses(result).total]).toEqual(["cancelled", "skipped"]);
    expect(await p.contents(["orders", "total"])).toEqual({ orders: [[1]], total: null });
    expect(await rejection(p.whorl.plan({ signal: stop.signal }))).toMatchObject({ code: "CANCELLED" });
    expect(statuses(await p.whorl.retry())).toEqual({ total: "success" });
    expect(await p.rows("total")).toEqual([[10]]);
  });

  test("close cancels the calls under way, releases the warehouse, and refuses more", async () => {
    const p = await shop(engine);
    const first = p.whorl.build({ onEvent: ({ kind }) => kind === "finished" && p.whorl.close() });
    const second = p.whorl.build();
    expect([(await first).status, (await second).status]).toEqual(["cancelled", "cancelled"]);
    await p.whorl.close();
    expect((await p.ok("build --lock-timeout 0")).ran).toContain("total");
    expect(await rejection(p.whorl.build())).toMatchObject({ code: "CLOSED" });
  });

  test("calls that are made together run in turn", async () => {
    const p = await shop(engine, {}, { lockTimeout: 0 });
    const results = await Promise.all([p.whorl.build(), p.whorl.build()]);
    expect(results.map((result) => statuses(result).total)).toEqual(["success", "unchanged"]);
  });

  test("deferTo reads another target's relations", async () => {
    const p = await shop(engine, orders("{{ 5 if target.name == 'prod' else 1 }}"));
    await p.ok("build -t prod");
    await p.whorl.build({ select: ["total"], deferTo: "prod" });
    expect(await p.contents(["orders", "total"])).toEqual({ orders: null, total: [[50]] });
  });

  test("no event, result or error holds a secret", async () => {
    const [fromEnv, fromVars] = ["env-s3cret-value", "var-s3cret-value"];
    const say = `{% set s = var('DBT_ENV_SECRET_KEY') ~ ' ' ~ env_var('COPY') %}
      {% if execute %}{{ log(s, info=true) }}{{ log(s) }}{{ print(s) }}{% do exceptions.warn(s) %}{% endif %}`;
    const files = { "models/loud.sql": `${say} {% if execute %}{{ exceptions.raise_compiler_error(s) }}{% endif %}` };
    const options = { env: { DBT_ENV_SECRET_TOKEN: fromEnv, COPY: fromEnv }, vars: { DBT_ENV_SECRET_KEY: fromVars } };
    const p = await shop(engine, files, options);
    const [plan, result] = [await p.whorl.plan(), await p.whorl.build({ onEvent: p.onEvent })];
    p.write({ "models/loud.sql": "{{ ref(env_var('COPY')) }}" });
    const error = await rejection(p.whorl.build());

    const said = p.events.flatMap((event) => ("text" in event && event.text === "***** *****" ? event.kind : []));
    expect(new Set(said)).toEqual(new Set(["log", "warning"]));
    for (const each of [plan, result, p.events, [error.stack, error.hint, error.cause]]) {
      expect(JSON.stringify(each)).toContain("*****");
      expect(JSON.stringify(each)).not.toContain("s3cret");
    }
  });
});

test("list selects, and touches neither the warehouse nor the manifest", async () => {
  const p = await shop("sqlite");
  const nodes = await p.whorl.list({ select: ["+total"], exclude: ["resource_type:test"] });
  expect(nodes.map(({ id }) => id)).toEqual(["model.shop.orders", "model.shop.total"]);
  expect([String(p.outputs.dev.path), join(p.dir, "target/manifest.json")].filter(existsSync)).toEqual([]);
});

test("a project's faults reject with their codes and places, and it builds once they are mended", async () => {
  const p = await shop("sqlite", { "models/a.sql": "\nselect * from {{ ref('ordres') }}" });
  const error = await rejection(p.whorl.build());
  expect(error).toBeInstanceOf(WhorlError);
  expect([error.code, error.place]).toEqual(["UNKNOWN_REF", { file: "models/a.sql", line: 2 }]);
  expect(error.hint).toContain("orders");

  p.write({ "models/b.sql": "select * from {{ ref('gone') }}" });
  const { errors } = await rejection(p.whorl.plan());
  expect(errors.map((each) => each instanceof WhorlError && each.place?.file)).toEqual([
    "models/a.sql",
    "models/b.sql",
  ]);
  p.write({ "models/a.sql": null, "models/b.sql": null });
  expect((await p.whorl.build()).status).toBe("success");
});

test("openProject rejects a target that the profile lacks", async () => {
  const error = await rejection(shop("sqlite", {}, { target: "prdo" }));
  expect([error instanceof WhorlError, error.message]).toEqual([true, expect.stringContaining("prdo")]);
});

test.for([
  [{ selcet: ["orders"] }, "build() has no option 'selcet'."],
  [{ select: "orders" }, "The option 'select' must be an array of strings."],
  [{ select: [] }, "The option 'select' is empty."],
  [{ concurrency: 0 }, "The option 'concurrency' must be a whole number above 0."],
  [{ defer: true, deferTo: "prod" }, "--defer and --defer-to cannot be used together."],
  ["orders", "build() takes an object of options."],
])("the options %j are refused before anything is built", async ([options, message]) => {
  const p = await shop("sqlite");
  expect(await rejection(p.whorl.build(options as Api.RunOptions))).toMatchObject({ code: "BAD_USAGE", message });
  expect(existsSync(String(p.outputs.dev.path))).toBe(false);
});

test("a warning is an event, an error or nothing, as the rules say", async () => {
  const name = "NoNodesForSelectionCriteria";
  const select = ["orders", "nothing"];
  const warnings = async (options: Partial<Api.OpenOptions>) => {
    const p = await shop("sqlite", {}, options);
    await p.whorl.list({ select, onEvent: p.onEvent });
    return p.events.flatMap((event) => (event.kind === "warning" ? event.name : []));
  };
  expect(await warnings({})).toEqual([name]);
  expect(await warnings({ warnError: true, warnErrorOptions: { silence: [name] } })).toEqual([]);
  expect(await rejection(warnings({ warnError: true }))).toMatchObject({ code: "WARNING" });
});

test("an error in the listener cancels the build, and is what it rejects with", async () => {
  const p = await shop("sqlite");
  const mistake = new TypeError("in the listener");
  const onEvent = ({ kind }: Api.WhorlEvent) => {
    if (kind === "finished") throw mistake;
  };
  expect(await rejection(p.whorl.build({ onEvent }))).toBe(mistake);
  expect(await p.contents(["orders", "total"])).toEqual({ orders: [[1]], total: null });
  expect(statuses(await p.whorl.retry())).toEqual({ total: "success" });
});

test("plans and outcomes have effects, and a protected target needs `yes` to discard history", async () => {
  const ledger = (id: number) => ({
    "models/ledger.sql": `{{ config(materialized='incremental') }} select ${id} as id`,
  });
  const p = project({ engine: "sqlite", profile: { protected: true }, files: { ...ledger(1), ...orders("1") } });
  const whorl = await library("sqlite").openProject({ projectDir: p.dir, env: {} });
  onTestFinished(() => whorl.close());
  await whorl.build();
  p.write({ ...ledger(2), "models/orders.sql": null });
  expect(await whorl.plan()).toMatchObject([
    { node: { name: "ledger" }, effects: [{ kind: "keeps_old_rows", rows: 1 }] },
    { node: { id: "model.shop.orders" }, action: "skip", effects: [{ kind: "orphans", rows: 1 }] },
  ]);
  expect((await rejection(whorl.build({ fullRefresh: true }))).code).toBe("PROTECTED_TARGET");
  expect(await p.rows("ledger")).toEqual([[1]]);
  const { nodes } = await whorl.build({ fullRefresh: true, yes: true });
  expect(nodes[0].effects).toMatchObject([{ kind: "discards_history", rows: 1 }]);
  expect(await p.rows("ledger")).toEqual([[2]]);
});
