// DuckDB neither drops a table that a foreign key refers to, nor drops or adds the key alone. So the table that has the
// key is made again without it, and once more with it before the commit.
import { OWN_PREFIX, type Relation } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import { tokenize } from "@whorl/sql";
import { STATE_TABLE } from "../own-tables.ts";
import { type ForeignKey, splitForeignKeys } from "../shared/foreign-keys.ts";
import { type Ask, records, texts } from "../shared/rows.ts";
import { StatementError } from "../statement-error.ts";
import { isRelation } from "./catalog.ts";
import { definitionsOf, remake } from "./remake.ts";

const { name, quote, literal, syntax } = duckdb;

/** A foreign key from one table to another, which is always of the same schema. */
export interface Reference {
  readonly child: Relation;
  readonly parent: Relation;
}

export async function referencesIn(ask: Ask): Promise<Reference[]> {
  const found = await records<"database" | "schema" | "child" | "parent">(
    ask,
    `select distinct database_name as database, schema_name as schema, table_name as child, referenced_table as parent
     from duckdb_constraints() where constraint_type = 'FOREIGN KEY' and lower(table_name) <> lower(referenced_table)`,
  );
  return found.map(({ child, parent, ...schema }) => ({
    child: { ...schema, identifier: child },
    parent: { ...schema, identifier: parent },
  }));
}

const isSame = (first: Relation, second: Relation): boolean => duckdb.key(first) === duckdb.key(second);
const bare = (written: string): string => duckdb.unquote(written).toLowerCase();

function parentOf({ parent }: ForeignKey, child: Relation): Relation {
  return { ...child, identifier: duckdb.unquote(tokenize(parent, syntax).at(-1)?.text ?? ""), quoting: undefined };
}

async function typesOf(ask: Ask, table: Relation, columns: readonly string[]): Promise<string> {
  const found = await records<"column_name" | "data_type">(
    ask,
    `select column_name, data_type from duckdb_columns() where ${isRelation(table, "table_name")}`,
  );
  return String(
    columns.map((column) => found.find((each) => bare(column) === each.column_name.toLowerCase())?.data_type),
  );
}

/** The columns of the parent's key that a foreign key refers to. Undefined where it has no such key. */
async function keyColumns(ask: Ask, parent: Relation, { parentColumns }: ForeignKey): Promise<string[] | undefined> {
  const kinds = parentColumns.length > 0 ? "'PRIMARY KEY', 'UNIQUE'" : "'PRIMARY KEY'";
  const lists = await texts(
    ask,
    `select to_json(constraint_column_names)::varchar from duckdb_constraints()
     where ${isRelation(parent, "table_name")} and constraint_type in (${kinds})`,
  );
  const keys = lists.map((list) => (JSON.parse(list) as string[]).map(quote));
  return keys.find((key) => parentColumns.length === 0 || String(key.map(bare)) === String(parentColumns.map(bare)));
}

/** Why the rows of the table `rows` cannot be held to the key of `child`, if they cannot. */
async function faultOf(ask: Ask, rows: Relation, child: Relation, key: ForeignKey): Promise<string | undefined> {
  const parent = parentOf(key, child);
  const columns = await keyColumns(ask, parent, key);
  if (!columns) return `${name(parent)} has no such key`;
  if ((await typesOf(ask, child, key.columns)) !== (await typesOf(ask, parent, columns)))
    return `the key of ${name(parent)} has another type`;
  const lacks = (table: Relation): string =>
    `not exists (from ${name(table)} as parent where ${columns.map((column, at) => `parent.${column} = child.${key.columns[at]}`).join(" and ")})`;
  const conditions = [
    ...key.columns.map((column) => `${column} is not null`),
    lacks(parent),
    ...(isSame(parent, child) ? [lacks(rows)] : []),
  ];
  const [value] = await texts(
    ask,
    `select concat_ws(', ', ${key.columns}) from ${name(rows)} as child where ${conditions.join(" and ")} limit 1`,
  );
  return value === undefined ? undefined : `${name(parent)} has no row with the key (${value})`;
}

/** The foreign keys that one transaction has taken off, or has found missing. */
export class LooseKeys {
  /** Each table before those that it refers to. */
  #loose: { readonly child: Relation; readonly keys: readonly ForeignKey[] }[] = [];

