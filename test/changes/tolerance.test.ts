// `diff --tolerance`: fractions that are close count as equal, with a key and without.
import { describe, expect, test } from "vitest";
import { drivers } from "../support/engines.ts";
import { project } from "../support/project.ts";

/** id, kind, x, y. The third differs by much, the fourth in a whole number, and the fifth in a null. */
const BEFORE = ["1, 1, 1.0, 9.0", "2, 1, 1.0002, 5.0", "3, 1, 1000.0, 1.0", "4, 1, 7.0, 7.0", "5, 1, null, 2.0"];
const AFTER = ["1, 1, 1.0003, 9.0", "2, 1, 1.0001, 5.0", "3, 1, 1000.5, 1.0", "4, 2, 7.0, 7.0", "5, 1, 0.0, 2.0"];
/** A run of close values, whose ends are not close. */
const CHAIN = { before: ["6, 9, 3.0, 0.0"], after: ["6, 9, 3.0018, 0.0", "7, 9, 3.0009, 0.0", "8, 9, 0.5, 0.0"] };

describe.each(drivers)("diff --tolerance on %s", (engine) => {
  test("only what is further apart differs", async () => {
    const float = engine === "sqlite" ? "real" : "double precision";
    const query = (rows: string[]) =>
      rows
        .map((row) => row.split(", "))
        .map(([id, kind, x, y]) => `select ${id} as id, ${kind} as kind, cast(${x} as ${float}) as x, ${y} as y`)
        .join(" union all ");
    const [before, after] = [query([...BEFORE, ...CHAIN.before]), query([...AFTER, ...CHAIN.after])];
    const sql = `{% if target.name == 'prod' %}${before}{% else %}${after}{% endif %}`;
    const p = project({ engine, files: { "models/t.sql": sql } });
    await p.ok("build -t prod");
    await p.ok("build");
    const counts = async (args: string) => {
      const { rows } = JSON.parse((await p.ok(`diff --against prod --output json ${args}`)).stdout).nodes[0];
      return [rows.added, rows.removed, rows.changed];
    };
    expect(await counts("--key id")).toEqual([2, 0, 6]);
    expect(await counts("--key id --tolerance 0.001")).toEqual([2, 0, 4]);
    expect(await counts("--key id --tolerance 0.1%")).toEqual([2, 0, 2]);
    expect(await counts("--key id --tolerance 5")).toEqual([2, 0, 2]);
    expect(await counts("--ignore id")).toEqual([8, 6, 0]);
    expect(await counts("--ignore id --tolerance 1e-3")).toEqual([5, 3, 0]);
    expect(await counts("--ignore id,kind --tolerance 0.1%")).toEqual([3, 1, 0]);
    expect(await p.run("diff --against prod --tolerance close")).toMatchObject({ code: 2 });
  });
});
