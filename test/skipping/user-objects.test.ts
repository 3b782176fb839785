// What a result depends on besides rows: functions behind functions, overloads, operators, casts, types and collations.
import { describe, expect, test } from "vitest";
import { engines, typeOf } from "../support/engines.ts";
import { type Files, project } from "../support/project.ts";

const table = (sql: string, config = "") => `{{ config(materialized='table'${config}) }} ${sql}`;
const SOURCE = "{{ source('raw', 'src') }}";
const SOURCES = { sources: [{ name: "raw", schema: "{{ target.schema }}", tables: [{ name: "src" }] }] };

/** A project whose own schema is on the search path. In its SQL, `@name` is a name in that schema. */
function projectWith(engine: string, files: Files, config?: object) {
  const p = project({ engine, config });
  const qualified = (text: Files[string]) =>
    typeof text === "string" ? text.replace(/(?<![\w'])@(\w+)/g, "{{ target.schema }}.$1") : text;
  if (engine === "postgres") Object.assign(p.outputs.dev, { search_path: p.schemas.dev });
  p.write({
    "profiles.yml": { shop: { target: "dev", outputs: p.outputs } },
    "models/raw.yml": SOURCES,
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [path, qualified(text)])),
  });
  return p;
}

interface Scene {
  setUp: string[];
  /** It gives one value. */
  query: string;
  change: string[];
  values: [before: string, after: string];
}

const sqlFunction = (head: string, body: string) =>
  `create or replace function ${head} language sql immutable as $$ select ${body} $$`;
const plpgsql = (head: string, body: string) =>
  `create or replace function ${head} language plpgsql immutable as $$ ${body} $$`;
const rate = (value: number) => sqlFunction("@rate() returns int", String(value));
const byRate = (query: string, ...setUp: string[]): Scene => ({
  ...{ setUp: [rate(1), ...setUp], query },
  ...{ change: [rate(2)], values: ["1", "2"] },
});
const MOOD = "create type @mood as enum ('sad', 'ok')";
const renamed = (query: string, ...setUp: string[]): Scene => ({
  ...{ setUp: [MOOD, ...setUp], query },
  ...{ change: ["alter type @mood rename value 'sad' to 'low'"], values: ["sad", "low"] },
});

const POSTGRES: Record<string, Scene> = {
  "a function that PL/pgSQL calls, at any depth and in a circle": byRate(
    "select @outer_one(2)",
    plpgsql(
      "@inner_one(n int) returns int",
      `<<top>> declare total constant numeric(9, 0) := @rate(); spare int;
       begin
         if (case when n > 0 then true else false end) then return outer_one(n - 1); elsif n < 0 then raise exception 'no %', n; end if;
         for i in 1..2 loop spare := i; exit when i > 1; end loop;
         case n when 0 then null; else perform 1; end case;
         return (total);
       exception when division_by_zero then return 0;
       end top`,
    ),
    sqlFunction("@outer_one(n int) returns int", "@inner_one(n)"),
  ),
  "a parameter's default": byRate(
    "select @given()",
    plpgsql("@given(n int = @rate()) returns int", "begin return n; end"),
  ),
  "an aggregate's support function": byRate(
    "select @total(1)",
    sqlFunction("@step(int, int) returns int", "@rate()"),
    "create aggregate @total(int) (sfunc = @step, stype = int)",
  ),
  "a table that an immutable function reads": {
    setUp: [
      "create table @rates as select 1 as n",
      plpgsql("@looked_up() returns int", "declare v @rates.n%type; begin select n into v from @rates; return v; end"),
    ],
    ...{ query: "select @looked_up()", change: ["update @rates set n = 2"], values: ["1", "2"] },
  },
  "a table that only `perform` reads": {
    setUp: [
      "create table @rates (n int)",
      plpgsql("@has_any() returns int", "begin perform 1 from @rates; return case when found then 2 else 1 end; end"),
    ],
    ...{ query: "select @has_any()", change: ["insert into @rates values (1)"], values: ["1", "2"] },
  },
  "a table that a cursor reads": {
    setUp: [
      "create table @rates as select 1 as n",
      plpgsql(
        "@fetched() returns int",
        "declare c cursor for select n from @rates; v int; begin open c; fetch next from c into v; close c; return v; end",
      ),
    ],
    ...{ query: "select @fetched()", change: ["update @rates set n = 2"], values: ["1", "2"] },
  },
  "an overload of a built-in": byRate(
    "select round(1.5::float8, 1)",
    "create function @round(float8, int) returns int language plpgsql as 'begin return rate(); end'",
  ),
  "an overload that is new": {
    ...{ setUp: [], query: "select round(1)", values: ["1", "2"] },
    change: [sqlFunction("@round(int) returns int", "2")],
  },
  "an operator": byRate(
    "select 1 <+> 1",
    sqlFunction("@both_of(int, int) returns int", "@rate()"),
    "create operator <+> (function = @both_of, leftarg = int, rightarg = int)",
  ),
  "an operator that a keyword stands for": byRate(
    "select 1 like 1",
    sqlFunction("@both_of(int, int) returns int", "@rate()"),
    "create operator ~~ (function = @both_of, leftarg = int, rightarg = int)",
  ),
  "a cast from a column's type": byRate(
    `select m::int from ${SOURCE}`,
    ...[MOOD, "create table @src as select 'ok'::@mood as m", sqlFunction("@score(@mood) returns int", "@rate()")],
    "create cast (@mood as int) with function @score(@mood)",
  ),
  "a function that is written as a column": byRate(
    `select s.score from ${SOURCE} as s`,
    ...["create table @src as select 1 as n", sqlFunction("@score(@src) returns int", "@rate()")],
  ),
  "an enum in a cast": renamed("select enum_first(cast(null as mood))"),
  "an array of a domain over an enum": renamed(
    "select enum_first((null::@moods[])[1]::mood)",
    "create domain @moods as @mood",
  ),
  "an enum in a composite type": renamed("select enum_first((null::@pair).m)", "create type @pair as (m @mood, n int)"),
  "an enum in a list of columns": renamed(`select enum_first(m) from json_to_record('{}') as r(n int, m mood)`),
  "an enum that a function returns": renamed(
    "select enum_first(@nothing())",
    sqlFunction("@nothing() returns @mood", "null::@mood"),
  ),
  "the labels that a source's column does not hold": renamed(
    `select enum_first(m[1]) from ${SOURCE}`,
    "create table @src as select array['ok'::@mood] as m",
  ),
  "a composite type's fields": {
    ...{ setUp: ["create type @pair as (a int)"], change: ["alter type @pair rename attribute a to b"] },
    query: `select to_json(json_populate_record(null::pair, '{}'))`,
    values: ['{"a":null}', '{"b":null}'],
  },
  "a table's row type": {
    ...{ setUp: ["create table @shape (a int)"], change: ["alter table @shape rename a to b"] },
    query: `select to_json(json_populate_record(null::shape, '{}'))`,
    values: ['{"a":null}', '{"b":null}'],
  },
  "a text search configuration": {
    setUp: ["create text search configuration @words (copy = simple)"],
    change: ["alter text search configuration @words alter mapping for asciiword with english_stem"],
    ...{ query: "select strip(to_tsvector('words', 'cats'))", values: ["'cats'", "'cat'"] },
  },
};

const macro = (head: string, query: string): Scene => ({
  ...{ setUp: [`create macro ${head} as 1`], query },
  ...{ change: [`create or replace macro ${head} as 2`], values: ["1", "2"] },
});

const DUCKDB: Record<string, Scene> = {
  "a macro that shadows a built-in": macro("sign(x)", "select sign(5)"),
  "a macro that shadows an operator": macro('"^"(a, b)', "select 5 ^ 5"),
  "a macro that shadows what a built-in macro calls": macro("list_aggr(a, b)", "select list_sum([5])"),
  "a macro that is new": {
    setUp: [],
    query: "select sign(5)",
    change: ["create macro sign(x) as 2"],
    values: ["1", "2"],
  },
  "an enum": {
    ...{ setUp: [MOOD], query: "select enum_first(null::mood)", values: ["sad", "ok"] },
    change: ["create or replace type @mood as enum ('ok', 'sad')"],
  },
  "an enum that a string names": {
    ...{ setUp: [MOOD], query: `select enum_first(from_json('"ok"', '"mood"'))`, values: ["sad", "ok"] },
    change: ["create or replace type @mood as enum ('ok', 'sad')"],
  },
  "an alias of a type, in a struct": {
    ...{ setUp: ["create type amount as decimal(9, 1)"], change: ["create or replace type amount as decimal(9, 2)"] },
    ...{ query: "select cast({a: 1.25} as struct(a amount)).a", values: ["1.3", "1.25"] },
  },
  "the order of an enum in a source's column": {
    setUp: [MOOD, "create table @src as select 'ok'::mood as m"],
    change: [
      "drop table @src",
      "create or replace type @mood as enum ('ok', 'sad')",
      "create table @src as select 'ok'::mood as m",
    ],
    ...{ query: `select enum_first(m) from ${SOURCE}`, values: ["sad", "ok"] },
  },
  "the collation of a source's column": {
    setUp: ["create table @src (name text collate noaccent)", "insert into @src values ('a')"],
    change: ["create or replace table @src (name text collate nocase)", "insert into @src values ('a')"],
    ...{ query: `select count(*) from ${SOURCE} where name = 'A'`, values: ["0", "1"] },
  },
};

const SCENES: Record<string, Record<string, Scene>> = { postgres: POSTGRES, duckdb: DUCKDB };

describe.each(engines.filter((engine) => typeOf(engine) in SCENES))("on %s", (engine) => {
  test.each(Object.entries(SCENES[typeOf(engine)]))("%s", async (_name, { setUp, query, change, values }) => {
    const value = `select cast(v as text) as v from (${query}) as q (v)`;
    const p = projectWith(engine, {
      "models/direct.sql": table(value),
      "models/shown.sql": value,
      "models/behind.sql": table("select * from {{ ref('shown') }}"),
      "models/hooked.sql": table(
        "select '' as v",
        `, post_hook="update {{ this }} set v = (${value.replaceAll('"', '\\"')})"`,
      ),
      "models/apart.sql": table("select 1 as n"),
      "tests/audit.sql": `{{ config(severity='warn') }} select * from (${value}) as a where v = '${values[1].replaceAll("'", "''")}'`,
    });
    const expectValue = async (expected: string, ...names: string[]) =>
      expect(await p.contents(names)).toEqual(Object.fromEntries(names.map((name) => [name, [[expected]]])));
    await p.sql("create table @unused (n int)", ...setUp);
    await p.ok("build");
    await expectValue(values[0], "direct", "behind", "hooked");
    await p.sql("create type @unrelated as enum ('a')");
    expect((await p.ok("build")).ran).toEqual([]);

    await p.sql(...change);
    // A view that is not selected is still followed to what it uses.
    await p.ok("build -s behind");
    await expectValue(String((await p.rows("shown"))[0][0]), "behind");
    const { outcomes } = await p.ok("build");
    expect(outcomes).toMatchObject({ apart: "UNCHANGED", audit: "warn" });
    await expectValue(values[1], "direct", "behind", "hooked");
  });

  test("a type that only a contract names", async () => {
    const columns = [{ name: "n", data_type: "amount" }];
    const p = projectWith(engine, {
      "models/m.sql": table("select cast(5 as decimal(9, 1)) as n"),
      "models/m.yml": { models: [{ name: "m", config: { contract: { enforced: true } }, columns }] },
    });
    const isPostgres = engine === "postgres";
    await p.sql(`create ${isPostgres ? "domain" : "type"} @amount as decimal(9, 1)`);
    await p.ok("build");
    expect((await p.ok("build")).ran).toEqual([]);
    await p.sql(
      isPostgres ? "alter domain @amount add check (value < 5) not valid" : "create or replace type amount as date",
    );
    expect((await p.run("build")).outcomes.m).toBe("error");
  });
});

describe.runIf(engines.includes("postgres"))("on postgres", () => {
  const engine = "postgres";

  test("the readers of a table that whorl built follow its column's type", async () => {
    const p = projectWith(engine, {
      "models/built.sql": table("select 'sad'::@mood as m"),
      "models/reader.sql": table("select m::text from {{ ref('built') }}"),
    });
    await p.sql(MOOD);
    await p.ok("build");
    expect((await p.ok("build")).ran).toEqual([]);
    await p.sql("alter type @mood rename value 'sad' to 'low'");
    await p.ok("build -s reader");
    expect(await p.rows("reader")).toEqual([["low"]]);
  });

  test("a domain's check counts for a cast, and not for reading a column", async () => {
    const p = projectWith(engine, {
      "models/casts.sql": table("select 2::@small is null as n"),
      "models/shown.sql": `select d from ${SOURCE}`,
      "models/reads.sql": table("select d::text from {{ ref('shown') }}"),
    });
    await p.sql(
      ...[rate(2), "create domain @small as int check (value <= @rate())"],
      ...["create domain @past as timestamptz check (value < now())", "create table @src (d @past)"],
    );
    await p.ok("build");
    await p.sql(rate(1));
    expect((await p.run("build")).outcomes).toEqual({ casts: "error", shown: "UNCHANGED", reads: "UNCHANGED" });
  });

  test("a collation", async ({ skip }) => {
    const p = projectWith(engine, { "models/m.sql": table("select 'a2' < 'a10' collate natural_order as n") });
    const collation = (locale: string) => `create collation @natural_order (provider = icu, locale = '${locale}')`;
    if ((await p.sql("select from pg_collation where collprovider = 'i' limit 1")).length === 0) skip();
    await p.sql(collation("en"));
    await p.ok("build");
    await p.sql("drop collation @natural_order", collation("en-u-kn"));
    await p.ok("build");
    expect(await p.rows("m")).toEqual([[true]]);
  });

  test("a virtual column of a source too large to hash", async ({ skip }) => {
    const p = projectWith(engine, { "models/m.sql": table(`select max(v) from ${SOURCE}`) });
    if (Number((await p.sql("show server_version_num"))[0][0]) < 180_000) skip();
    await p.sql(
      "create table @src (n int, pad text, v int generated always as (n + 1) virtual)",
      "insert into @src select 1, repeat('x', 1000) from generate_series(1, 40000)",
    );
    await p.ok("build");
    expect((await p.ok("build")).ran).toEqual([]);
    await p.sql("alter table @src alter v set expression as (n + 2)");
    await p.ok("build");
    expect(await p.rows("m")).toEqual([[3]]);
  });

  test("a function that runs SQL from a string is never skipped, though it says that it is immutable", async () => {
    const p = projectWith(engine, { "models/m.sql": table("select @looked_up()") });
    await p.sql(
      "create table @rates as select 1 as n",
      plpgsql("@looked_up() returns int", "declare v int; begin execute 'select n from rates' into v; return v; end"),
    );
    await p.ok("build");
    await p.sql("update @rates set n = 2");
    await p.ok("build");
    expect(await p.rows("m")).toEqual([[2]]);
  });

  test("an overload counts only where the search path has it, as a hook's may", async () => {
    const p = projectWith(engine, {
      "models/plain.sql": table("select round(1)"),
      "models/hooked.sql": table("select round(1)", `, pre_hook="set local search_path = {{ target.schema }}_more"`),
    });
    const overload = (value: string) => sqlFunction(`${p.schemas.dev}_more.round(int) returns int`, value);
    await p.sql(`create schema ${p.schemas.dev}_more`, overload("5"));
    await p.ok("build");
    await p.sql(overload("6"));
    expect((await p.ok("build")).ran).toEqual(["hooked"]);
    expect(await p.rows("hooked")).toEqual([[6]]);
  });

  test("extensions, and objects that on-run-start makes anew each time, rebuild nothing", async () => {
    const anew = [
      "drop function if exists rate; drop type if exists mood",
      "create type mood as enum ('a')",
      "create function rate() returns int language plpgsql as 'begin return 1; end'",
    ];
    const p = projectWith(
      engine,
      {
        "models/plain.sql": table("select max(replace('a', 'a', 'b')) as a, 1 = 1 as b"),
        "models/own.sql": table("select rate(), 'a'::mood::text"),
      },
      { "on-run-start": anew },
    );
    await p.sql("create table @unused (n int)");
    await p.ok("build");
    await p.sql(...["citext", "pg_trgm", "pgcrypto"].map((name) => `create extension ${name} schema ${p.schemas.dev}`));
    try {
      p.write({
        "models/uses.sql": table("select 'a'::citext = 'A' as a, 'ab' % 'abc' as b, 5 % 2 as c, digest('a', 'md5')"),
      });
      expect((await p.ok("build")).ran.filter((name) => !name.includes("on-run"))).toEqual(["uses"]);
      expect((await p.ok("build")).ran.filter((name) => !name.includes("on-run"))).toEqual([]);
    } finally {
      await p.sql("drop extension citext, pg_trgm, pgcrypto cascade");
    }
  });
});
