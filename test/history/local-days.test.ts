// A cursor model that groups by a day of its own gets each day's whole input, and one with rows further off is refused.
import { describe, expect, test } from "vitest";
import { drivers } from "../support/engines.ts";
import { at, date, FEED, fed, incremental } from "./support.ts";

const COLUMNS = "id integer, seen timestamp, n integer";
const TIMED = { feed: { config: { event_time: "seen" } } };
const STRATEGIES = {
  plain: { cursor: "seen", batch_size: "1d" },
  merged: { cursor: "seen", incremental_strategy: "merge", unique_key: "seen" },
  keyed: { cursor: "seen", unique_key: "seen" },
  micro: { incremental_strategy: "microbatch", event_time: "seen", batch_size: "day", begin: "2025-02-27" },
};
const NAMES = Object.keys(STRATEGIES);
const ZONES: [string, number][] = [
  ["America/New_York", -5],
  ["Asia/Tokyo", 9],
];

function models(day: string, from = FEED) {
  const sql = `select ${day} as seen, sum(n) as n from ${from} group by 1`;
  const each = Object.entries(STRATEGIES).map(([name, settings]) => [`models/${name}.sql`, incremental(settings, sql)]);
  return { ...Object.fromEntries(each), "models/whole.sql": sql };
}

async function expectWhole(p: Awaited<ReturnType<typeof fed>>) {
  const whole = await p.rows("whole");
  for (const name of NAMES) expect(await p.rows(name), name).toEqual(whole);
}

describe.each(drivers)("local days on %s", (engine) => {
  const localDate = (zone: string, hours: number) =>
    ({
      sqlite: `date(seen, '${hours} hours')`,
      trino: `cast(with_timezone(seen, 'UTC') at time zone '${zone}' as date)`,
    })[engine as string] ?? `cast(seen at time zone 'UTC' at time zone '${zone}' as date)`;

  test.each(ZONES)("days in %s are whole after every build", async (zone, hours) => {
    const p = await fed(engine, COLUMNS, models(localDate(zone, hours)), TIMED);
    // The first two deliveries fall on the same date in every zone, so the third finds finished days to mend.
    for (const times of [[at(2)], [at(3)], [at(3, 2), at(3, 23), at(4)], [at(5, 1)], [at(7, 23)]]) {
      await p.add(...times.map((time) => [0, time, 1]));
      await p.ok("build");
      await expectWhole(p);
    }
    const others = await p.rows("plain");
    await p.sql("update @feed set n = 10");
    await p.ok(`build --start-cursor-ts ${date(4)} --end-cursor-ts ${date(4)}`);
    const day = async (name: string, is: string) =>
      p.sql(`select * from @${name} where cast(seen as varchar) ${is} '${date(4)}' order by 1`);
    for (const name of NAMES) expect(await day(name, "=")).toEqual(await day("whole", "="));
    expect(others).toEqual(expect.arrayContaining(await day("plain", "<>")));
    await p.ok("build --full-refresh");
    await expectWhole(p);
  });

  test("monthly totals in daily windows are refused under every strategy, and stay as they were", async () => {
    const month = engine === "sqlite" ? "date(seen, 'start of month')" : "date_trunc('month', seen)";
    const p = await fed(engine, COLUMNS, models(month), TIMED);
    await p.add([0, at(1), 1], [0, at(2), 1]);
    await p.ok("build");
    await expectWhole(p);
    await p.add([0, at(9), 1]);
    await p.run("build");
    const totals = async () => Promise.all(NAMES.map((name) => p.rows(name)));
    const before = await totals();
    await p.add([0, at(10), 1]);
    const { results } = await p.run("build");
    for (const name of NAMES) expect(results[name].message).toContain("outside its window");
    expect(await totals()).toEqual(before);
    for (const [[, total]] of before) expect(Number(total)).toBeGreaterThanOrEqual(2);
  });
});

describe.each(ZONES)("a session in %s", (zone) => {
  const zoned = (day: string) =>
    fed(
      "duckdb",
      COLUMNS,
      {
        ...models(day, "{{ ref('instants') }}"),
        "models/instants.sql": `{{ config(event_time='seen') }} select seen at time zone 'UTC' as seen, n from ${FEED}`,
      },
      { profile: { settings: { TimeZone: zone } } },
    );

  test.each(["cast(seen as date)", "date_trunc('day', seen)"])(
    "%s gives whole days, over a change of clocks",
    async (day) => {
      const p = await zoned(day);
      for (const time of [at(8, 16), at(9, 2), at(9, 16), at(10, 3), at(10, 4), at(13, 0)]) {
        await p.add([0, time, 1]);
        await p.ok("build");
        await expectWhole(p);
      }
    },
  );

  test("a date that is taken from the batch's bounds is no local day", async () => {
    const dated = (bound: string) =>
      `select date '{{ model.batch.${bound}.strftime("%Y-%m-%d") if model.batch else "${date(1)}" }}' as seen, sum(n) as n
       from {{ ref('instants') }} group by 1`;
    const p = await zoned("cast(seen as date)");
    p.write({
      "models/started.sql": incremental(STRATEGIES.micro, dated("event_time_start")),
      "models/ended.sql": incremental(STRATEGIES.micro, dated("event_time_end")),
    });
    await p.add([0, at(2), 1], [0, at(3), 2]);
    const { results } = await p.run("build -s instants started ended");
    expect((await p.rows("started")).map(String)).toEqual([`${date(2)},1`, `${date(3)},2`]);
    expect(results.ended.message).toContain("outside its window");
  });

  test("a model that is edited to take its date from the batch has local days no longer", async () => {
    const p = await zoned("cast(seen as date)");
    await p.add([0, at(2), 1], [0, at(3), 1]);
    await p.ok("build");
    const dated =
      "select cast({{ cursor_start() }} at time zone 'UTC' as date) as seen, sum(n) as n from {{ ref('instants') }} group by 1";
    p.write({ "models/plain.sql": incremental(STRATEGIES.plain, dated) });
    await p.add([0, at(4), 1]);
    await p.ok("build -s +plain whole");
    expect(await p.rows("plain")).toEqual(await p.rows("whole"));
  });

  test("a backfill reads a local date's whole input, though no batch has shown a row outside its window", async () => {
    const p = await zoned("cast(seen as date)");
    await p.add([0, at(2), 1], [0, at(9), 1]);
    await p.ok("build");
    await p.add([0, zone === "Asia/Tokyo" ? at(4, 20) : at(6, 2), 1]);
    await p.ok(`build --start-cursor-ts ${date(5)} --end-cursor-ts ${date(5)}`);
    await expectWhole(p);
  });
});
