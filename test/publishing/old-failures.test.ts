// A table with history may keep the bad rows that it has, and must gain none.
import { describe, expect, test } from "vitest";
import { engines, hasTransactions } from "../support/engines.ts";
import { audits } from "../support/shop.ts";
import { FEED, incremental, ref, withFeed } from "./scene.ts";

const MERGED = incremental(`select id, v from ${FEED}`, "unique_key='id', incremental_strategy='delete+insert'");
const singular = (sql: string) => ({ "tests/audit.sql": sql.replaceAll("@", ref("m")) });
const generic = (audit: unknown) => ({ "models/a.yml": audits({ m: { v: [audit] } }) });
const accepted = { accepted_values: { arguments: { values: [10, 20], quote: false } } };

const SWAP = ["update @feed set v = 20 where id = 1", "update @feed set v = BAD where id = 2"];
const add = (rows: string) => [`insert into @feed values ${rows}`];

/** The feed starts with a bad row and a good one. */
const CASES = [
  ["a good row beside an old null", generic("not_null"), "null", add("(3, 20)"), "success"],
  ["one null for another", generic("not_null"), "null", SWAP, "WITHHELD"],
  ["a good row beside an old bad value", generic(accepted), "-1", add("(3, 20)"), "success"],
  ["the same bad value in another row", generic(accepted), "-1", SWAP, "WITHHELD"],
  ["a new value beside an old duplicate", generic("unique"), "10", add("(3, 20)"), "success"],
  ["a third of an old duplicate", generic("unique"), "10", add("(3, 10)"), "WITHHELD"],
  [
    "a good row under an audit that lists rows",
    singular("select v from @ where v < 0"),
    "-1",
    add("(3, 20)"),
    "success",
  ],
  ["one listed row for another", singular("select v from @ where v < 0"), "-1", SWAP, "WITHHELD"],
  [
    "a bad row of a listed group",
    singular("select distinct sign(v) as s from @ where v < 0"),
    "-1",
    add("(3, -2)"),
    "WITHHELD",
  ],
  [
    "a duplicate of a listed key",
    singular("select v from @ group by v having count(*) > 1"),
    "10",
    add("(3, 10)"),
    "WITHHELD",
  ],
] as const;

describe.each(engines)("old failures on %s", (engine) => {
  const play = async ([, audit, bad, changes, outcome]: (typeof CASES)[number]) => {
    const p = await withFeed(engine, { "models/m.sql": MERGED, ...audit }, `(1, ${bad}), (2, 10)`);
    await p.ok("build --no-audits");
    const before = await p.rows("m");
    await p.sql(...changes.map((sql) => sql.replace("BAD", bad)));
    const { code, outcomes, output } = await p.run("build");
    expect([code, outcomes.m]).toEqual([1, outcome]);
    expect(await p.rows("m")).toEqual(outcome === "success" ? await p.rows("feed") : before);
    expect(output.includes("whorl retry --waive")).toBe(outcome === "WITHHELD");
  };
  for (const each of CASES) test(`${each[0]}: ${each[4]}`, () => play(each));

  test.runIf(hasTransactions(engine))("a post-hook's third of an old duplicate is withheld", async () => {
    const hooked = incremental(
      `select id, v from ${FEED} where id = 0`,
      'post_hook="insert into {{ this }} values (1, 10)"',
    );
    const p = await withFeed(engine, { "models/m.sql": hooked, ...generic("unique") });
    for (const _ of [1, 2]) await p.ok("build --no-audits");
    expect([(await p.run("build")).outcomes.m, await p.ids("m")]).toEqual(["WITHHELD", [1, 1]]);
  });
});
