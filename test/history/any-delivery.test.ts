// Any deliveries to a source that forgets, in any zone, with backfills and replays between them, lose no row and no total.
import fc from "fast-check";
import { expect, test } from "vitest";
import { TIME_FOR_A_RUN, usualEngines } from "../support/engines.ts";
import { date, FEED, fed, incremental } from "./support.ts";

const RUNS = Number(process.env.WHORL_TEST_RUNS ?? 2);
const MICROBATCH = { incremental_strategy: "microbatch", event_time: "seen", batch_size: "day", begin: date(1) };
const STRATEGIES = {
  plain: () => ({ cursor: "seen", replay_on_change: "full" }),
  batched: () => ({ cursor: "seen", batch_size: "1d", lookback: "1d", replay_on_change: "3d" }),
  merged: (key: string) => ({ cursor: "seen", incremental_strategy: "merge", unique_key: key }),
  micro: (key: string) => ({ ...MICROBATCH, unique_key: key }),
};

const turn = fc.record({
  /** The hours between the new rows. */
  gaps: fc.array(fc.constantFrom(1, 2, 3, 5, 9, 30), { minLength: 1, maxLength: 3 }),
  /** How many hours of its old rows the source keeps. */
  keeps: fc.constantFrom(Infinity, Infinity, Infinity, 0, 0, 4, 30),
  isEdit: fc.constantFrom(false, false, false, true),
  backfill: fc.option(fc.record({ from: fc.integer({ min: 2, max: 6 }), days: fc.nat(3) }), { freq: 2 }),
});

/** A row's id is its hour, counted from 3 March. */
const timeAt = (hour: number) => new Date(Date.UTC(2025, 2, 3, hour)).toISOString().slice(0, 19).replace("T", " ");

function models(engine: string, zone: number): Record<string, string> {
  const local = engine === "sqlite" ? `datetime(seen, '${zone} hours')` : `seen + interval '${zone}' hour`;
  const totals = (time: string, from: string) =>
    `select ${engine === "sqlite" ? `date(${time})` : `cast(${time} as date)`} as seen, count(*) as n, {{ var('edit') }} as edit from ${from} group by 1`;
  const rows = `select id, ${local} as seen, {{ var('edit') }} as edit from ${FEED}`;
  return Object.fromEntries([
    ["child", incremental({ cursor: "seen" }, totals("seen", "{{ ref('rows_batched') }}"))],
    ...Object.entries(STRATEGIES).flatMap(([name, settings]) => [
      [`rows_${name}`, incremental(settings("id"), rows)],
      [`days_${name}`, incremental(settings("seen"), totals(local, FEED))],
    ]),
  ]);
}

test.each(usualEngines)("any deliveries on %s lose nothing", { timeout: TIME_FOR_A_RUN * RUNS }, async (engine) => {
  const story = fc.tuple(fc.constantFrom(0, -5, 9), fc.array(turn, { minLength: 6, maxLength: 6 }));
  const property = fc.asyncProperty(story, async ([zone, turns]) => {
    const all = models(engine, zone);
    const files = Object.fromEntries(Object.entries(all).map(([name, sql]) => [`models/${name}.sql`, sql]));
    const p = await fed(engine, "id integer, seen timestamp", files, { feed: { config: { event_time: "seen" } } });
    const dayOf = (hour: number) => timeAt(hour + zone).slice(0, 10);
    const hours: number[] = [];
    let held: number[] = [];
    let edits = 0;
    let before: Awaited<ReturnType<typeof p.contents>> = {};
    /** The days that had a total when the source last dropped a row. whorl cannot always tell that they lost none. */
    let doubtful: string[] = [];

    async function build(...flags: string[]) {
      await p.ok(["build", "--vars", `{edit: ${edits}}`, ...flags]);
      const tables = await p.contents(Object.keys(all));
      const days = [...new Set(hours.map(dayOf))];
      for (const name of Object.keys(all)) {
        const rows = tables[name] ?? [];
        expect(
          rows.map(([first]) => first),
          name,
        ).toEqual(name.startsWith("rows") ? hours : days);
        if (name.startsWith("rows")) continue;
        for (const [at, day] of days.entries()) {
          const own = hours.filter((hour) => dayOf(hour) === day);
          const [total, kept] = [rows[at][1], before[name]?.[at]?.[1]].map(Number);
          if (name === "child" || !doubtful.includes(day)) expect(total, `${name} ${day}`).toBe(own.length);
          else expect(held.includes(own[0]) ? [kept, own.length] : [kept], `${name} ${day}`).toContain(total);
        }
      }
      before = tables;
    }

    for (const { gaps, keeps, isEdit, backfill } of turns) {
      const staying = held.filter((hour) => hour > (hours.at(-1) ?? 0) - keeps);
      if (staying.length < held.length) doubtful = hours.map(dayOf);
      for (const gap of gaps) hours.push((hours.at(-1) ?? 0) + gap);
      held = [...staying, ...hours.slice(-gaps.length)];
      if (isEdit) edits++;
      await p.set(...held.map((hour) => [hour, timeAt(hour)]));
      await build();
      if (backfill)
        await build("--start-cursor-ts", date(backfill.from), "--end-cursor-ts", date(backfill.from + backfill.days));
    }
  });
  await fc.assert(property, { seed: 14, numRuns: RUNS, endOnFailure: true });
});
