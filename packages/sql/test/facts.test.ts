import { describe, expect, it } from "vitest";
import { effectsOf, inspectQuery, nameText } from "../src/index.ts";
import { type EngineType, syntaxOf } from "./syntaxes.ts";

describe("the tables of a query", () => {
  it.each<[EngineType, string, string]>([
    [
      "duckdb",
      'select * from "w"."main"."a" x, b join c using (id), (d cross join e) order by 1, 2',
      "w.main.a b c d e",
    ],
    ["duckdb", "with a as (select * from a), b as (select * from a) select * from b, c", "a c"],
    ["duckdb", "select (with t as (select 1) select * from t) from t", "t"],
    ["duckdb", "with a as (select 1) select * from main.a", "main.a"],
    ["duckdb", "select * from 'a', b", "a b"],
    ["duckdb", "with recursive n(i) as (select 1 union all select i + 1 from n) select * from n", ""],
    ["duckdb", "with recursive n as (from n union all from n) from n", "n"],
    ["duckdb", "from a select x, y union by name from z: b", "a b"],
    ["duckdb", "pivot a on x, y using sum(z), max(z)", "a"],
    ["duckdb", "select * from (unpivot a on x, y), b", "a b"],
    ["duckdb", "select extract(year from d), x is distinct from y, trim(both from (select s from b)) from a", "b a"],
    ["duckdb", "select [x, y], {'a': 1, 'b': z} from a asof join b on a.t >= b.t and k in [p, q], c", "a b c"],
    ["duckdb", "select 1 as from, t.join from t window w as (), v as ()", "t"],
    ["duckdb", "create view v (a) as from t", "t"],
    ["duckdb", "create macro m(x) as table select * from t where id = x", "t"],
    ["sqlite", "with a as (select * from b), b as (select 1) select * from a, [c d], `e` limit 1, 2", "c d e"],
    ["sqlite", "select * from a join b on a.x = offset, c where x in d", "a b c d"],
    [
      "postgres",
      'with "A" as (select 1) select * from a, "A", only b, lateral (table c) t for update of a, b',
      "a b c",
    ],
    ["postgres", "create function f() returns int language sql as $$ select max(x) from t $$", "t"],
    ["trino", "select * from a cross join unnest(xs) with ordinality as u(x, n), (values 1, 2) v(y)", "a"],
  ])("%s: %s", (engine, sql, tables) => {
    const facts = inspectQuery(sql, syntaxOf(engine));
    expect(facts.tables.map(nameText).join(" ")).toBe(tables);
    expect(facts).toMatchObject({ unknowns: [], foreignFunctions: [], readsDate: false });
  });

  it("are found at any depth", () => {
    const sql = `${"select * from (".repeat(20_000)}select * from t${")".repeat(20_000)}`;
    expect(inspectQuery(sql, syntaxOf("duckdb")).tables.map(nameText)).toEqual(["t"]);
  });
});

