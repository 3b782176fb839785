// The layout and the critical path, over drawn graphs.
import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut } from "../browser/graph/layout.ts";
import { lastBuild } from "../src/last-build.ts";

const SEEDED = { seed: 11, numRuns: 150 };

/** Each node has a size, and parents among those before it. */
const graphs = fc
  .array(fc.tuple(fc.integer({ min: 1, max: 200 }), fc.array(fc.nat(), { maxLength: 3 })), {
    minLength: 1,
    maxLength: 25,
  })
  .map((nodes) =>
    nodes.map(([size, picks], at) => ({ size, parents: at ? [...new Set(picks.map((pick) => pick % at))] : [] })),
  );

test("boxes lie within the drawing and apart, and each wire runs rightwards from its port to its port", () => {
  const property = fc.property(graphs, (nodes) => {
    const wires = nodes.flatMap(({ parents }, to) => parents.map((from) => ({ from, to, fromPort: 1, toPort: 0 })));
    const { boxes, paths, width, height } = layOut(
      nodes.map(({ size }) => ({ width: size, height: size })),
      wires,
    );
    const meets = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    expect(boxes.filter((box) => boxes.some((other) => other !== box && meets(box, other)))).toEqual([]);
    expect(
      boxes.every((box) => box.x > 0 && box.y > 0 && box.x + box.width < width && box.y + box.height < height),
    ).toBe(true);
    for (const [at, wire] of wires.entries()) {
      const [from, to] = [boxes[wire.from], boxes[wire.to]];
      expect(to.x).toBeGreaterThan(from.x + from.width);
      expect(paths[at]).toMatch(new RegExp(`^M${from.x + from.width} ${from.y + 1}C.* ${to.x} ${to.y}$`));
    }
  });
  fc.assert(property, SEEDED);
});

test("two chains that are listed crosswise are drawn without a crossing", () => {
  const wires = [
    [0, 1],
    [0, 2],
    [1, 4],
    [2, 3],
  ].map(([from, to]) => ({ from, to, fromPort: 5, toPort: 5 }));
  const { boxes } = layOut(new Array(5).fill({ width: 10, height: 10 }), wires);
  expect(boxes[1].y < boxes[2].y).toBe(boxes[4].y < boxes[3].y);
});

/** The positions in `results` of the work on the path, and its time. */
function criticalPathOf(nodes: Map<string, object>, results: object[]) {
  const context = { project: { nodes }, positions: new Map([...nodes.keys()].map((id, at) => [id, at])), mask: String };
  const { work, criticalPath } = lastBuild(context, [{ builds: true, startedAt: 0, results }], () => true);
  const path = criticalPath.map((at) => work[at]);
  return { path: path.map(({ results: [first] }) => first), time: path.reduce((sum, { time }) => sum + time, 0) };
}

test("the critical path is the heaviest chain, also through nodes that did not run", () => {
  const property = fc.property(graphs, (nodes) => {
    const took = (at: number) => (nodes[at].size % 4 === 0 ? 0 : nodes[at].size);
    const ids = nodes.map((_, at) => `n${at}`);
    const entries = nodes.map(({ parents }, at) => [
      ids[at],
      { unique_id: ids[at], depends_on: { nodes: parents.map((each) => ids[each]) } },
    ]);
    const results = ids
      .map((id, at) => ({ id, status: "success", startedAt: 1000 * at, finishedAt: 1000 * at + took(at), worker: 1 }))
      .filter((_, at) => took(at) > 0);
    const critical = criticalPathOf(new Map(entries), results);
    const heaviest = (at: number): number => took(at) + Math.max(0, ...nodes[at].parents.map(heaviest));
    const isAbove = (upper: number, at: number) =>
      nodes[at].parents.some((each) => each === upper || isAbove(upper, each));
    const path = critical.path.map((at) => ids.indexOf(results[at].id));
    expect(critical.time).toBe(Math.max(...nodes.map((_, at) => heaviest(at))));
    expect(path.reduce((sum, at) => sum + took(at), 0)).toBe(critical.time);
    expect(path.slice(1).every((at, before) => isAbove(path[before], at))).toBe(true);
  });
  fc.assert(property, SEEDED);
});

test("a model's unit tests lie on the path before it, and its audit after it", () => {
  const listed = [
    ["seed", "seed", [], 0, 10],
    ["first", "unit_test", ["model"], 10, 30],
    ["second", "unit_test", ["model"], 30, 35],
    ["model", "model", ["seed"], 35, 42],
    ["audit", "test", ["model"], 42, 50],
  ] as const;
  const nodes = new Map(
    listed.map(([id, resource_type, nodes]) => [
      id,
      { unique_id: id, resource_type, depends_on: { nodes }, whorl: {} },
    ]),
  );
  const results = listed.map(([id, , , startedAt, finishedAt]) => ({ id, status: "success", startedAt, finishedAt }));
  expect(criticalPathOf(nodes, results)).toEqual({ path: [0, 1, 2, 3, 4], time: 50 });
});
