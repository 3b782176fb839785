// What the project attaches to a PostgreSQL relation ends with a rebuild, and what others attach outlives it.
import { describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { audits } from "../support/shop.ts";
import { leftovers } from "./clients.ts";
import { model, scene } from "./postgres-scene.ts";

const STATEMENTS = [
  "alter table {{ this }} add primary key (id)",
  "alter table {{ this }} add constraint positive check (n > 0)",
  "create unique index by_n on {{ this }} (n)",
  "create index on {{ this }} (id, n)",
  "create statistics {{ this.schema }}.pairs on id, n from {{ this }}",
  "alter table {{ this }} alter n set default 1, set (fillfactor = 90), replica identity full",
  "create trigger mine before insert on {{ this }} for each row execute function {{ this.schema }}.spoil()",
  "create rule quiet as on insert to {{ this }} do instead nothing",
  "create policy everyone on {{ this }} using (true)",
  "alter table {{ this }} enable row level security, force row level security",
  "grant select, update (n) on {{ this }} to analyst",
  "comment on table {{ this }} is 'hooked'",
];
const MADE = [
  ...["comment hooked", "constraint positive", "constraint t_pkey", "default n", "fillfactor=90"],
  ...["forced row security", "grant on n", "grant select analyst", "index by_n", "index t_id_n_idx", "not null id"],
  ...["policy everyone", "replica identity f", "row security", "rule quiet", "statistics pairs", "trigger mine"],
];
const WAYS = {
  "in the transaction": STATEMENTS,
  "after the commit": STATEMENTS.map((sql) => ({ sql, transaction: false })),
  "in a do block": [`do $$ begin ${STATEMENTS.join("; ")}; end $$`],
  "by a macro's queries": ["{{ attach() }}"],
  "by a function": [
    `create or replace function {{ this.schema }}.attach() returns void language plpgsql as $$ begin ${STATEMENTS.map((sql) => `execute $q$${sql}$q$`).join("; ")}; end $$`,
    "select {{ this.schema }}.attach()",
  ],
};
const MACRO = `{% macro attach() %}${STATEMENTS.map((sql) => `{% set sql %}${sql}{% endset %}{% do run_query(sql) %}`).join("")}{% endmacro %}`;
const row = (id: number) => `select ${id} as id, ${id} as n`;
const UNRULY = "select null::int as id, 0 as n union all select null, 0";
const PRIMARY_KEY = "alter table {{ this }} add primary key (id)";
const FOREIGN_KEY = "alter table {{ this }} add foreign key (id) references {{ ref('t') }} (id)";

describe.runIf(engines.includes("postgres"))("attachments on postgres", () => {
  describe.each(["swapped", "refilled"])("of a table that is %s", (how) => {
    const start: typeof scene = async (...args) => {
      const made = await scene(...args);
      if (how === "refilled") await made.tie();
      return made;
    };

    test.each(Object.entries(WAYS))("what hooks attach %s is made again, and goes with them", async (_way, hooks) => {
      const { p, rebuild, attached } = await start(row(1), { post_hook: hooks }, { "macros/attach.sql": MACRO });
      for (const id of [2, 3]) {
        await rebuild(row(id));
        expect([await p.rows("t"), await attached()]).toEqual([[[id, id]], MADE]);
      }
      await rebuild(UNRULY, {});
      expect([(await p.rows("t")).length, await attached(), await leftovers(p)]).toEqual([2, [], []]);
      expect((await p.ok("build")).ran).toEqual([]);
    });

    test("what others attach outlives new rows and new columns, and rewrites no row", async () => {
      const { p, me, rebuild, attached } = await start(row(1), { post_hook: "create index hooked on {{ this }} (n)" });
      for (const sql of STATEMENTS)
        await me(sql.replace("{{ this }}", "@t").replace("{{ this.schema }}", p.schemas.dev));
      await me(
        "create trigger idle before insert on @t for each row execute function @spoil(); alter table @t disable trigger idle",
      );
      for (const sql of [row(2), `select 3 as id, 3::bigint as n, 0 as more`]) {
        await rebuild(sql, {});
        expect(await attached()).toEqual([...MADE, "trigger idle disabled"].sort());
      }
      expect(await p.rows("t")).toEqual([[3, 3, 0]]);
    });

    describe.each([
      "create view",
      "create or replace view",
      "create materialized view",
      "create materialized view if not exists",
    ])("the view of a hook's `%s`", (verb) => {
      const statements = [
        `${verb} {{ this.schema }}.pub as select * from {{ this }}`,
        "grant select on {{ this.schema }}.pub to analyst",
      ];
      const hooked = (transaction: boolean) => ({ post_hook: statements.map((sql) => ({ sql, transaction })) });

      test.each([true, false])(
        "follows the rows and columns, and goes with the hook (in the transaction: %s)",
        async (transaction) => {
          const { p, me, rebuild } = await start(row(1), hooked(transaction));
          await rebuild(row(2));
          expect(await p.rows("pub")).toEqual([[2, 2]]);
          await rebuild("select 3 as id");
          expect(await p.rows("pub")).toEqual([[3]]);
          await rebuild("select 4 as other", {});
          expect([await me("select to_regclass('@pub')"), await leftovers(p)]).toEqual([[[null]], []]);
        },
      );

      test.each([true, false])("keeps others' views and grants (in the transaction: %s)", async (transaction) => {
        const { p, me, rebuild, attached } = await start(row(1), hooked(transaction));
        await me("create view @above as select id from @pub; grant insert on @pub to analyst");
        for (const id of [2, 3]) {
          await rebuild(row(id));
          expect([await p.rows("above"), await attached("pub")]).toEqual([
            [[id]],
            ["grant insert analyst", "grant select analyst"],
          ]);
        }
        await me("revoke insert on @pub from analyst");
        await rebuild(row(3), {});
        expect([await p.rows("above"), await attached("pub"), await leftovers(p)]).toEqual([[[3]], [], []]);
      });

      test("is changed in place under another owner's view, or else the rebuild fails and names that", async () => {
        const { p, analyst } = await start(row(1), hooked(true));
        await analyst("create view @above as select id from @pub");
        p.write({ "models/t.sql": model(row(2), hooked(true)) });
        const { code, output } = await p.run("build");
        const mayExist = /replace|exists/.test(verb);
        expect([code, await analyst("select * from @above")]).toEqual(mayExist ? [0, [[2]]] : [1, [[1]]]);
        if (!mayExist) expect(output).toContain("above");
      });
    });

    test("another's unique index refuses rows that break it, and nothing changes", async () => {
      const { p, me } = await start(row(1));
      await me("create unique index theirs_by_id on @t (id)");
      p.write({ "models/t.sql": model(`${row(2)} union all ${row(2)}`) });
      expect((await p.run("build")).output).toContain("theirs_by_id");
      expect(await p.rows("t")).toEqual([[1, 1]]);
    });

    test("a hook can mend the rows before it adds its key, and refer to that key by name", async () => {
      const hooks = [
        "delete from {{ this }} using {{ this }} as other where t.id = other.id and t.n < other.n",
        PRIMARY_KEY,
        "alter table {{ this }} cluster on t_pkey",
        "create index if not exists by_n on {{ this }} (n)",
      ];
      const { p, rebuild, attached } = await start(row(1), { post_hook: hooks });
      await rebuild("select 1 as id, 1 as n union all select 1, 2");
      expect([await p.rows("t"), await attached()]).toEqual([
        [[1, 2]],
        ["constraint t_pkey", "index by_n", "not null id"],
      ]);
    });

    test("a contract's constraints are those that it has now, beside another's", async () => {
      const contract = (...constraints: object[]) => {
        const columns = ["id", "n"].map((name) => ({ name, data_type: "int" }));
        return {
          "models/t.yml": { models: [{ name: "t", config: { contract: { enforced: true } }, constraints, columns }] },
        };
      };
      const { p, me, rebuild, attached } = await start(row(1), {}, contract({ type: "primary_key", columns: ["id"] }));
      await me("alter table @t add constraint theirs_small check (n < 9)");
      await rebuild(row(2));
      expect(await attached()).toEqual(["constraint t_pkey", "constraint theirs_small", "not null id"]);
      p.write(contract({ type: "unique", columns: ["n"] }, { type: "check", name: "above", expression: "n > 0" }));
      await rebuild("select null::int as id, 3 as n");
      expect(await attached()).toEqual(["constraint above", "constraint t_n_key", "constraint theirs_small"]);
      p.write({ "models/t.yml": null });
      await rebuild(UNRULY);
      expect(await attached()).toEqual(["constraint theirs_small"]);
    });

    test.each([true, false])(
      "a child's foreign key is back once, and valid (parent's key in the transaction: %s)",
      async (transaction) => {
        const child = model("select id from {{ ref('t') }}", { post_hook: FOREIGN_KEY });
        const { p, me, rebuild, attached } = await start(
          row(1),
          { post_hook: { sql: PRIMARY_KEY, transaction } },
          { "models/child.sql": child },
        );
        await me("create table @by_hand (id int references @t on delete cascade); insert into @by_hand values (1)");
        await rebuild(`${row(1)} union all ${row(2)}`, undefined, "build -s t");
        expect([await attached("child"), await attached("by_hand")]).toEqual([
          ["constraint child_id_fkey"],
          ["constraint by_hand_id_fkey"],
        ]);
        expect((await rebuild(row(3))).output).toMatch(/by_hand_id_fkey .* holds only for new rows/);
        expect([await attached("child"), await attached("by_hand")]).toEqual([
          ["constraint child_id_fkey"],
          ["constraint by_hand_id_fkey not valid"],
        ]);
        await rebuild(row(1));
        expect([await p.rows("by_hand"), await attached("by_hand")]).toEqual([[[1]], ["constraint by_hand_id_fkey"]]);
      },
    );

    test("another's foreign key waits while the table has no key, and comes back with it", async () => {
      const { me, rebuild, attached } = await start(row(1), { post_hook: PRIMARY_KEY });
      await me("create table @by_hand (id int references @t)");
      expect((await rebuild(row(2), {})).output).toMatch(/by_hand_id_fkey .* is off until/);
      await rebuild(row(3));
      expect(await attached("by_hand")).toEqual(["constraint by_hand_id_fkey"]);
    });
  });

  test.each([
    FOREIGN_KEY,
    FOREIGN_KEY.replace("add", "add constraint to_t"),
    `{% if not is_incremental() %}${FOREIGN_KEY}{% endif %}`,
  ])("an incremental child has one foreign key after each run of `%s`", async (hook) => {
    const child = model("select id from {{ ref('t') }}", { materialized: "incremental", post_hook: hook });
    const { rebuild, attached } = await scene(row(1), { post_hook: PRIMARY_KEY }, { "models/child.sql": child });
    for (const last of [2, 3]) {
      await rebuild(`select generate_series(1, ${last}) as id`);
      expect(await attached("child")).toEqual([expect.stringMatching(/^constraint \w+$/)]);
    }
  });

  test("contracts' foreign keys, to a parent and to the table itself, follow both tables' new rows", async () => {
    const contracted = (name: string, constraints: object[]) => ({
      ...{ name, config: { contract: { enforced: true } } },
      columns: [{ name: "id", data_type: "int", constraints }],
    });
    const own = { type: "foreign_key", expression: "{{ target.schema }}.t (id)" };
    const models = [
      contracted("t", [{ type: "primary_key" }, own]),
      contracted("child", [{ type: "foreign_key", to: "ref('t')", to_columns: ["id"] }]),
    ];
    const child = model("select id + {{ var('more', 0) }} as id from {{ ref('t') }}");
    const { p, rebuild, attached } = await scene(
      "select 1 as id",
      {},
      { "models/child.sql": child, "models/m.yml": { models } },
    );
    await rebuild("select 2 as id");
    expect([await attached(), await attached("child")]).toEqual([
      ["constraint t_id_fkey", "constraint t_pkey", "not null id"],
      ["constraint child_id_fkey"],
    ]);
    const { outcomes, output } = await p.run(["build", "--vars", "more: 1"]);
    expect([outcomes.child, await p.rows("child")]).toEqual(["error", [[2]]]);
    expect(output).toContain('violates foreign key constraint "child_id_fkey"');
  });

  test.each(["table", "view", "materialized_view"])(
    "a %s loses the grants and comments that its project no longer gives",
    async (materialized) => {
      const described = { "models/t.yml": { models: [{ name: "t", description: "told" }] } };
      const config = { materialized, grants: { select: ["analyst"] }, persist_docs: { relation: true } };
      const hooked = { post_hook: "grant insert on {{ this }} to analyst" };
      const { me, rebuild, attached } = await scene(row(1), { ...config, ...hooked }, described);
      await me("grant delete on @t to analyst");
      await rebuild(row(1), config);
      expect(await attached()).toEqual(["comment told", "grant delete analyst", "grant select analyst"]);
      await rebuild(row(1), { materialized });
      expect(await attached()).toEqual(["grant delete analyst"]);
    },
  );

  test("a hook makes its view again", async () => {
    const { p, rebuild } = await scene(row(1), {
      post_hook: "create view {{ this.schema }}.latest as select * from {{ this }}",
    });
    await rebuild("select 2 as other");
    expect(await p.rows("latest")).toEqual([[2]]);
  });

  test("a do block makes its views again, one on the other", async () => {
    const post_hook = `do $$ begin create materialized view if not exists {{ this.schema }}.low as select * from {{ this }};
      create view {{ this.schema }}.high as select * from {{ this.schema }}.low; end $$`;
    const { p, me, rebuild } = await scene(row(1), { post_hook });
    await rebuild(row(2));
    expect(await p.rows("high")).toEqual([[2, 2]]);
    await me("create view @above as select id from @high");
    for (const id of [3, 4]) {
      await rebuild(row(id));
      expect([await p.rows("above"), await leftovers(p)]).toEqual([[[id]], []]);
    }
  });

  test("a view that a hook only reads stays, and so does the hook's own when the rebuild fails", async () => {
    const { p, me, rebuild } = await scene(row(1));
    await me("create view @by_hand as select id from @t");
    await rebuild(row(2), {
      post_hook: "create view {{ this.schema }}.pub as select * from {{ this.schema }}.by_hand",
    });
    p.write({ "models/t.sql": model(row(3), { post_hook: "select 1 / 0" }), "models/u.sql": model(row(1)) });
    expect((await p.run("build --threads 1")).outcomes.t).toBe("error");
    expect(await p.rows("pub")).toEqual([[2]]);
    await rebuild(row(4), {});
    expect([await p.rows("by_hand"), await me("select to_regclass('@pub')")]).toEqual([[[4]], [[null]]]);
  });

  test.each(["view", "materialized_view"])("a new %s loses a grant that on-run-end gave it", async (materialized) => {
    const hook =
      "{% if not var('closed', false) %}grant select on all tables in schema {{ target.schema }} to analyst{% endif %}";
    const { p, attached } = await scene(row(1), { materialized }, {}, { "on-run-end": [hook] });
    expect(await attached()).toEqual(["grant select analyst"]);
    await p.ok(["build", "--full-refresh", "--vars", "closed: true"]);
    expect(await attached()).toEqual([]);
  });

  test("what a model's hook grants on a whole schema is the project's on every table", async () => {
    const child = (config: object) => ({ "models/child.sql": model("select id from {{ ref('t') }}", config) });
    const post_hook = "grant select on all tables in schema {{ this.schema }} to analyst";
    const { p, me, rebuild, attached } = await scene(row(1), {}, child({ post_hook }));
    await me("grant insert on @t to analyst");
    await rebuild(row(2));
    expect(await attached()).toEqual(["grant insert analyst", "grant select analyst"]);
    p.write(child({}));
    await p.ok("build --full-refresh");
    expect([await attached(), await attached("child")]).toEqual([["grant insert analyst"], []]);
  });

  test("a hook's grant on a whole schema is the project's on a new table that is still staged", async () => {
    const post_hook = "grant select on all tables in schema {{ this.schema }} to analyst";
    const { p, rebuild, attached } = await scene(row(1));
    p.write({ "models/child.sql": model("select id from {{ ref('t') }}") });
    await rebuild(row(2), { post_hook }, "build --atomic");
    await rebuild(row(3), {}, "build --full-refresh");
    expect([await attached(), await attached("child")]).toEqual([[], []]);
  });

  test("another owner's table is refilled by one who may write it", async () => {
    const { p, me, analyst, rebuild } = await scene(row(1));
    await me("drop table @t");
    await analyst(`create table @t as ${row(1)}; grant all on @t to whorl`);
    await rebuild(row(2));
    expect(await p.rows("t")).toEqual([[2, 2]]);
  });

  test("a materialized view of others is filled before a swap locks its table, and keeps its index", async () => {
    const { me, rebuild, attached } = await scene(row(1));
    const locked =
      "select from pg_locks where pid = pg_backend_pid() and mode = ''AccessExclusiveLock'' and relation = ''@t''::regclass";
    await me(`create function @locked() returns boolean language sql as 'select exists (${locked})';
      create materialized view @m as select id, @locked() as locked from @t; create index by_id on @m (id)`);
    await rebuild("select 2 as id");
    expect([await me("select * from @m"), await attached("m")]).toEqual([[[2, false]], ["index by_id"]]);
  });

  test("a column keeps the storage and compression that others gave it, and not a hook's", async () => {
    const sql = (text: string) => `select '${text}'::text as a, '${text}'::text as b`;
    const { me, rebuild } = await scene(sql("x"), { post_hook: "alter table {{ this }} alter b set storage main" });
    await me("alter table @t alter a set storage external, alter a set compression pglz");
    await rebuild(sql("y"), {});
    const settings =
      "select attstorage::text, attcompression::text from pg_attribute where attrelid = '@t'::regclass and attnum > 0 order by attnum";
    expect(await me(settings)).toEqual([
      ["e", "p"],
      ["x", ""],
    ]);
  });

  test("a seed's hooks run again on a table without what they made", async () => {
    const seed = (...hooks: string[]) => ({ seeds: [{ name: "s", config: { post_hook: hooks } }] });
    const files = {
      "seeds/s.csv": "id\n1\n",
      "seeds/s.yml": seed(PRIMARY_KEY, "grant select on {{ this }} to analyst"),
    };
    const { p, attached } = await scene(row(1), {}, files);
    p.write({ "seeds/s.csv": "id\n2\n", "seeds/s.yml": seed(PRIMARY_KEY) });
    await p.ok("build");
    expect(await attached("s")).toEqual(["constraint s_pkey", "not null id"]);
  });

  test("an incremental keeps what a removed hook or config attached, until a full refresh", async () => {
    const incremental = { materialized: "incremental" };
    const hooks = {
      pre_hook: "{% if is_incremental() %}create index early on {{ this }} (n){% endif %}",
      post_hook: "create index if not exists late on {{ this }} (id)",
    };
    const { me, rebuild, attached } = await scene(row(1), {
      ...incremental,
      ...hooks,
      grants: { select: ["analyst"] },
    });
    await me("create index theirs on @t (n)");
    await rebuild(row(2));
    await rebuild(row(3), incremental);
    expect(await attached()).toEqual(["grant select analyst", "index early", "index late", "index theirs"]);
    await rebuild(row(4), incremental, "build --full-refresh");
    expect(await attached()).toEqual(["index theirs"]);
  });

  test("a grant by on-run-end is the project's, and one by run-operation is not", async () => {
    const macro = "{% macro allow() %}{% do run_query('grant insert on ' ~ ref('t') ~ ' to analyst') %}{% endmacro %}";
    const hook =
      "{% if not var('closed', false) %}grant select on all tables in schema {{ target.schema }} to analyst{% endif %}";
    const { p, rebuild, attached } = await scene(row(1), {}, { "macros/allow.sql": macro }, { "on-run-end": [hook] });
    await p.ok("run-operation allow");
    await rebuild(row(2));
    expect(await attached()).toEqual(["grant insert analyst", "grant select analyst"]);
    await rebuild(row(3), {}, "build --vars {closed:\ttrue}");
    expect(await attached()).toEqual(["grant insert analyst"]);
  });

  test.each(Object.entries(WAYS))(
    "on a table without a mark, hooks %s take over what they made before",
    async (_way, hooks) => {
      const { p, me, rebuild, attached } = await scene(row(1), {}, { "macros/attach.sql": MACRO });
      for (const sql of STATEMENTS)
        await me(sql.replace("{{ this }}", "@t").replace("{{ this.schema }}", p.schemas.dev));
      await me("create index theirs on @t (n, id); comment on type @t is null");
      await rebuild(row(2), { post_hook: hooks });
      expect((await attached()).map((line) => line.replace(/idx1$/, "idx"))).toEqual([...MADE, "index theirs"].sort());
      await rebuild(UNRULY, {});
      expect(await attached()).toEqual(["index theirs"]);
    },
  );

  test("on a table without a mark, what was made as it got its name is the project's", async () => {
    const { me, rebuild, attached } = await scene(row(1));
    await me(`drop table @t; create table @made as ${row(1)}`);
    await me(
      "begin; alter table @made rename to t; create unique index old on @t (id); create policy open on @t using (true); commit",
    );
    await me("create index theirs on @t (n)");
    await rebuild(`${row(2)} union all ${row(2)}`);
    expect(await attached()).toEqual(["index theirs"]);
  });

  test("a mark of a later format is refused, and none holds a definition", async () => {
    const { p, me } = await scene(row(1), { post_hook: "create policy salted on {{ this }} using (id <> 987654)" });
    expect(await me("select obj_description(reltype, 'pg_type') from pg_class where oid = '@t'::regclass")).toEqual([
      [
        expect.stringMatching(
          /^whorl \{"format":1,"hooks":\["[0-9a-f]{16}"\],"config":\[\],"unknown":\[\],"loose":\[\]\}$/,
        ),
      ],
    ]);
    await me(`comment on type @t is 'whorl {"format":2}'`);
    expect((await p.run("build --force")).output).toContain("marked by a newer whorl");
  });

  test("a table stays in its publication through new rows and new columns", async () => {
    const { p, me, rebuild, attached } = await scene(row(1));
    await me(`create publication ${p.schemas.dev} for table @t`);
    for (const sql of [row(2), "select 3 as id, 'a' as other"]) {
      await rebuild(sql);
      expect(await attached()).toEqual(["publication", "replica identity f"]);
    }
    expect(await p.rows("t")).toEqual([[3, "a"]]);
  });

  test("a hook's place in a publication is taken again, and goes with the hook", async () => {
    const { p, me, rebuild, attached } = await scene(row(1));
    await me(`create publication ${p.schemas.dev}`);
    const config = { post_hook: [PRIMARY_KEY, "alter publication {{ this.schema }} add table {{ this }}"] };
    for (const id of [2, 3]) await rebuild(row(id), config);
    expect(await attached()).toEqual(["constraint t_pkey", "not null id", "publication"]);
    await rebuild(row(4), {});
    expect(await attached()).toEqual([]);
  });

  test("a function that returns the table's rows, and a sequence of its column, outlive a rebuild", async () => {
    const { p, me, rebuild } = await scene(row(1), {}, { "models/u.sql": model("select id from {{ ref('t') }}") });
    await me(`create function @rows() returns setof @t language sql as 'select * from @t';
      alter table @u alter id set not null, alter id add generated always as identity (start 50)`);
    await rebuild(row(2));
    await me("insert into @u default values");
    expect([await me("select * from @rows()"), await p.rows("u")]).toEqual([[[2, 2]], [[2], [50]]]);
  });

  test.each([
    ["an incremental", { materialized: "incremental" }],
    ["a cursor model", { materialized: "incremental", cursor: "n", cursor_type: "integer", batch_size: 1 }],
  ])("rows of %s that a trigger spoils after their audit are withheld", async (_kind, config) => {
    const files = {
      "models/feed.sql": model("select generate_series(1, {{ var('last', 1) }}) as n"),
      "models/t.yml": audits({ t: { id: ["not_null"] } }),
    };
    const sql = "select n as id, n from {{ ref('feed') }}";
    const { p, me } = await scene(sql, config, files);
    await me("create trigger theirs before insert on @t for each row execute function @spoil()");
    expect((await p.run(["build", "--vars", "last: 4"])).outcomes.t).toBe("WITHHELD");
    expect(await p.rows("t")).toEqual([[1, 1]]);
    await me("create or replace trigger theirs before insert on @t for each row execute function @pass()");
    await p.ok(["build", "--vars", "last: 4"]);
    expect(await me("select max(id) from @t")).toEqual([[4]]);
  });

  test("a snapshot's rows that a trigger spoils are withheld", async () => {
    const config = { strategy: "check", unique_key: "n", check_cols: "all" };
    const snapshots = [
      { name: "s", relation: "ref('t')", config, columns: [{ name: "id", data_tests: ["not_null"] }] },
    ];
    const { p, me } = await scene(row(1), {}, { "snapshots/s.yml": { snapshots } });
    await me("create trigger theirs before insert on @s for each row execute function @spoil()");
    p.write({ "models/t.sql": model(row(2)) });
    expect((await p.run("build")).outcomes.s).toBe("WITHHELD");
    expect(await me("select id from @s")).toEqual([[1]]);
  });
});
