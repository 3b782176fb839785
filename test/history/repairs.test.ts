// A finished window that is due to run again, where that would take rows from the table.
import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { at, config, FEED, fed, incremental, pasted } from "./support.ts";

const COLUMNS = "id integer, seen timestamp, n integer";
const CURSOR = { cursor: "seen" };
/** Two rows a day: 1 and 11, 2 and 12, and so on. */
const ROWS = [1, 2, 3, 4].flatMap((day) => [
  [day, at(day, 10), 0],
  [day + 10, at(day, 14), 0],
]);
const ALL = [1, 2, 3, 4, 11, 12, 13, 14];
const LATE = [20, at(2, 12), 0];

describe.each(usualEngines)("a window that would lose rows, on %s", (engine) => {
  test("stays after an edit that filters more, until the warning's command is run", async () => {
    const p = await fed(engine, COLUMNS, { "models/m.sql": incremental(CURSOR) });
    await p.add(...ROWS);
    await p.ok("build");
    p.write({ "models/m.sql": incremental(CURSOR, `select * from ${FEED} where id <> 12`) });
    await p.add(LATE);
    const { output } = await p.ok("build");
    expect([await p.ids("m"), output]).toEqual([ALL, expect.stringContaining("m lacks late rows")]);
    await p.ok(pasted(output));
    expect(await p.ids("m")).toEqual([1, 2, 3, 4, 11, 13, 14, 20]);
  });

  test.each([{}, { unique_key: "id" }])("stays once a joined table has lost a row: %o", async (key) => {
    const joined = `select f.* from ${FEED} f join {{ ref('users') }} u on u.id = f.id`;
    const users = (rest: string) => `${config({ materialized: "table" })}select id from ${FEED} ${rest}`;
    const p = await fed(engine, COLUMNS, {
      "models/m.sql": incremental({ ...CURSOR, ...key }, joined),
      "models/users.sql": users(""),
    });
    await p.add(...ROWS);
    await p.ok("build");
    p.write({ "models/users.sql": users("where id <> 12") });
    await p.add(LATE, [21, at(3, 12), 0]);
    expect((await p.ok("build")).output).toContain("m lacks late rows");
    expect(await p.ids("m")).toEqual([...ALL, 21]);
  });

  test("stays after an edit by hand, where a source with a data_version has dropped that day", async () => {
    const feed = { config: { data_version: "select max(id) from {{ this }}" } };
    const p = await fed(engine, COLUMNS, { "models/m.sql": incremental(CURSOR) }, { feed });
    await p.add(...ROWS);
    await p.ok("build");
    await p.sql("delete from @feed where id in (2, 12)", "update @m set n = 1 where id in (2, 3)");
    expect((await p.ok("build")).output).toContain("Something else has deleted or changed rows of m");
    expect([await p.ids("m"), await p.sql("select id from @m where n = 1")]).toEqual([ALL, [[2]]]);
  });

  test("runs where a key has only moved on, and behind a view with a load stamp", async () => {
    const p = await fed(engine, COLUMNS, {
      "models/m.sql": incremental({ ...CURSOR, unique_key: "id", incremental_strategy: "delete+insert" }),
      "models/stamped.sql": `select *, current_timestamp as stamp from ${FEED} where id <> 12`,
      "models/behind.sql": incremental(CURSOR, "select id, seen from {{ ref('stamped') }}"),
    });
    await p.add(...ROWS);
    await p.ok("build");
    await p.sql(`update @feed set seen = ${p.literal(at(5))} where id = 12`);
    await p.ok("build");
    await p.add(LATE);
    await p.ok("build");
    expect([await p.ids("m"), await p.ids("behind")]).toEqual([
      [...ALL, 20],
      [1, 2, 3, 4, 11, 13, 14, 20],
    ]);
  });

  test("follows rows that were erased from a history table above it, but not its oldest", async () => {
    const newer = "{% if is_incremental() %} where seen > (select max(seen) from {{ this }}) {% endif %}";
    const p = await fed(engine, COLUMNS, {
      "models/kept.sql": incremental({}, `select * from ${FEED} ${newer}`),
      "models/m.sql": incremental(CURSOR, "select * from {{ ref('kept') }}"),
    });
    await p.add(...ROWS);
    for (const _ of [1, 2]) await p.ok("build");
    await p.sql("delete from @kept where id in (1, 12)", "update @kept set n = null where id = 3");
    await p.ok("build");
    expect([await p.ids("m"), await p.sql("select id from @m where n is null")]).toEqual([
      [1, 2, 3, 4, 11, 13, 14],
      [[3]],
    ]);
  });
});
