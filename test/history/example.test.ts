import { expect, test } from "vitest";
import { project } from "../support/project.ts";

test("examples/weblog does what its README says", async () => {
  const p = project({ engine: "sqlite", from: "examples/weblog" });
  const slow = async () => (await p.rows("daily_traffic")).map((row) => row[2]);
  const [first, edited, plan, backfill, last] = [...p.read("README.md").matchAll(/`whorl ([^`]+)`/g)].map(
    ([, args]) => args,
  );
  expect((await p.ok(first)).output).toContain("6/6");
  p.write({ "dbt_project.yml": p.read("dbt_project.yml").replace("500", "300") });
  await p.ok(edited);
  expect(await slow()).toEqual([0, 0, 1, 0, 1, 0]);
  expect((await p.ok(plan)).output).toContain("[2025-03-02, 2025-03-04)");
  await p.ok(backfill);
  await p.ok(last);
  expect(await slow()).toEqual([0, 1, 2, 0, 1, 0]);
});
