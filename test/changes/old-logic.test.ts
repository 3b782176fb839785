// Rows that an earlier logic made: when a plan names them, and when `replay_on_change` rebuilds them.
import { describe, expect, test } from "vitest";
import { at, FEED, fed, incremental } from "../history/support.ts";
import { usualEngines } from "../support/engines.ts";
import { brief, planned, reported } from "./effects-support.ts";

const NEWER = "{% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}";
const ledger = (amount: string, settings = {}, filter = NEWER) => ({
  "models/ledger.sql": incremental(settings, `select id, ${amount} as n from ${FEED} ${filter}`),
});

describe.each(usualEngines)("on %s", (engine) => {
  test("old rows are named until they are rebuilt, or the edit is taken back before it has written any", async () => {
    const p = await fed(engine, "id integer, n integer", ledger("n"));
    await p.add([1, 10], [2, 20]);
    await p.ok("build");
    p.write(ledger("n * 2"));
    expect((await p.ok("plan")).stdout).toContain("keeps up to 2 rows that its old logic made (its SQL changed)");
    expect((await p.ok("build")).output).toContain("keeps up to 2 rows");
    expect((await p.ok("plan")).stdout).toMatch(/skip .*ledger.*\n.*keeps up to 2 rows/);
    p.write(ledger("n"));
    expect(await planned(p)).toEqual({});

    p.write(ledger("n * 2"));
    await p.add([3, 30]);
    expect(reported(await p.ok("build"))).toEqual({});
    expect(brief(await planned(p))).toEqual({ ledger: "keeps_old_rows 2" });
    p.write(ledger("n"));
    expect(brief(reported(await p.ok("build")))).toEqual({ ledger: "keeps_old_rows 3" });
    expect((await p.rows("ledger")).at(-1)).toEqual([3, 60]);

    expect(brief(await planned(p, "--full-refresh"))).toEqual({ ledger: "discards_history 3" });
    expect((await p.ok("build --full-refresh")).output).toContain("the full refresh replaces 3 rows");
    expect(await planned(p)).toEqual({});
  });

  test("a macro and a var are logic, but no comment, inert config, run's filter or snapshot is", async () => {
    const filter =
      "{% if is_incremental() %} where id > {{ var('after', 5) }} and '{{ invocation_id }}' <> '' {% endif %}";
    const snapshot = (amount: string) =>
      `{% snapshot snap %}{{ config(unique_key='id', strategy='check', check_cols='all') }} select id, ${amount} as n from ${FEED} {% endsnapshot %}`;
    const macro = (body: string) => ({ "macros/m.sql": `{% macro rate() %}${body}{% endmacro %}` });
    const amount = "n * {{ rate() }} + {{ var('fee', 0) }}";
    const files = { ...ledger(amount, {}, filter), ...macro("1"), "snapshots/snap.sql": snapshot("n") };
    const p = await fed(engine, "id integer, n integer", files);
    await p.add([1, 10]);
    await p.ok("build");
    p.write(ledger(`{# why #} ${amount} -- so\n`, { tags: ["a"], on_schema_change: "fail" }, filter));
    p.write({ ...macro("{# one #}1"), "snapshots/snap.sql": snapshot("n + 1") });
    expect(await planned(p, "--vars", "{after: 7}")).toEqual({});
    expect((await planned(p, "--vars", "{fee: 1}")).ledger[0].edits).toContain("var fee changed");
    p.write(macro("2"));
    expect((await planned(p)).ledger[0].edits).toEqual(["macro rate changed"]);
  });

  test("a merge that writes every row again leaves none of the old logic's", async () => {
    const merged = (amount: string) => ledger(amount, { unique_key: "id", incremental_strategy: "merge" }, "");
    const p = await fed(engine, "id integer, n integer", merged("n"));
    await p.add([1, 10], [2, 20]);
    await p.ok("build");
    p.write(merged("n + 1"));
    expect(reported(await p.ok("build"))).toEqual({});
    expect(await planned(p)).toEqual({});
    await p.set([2, 20], [3, 30]);
    p.write(merged("n + 2"));
    await p.ok("build");
    expect(await p.rows("ledger")).toEqual([
      [1, 11],
      [2, 22],
      [3, 32],
    ]);
    expect(Object.keys(await planned(p))).toEqual(["ledger"]);
  });

  test("a cursor model's old rows are those of the windows that have not run again", async () => {
    const daily = (amount: string, settings = {}) => ({
      "models/daily.sql": incremental(
        { cursor: "seen", batch_size: "1d", ...settings },
        `select seen, ${amount} as n from ${FEED}`,
      ),
    });
    const p = await fed(engine, "seen timestamp, n integer", daily("n"));
    await p.add([at(1), 1], [at(2), 1], [at(3), 1], [at(4), 1]);
    await p.ok("build");
    p.write(daily("n * 2"));
    expect(brief(reported(await p.ok("build")))).toEqual({ daily: "keeps_old_rows 3" });
    await p.ok("build --start-cursor-ts 2025-03-02 --end-cursor-ts 2025-03-03");
    expect((await p.rows("daily")).map(([, n]) => n)).toEqual([1, 2, 2, 2]);
    expect(brief(await planned(p))).toEqual({ daily: "keeps_old_rows 1" });
    await p.ok("build --start-cursor-ts 2025-03-01 --end-cursor-ts 2025-03-01");
    expect(await planned(p)).toEqual({});

    await p.sql(`delete from @feed where seen < ${p.literal(at(2, 0))}`);
    p.write(daily("n * 3", { replay_on_change: "full" }));
    expect(brief(reported(await p.ok("build")))).toEqual({ daily: "discards_history 3, keeps_old_rows 1" });
    expect((await p.rows("daily")).map(([, n]) => n)).toEqual([2, 3, 3, 3]);
    const reader = incremental({ cursor: "seen", replay_on_change: "full" }, "select * from {{ ref('unbuilt') }}");
    p.write({ "models/unbuilt.sql": `select * from ${FEED}`, "models/daily.sql": reader });
    expect(brief(await planned(p))).toEqual({ daily: "discards_history 4" });
  });

  test("replay_on_change: full rebuilds a plain model after an edit, and only then", async () => {
    const replay = { replay_on_change: "full" };
    const p = await fed(engine, "id integer, n integer", ledger("n", replay));
    await p.add([1, 10]);
    await p.ok("build");
    await p.set([2, 20]);
    p.write(ledger("n /* the same */", replay));
    await p.ok("build");
    p.write(ledger("n * 2", { ...replay, full_refresh: false }));
    expect(brief(await planned(p))).toEqual({ ledger: "keeps_old_rows 2" });
    p.write(ledger("n * 2", replay));
    await p.ok("build --empty");
    expect(await p.ids("ledger")).toEqual([1, 2]);
    expect(reported(await p.ok("build")).ledger).toMatchObject([
      { kind: "discards_history", cause: "replay", rows: 2 },
    ]);
    await p.set([3, 30]);
    await p.ok("build");
    expect(await p.rows("ledger")).toEqual([
      [2, 40],
      [3, 60],
    ]);
  });

  test("plan checks the columns of {{ this }}, as the table has them now", async () => {
    const p = await fed(engine, "id integer, n integer", ledger("n"));
    await p.ok("build");
    p.write(ledger("n", {}, NEWER.replace("max(id)", "max(idd)")));
    expect(await p.run("plan")).toMatchObject({ code: 1, stdout: expect.stringMatching(/ledger\.sql:2: .*idd/) });
    await p.ok("plan --full-refresh");
  });

  // Trino describes such a query without complaint, and a finding counts only where the engine refuses.
  test.runIf(engine !== "trino")(
    "a column that the table lacks is not taken from the outer query, but for a correlated subquery",
    async () => {
      const reading = (condition: string) => ({
        "models/ledger.sql": incremental(
          {},
          `select id from ${FEED} {% if is_incremental() %} where ${condition} {% endif %}`,
        ),
      });
      const p = await fed(engine, "id integer, n integer", reading("true"));
      await p.ok("build");
      p.write(reading("n > (select coalesce(max(n), 0) from {{ this }})"));
      expect(await p.run("plan")).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('no column "n" in ledger'),
      });
      p.write(reading("0 = (select count(id) from {{ this }} where id = n)"));
      await p.ok("plan");
    },
  );
});

