// The proof can fail: with any one ingredient left out of the fingerprint, some history shows a wrong skip.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { leansToSkips, playHistory, startsWith } from "./histories/history.ts";
import { cliOf, mutants } from "./histories/mutants.ts";

const SEEDS = 6000;
/** `WHORL_MUTANT_SHARE=1/4` plays every fourth mutant, from the second on. */
const [SHARE, SHARES] = (process.env.WHORL_MUTANT_SHARE ?? "0/1").split("/").map(Number);
const played = mutants.filter(({ engine }) => engines.includes(engine)).filter((_, at) => at % SHARES === SHARE);

test("every mutant still has its line of source", () => {
  const lost = mutants.filter(({ file, original }) => !readFileSync(file, "utf8").includes(original));
  expect(lost).toEqual([]);
});

test.runIf(import.meta.env.MODE === "mutants").for(played)(
  "without $ingredient",
  { timeout: 3_600_000 },
  async (mutant, { annotate }) => {
    const options = { engine: mutant.engine, cli: await cliOf(mutant) };
    // A mutant may break another check first, which does not count.
    const isWrongSkip = (error: Error) => error.message.startsWith("WRONG SKIP");
    for (let seed = mutant.seed; seed < mutant.seed + SEEDS; seed++) {
      if (!leansToSkips(seed) || !startsWith(seed, mutant.engine, mutant.mark)) continue;
      if (!(await playHistory(seed, options).then(() => false, isWrongSkip))) continue;
      // It must be the mutant that fails there, and not whorl itself.
      await playHistory(seed, { engine: mutant.engine });
      return void (await annotate(`caught by history ${seed}`));
    }
    expect.fail("no history shows a wrong skip");
  },
);
