// Seeded histories of loads, edits, builds, kills and rollbacks. A rollback must give what a copy taken then holds.
import { describe, expect, test } from "vitest";
import { Killer } from "../engines/crashes/killer.ts";
import { at, config, FEED, fed, incremental } from "../history/support.ts";
import { engines, TIME_FOR_A_RUN } from "../support/engines.ts";
import { type Random, randomFrom } from "../support/random.ts";
import { runsOf } from "./support.ts";

const SEEDS = Number(process.env.WHORL_TEST_HISTORIES ?? 1);
const FIRST_SEED = Number(process.env.WHORL_TEST_SEED ?? 0);
const ROUNDS = 8;
/** The killer waits for the event of the first node. */
const FOLLOWED = "build --log-format json --log-level debug";

interface Design {
  factor: number;
  hasNote: boolean;
  isWide: boolean;
}

function filesFor({ factor, hasNote, isWide }: Design, loaded: string[]) {
  const amount = `cast(amount * ${factor} as ${isWide ? "bigint" : "integer"}) as amount`;
  const query = `select id, seen, ${amount}${hasNote ? ", cast('n' as varchar) as note" : ""} from ${FEED}`;
  const sync = { on_schema_change: "sync_all_columns" };
  const load = { file: "loaded.csv", strategy: "append", cursor: "n" };
  return {
    // It appends every row again, so that it has many copies of each.
    "models/appended.sql": incremental({ ...sync, incremental_strategy: "append" }, query),
    "models/merged.sql": incremental({ ...sync, incremental_strategy: "merge", unique_key: "id" }, query),
    "models/replaced.sql": incremental({ ...sync, incremental_strategy: "delete+insert", unique_key: "id" }, query),
    "models/hooked.sql": incremental(
      {
        ...sync,
        pre_hook: "{% if is_incremental() %} delete from {{ this }} where id % 2 = 0 {% endif %}",
        post_hook: "update {{ this }} set amount = amount + 1 where id = 1",
      },
      query,
    ),
    "models/daily.sql": incremental({ ...sync, cursor: "seen", batch_size: "2d" }, query),
    "models/opted.sql": config({ materialized: "table", undo: "1d" }) + query,
    "snapshots/versions.sql": `{% snapshot versions %}${config({
      ...{ unique_key: "id", strategy: "check", check_cols: ["amount"], hard_deletes: "invalidate" },
    })}${query}{% endsnapshot %}`,
    "models/loaded.yml": {
      sources: [{ name: "files", schema: "{{ target.schema }}", tables: [{ name: "loaded", config: { load } }] }],
    },
    "loaded.csv": ["n,word", ...loaded].join("\n"),
  };
}

const COVERED = ["appended", "merged", "replaced", "hooked", "daily", "opted", "versions", "loaded"];

function buildArgs(random: Random, day: number): string {
  const some = COVERED.slice(0, -1).filter(() => random.chance(50));
  return random.pick([
    "build",
    "build",
    "build --atomic --exclude hooked",
    `build -s daily ${some.join(" ")}`.trim(),
    `build --full-refresh -s ${random.pick(COVERED.slice(0, 5))}`,
    `build -s daily --start-cursor-ts 2025-03-01 --end-cursor-ts ${at(day).slice(0, 10)}`,
  ]);
}

describe.each(engines)("on %s", (engine) => {
  const seeds = Array.from({ length: SEEDS }, (_, index) => FIRST_SEED + index);

  test.each(seeds)(
    "a rollback to any run gives the rows of that moment: seed %i",
    { timeout: 3 * TIME_FOR_A_RUN },
    async (seed) => {
      const random = randomFrom(seed);
      const design = { factor: 1, hasNote: true, isWide: false };
      const loaded = ["0,w"];
      const p = await fed(engine, "id integer, amount integer, seen timestamp", filesFor(design, loaded));
      const killer = new Killer(p);
      const copies = new Map<string, Awaited<ReturnType<typeof p.contents>>>();
      const log: string[] = [];
      /** A run that changes nothing is not in the history, and the copy of the last one still holds. */
      const note = async (what: string): Promise<void> => {
        const [{ id }] = await runsOf(p, "--limit 1");
        if (!copies.has(id)) copies.set(id, await p.contents(COVERED));
        log.push(`${id} ${what}`);
      };
      const goBack = async (): Promise<void> => {
        const id = random.pick([...copies.keys()]);
        const { code, output } = await p.run(`rollback --to ${id} --yes`);
        expect(code, [...log, output].join("\n")).toBe(0);
        expect(await p.contents(COVERED), [...log, output].join("\n")).toEqual(copies.get(id));
        await note(`rollback to ${id}`);
      };

      await p.add([1, 10, at(1)], [2, null, at(1)]);
      await killer.measure(FOLLOWED);
      await note("build");
      for (let round = 0, day = 1; round < ROUNDS; round++) {
        day += random.below(3);
        const ids = [1, 2, 3, 4, 5].filter((id) => id === 1 || random.chance(60));
        await p.set(...ids.map((id) => [id, random.chance(15) ? null : random.below(3), at(1 + random.below(day))]));
        if (random.chance(30)) design.factor++;
        if (random.chance(25)) design.hasNote = !design.hasNote;
        design.isWide ||= random.chance(15);
        loaded.push(`${round + 1},w`);
        p.write(filesFor(design, loaded));
        const args = buildArgs(random, day);
        if (round % 4 === 2) {
          while (!(await killer.killAnywhere(FOLLOWED))) await note("a build that outran its kill");
          log.push("killed");
          if (random.chance(50)) await goBack();
        }
        await p.ok(args);
        await note(args);
        if (round % 2 === 1) await goBack();
      }
      expect([copies.size > ROUNDS, killer.kills]).toEqual([true, 2]);
    },
  );
});
