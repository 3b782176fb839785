// A node's line says how many rows it wrote.
import { describe, expect, test } from "vitest";
import { at, config, FEED, fed, incremental } from "../history/support.ts";
import { engines } from "../support/engines.ts";
import { table } from "./support.ts";

const COLUMNS = "id integer, seen timestamp, n integer";
const ALL = `select * from ${FEED}`;

/** By name, the count on each node's line. */
function counts(stdout: string) {
  const lines = stdout.matchAll(/^ +\d+\/\d+ +\w+ +([\w.]+) .*?(?:OK|WITHHELD) +[\d.]+s(?: +([\d,]+) rows?)?/gm);
  return Object.fromEntries([...lines].map(([, name, count]) => [name, count ?? "none"]));
}

describe.each(engines)("rows written on %s", (engine) => {
  test("each kind of node counts the rows of this run, and a view has none", async () => {
    const load = { name: "loaded", config: { load: { file: "rows.csv" } } };
    const p = await fed(engine, COLUMNS, {
      "seeds/seeded.csv": "id\n1\n2\n",
      "rows.csv": "id\n1\n2\n3\n4\n",
      "models/files.yml": { sources: [{ name: "files", schema: "{{ target.schema }}", tables: [load] }] },
      "models/whole.sql": table(ALL),
      "models/empty.sql": table(`${ALL} where id < 0`),
      "models/shown.sql": ALL,
      "models/added.sql": incremental({}, `${ALL} {{ 'where id > 3' if is_incremental() }}`),
      "models/daily.sql": incremental({ cursor: "seen", batch_size: "1d" }),
      "snapshots/kept.sql": `{% snapshot kept %}${config({ unique_key: "id", strategy: "check", check_cols: ["n"] })}${ALL}{% endsnapshot %}`,
    });
    await p.add([1, at(1), 0], [2, at(2), 0], [3, at(3), 0]);
    const first = await p.ok("build");
    expect(counts(first.stdout)).toEqual({
      ...{ seeded: "2", "files.loaded": "4", whole: "3", empty: "0", shown: "none" },
      ...{ added: "3", daily: "3", kept: "3" },
    });
    expect(first.results.whole.adapter_response.rows_affected).toBe(3);
    expect(first.stdout).toMatch(/ added {2}\(append\)/);
    expect(first.stdout).toMatch(/ daily {2}\(replace_window\)/);

    await p.add([4, at(4), 0]);
    // The cursor model writes its last day again.
    expect(counts((await p.ok("build")).stdout)).toMatchObject({ whole: "4", added: "1", daily: "2", kept: "1" });
  });

  test("a withheld node counts only the batches that went live", async () => {
    const columns = [{ name: "n", data_tests: ["not_null"] }];
    const p = await fed(engine, COLUMNS, {
      "models/whole.sql": table(ALL),
      "models/daily.sql": incremental({ cursor: "seen", batch_size: "1d" }),
      "models/audits.yml": { models: ["whole", "daily"].map((name) => ({ name, columns })) },
    });
    await p.add([1, at(1), 0], [2, at(2), 0], [3, at(3), null]);
    expect(counts((await p.run("build")).stdout)).toEqual({ whole: "none", daily: "2" });
    expect(await p.ids("daily")).toEqual([1, 2]);
  });
});
