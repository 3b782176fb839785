// The laws of selection, on random graphs.
import fc from "fast-check";
import { expect, test } from "vitest";
import { selectNodes } from "../src/index.ts";

const SIZE = 7;
const index = fc.nat(SIZE - 1);
const pairs = fc.array(fc.tuple(index, index), { maxLength: 10 });
const graphs = fc.record({ edges: pairs, audits: pairs });
const criteria = fc
  .tuple(fc.constantFrom("", "+", "1+"), index, fc.constantFrom("", "+", "+1"))
  .map(([before, at, after]) => `${before}m${at}${after}`);

function selector({ edges, audits }) {
  const node = (type, name, parents) => [
    `${type}.p.${name}`,
    {
      resource_type: type,
      fqn: ["p", name],
      version: null,
      depends_on: { nodes: [...new Set(parents)].map((at) => `model.p.m${at}`) },
    },
  ];
  const parentsOf = (child) => edges.filter(([from, to]) => to === child && from < to).map(([from]) => from);
  const nodes = new Map([
    ...Array.from({ length: SIZE }, (_, at) => node("model", `m${at}`, parentsOf(at))),
    ...audits.map((parents, at) => node("test", `t${at}`, parents)),
  ]);
  const select = (typed, more = {}) => {
    const usual = { exclude: [], resourceTypes: [], excludeResourceTypes: [], indirectSelection: "eager" };
    const options = { ...usual, select: [typed], ...more };
    return selectNodes({ project: { nodes, selectors: {} }, options, types: ["model", "test"], emit: () => {} });
  };
  return { nodes, select };
}

const check = (law) => fc.assert(fc.property(graphs, criteria, criteria, law), { seed: 11, numRuns: 200 });

test("a space unites, a comma intersects, and --exclude subtracts", () => {
  check((graph, a, b) => {
    const { select } = selector(graph);
    const [left, right] = [[...select(a)], select(b)];
    expect(select(`${a} ${b}`)).toEqual(new Set([...left, ...right]));
    expect(select(`${a},${b}`)).toEqual(new Set(left.filter((id) => right.has(id))));
    expect(select(a, { exclude: [b] })).toEqual(new Set(left.filter((id) => !right.has(id))));
  });
});

test("each mode of indirect selection takes all that a stricter one does", () => {
  check((graph, a, b) => {
    const { select } = selector(graph);
    const modes = ["empty", "cautious", "buildable", "eager"];
    const sets = modes.map((indirectSelection) => [...select(`${a} ${b}`, { indirectSelection })]);
    for (let at = 1; at < sets.length; at++) expect(sets[at]).toEqual(expect.arrayContaining(sets[at - 1]));
  });
});

test("cautious takes exactly the audits whose parents are all selected, by whichever part", () => {
  check((graph, a, b) => {
    const { nodes, select } = selector(graph);
    const typed = `${a} ${b}`.replace(/\+1?(?= |$)/g, "");
    const selected = select(typed, { indirectSelection: "cautious" });
    for (const [id, node] of nodes) {
      if (node.resource_type === "test")
        expect(selected.has(id)).toBe(node.depends_on.nodes.every((each) => selected.has(each)));
    }
  });
});

test("@ leaves no selected model without its parents", () => {
  check((graph, a) => {
    const { nodes, select } = selector(graph);
    const selected = select(`@${/m\d/.exec(a)}`, { resourceTypes: ["model"] });
    expect(selected.size).toBeGreaterThan(0);
    expect([...selected].flatMap((id) => nodes.get(id).depends_on.nodes).filter((id) => !selected.has(id))).toEqual([]);
  });
});