  constructor(
    private readonly ask: Ask,
    private readonly log: (text: string) => void,
  ) {}

  get tables(): Relation[] {
    return this.#loose.map(({ child }) => child);
  }

  /** Another's table keeps its keys, and the engine then refuses the change. */
  async #isWhorls(table: Relation): Promise<boolean> {
    const state = { ...table, identifier: STATE_TABLE };
    if (!(await definitionsOf(this.ask, state))) return false;
    const sql = `select 1 from ${name(state)} where lower(relation) = lower(${literal(table.identifier)}) limit 1`;
    return (await texts(this.ask, sql)).length > 0;
  }

  /** Frees a table of the keys that refer to it. */
  async free(parent: Relation): Promise<void> {
    for (const { child } of (await referencesIn(this.ask)).filter((each) => isSame(each.parent, parent))) {
      const { definitions, keys } = splitForeignKeys((await definitionsOf(this.ask, child)) ?? [], syntax);
      const isWorkTable = child.identifier.startsWith(OWN_PREFIX);
      if (keys.length === 0 || !(isWorkTable || (await this.#isWhorls(child)))) continue;
      await this.free(child);
      await remake(this.ask, child, definitions);
      if (!isWorkTable) this.#note(child, keys);
    }
  }

  #note(child: Relation, keys: readonly ForeignKey[]): void {
    const earlier = this.#loose.find((each) => isSame(each.child, child))?.keys ?? [];
    this.forget(child);
    const isNew = (key: ForeignKey): boolean => !earlier.some((each) => areAlike(each, key, child));
    this.#loose.push({ child, keys: [...earlier, ...keys.filter(isNew)] });
  }

  /** `create or replace` would leave the tables that this one refers to believing that it still does. */
  async strip(table: Relation): Promise<void> {
    const { definitions, keys } = splitForeignKeys((await definitionsOf(this.ask, table)) ?? [], syntax);
    if (keys.length > 0) await remake(this.ask, table, definitions);
  }

  /** For a table that is dropped: the one that takes its name says for itself what keys it has. */
  forget(table: Relation): void {
    this.#loose = this.#loose.filter(({ child }) => !isSame(child, table));
  }

  /** Holds the rows that are to join `child` to those of its contract's keys that it lacks, and has it get them back. */
  async check(rows: Relation, child: Relation, definitions: readonly string[]): Promise<void> {
    const wanted = splitForeignKeys(definitions, syntax).keys;
    if (wanted.length === 0) return;
    const held = splitForeignKeys((await definitionsOf(this.ask, child)) ?? [], syntax).keys;
    const missing = wanted.filter((key) => !held.some((each) => areAlike(each, key, child)));
    for (const key of missing) {
      const fault = await faultOf(this.ask, rows, child, key);
      if (fault) throw new StatementError(`The new rows of ${name(child)} break its foreign key: ${fault}`, "");
    }
    if (missing.length > 0) this.#note(child, missing);
  }

  /** Puts back each key that the rows keep. False where there was none to put back. */
  async restore(): Promise<boolean> {
    const hasAny = this.#loose.length > 0;
    for (let next = this.#loose.pop(); next; next = this.#loose.pop()) {
      const { child, keys } = next;
      const definitions = await definitionsOf(this.ask, child);
      const clauses: string[] = [];
      for (const key of definitions ? keys : []) {
        const fault = await faultOf(this.ask, child, child, key);
        const what = `The foreign key (${key.columns.join(", ")}) of ${name(child)}`;
        if (fault) this.log(`${what} is off until that table is next built: ${fault}.`);
        else clauses.push(key.clause);
      }
      if (!definitions || clauses.length === 0) continue;
      await this.free(child);
      await remake(this.ask, child, [...definitions, ...clauses]);
    }
    return hasAny;
  }

  clear(): void {
    this.#loose = [];
  }
}

function areAlike(first: ForeignKey, second: ForeignKey, child: Relation): boolean {
  const [a, b] = [first, second].map(({ columns }) => String(columns.map(bare)));
  return a === b && isSame(parentOf(first, child), parentOf(second, child));
}