describe("what else a query depends on", () => {
  it.each<[EngineType, string, string]>([
    ["duckdb", "select now()", "clock"],
    ["duckdb", 'select "current_timestamp"', "clock"],
    ["duckdb", "select age(born) from t", "clock"],
    ["duckdb", "select age(a, b), t.current_time, 'now' as user from t", ""],
    ["duckdb", "select current_date, today()", "date"],
    ["duckdb", "select now()::date, cast(current_timestamp as date), date(now()), date_trunc('month', now())", "date"],
    ["duckdb", "select date_trunc('hour', now())", "clock"],
    ["duckdb", "select cast(now() - interval 3 hour as date)", "clock"],
    ["postgres", "select (now() at time zone 'Asia/Tokyo')::date", "clock"],
    ["duckdb", "create macro stamp() as current_timestamp", "clock"],
    ["duckdb", "select * from t using sample 10", "random"],
    ["duckdb", "select main.uuid()", "random"],
    ["duckdb", "select nextval('s')", "sequence"],
    ["duckdb", "select getvariable('v')", "session"],
    ["duckdb", "from 'a.csv'", "file"],
    ["duckdb", 'from "data/a.parquet"', "file"],
    ["duckdb", "from read_csv('a.csv', header = true)", "file"],
    ["duckdb", "from glob('*')", "file"],
    ["duckdb", "from query_table('t')", "unparsed"],
    ["duckdb", "from somewhere(1)", "unparsed"],
    ["duckdb", "from range(3) t(i), generate_series(1, 2)", ""],
    ["duckdb", "from information_schema.tables", "catalog"],
    ["duckdb", "from duckdb_tables()", "catalog"],
    ["duckdb", "select * from (describe t)", "catalog"],
    ["duckdb", "select 'open", "unparsed"],
    ["sqlite", "select date(d), strftime('%Y', d), date(d, '+1 day') from t", ""],
    ["sqlite", "select date('now', '-7 days'), date(), strftime('%Y-%m', 'now')", "date"],
    ["sqlite", "select date('now', '+3 hours')", "clock"],
    ["sqlite", "select date('now', 'localtime')", "clock"],
    ["sqlite", "select datetime()", "clock"],
    ["sqlite", "select strftime('%s')", "clock"],
    ["sqlite", "select unixepoch('subsec')", "clock"],
    ["sqlite", "select date(coalesce(d, 'NOW')) from t", "clock"],
    ["sqlite", "select datetime(d, 'localtime') from t", "session"],
    ["sqlite", "select * from sqlite_master", "catalog"],
    ["postgres", "select ' Now '::timestamp", "clock"],
    ["postgres", "select date 'yesterday', age(d) from t", "date"],
    ["postgres", "select 'not now', 'unknown'", ""],
    ["postgres", "select * from t tablesample system (1)", "random"],
    ["postgres", "with d as (delete from t returning *) select * from d", "unparsed"],
    ["postgres", "create function f() returns int language plpgsql as $$ begin return 1; end $$", "unparsed"],
    ["postgres", "create function f() returns float language sql as 'select random()'", "random"],
    ["trino", 'select * from "t$snapshots"', "catalog"],
    ["trino", "select localtimestamp", "clock"],
  ])("%s: %s", (engine, sql, expected) => {
    const { unknowns, readsDate } = inspectQuery(sql, syntaxOf(engine));
    expect([...unknowns.map(({ kind }) => kind), ...(readsDate ? ["date"] : [])].join(" ")).toBe(expected);
  });

  it("tells the warehouse's own functions from built-ins, types and keywords", () => {
    const sql =
      "select Cents(x), util.lower(y), sum(z) filter (where z in (1)) over (), cast(x as decimal(9, 2)) from t";
    const facts = inspectQuery(sql, syntaxOf("duckdb"));
    expect(facts.foreignFunctions.map(nameText)).toEqual(["Cents", "util.lower"]);
    expect(facts.functions).toEqual(expect.arrayContaining(["cents", "lower", "sum"]));
  });
});

describe("the effect of a statement", () => {
  const summary = (sql: string, engine: EngineType): string =>
    effectsOf(sql, syntaxOf(engine))
      .map((effect) => {
        const subject = effect.kind === "write" ? [effect.target] : effect.kind === "routine" ? [effect.name] : [];
        const read = "facts" in effect ? [...effect.facts.tables, ...effect.facts.foreignFunctions] : [];
        return [effect.kind, ...[...subject, ...read].map(nameText)].join(" ");
      })
      .join("; ");

  it.each<[EngineType, string, string]>([
    [
      "postgres",
      "grant select on t to r; analyze t; comment on table t is 'a;b'; -- done",
      "harmless; harmless; harmless",
    ],
    ["postgres", "create unique index if not exists i on t (a); alter table t owner to r", "harmless; harmless"],
    ["postgres", 'alter table t alter column "A" set not null, alter b drop not null', "harmless"],
    ["postgres", "alter table t add foreign key (a) references u (a) on delete cascade", "harmless"],
    ["postgres", "alter table t alter a set not null, drop b; alter table t add unique_id int", "write t; write t"],
    ["postgres", "alter table t drop constraint c cascade", "unknown"],
    ["duckdb", "insert into log (a, b) select a, b from t on conflict do update set a = 1, b = 2", "write log t"],
    ["duckdb", "create table if not exists s.log (a int, b varchar(3))", "write s.log"],
    ["duckdb", "create or replace temp table c as from t", "write c t"],
    ["duckdb", "with k as (from a) delete from t using k, b where t.id = k.id", "write t a b"],
    ["duckdb", "merge into t using s on t.id = s.id when matched then update set a = 1, b = 2", "write t s"],
    ["duckdb", "set timezone = 'UTC'; create or replace macro m(x) as x + 1", "setting; routine m"],
    ["duckdb", "drop view if exists v; select count(*) from t", "write v; read t"],
    ["sqlite", "update or replace t set a = 1, b = (select 1 from u); pragma optimize", "write t u; harmless"],
    ["sqlite", "create trigger g after insert on t begin delete from u; end; vacuum", "unknown; harmless"],
    ["postgres", "truncate a, b; drop table t cascade; alter table t rename to u", "unknown; unknown; unknown"],
    ["postgres", "select 1 into t; call p(); do $$ begin null; end $$", "unknown; unknown; unknown"],
    ["postgres", "with d as (delete from a returning *) insert into b select * from d", "unknown"],
  ])("%s: %s", (engine, sql, expected) => expect(summary(sql, syntaxOf(engine))).toBe(expected));
});

