// Under any mix of late rows, deletions in the source and damage, no history is lost, and no row is missing without a word.
import fc from "fast-check";
import { expect, test } from "vitest";
import { drivers, TIME_FOR_A_RUN } from "../support/engines.ts";
import { at, date, fed, incremental } from "./support.ts";

const RUNS = Number(process.env.WHORL_TEST_RUNS ?? 2);
const DAYS = [2, 3, 4, 5];
const MODELS = {
  "models/whole.sql": incremental({ cursor: "seen" }),
  "models/keyed.sql": incremental({ cursor: "seen", batch_size: "1d", unique_key: "id" }),
};
const NAMES = ["whole", "keyed"];

const day = fc.constantFrom(...DAYS);
const edit = fc.record({ kind: fc.constantFrom("late", "late", "forget", "delete", "update"), day, pick: fc.nat(9) });
const round = fc.record({
  edits: fc.array(edit, { minLength: 1, maxLength: 3 }),
  flag: fc.constantFrom("", " --force", " --verify"),
});

test.each(drivers)("any late rows and damage on %s", { timeout: TIME_FOR_A_RUN * RUNS }, async (engine) => {
  const history = fc.asyncProperty(fc.array(round, { minLength: 4, maxLength: 5 }), async (rounds) => {
    const p = await fed(engine, "id integer, seen timestamp, n integer", MODELS);
    // A row's id tells its day, and its hour.
    const idsOf = (on: number, count: number) => Array.from({ length: count }, (_, hour) => on * 100 + hour);
    const rowOf = (id: number) => [id, at(Math.floor(id / 100), id % 100), 0];
    const counts = new Map([1, ...DAYS, 9].map((on) => [on, 2]));
    const source = new Set([...counts].flatMap(([on, count]) => idsOf(on, count)));
    await p.add(...[...source].map(rowOf));
    await p.ok("build");
    const held = new Set(source);
    const thinned = new Set<number>();
    let said = "";
    for (const { edits, flag } of rounds) {
      for (const { kind, day: on, pick } of edits) {
        const count = counts.get(on) ?? 0;
        const id = on * 100 + (kind === "late" ? count : pick % count);
        if (kind === "late") {
          counts.set(on, count + 1);
          source.add(id);
          await p.add(rowOf(id));
        } else if (kind === "forget" && source.delete(id)) {
          thinned.add(on);
          await p.sql(`delete from @feed where id = ${id}`);
        } else if (kind !== "forget") {
          if (kind === "delete") held.delete(id);
          await p.sql(
            ...NAMES.map(
              (name) => `${kind === "delete" ? `delete from @${name}` : `update @${name} set n = 1`} where id = ${id}`,
            ),
          );
        }
      }
      said += (await p.ok(`build${flag}`)).output;
      const [rows, others] = [await p.rows("whole"), await p.rows("keyed")];
      const ids = rows.map(([id]) => Number(id));
      expect(others).toEqual(rows);
      expect(ids).toEqual(expect.arrayContaining([...held]));
      for (const id of ids) held.add(id);
      for (const on of DAYS) {
        const isOfDay = (id: unknown) => Math.floor(Number(id) / 100) === on;
        const wanted = [...source].filter(isOfDay);
        if (!thinned.has(on))
          expect(rows.filter(([id]) => isOfDay(id)).map(([id, , n]) => [id, n])).toEqual(wanted.map((id) => [id, 0]));
        const warned = [...said.matchAll(/select whole --start-cursor-ts (\S+) --end-cursor-ts (\S+)/g)];
        const isWarned = warned.some(([, from, to]) => from <= date(on) && date(on) <= to);
        expect(isWarned || wanted.every((id) => ids.includes(id)), `day ${on}: ${said}`).toBe(true);
      }
    }
  });
  await fc.assert(history, { seed: 3, numRuns: RUNS, endOnFailure: true });
});
