import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  byName,
  effectsOf,
  inspectQuery,
  normalize,
  prependCtes,
  replaceRelations,
  splitStatements,
  tokenize,
  trimStatement,
} from "../src/index.ts";
import { type EngineType, syntaxOf } from "./syntaxes.ts";

const engines = fc.constantFrom<EngineType>("sqlite", "duckdb", "postgres", "trino");

describe("tokenize", () => {
  it.each<[EngineType, string, string[]]>([
    ["postgres", "a=-1/* x /* y */ */@-e'\\''", ["a", "=", "-", "1", "@-", "e'\\''"]],
    ["postgres", "$a$ $$ ' $a$||$1::int", ["$a$ $$ ' $a$", "||", "$1", "::", "int"]],
    ["sqlite", "[a b]/* /* */x'0f'--c\rd\n1.e3", ["[a b]", "x'0f'", "1.e3"]],
    ["duckdb", 'a\u00a0"b""c".d--x\re', ["a", '"b""c"', ".", "d", "e"]],
  ])("%s: %s", (engine, sql, texts) => expect(tokenize(sql, syntaxOf(engine)).map(({ text }) => text)).toEqual(texts));

  it("takes any text, as does everything built on it", () => {
    const pieces = fc.constantFrom(
      ..."select from with as ( ) [ ' \" $$ /* -- , . ; a 1 create function drop".split(" "),
    );
    const texts = fc.array(pieces, { maxLength: 14 }).map((list) => list.join(" "));
    const property = fc.property(texts, engines, (sql, engine) => {
      for (const token of tokenize(sql, syntaxOf(engine))) expect(sql.slice(token.start, token.end)).toBe(token.text);
      expect(effectsOf(sql, syntaxOf(engine))).toHaveLength(splitStatements(sql, syntaxOf(engine)).length);
      expect(inspectQuery(sql, syntaxOf(engine)).tables.every((name) => name.length > 0)).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe("normalize", () => {
  it("drops comments and layout", () => {
    const tokens = "select a , sum ( b ) as total , t . * from t where c in ( select max ( c ) from u )".split(" ");
    const gaps = fc.array(fc.constantFrom(" ", "\r\n", "\t", " -- it's\n", "/* ; */"), {
      minLength: 30,
      maxLength: 30,
    });
    const property = fc.property(gaps, engines, (gap, engine) => {
      const sql = tokens.map((token, index) => `${token} ${gap[index]}`).join("");
      expect(normalize(`${sql};`, syntaxOf(engine))).toBe(normalize(tokens.join(" "), syntaxOf(engine)));
    });
    fc.assert(property, { seed: 1 });
  });

  it.each<[EngineType, string, string]>([
    ["duckdb", "select 'a\nb'", "select 'a\r\nb'"],
    ["duckdb", "select 'a'\n'b'", "select 'a' 'b'"],
    ["duckdb", "select '--a'", "select '--b'"],
    ["duckdb", "select 1 as a", "select 1 as A"],
    ["postgres", "select x'1'", "select x '1'"],
    ["sqlite", "select a+1 from t", "select a + 1 from t"],
    ["sqlite", "select * from (select count(*) /* n */ from t)", "select * from (select count(*) from t)"],
    ["sqlite", "select a is  null from t", "select a is null from t"],
  ])("%s: keeps %j apart from %j", (engine, a, b) =>
    expect(normalize(a, syntaxOf(engine))).not.toBe(normalize(b, syntaxOf(engine))),
  );
});

it("trims a statement's semicolon and closing comments", () => {
  expect(trimStatement("\n-- top\nselect ';' ; -- end\n;", syntaxOf("duckdb"))).toBe("\n-- top\nselect ';'");
});

describe("replaceRelations", () => {
  const orders = { rendered: '"main"."orders"', by: "stg", alias: "orders" };
  it.each([
    ['select orders.id from "main"."orders" where 1', "select orders.id from stg as orders where 1"],
    ['from a, "main"."orders" o join "main"."orders" as p on 1', "from a, stg o join stg as p on 1"],
    ['select "main"."orders".id from "main"."orders"', "select orders.id from stg as orders"],
    ["select MAIN.orders.id from main.ORDERS", "select orders.id from stg as orders"],
    ["select main.orders from shops as main", "select main.orders from shops as main"],
    ['update "main"."orders" set a = "main"."orders".b', "update stg set a = stg.b"],
    [`select '"main"."orders"' from w."main"."orders"`, `select '"main"."orders"' from w."main"."orders"`],
    [
      'from raw.orders join "main"."orders" on "main"."orders".id = raw.orders.id',
      'from raw.orders join stg as "orders_1" on "orders_1".id = raw.orders.id',
    ],
  ])("%s", (sql, expected) =>
    expect(replaceRelations(sql, syntaxOf("duckdb"), byName(syntaxOf("duckdb"), [orders]))).toBe(expected),
  );

  it("leaves a column that is spelled like a one-part relation", () => {
    const replacement = { rendered: '"n"', by: "(select 1)", alias: '"n"' };
    expect(
      replaceRelations('select "n", "n"."n" from "n"', syntaxOf("sqlite"), byName(syntaxOf("sqlite"), [replacement])),
    ).toBe('select "n", "n"."n" from (select 1) as "n"');
  });
});

it.each([
  ["-- c\nselect 1", "-- c\nwith e as (\nselect 2\n) select 1"],
  ["WITH a as (x) y", "WITH e as (\nselect 2\n), a as (x) y"],
  ["(with recursive a as (x) y)", "(with recursive e as (\nselect 2\n), a as (x) y)"],
])("prepends CTEs to %j", (sql, expected) => {
  expect(prependCtes(sql, syntaxOf("duckdb"), [{ name: "e", sql: "select 2; -- two" }])).toBe(expected);
});
