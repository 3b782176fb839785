// Without transactions, a rename that stops between any two writes is finished by the next build.
import { describe, expect, test } from "vitest";
import { at, FEED, fed, incremental } from "../history/support.ts";
import { engines } from "../support/engines.ts";
import { roundTrips } from "../support/staged/round-trips.ts";

const daily = (value: string, settings = {}) =>
  incremental({ cursor: "seen", batch_size: "1d", ...settings }, `select n as ${value}, seen from ${FEED}`);

describe.runIf(engines.includes("staged"))("on staged", () => {
  test.each([
    ["the copy", /^create .*table \S*journal/i],
    ["its windows", /^insert into \S*_whorl_windows/],
    ["its record", /^seal$/],
    ["the column's rename", /^alter table .* rename to \S*journal/i],
    ["the rows that follow that", /^(insert into|merge into|delete from) \S*journal/i],
  ])("a build that stops at %s loses no row and no window", async (_step, statement) => {
    const p = await fed("staged", "n integer, seen timestamp", { "models/ledger.sql": daily("amount") });
    await p.add([10, at(1)], [20, at(2)], [30, at(3)]);
    await p.ok("build");
    await p.set([30, at(3)], [40, at(4)]);
    const columns = [{ name: "pence", meta: { renamed_from: "amount" } }];
    p.write({
      "models/ledger.sql": null,
      "models/journal.sql": daily("pence", { renamed_from: "ledger" }),
      "models/journal.yml": { models: [{ name: "journal", columns }] },
    });

    const stop = new AbortController();
    const listen = (sql: unknown) => statement.test(String(sql)) && stop.abort();
    roundTrips.subscribe(listen);
    const stopped = await p.run("build", {}, stop.signal).finally(() => roundTrips.unsubscribe(listen));
    expect(stopped.output).toContain("Interrupted");

    await p.ok("build");
    expect((await p.sql("select pence from @journal order by 1")).flat()).toEqual([10, 20, 30, 40]);
    // Windows that were lost would have been adopted from the rows.
    expect(await p.sql("select * from @_whorl_windows where state = 'adopted'")).toEqual([]);
  });
});
