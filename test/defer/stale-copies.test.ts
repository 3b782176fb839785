// Ancestors that are deferred to a target whose copy of them was built before an edit.
import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { table } from "../support/shop.ts";

const files = {
  "models/parent.sql": table("select 1 as v"),
  "models/middle.sql": table("select v from {{ ref('parent') }}"),
  "models/aside.sql": table("select 10 as w"),
  "models/child.sql": table("select v + w as total from {{ ref('middle') }} cross join {{ ref('aside') }}"),
};
const CHILD = "-s child --defer-to prod";

describe.each(usualEngines)("an edited ancestor that is deferred, on %s", (engine) => {
  async function edited() {
    const p = project({ engine, files });
    await p.ok("build --target prod");
    expect((await p.ok(`build ${CHILD}`)).output).not.toContain("Stale");
    p.write({ "models/parent.sql": table("select 2 as v") });
    return p;
  }

  test("is named, with those between, by plan and by build", async () => {
    const p = await edited();
    const plan = JSON.parse((await p.ok(`plan ${CHILD} --output json`)).stdout);
    expect(plan.stale_upstreams.map(({ name }) => name)).toEqual(["parent", "middle"]);
    const { output } = await p.ok(`build ${CHILD}`);
    expect(output).toMatch(
      /Stale upstreams, not selected: parent \(it is read from prod.*middle .*--include-stale-upstreams/,
    );
    expect(await p.rows("child")).toEqual([[11]]);
  });

  test("is built here under --include-stale-upstreams, while the others stay deferred", async () => {
    const p = await edited();
    expect((await p.ok(`build ${CHILD} --include-stale-upstreams`)).ran).toEqual(["child", "middle", "parent"]);
    expect(await p.contents(["child", "aside", "prod.parent"])).toEqual({
      child: [[12]],
      aside: null,
      "prod.parent": [[1]],
    });
    const again = await p.ok(`build ${CHILD} --include-stale-upstreams`);
    expect([again.ran, again.output.includes("Stale")]).toEqual([[], false]);
  });

  test("is not deferred again by a retry", async () => {
    const p = await edited();
    p.write({ "models/child.sql": `${files["models/child.sql"]} where nonesuch` });
    expect((await p.run(`build ${CHILD} --include-stale-upstreams`)).code).toBe(1);
    p.write({ "models/child.sql": files["models/child.sql"] });
    await p.ok("retry");
    expect(await p.rows("child")).toEqual([[12]]);
  });
});
