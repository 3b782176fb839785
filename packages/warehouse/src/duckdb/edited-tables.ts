// Once a transaction has deleted or updated rows of a table, DuckDB cannot commit a change of that table's columns. After an
// update it cannot index the table either. It can do both to a table that has been made anew since.
import type { Relation } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import { effectsOf, type Name, Tokens } from "@whorl/sql";
import { type Ask, texts } from "../shared/rows.ts";
import { isRelation } from "./catalog.ts";

const { syntax, key, literal } = duckdb;

const UPDATES = /\b(update|merge|insert\s+or\s+replace)\b/i;
const DELETES = /\b(delete|truncate)\b/i;
const CHANGES_COLUMNS = /^alter\s+table\b.*\b(add|drop|type)\b/is;
const CREATES_INDEX = /^create\s+(unique\s+)?index\b/i;

/** The tables whose rows the open transaction has deleted or updated. */
export class EditedTables {
  /** They are parsed only if a change of columns or an index follows, which is seldom. */
  #edits: string[] = [];

  constructor(
    private readonly ask: Ask,
    private readonly tableNamed: (name: Name) => Promise<Relation | undefined>,
  ) {}

  note(sql: string): void {
    if (!/^(create|alter)\b/i.test(sql) && (UPDATES.test(sql) || DELETES.test(sql))) this.#edits.push(sql);
  }

  clear(): void {
    this.#edits = [];
  }

  async #targetOf(sql: string): Promise<Relation | undefined> {
    const [effect] = effectsOf(sql, syntax);
    return effect?.kind === "write" ? this.tableNamed(effect.target) : undefined;
  }

  /** Undefined where the table has an index of that name already. */
  async #tableToIndex(sql: string): Promise<Relation | undefined> {
    const tokens = new Tokens(sql, syntax);
    const on = tokens.find(0, (word) => word === "on");
    const table = tokens.isName(on + 1) ? await this.tableNamed(tokens.name(on + 1)) : undefined;
    if (!table) return undefined;
    const isNamed = `lower(index_name) = lower(${literal(String(tokens.name(on - 1)[0]?.text))})`;
    const found = await texts(
      this.ask,
      `select 1 from duckdb_indexes() where ${isRelation(table, "table_name")} and ${isNamed}`,
    );
    return found.length === 0 ? table : undefined;
  }

  /** The table that must be made anew before this statement can run, if any. From here on it counts as unedited. */
  async takeBlocked(sql: string): Promise<Relation | undefined> {
    const isIndex = CREATES_INDEX.test(sql);
    if (!isIndex && !CHANGES_COLUMNS.test(sql)) return undefined;
    const edits = isIndex ? this.#edits.filter((edit) => UPDATES.test(edit)) : this.#edits;
    if (edits.length === 0) return undefined;
    const table = await (isIndex ? this.#tableToIndex(sql) : this.#targetOf(sql));
    if (!table) return undefined;
    const own = new Set<string>();
    for (const edit of edits) {
      const target = await this.#targetOf(edit);
      if (target && key(target) === key(table)) own.add(edit);
    }
    this.#edits = this.#edits.filter((edit) => !own.has(edit));
    return own.size > 0 ? table : undefined;
  }
}
