// Run history, deployed projects and the stored invocation of format 1 open whole.
import { expect, test } from "vitest";
import { storedHome } from "./stored.ts";

test("the runs are listed with their steps' output, and new ones follow them", async () => {
  const p = storedHome();
  const listed = async () =>
    JSON.parse((await p.ok("runs --json")).stdout).map(({ id, name, status }) => `${id} ${name} ${status}`);
  expect(await listed()).toEqual(["3 building error", "2 checking success", "1 shipped success"]);
  expect((await p.ok("runs show 3")).stdout).toMatch(/Step 4 failed.*scaled/s);
  await p.ok("job run checking");
  expect((await listed())[0]).toBe("4 checking success");
});

test("a deployed project runs with its stored arguments, and takes a new version", async () => {
  const p = storedHome();
  expect((await p.ok("execute shipped")).output).toMatch(/^(?!.*scaled).*aside/s);
  await p.ok("project deploy shipped");
  expect((await p.ok("project list")).stdout).toMatch(/shipped +v?2/);
});

test("retry replays the stored invocation, with its vars, on the node that failed", async () => {
  const p = storedHome();
  await p.sql("create table arrivals as select 2 as n");
  expect((await p.ok("retry")).ran).toEqual(["scaled"]);
  expect(await p.rows("scaled")).toEqual([[3]]);
});

test("job retry takes up a failed run, though none of its settings were kept", async () => {
  const p = storedHome();
  await p.sql("create table arrivals as select 2 as n");
  const { output } = await p.ok("job retry building");
  expect(output).toContain("It goes on with the nodes that it left unfinished.");
  expect(await p.rows("scaled")).toHaveLength(1);
});
