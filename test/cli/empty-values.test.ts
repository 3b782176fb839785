// A script passes a variable that may be empty as a flag's value.
import { expect, test } from "vitest";
import { project } from "../support/project.ts";

test("an empty --exclude may stand beside --selector, and any other is refused", async () => {
  const selectors = [{ name: "first", definition: "fqn:a" }];
  const files = { "models/a.sql": "select 1 as n", "models/b.sql": "select 2 as n", "selectors.yml": { selectors } };
  const p = project({ engine: "sqlite", files });
  const run = (excluded: string) => p.run(["run", "--selector", "first", "--exclude", excluded]);
  expect(await run("a")).toMatchObject({ code: 2, stderr: expect.stringContaining("not both") });
  expect(await run("")).toMatchObject({ code: 0, ran: ["a"] });
});
