import { setImmediate } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { Layout } from "../src/schedule/layout.ts";
import { type Postpone, schedule } from "../src/schedule/scheduler.ts";
import type { Unit } from "../src/schedule/unit-graph.ts";

const base = (id: string, parents: string[]) => ({ unique_id: id, name: id, depends_on: { nodes: parents } });
const model = (id: string, parents: string[] = [], materialized = "table") => ({
  ...{ ...base(id, parents), resource_type: "model", database: "db", config: { materialized }, whorl: {} },
});
const audit = (id: string, parents: string[], subject?: string) => ({
  ...{ ...base(id, parents), resource_type: "test", config: {}, whorl: { subject } },
});

function layoutOf(
  nodes: { unique_id: string }[],
  { without = [] as string[], gating = true, shown = {}, isAtomic = false } = {},
): Layout {
  const byId = new Map(nodes.map((node) => [node.unique_id, node]));
  const selected = new Set([...byId.keys()].filter((id) => !without.includes(id)));
  const selection = {
    project: { nodes: byId },
    selected,
    engine: { dialect: { traits: {} } },
    invocation: { waive: [] },
  };
  return new Layout(
    selection as never,
    gating ? { shown: new Map(Object.entries(shown)), writers: new Map(), isAtomic } : undefined,
  );
}

const nameOf = ({ members }: Unit) => members.map((node) => node.unique_id).join("+");

/** By unit, each audit with the nodes that it holds. */
const gatesOf = ({ graph }: Layout) =>
  Object.fromEntries(
    [...graph.units].map((unit) => [
      nameOf(unit),
      unit.audits.map(({ node, holds }) => `${node.name}: ${holds.toSorted()}`),
    ]),
  );

/** The units in the order of their starts. */
async function played(
  layout: Layout,
  concurrency = 1,
  step = (_name: string, _postpone: Postpone): unknown => undefined,
) {
  const started: string[] = [];
  await schedule(layout.graph, concurrency, async (unit, postpone) => {
    started.push(nameOf(unit));
    await step(nameOf(unit), postpone);
  });
  return started;
}

describe("the layout", () => {
  test("an audit gates its own node, which waits for the audit's other parent", async () => {
    const layout = layoutOf([model("a"), model("b"), audit("related", ["a", "b"], "a")]);
    expect(gatesOf(layout)).toEqual({ a: ["related: a"], b: [] });
    expect(await played(layout)).toEqual(["b", "a"]);
  });

  test("an audited view shares a unit with the tables that it shows and all between, and the rest wait for that", async () => {
    const tables = [model("a"), model("between", ["a"]), model("b", ["between"]), model("aside", ["a"])];
    const nodes = [...tables, model("v", ["a", "b"], "view"), audit("x", ["v"], "v")];
    const layout = layoutOf(nodes, { shown: { v: ["v", "a", "b"] } });
    expect(gatesOf(layout)).toEqual({ "a+between+b+v": ["x: a,b,v"], aside: [] });
    expect(await played(layout)).toEqual(["a+between+b+v", "aside"]);
  });

  test("a singular audit holds all its parents", () => {
    const layout = layoutOf([model("a"), model("b", ["a"]), model("c"), audit("sums", ["a", "b", "c"])]);
    expect(Object.values(gatesOf(layout))).toEqual([["sums: a,b,c"]]);
  });

  test("an audit that reads a node below its own holds both", () => {
    const layout = layoutOf([model("a"), model("b", ["a"]), audit("related", ["a", "b"], "a")]);
    expect(gatesOf(layout)).toEqual({ "a+b": ["related: a,b"] });
  });

  test("an atomic run is one unit, with the audits that hold nothing", () => {
    const nodes = [model("a"), model("b"), model("c"), audit("x", ["c"], "c")];
    expect(gatesOf(layoutOf(nodes, { without: ["c"], isAtomic: true }))).toEqual({ "a+b+c": ["x: "] });
  });

  test.each([{ without: ["a"] }, { gating: false }])("with %o, an audit gates nothing", (options) => {
    expect(gatesOf(layoutOf([model("a"), audit("x", ["a"], "a")], options))).toEqual({ a: [], x: [] });
  });
});

describe("the scheduler", () => {
  test("starts the head of the longest path first", async () => {
    const layout = layoutOf([model("a"), model("x"), model("y", ["x"]), model("z", ["y"])]);
    expect((await played(layout)).slice(0, 2)).toEqual(["x", "y"]);
  });

  test("runs as many as it may at once, and none before its parents are done", async () => {
    const roots = ["a", "b", "c", "d", "e"];
    const running = new Set<string>();
    const seen: string[][] = [];
    await played(layoutOf([...roots.map((id) => model(id)), model("last", roots)]), 3, async (name) => {
      seen.push([...running.add(name)]);
      await setImmediate();
      running.delete(name);
    });
    expect(Math.max(...seen.map((names) => names.length))).toBe(3);
    expect(seen.at(-1)).toEqual(["last"]);
  });

  test("a postponed unit runs again after what it waits for, and a wait that closes a cycle is refused", async () => {
    const answers: boolean[] = [];
    const layout = layoutOf([model("a"), model("child", ["a"]), model("b")]);
    const started = await played(layout, 1, (name, postpone) => {
      if (name !== "child") answers.push(postpone([name === "a" ? "b" : "child"]));
    });
    expect(started).toEqual(["a", "b", "a", "child"]);
    expect(answers).toEqual([true, false, false]);
  });

  test("after a step throws, those running end and no other starts", async () => {
    const ended: string[] = [];
    const layout = layoutOf([model("a"), model("b"), model("c", ["a", "b"]), model("d")]);
    const run = played(layout, 2, async (name) => {
      if (name === "a") throw new Error("broken");
      await setImmediate();
      ended.push(name);
    });
    await expect(run).rejects.toThrow("broken");
    expect(ended).toEqual(["b"]);
  });
});
