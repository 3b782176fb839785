// `run-operation --sql`.
import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";

describe.each(usualEngines)("on %s", (engine) => {
  test("it runs the rendered SQL, a retry runs it again, and the next build notices what it wrote", async () => {
    const p = project({ engine, files: { "models/a.sql": "{{ config(materialized='table') }} select 1 as n" } });
    const failed = await p.run(["run-operation", "--sql", "insert into {{ ref('a') }} values (2)"]);
    expect(failed).toMatchObject({
      code: 1,
      results: { inline_query: { unique_id: "sql_operation.shop.inline_query" } },
    });
    await p.ok("build --target-path elsewhere");
    await p.ok("retry");
    expect(await p.rows("a")).toEqual([[1], [2]]);
    await p.ok("build");
    expect(await p.rows("a")).toEqual([[1]]);
  });
});

test.each([
  [[], "needs a macro's name, or --sql"],
  [["m", "--sql", "select 1"], "not both"],
  [["--sql", "select 1", "--args", "{a: 1}"], "--args"],
  [["--sql", "select * from {{ ref('absent') }}"], "--sql:1"],
])("%j is refused", async (args, message) => {
  expect(await project().run(["run-operation", ...args])).toMatchObject({
    code: 2,
    output: expect.stringContaining(message),
  });
});