describe("whether a query depends on the order of its inputs' rows", () => {
  it.each<[EngineType, string]>([
    ["duckdb", "select * from t limit 10"],
    ["duckdb", "select * from (select * from t limit 1) order by a"],
    ["duckdb", "select (select max(a) over (order by b) from u), a from t limit (1 + 1)"],
    ["duckdb", "select row_number() over (partition by a) from t"],
    ["duckdb", "select lag(a) over w from t window v as (order by a), w as (partition by b)"],
    ["duckdb", "select sum(a) over (rows between 1 preceding and current row) from t"],
    ["duckdb", "select first(a), b from t group by b order by b"],
    ["duckdb", "select a.list() from t"],
    ["duckdb", 'select "first"(a) from t'],
    ["duckdb", "select * from t positional join u"],
    ["duckdb", "select row_number() over (partition by a order by (select null)) from t"],
    ["postgres", "select row_number() over (order by 1) from t"],
    ["sqlite", "select * from t limit 0, 1"],
    ["sqlite", "select (select a from t)"],
    ["sqlite", "select group_concat(a), max(t.rowid) from t"],
    ["postgres", "select distinct on (a) * from t"],
    ["postgres", "select array(select a from t)"],
    ["postgres", "select * from t offset 1 rows fetch first row only"],
    ["trino", "select array_agg(a) filter (where a > 0) from t"],
  ])("it does on %s: %s", (engine, sql) => expect(inspectQuery(sql, syntaxOf(engine)).readsOrder).toBe(true));

  it.each<[EngineType, string]>([
    ["duckdb", "select * from t order by a limit 10 offset 1"],
    ["duckdb", "select * from t where exists (select 1 from u limit 1) limit 0"],
    ["duckdb", "select row_number() over (partition by a order by b), sum(a) over (), 'limit 1' from t"],
    ["duckdb", "select lag(a) over (w rows 1 preceding), lead(a) over w from t window w as (order by b)"],
    ["duckdb", "select string_agg(a, ',' order by a), t.limit, b as offset from t"],
    [
      "sqlite",
      "with c as (select a from t) select (select max(a) from c) from (select a from t) where a in (select a from c)",
    ],
    ["sqlite", "select a from t"],
    ["postgres", "select distinct on (a) * from t order by a, b"],
    ["postgres", "select array(select a from t order by a), array[1]"],
    ["trino", "select listagg(a, ',') within group (order by a) from t"],
  ])("it does not on %s: %s", (engine, sql) => expect(inspectQuery(sql, syntaxOf(engine)).readsOrder).toBeUndefined());
});

it.each([
  ["from 'a/*.csv', \"b.parquet\"", [["a/*.csv"], ["b.parquet"]]],
  ["from read_parquet(['it''s', 'b'], union_by_name = true)", [["it's", "b"]]],
  ["from read_csv('s3://a/b.csv'), read_csv(['a', 'https://b']), 'c.duckdb'", [undefined, undefined, undefined]],
  ["from read_csv('a' || 'b'), read_csv(['a' || 'b']), sqlite_scan('c', 't')", [undefined, undefined, undefined]],
])("the local files of %s", (sql, paths) => {
  expect(inspectQuery(sql, syntaxOf("duckdb")).unknowns.map((each) => each.paths)).toEqual(paths);
});
