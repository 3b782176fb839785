// Once a transaction has deleted or updated rows of a table, DuckDB cannot commit a change of that table's columns. Nor can it
// index a column that was updated. It can do both to a table that has been made anew since.
import type { Relation } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import { effectsOf, type Name, pastConditions, Tokens } from "@whorl/sql";
import { type Ask, texts } from "../shared/rows.ts";
import { ambientOf, candidatesOf, isRelation } from "./catalog.ts";
import type { LooseKeys } from "./foreign-keys.ts";
import { definitionsOf, remake } from "./remake.ts";

const { syntax, key, literal } = duckdb;

const UPDATES = /\b(update|merge|insert\s+or\s+replace)\b/i;
const DELETES = /\b(delete|truncate)\b/i;
const CHANGES_COLUMNS = /^alter\s+table\b.*\b(add|drop|type)\b/is;
const CREATES_INDEX = /^create\s+(unique\s+)?index\b/i;

async function tableNamed(ask: Ask, name: Name): Promise<Relation | undefined> {
  for (const each of candidatesOf(name, await ambientOf(ask))) if (await definitionsOf(ask, each)) return each;
  return undefined;
}

async function targetOf(ask: Ask, sql: string): Promise<Relation | undefined> {
  const [effect] = effectsOf(sql, syntax);
  return effect?.kind === "write" ? tableNamed(ask, effect.target) : undefined;
}

async function has(ask: Ask, table: Relation, kind: "index" | "column", name: string): Promise<boolean> {
  const listing = kind === "index" ? "duckdb_indexes()" : "duckdb_columns()";
  const where = `${isRelation(table, "table_name")} and lower(${kind}_name) = lower(${literal(name)})`;
  return (await texts(ask, `select 1 from ${listing} where ${where}`)).length > 0;
}

/** The table of an `alter table`. Undefined where its `if not exists` or `if exists` leaves the columns as they are. */
async function tableToAlter(ask: Ask, sql: string): Promise<Relation | undefined> {
  const table = await targetOf(ask, sql);
  const tokens = new Tokens(sql, syntax);
  const verb = tokens.find(0, (word) => word === "add" || word === "drop");
  const condition = tokens.key(verb + 1) === "column" ? verb + 2 : verb + 1;
  if (!table || tokens.key(condition) !== "if") return table;
  const isThere = await has(ask, table, "column", tokens.part(pastConditions(tokens, condition)).text);
  return isThere === (tokens.key(verb) === "drop") ? table : undefined;
}

/** The table of a `create index`. Undefined where the index is there already, or none of its columns was updated. */
async function tableToIndex(ask: Ask, sql: string): Promise<Relation | undefined> {
  const tokens = new Tokens(sql, syntax);
  const on = tokens.find(0, (word) => word === "on");
  const table = tokens.isName(on + 1) ? await tableNamed(ask, tokens.name(on + 1)) : undefined;
  if (!table || (await has(ask, table, "index", tokens.part(on - 1).text))) return undefined;
  const updated = await texts(
    ask,
    `select distinct column_name from pragma_storage_info(${literal(duckdb.name(table))}) where has_updates`,
  );
  const named = tokens.list.slice(tokens.nameEnd(on + 1)).map(({ text }) => duckdb.unquote(text).toLowerCase());
  return updated.some((column) => named.includes(column.toLowerCase())) ? table : undefined;
}

/** The tables whose rows the open transaction has deleted or updated. */
export class EditedTables {
  /** The statements. They are parsed only if a change of columns or a new index follows. */
  #edits: string[] = [];

  constructor(
    private readonly ask: Ask,
    private readonly looseKeys: LooseKeys,
  ) {}

  /** For each statement of a transaction. Makes a table anew, where earlier edits of it would fail the statement or the commit. */
  async before(sql: string): Promise<void> {
    if (CREATES_INDEX.test(sql)) {
      const updates = this.#edits.filter((edit) => UPDATES.test(edit));
      if (updates.length > 0) await this.#remakeIfEdited(await tableToIndex(this.ask, sql), updates);
    } else if (CHANGES_COLUMNS.test(sql)) {
      if (this.#edits.length > 0) await this.#remakeIfEdited(await tableToAlter(this.ask, sql), this.#edits);
    } else if (!/^(create|alter)\b/i.test(sql) && (UPDATES.test(sql) || DELETES.test(sql))) this.#edits.push(sql);
  }

  clear(): void {
    this.#edits = [];
  }

  async #remakeIfEdited(table: Relation | undefined, edits: readonly string[]): Promise<void> {
    if (!table) return;
    const own = new Set<string>();
    for (const edit of edits) {
      const target = await targetOf(this.ask, edit);
      if (target && key(target) === key(table)) own.add(edit);
    }
    const definitions = own.size > 0 && (await definitionsOf(this.ask, table));
    if (!definitions) return;
    await this.looseKeys.free(table);
    await remake(this.ask, table, definitions);
    this.#edits = this.#edits.filter((edit) => !own.has(edit));
  }
}
