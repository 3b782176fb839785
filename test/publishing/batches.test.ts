// Where an audit cannot judge a batch, a cursor model's batches gather in staging and go live once.
import { describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { audits } from "../support/shop.ts";
import { FEED, incremental, ref, withFeed } from "./scene.ts";

const CURSOR = "cursor='id', cursor_type='integer', batch_size=1";
const POSITIVE = { "tests/positive.sql": `select * from ${ref("m")} where v < 0` };
const PLAIN = `select id, v from ${FEED}`;

const MODELS = {
  "replaces its windows": incremental(PLAIN, CURSOR),
  "has a key": incremental(PLAIN, `${CURSOR}, unique_key='v'`),
  merges: incremental(PLAIN, `${CURSOR}, unique_key='v', incremental_strategy='merge'`),
  "reads itself": incremental(
    `${PLAIN} {% if is_incremental() %} where v not in (select v from {{ this }}) {% endif %}`,
    CURSOR,
  ),
};

describe.each(engines)("gathered batches on %s", (engine) => {
  test.each(Object.entries(MODELS))(
    "a model that %s gets none, or the rows that single batches give",
    async (_, sql) => {
      const [p, alone] = [
        await withFeed(engine, { "models/m.sql": sql, ...POSITIVE }),
        await withFeed(engine, { "models/m.sql": sql }),
      ];
      for (const each of [p, alone]) await each.ok("build");
      await p.feed("(2, -20), (3, 10), (5, 50), (6, 20)");
      expect((await p.run("build")).outcomes).toEqual({ m: "WITHHELD", positive: "fail" });
      expect(await p.ids("m")).toEqual([1]);

      await p.sql("update @feed set v = 20 where id = 2");
      await alone.feed("(2, 20), (3, 10), (5, 50), (6, 20)");
      for (const each of [p, alone]) await each.ok("build");
      expect(await p.rows("m")).toEqual(await alone.rows("m"));
      expect(await p.ids("m")).toContain(5);
    },
  );

  test("a first build publishes no batch, and an audited view holds them back too", async () => {
    const files = { "models/m.sql": MODELS["replaces its windows"], ...POSITIVE };
    const p = await withFeed(engine, files, "(1, -1), (2, 20)");
    expect((await p.run("build")).outcomes.m).toBe("WITHHELD");
    expect(await p.contents(["m"])).toEqual({ m: null });

    await p.sql("update @feed set v = 10 where id = 1");
    const shown = {
      "models/shown.sql": `select * from ${ref("m")}`,
      "models/a.yml": audits({ shown: { v: ["not_null"] } }),
    };
    p.write({ "tests/positive.sql": null, ...shown });
    await p.ok("build");
    await p.feed("(3, null), (4, 40)");
    expect((await p.run("build")).outcomes.m).toBe("WITHHELD");
    expect(await p.ids("shown")).toEqual([1, 2]);
  });

  test.each(["first", "later"])(
    "a %s build that stopped goes on from the batches that it had gathered",
    async (when) => {
      // The batch of 5 fails while the variable is set, which is no part of the model's definition.
      const trap = "{% if execute and cursor_start() == '5' and env_var('TRAP', '') %}nothing{% endif %}";
      const p = await withFeed(engine, {
        "models/m.sql": incremental(`select id, v ${trap} ${trap} from ${FEED}`, CURSOR),
        ...POSITIVE,
      });
      if (when === "later") await p.ok("build");
      await p.feed("(2, 20), (3, 30), (4, 40), (5, 50), (6, 60)");
      expect((await p.run("build", { TRAP: "1" })).outcomes.m).toBe("error");
      expect(await p.contents(["m"])).toEqual({ m: when === "later" ? [[1, 10]] : null });

      const { output, results } = await p.ok("build");
      expect(output.match(/batch \d/g)).toEqual(["batch 4", "batch 5", "batch 6"]);
      expect(results.m.batch_results.successful).toHaveLength(6);
      expect(await p.rows("m")).toEqual(await p.rows("feed"));
    },
  );
});
