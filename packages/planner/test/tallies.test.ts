// Tallies against the rows that they stand for.
import fc from "fast-check";
import { expect, test } from "vitest";
import { hasOnlyGained } from "../src/cursor/growth.ts";
import { byGrain, coarsened, differencesBetween, NO_TOTALS, storedTallies, talliesIn, totalOf } from "../src/index.ts";

const ONE = { months: 0, steps: 1n };
const hashOf = (id: number) => BigInt.asIntN(64, BigInt(id + 1) ** 11n * 0x9e3779b97f4a7c15n) >> 3n;
const rowAt = (at: bigint, id: number) => ({ least: at, greatest: at, rows: 1, sum: hashOf(id) });
const talliesOf = (ranges) => ({ shape: "", ranges: byGrain(ONE, ranges), nulls: NO_TOTALS });

test("a small window has only gained rows exactly when it has more, and all that it had", () => {
  const ids = fc.array(fc.integer({ min: 100, max: 112 }), { maxLength: 8 });
  const property = fc.property(ids, ids, ids, (kept, removed, added) => {
    const [before, now] = [
      [...kept, ...removed],
      [...kept, ...added],
    ];
    const [earlier, later] = [before, now].map((all) => talliesOf(all.map((id) => rowAt(0n, id))));
    const count = (all: number[], id: number) => all.filter((each) => each === id).length;
    const keepsAll = before.every((id) => count(now, id) >= count(before, id));
    const [change] = differencesBetween(ONE, earlier, later);
    if (keepsAll && now.length === before.length) expect(change).toBeUndefined();
    else expect(hasOnlyGained({ ...change, hashes: now.map(hashOf) })).toBe(keepsAll);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("stored tallies are few, lose no row, and place a new one", () => {
  const property = fc.property(fc.integer({ min: 1, max: 3000 }), fc.nat(3000), (length, place) => {
    const rows = [...Array.from({ length }, (_, at) => rowAt(BigInt(at * 2 - 50), at)), rowAt(2n ** 62n, 0)];
    const stored = talliesIn(storedTallies(talliesOf(rows), "id", 0), "id");
    expect(stored?.ranges).toEqual(coarsened(talliesOf(rows)).ranges);
    expect(stored?.ranges.length).toBeLessThanOrEqual(500);
    expect(totalOf(stored?.ranges)).toEqual(totalOf(rows));
    const late = BigInt(place * 2 - 49);
    const [change, other] = differencesBetween(ONE, stored, talliesOf([...rows, rowAt(late, 7)]));
    expect([other, hasOnlyGained(change)]).toEqual([undefined, true]);
    expect(
      change.window.start <= late && late < change.window.end && change.window.end - change.window.start < 200n,
    ).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});