describe("replay_on_change: full loses no row", () => {
  const REPLAY = { replay_on_change: "full" };
  const OF_DAY = "{% if is_incremental() %} where id = {{ day }} {% endif %}";
  /** The var is read outside the branch, and shows only within it. */
  const daily = (list: string, from = FEED) =>
    incremental(REPLAY, `{% set day = var('day', 1) %} select id, ${list} from ${from} ${OF_DAY}`);
  const macros = (comment: string) => ({
    "macros/m.sql": `{% macro stamp() %}${comment}'{{ invocation_id }} {{ run_started_at }}'{% endmacro %}
      {% macro asking() %}${comment}{{ run_query('select 1')[0][0] if execute else 0 }}{% endmacro %}`,
  });

  test("to a run's var or a macro's comment, where the clock, a query or deferral changes the SQL", async () => {
    const p = await fed("sqlite", "id integer, n integer", {
      ...macros(""),
      "models/sources.yml": { sources: [{ name: "raw", schema: "main", tables: [{ name: "feed" }] }] },
      "models/up.sql": `{{ config(materialized='table') }} select * from ${FEED}`,
      "models/stamped.sql": daily("{{ stamp() }} as loaded, {{ var('fee', 0) }} as fee"),
      "models/asking.sql": daily("{{ asking() }} as n"),
      "models/deferred.sql": daily("n", "{{ ref('up') }}"),
    });
    await p.add([1, 10]);
    await p.ok("build -t prod");
    await p.set([2, 20]);
    p.write(macros("{# why #}"));
    expect(await planned(p, "-t", "prod", "--vars", "{day: 2}")).toEqual({});
    expect(await planned(p, "--defer-to", "prod", "--clone-incrementals", "--vars", "{day: 2}")).toEqual({});
    expect(brief(await planned(p, "-t", "prod", "--vars", "{fee: 1}"))).toEqual({ stamped: "discards_history 1" });
    p.write({
      "models/deferred.sql": `{{ config(incremental_predicates=['id >= ' ~ var('day')]) }} ${daily("n", "{{ ref('up') }}")}`,
    });
    expect(brief(await planned(p, "-t", "prod", "--vars", "{day: 2}"))).toEqual({ deferred: "keeps_old_rows 1" });
  });

  test("to a rename of a column or of a parent, in that build or a later one", async () => {
    const files = (parent: string, column: string, settings = {}) => ({
      [`models/${parent}.sql`]: incremental(
        { ...REPLAY, ...settings },
        `select id, n as ${column} from ${FEED} ${NEWER}`,
      ),
      "models/kid.sql": incremental(REPLAY, `select id, ${column} as n from {{ ref('${parent}') }} ${NEWER}`),
    });
    const p = await fed("sqlite", "id integer, n integer", files("ledger", "amount"));
    await p.add([1, 10]);
    await p.ok("build");
    await p.set();
    p.write({ "models/ledger.sql": null, ...files("journal", "amount", { renamed_from: "ledger" }) });
    expect(reported(await p.ok("build"))).toEqual({});

    const columns = [{ name: "pence", meta: { renamed_from: "amount" } }];
    p.write({ ...files("journal", "pence"), "models/c.yml": { models: [{ name: "journal", columns }] } });
    expect(brief(reported(await p.ok("build")))).toEqual({ journal: "keeps_old_rows 1", kid: "keeps_old_rows 1" });
    await p.ok("build --empty");
    await p.add([2, 20]);
    await p.ok("build");
    expect(`${await p.ids("journal")} ${await p.ids("kid")}`).toBe("1,2 1,2");
    p.write(files("journal", "pence", { unique_key: "id" }));
    expect(brief(await planned(p)).journal).toBe("discards_history 2");
  });

  test("to a new tag, where the record is an earlier release's", async () => {
    const stamp = "'{{ invocation_id }}'";
    const p = await fed("sqlite", "id integer, n integer", ledger(stamp, REPLAY));
    await p.add([1, 10]);
    await p.ok("build");
    await p.sql("update @_whorl_fingerprints set body = json_remove(body, '$.origins.logic')");
    await p.set([2, 20]);
    p.write(ledger(stamp, { ...REPLAY, tags: ["new"] }));
    await p.ok("build");
    await p.ok("build");
    expect(await p.ids("ledger")).toEqual([1, 2]);
  });
});

test("without a cursor, a length to replay is warned of, and any other value refused", async () => {
  const p = await fed("sqlite", "id integer, n integer", ledger("n", { replay_on_change: "14d" }));
  expect((await p.ok("build")).output).toContain("replay_on_change: 14d, which is ignored without a cursor");
  p.write(ledger("n", { replay_on_change: "ful" }));
  expect(await p.run("build")).toMatchObject({ code: 2, stderr: expect.stringContaining("'forward' or 'full'") });
});
