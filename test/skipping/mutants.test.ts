// The proof can fail: with any one ingredient left out of the fingerprint, some history shows a wrong skip.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { playHistory } from "./histories/history.ts";
import { cliOf, mutants } from "./histories/mutants.ts";

const HISTORIES = 2000;

test("every mutant still has its line of source", () => {
  const lost = mutants.filter(({ file, original }) => !readFileSync(file, "utf8").includes(original));
  expect(lost).toEqual([]);
});

test.runIf(import.meta.env.MODE === "mutants").for(mutants)(
  "without $ingredient",
  { timeout: 3_600_000 },
  async (mutant, { annotate }) => {
    const options = { engine: mutant.engine ?? "sqlite", cli: await cliOf(mutant) };
    let caught: Error | undefined;
    let seed = 0;
    while (!caught && seed < HISTORIES)
      caught = await playHistory(seed++, options).then(
        () => undefined,
        (error) => error,
      );
    expect(caught?.message).toMatch(/^WRONG SKIP/);
    await annotate(`caught by history ${seed - 1}`);
  },
);
