// Makes a table anew with its rows, indexes and comments, for the changes that DuckDB cannot make in place.
import { randomBytes } from "node:crypto";
import { OWN_PREFIX, type Relation } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import { Tokens } from "@whorl/sql";
import { itemsAt } from "../shared/foreign-keys.ts";
import { type Ask, texts } from "../shared/rows.ts";
import { isRelation } from "./catalog.ts";

const { name, literal, syntax } = duckdb;

/** What stands between the brackets of the table's `create table`. Undefined where there is no such table. */
export async function definitionsOf(ask: Ask, table: Relation): Promise<string[] | undefined> {
  const [sql] = await texts(ask, `select sql from duckdb_tables() where ${isRelation(table, "table_name")}`);
  if (sql === undefined) return undefined;
  const tokens = new Tokens(sql, syntax);
  return itemsAt(
    tokens,
    tokens.find(0, (key) => key === "("),
  );
}

/** The statements that give a table of this name the indexes and comments that it has now. */
function extrasOf(ask: Ask, table: Relation): Promise<string[]> {
  const text = "'''' || replace(comment, '''', '''''') || ''''";
  const [where, own] = [isRelation(table, "table_name"), literal(name(table))];
  return texts(
    ask,
    `select sql from duckdb_indexes() where ${where}
     union all select 'comment on table ' || ${own} || ' is ' || ${text} from duckdb_tables() where ${where} and comment is not null
     union all select 'comment on column ' || ${own} || '."' || replace(column_name, '"', '""') || '" is ' || ${text}
     from duckdb_columns() where ${where} and comment is not null`,
  );
}

/** It is copied twice, since a table with an index or a foreign key cannot be renamed. */
export async function remake(ask: Ask, table: Relation, definitions: readonly string[]): Promise<void> {
  const aside = name({ ...table, identifier: `${OWN_PREFIX}${randomBytes(8).toString("hex")}` });
  const statements = [
    `create table ${aside} as from ${name(table)}`,
    `drop table ${name(table)}`,
    `create table ${name(table)} (${definitions.filter(Boolean).join(", ")})`,
    `insert into ${name(table)} from ${aside}`,
    `drop table ${aside}`,
    ...(await extrasOf(ask, table)),
  ];
  for (const sql of statements) await ask(sql);
}
