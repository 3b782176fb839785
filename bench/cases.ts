// What the benchmark times, the floor that each case is compared with, and its targets.
import type { Shape } from "./generate.ts";

export const CASES = {
  sqlFloor: "SQL floor",
  empty: "`build`, empty warehouse",
  noopFloor: "no-op floor",
  unchanged: "`build`, nothing changed",
  edited: "`build`, one model edited",
  macro: "`build`, a macro of ten models edited",
  checkout: "`build`, no `target/`, nothing changed",
  source: "`build`, one source changed",
  watch: "`build --watch`, save to result",
  parse: "`parse`, no cache",
  ls: "`ls`, warm",
} as const;
export type Case = keyof typeof CASES;
export type ByCase<T> = Readonly<Partial<Record<Case, T>>>;

export const FLOOR_OF: ByCase<Case> = {
  empty: "sqlFloor",
  unchanged: "noopFloor",
  edited: "noopFloor",
  macro: "noopFloor",
  checkout: "noopFloor",
  source: "noopFloor",
  watch: "noopFloor",
};

/** The most that a case may take. */
export interface Target {
  /** Its time, as a multiple of its floor's. */
  readonly time?: number;
  readonly megabytes?: number;
  /** Its peak memory, as a multiple of its floor's. */
  readonly memory?: number;
}

/** By engine and number of models, at 200 rows. */
const TARGETS: Readonly<Record<string, ByCase<Target>>> = {
  "duckdb 1000": {
    empty: { time: 1.15 },
    unchanged: { time: 1.8 },
    edited: { time: 2.2 },
    macro: { time: 3 },
    watch: { time: 1 },
  },
  "duckdb 10000": { empty: { memory: 1.2 }, edited: { time: 1.5, megabytes: 550 } },
  "postgres 1000": { empty: { time: 2.2 }, unchanged: { time: 2.5 }, edited: { time: 3 } },
  "sqlite 1000": { empty: { time: 3.5 }, unchanged: { time: 3 }, edited: { time: 3.5 } },
};

export function targetsOf({ engine, models, rows }: Shape): ByCase<Target> | undefined {
  return rows === 200 ? TARGETS[`${engine} ${models}`] : undefined;
}
