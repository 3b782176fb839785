// `selector:NAME`, on the command line and in selectors.yml.
import { expect, test } from "vitest";
import { project } from "../support/project.ts";

const SELECTORS = {
  later: { union: ["selector:only_[ab]", "d"] },
  only_a: "a",
  only_b: "b",
  untested: { union: ["a", { exclude: ["test_name:not_null"] }] },
  below: { method: "selector", value: "only_b", children: true, exclude: ["b"] },
  round: "selector:about",
  about: { union: ["a", "selector:round"] },
  // Each level doubles the uses of the one before.
  ...Object.fromEntries(
    Array.from({ length: 40 }, (_, n) => [`l${n + 1}`, { union: [`selector:l${n}`, `selector:l${n}`] }]),
  ),
  l0: "d",
};

test("it combines with operators, wildcards and other selectors, and refuses a circle", async () => {
  const p = project({
    files: {
      "models/a.sql": "select 1 as n",
      "models/b.sql": "select * from {{ ref('a') }}",
      "models/c.sql": "select * from {{ ref('b') }}",
      "models/d.sql": "select 1 as n",
      "models/a.yml": { models: [{ name: "a", columns: [{ name: "n", data_tests: ["not_null"] }] }] },
      "selectors.yml": { selectors: Object.entries(SELECTORS).map(([name, definition]) => ({ name, definition })) },
    },
  });
  const expected = {
    "-s selector:only_a": "a not_null_a_n",
    "-s selector:only_a --indirect-selection empty": "a",
    "-s 1+selector:only_b+": "a b c",
    "-s selector:only_*,selector:only_b d": "b d",
    "-s selector:later --exclude selector:only_a": "b d",
    "-s selector:untested": "a",
    "--selector below": "c",
    "--selector l40": "d",
  };
  for (const [args, names] of Object.entries(expected))
    expect((await p.ok(`ls --output name ${args}`)).stdout.trim().replaceAll("\n", " "), args).toBe(names);
  expect(await p.run("ls -s selector:round")).toMatchObject({
    code: 2,
    output: expect.stringContaining("round → about → round"),
  });
  expect(await p.run("ls -s selector:onlya")).toMatchObject({ code: 2, output: expect.stringContaining("'only_a'") });
});
