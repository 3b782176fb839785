// `ls` against the answers that dbt-core 1.11 gave for the same arguments.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, root } from "../support/project.ts";

const cases = readFileSync(join(root, "test/conformance/data/selectors.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(["bookshop", "catalog"])("every recorded selection in %s", async (name) => {
  const p = project({ from: `test/conformance/data/${name}` });
  const own = cases.filter((each) => each.project === name);
  expect(own.length).toBeGreaterThan(60);
  for (const { args, expect: ids, error } of own) {
    const { code, stdout } = await p.run(["ls", ...args, "--output", "json", "--output-keys", "unique_id"]);
    const listed = stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line).unique_id);
    expect.soft({ code, listed }, args.join(" ")).toEqual({ code: error ? 2 : 0, listed: ids ?? [] });
  }
});
