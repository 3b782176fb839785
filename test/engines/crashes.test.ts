// Kills builds at random moments. A few times in the suite; `npm run test:crashes` does it in earnest.
import { describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { leftovers } from "./clients.ts";
import { IN_EARNEST, Killer, killsOn } from "./crashes/killer.ts";
import {
  arrive,
  bringsBadRow,
  byState,
  emptyProject,
  expected,
  observed,
  removeBadRow,
  withBadRows,
} from "./crashes/rounds.ts";

describe.each(engines)("%s", (engine) => {
  const kills = killsOn(engine);

  test(`${kills} builds are killed: each table is old or new, none has a bad row, and the next build mends all`, {
    timeout: 600_000 * kills,
  }, async () => {
    const p = await emptyProject(engine);
    const killer = new Killer(p);
    await killer.measure(await arrive(p, 0));

    async function checked(round: number, when: string) {
      const found = await observed(p);
      const states = byState(found, round);
      expect(withBadRows(found), `bad rows ${when} in round ${round}`).toEqual([]);
      expect(states.broken, `neither old nor new ${when} in round ${round}`).toEqual([]);
      return states;
    }

    let halfDone = 0;
    for (let round = 1; killer.kills < kills; round++) {
      const args = await arrive(p, round);
      await killer.killAnywhere(args);
      const states = await checked(round, "after the kill");
      halfDone += Number(states.new.length > 0 && states.old.length + states.batches.length > 0);
      if (bringsBadRow(round)) {
        expect((await p.run(args)).code, `round ${round}`).toBe(1);
        await checked(round, "after the next build");
        await removeBadRow(p);
      }
      await p.ok(args);
      expect(await observed(p), `round ${round}`).toEqual(expected(round));
      expect(await leftovers(p), `round ${round}`).toEqual([]);
    }
    if (IN_EARNEST) console.log(`${engine}: ${kills} kills, ${halfDone} of them with some tables new and others old`);
    if (kills >= 20) expect(halfDone).toBeGreaterThan(kills / 10);
  });
});
