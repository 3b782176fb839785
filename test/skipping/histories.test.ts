// The proof that no skip is wrong. WHORL_HISTORIES is how many histories each engine plays, from WHORL_FIRST_HISTORY on.
import { afterAll, describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { playHistory } from "./histories/history.ts";

const QUICK = { sqlite: 24, duckdb: 8, staged: 8, postgres: 6, trino: 1 };
const first = Number(process.env.WHORL_FIRST_HISTORY ?? 0);

describe.each(engines)("drawn histories on %s", (engine) => {
  const usual = import.meta.env.MODE === "histories" ? 2000 : QUICK[engine];
  const count = Number(process.env.WHORL_HISTORIES ?? usual);
  let skipped = 0;
  // Without skips, the comparison would prove nothing.
  afterAll(() => expect(skipped).toBeGreaterThan(0));

  test.each(Array.from({ length: count }, (_, index) => first + index))(
    "history %i",
    async (seed) => {
      skipped += (await playHistory(seed, { engine })).skips;
    },
    600_000,
  );
});
