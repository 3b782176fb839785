// A role that may not read another target's state is told of every grant that it lacks, at once.
import { describe, expect, test } from "vitest";
import { incremental } from "../history/support.ts";
import { engines } from "../support/engines.ts";
import { project } from "../support/project.ts";

describe.runIf(engines.includes("postgres"))("on postgres", () => {
  test("the statements in the error are all that a rehearsal needs", async () => {
    const grants = { select: ["analyst"] };
    const p = project({
      engine: "postgres",
      files: {
        "models/feed.sql": "{{ config(materialized='table', grants={'select': ['analyst']}) }} select 1 as id",
        "models/ledger.sql": incremental(
          { schema: "marts", grants, cursor: "id", cursor_type: "integer" },
          "select * from {{ ref('feed') }}",
        ),
      },
    });
    await p.ok("build -t prod");
    const dev = { ...p.outputs.dev, user: "analyst" };
    p.write({ "profiles.yml": { shop: { target: "dev", outputs: { ...p.outputs, dev } } } });
    const statements = async (args: string) =>
      (await p.run(`${args} --defer-to prod`)).output.match(/grant .*;/g) ?? [];

    const needed = await statements("build -s state:modified+");
    const [prod, marts] = [p.schemas.prod, `${p.schemas.prod}_marts`];
    expect(needed.map((sql) => sql.replaceAll(/"warehouse"\.|"/g, ""))).toEqual([
      `grant usage on schema ${prod} to analyst;`,
      `grant usage on schema ${marts} to analyst;`,
      `grant select on ${prod}._whorl_fingerprints to analyst;`,
      `grant select on ${marts}._whorl_fingerprints to analyst;`,
      `grant select on ${marts}._whorl_windows to analyst;`,
    ]);
    expect(await statements("build -s ledger --clone-incrementals")).toEqual(needed);
    await p.sql(...needed);
    expect((await p.ok("build -s ledger --defer-to prod --clone-incrementals")).output).toContain("starts from a copy");
  });
});
