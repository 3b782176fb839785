import fc from "fast-check";
import { expect, test } from "vitest";
import {
  cursorSettings,
  finishedWindows,
  intersect,
  overridesOf,
  parsePosition,
  positionText,
  scheduleOf,
  subtract,
  supersededEntries,
  unite,
  type Window,
  writtenSince,
} from "../src/index.ts";

const window = fc.tuple(fc.bigInt(0n, 20n), fc.bigInt(0n, 20n)).map(([start, end]) => ({ start, end }));
const POINTS = Array.from({ length: 21 }, (_, at) => BigInt(at));
const holds = (set: readonly Window[], point: bigint) => set.some(({ start, end }) => start <= point && point < end);

test("sets of windows hold the points that they should", () => {
  const property = fc.property(fc.array(window), fc.array(window), (first, second) => {
    const [a, b] = [unite(first), unite(second)];
    for (const point of POINTS) {
      expect(holds(subtract(a, b), point)).toBe(holds(first, point) && !holds(second, point));
      expect(holds(intersect(a, b), point)).toBe(holds(first, point) && holds(second, point));
    }
  });
  fc.assert(property, { seed: 1 });
});

test("pruning a log changes neither what is finished nor what a reader has missed", () => {
  const entry = fc.tuple(
    window.filter(({ start, end }) => start < end),
    fc.constantFrom("finished", "open", "due", "adopted"),
  );
  const property = fc.property(fc.array(entry), fc.nat(10), (entries, seen) => {
    const log = entries.map(([span, state], seq) => ({ ...span, state, seq }));
    const gone = supersededEntries(log);
    const pruned = log.filter(({ seq }) => !gone.includes(seq));
    const bounds = (set: Window[]) => set.map(({ start, end }) => [start, end]);
    expect(bounds(finishedWindows(pruned))).toEqual(bounds(finishedWindows(log)));
    expect(writtenSince(pruned, seen)).toEqual(writtenSince(log, seen));
  });
  fc.assert(property, { seed: 1 });
});

test("times are read in UTC to the microsecond, or not at all", () => {
  const read = (text: string) => {
    const position = parsePosition("timestamp", text);
    return position === undefined ? undefined : positionText("timestamp", position);
  };
  expect(["2025-03-01T02:00:00+02:00", "2025-03-01t00:00z", " 2025-03-01 "].map(read)).toEqual(
    Array(3).fill("2025-03-01"),
  );
  expect(read("1969-12-31 23:59:59.999999")).toBe("1969-12-31 23:59:59.999999");
  for (const text of ["2025-02-30", "01/03/2025", "2025-3-1", "2025-03-01 25:00", ""])
    expect(read(text)).toBeUndefined();
});

test("an end is inclusive for a cursor, and exclusive for an event time", () => {
  const end = (options: object) => overridesOf(options).map((each) => positionText(each.type, each.end ?? 0n));
  expect(end({ endCursorTs: "2025-03-01", endCursorInt: "7" })).toEqual(["2025-03-02", "8"]);
  expect(end({ eventTimeStart: "2025-02-01", eventTimeEnd: "2025-03-01" })).toEqual(["2025-03-01"]);
  expect(() => end({ endCursorInt: "9223372036854775808" })).toThrow("64-bit");
});

test("days that the input has lost are not run, even within a microbatch's lookback of the clock", () => {
  const day = (of: number) => BigInt(Date.UTC(2025, 2, of)) * 1000n;
  const firstDayRun = (config: object) => {
    const settings = cursorSettings({ config, unrendered_config: config });
    const inputs = [{ least: day(9), greatest: day(9), reached: day(9) }];
    const finished = [{ start: day(1), end: day(5) }];
    const facts = {
      settings,
      clock: day(10),
      inputs,
      finished,
      heldFrom: day(1),
      rewritten: [],
      repaired: [],
      parents: [],
    };
    return scheduleOf(facts).windows[0].start;
  };
  const microbatch = { incremental_strategy: "microbatch", event_time: "at", begin: "2025-03-01", batch_size: "day" };
  expect(firstDayRun({ cursor: "at", lookback: "3d" })).toBe(day(9));
  expect(firstDayRun({ ...microbatch, lookback: 3 })).toBe(day(9));
});
