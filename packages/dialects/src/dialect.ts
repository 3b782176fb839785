// What differs between engines as pure text.
import type { Cell, CellKind, Flavor, Relation, Schema } from "@whorl/core";
import type { Syntax } from "@whorl/sql";
import type { Traits } from "./traits.ts";

export interface Dialect {
  /** The engine's name, as a profile's `type` gives it. For messages and cache keys: nothing branches on it. */
  readonly type: Flavor;
  /** What the functions of the `sql` package need to read this engine's SQL. */
  readonly syntax: Syntax;
  readonly traits: Traits;
  /** The prefixes that `adapter.dispatch` tries before `default`. */
  readonly dispatchPrefixes: readonly string[];
  quote(identifier: string): string;
  /** The relation as SQL names it. */
  name(relation: Relation): string;
  /** Equal for two relations exactly when the engine takes them for the same one. */
  key(relation: Relation): string;
  schemaKey(schema: Schema): string;
  /** A relation's schema, spelt so that it is the same one in quotes. */
  schemaOf(relation: Schema & Pick<Relation, "quoting">): Schema;
  /** The same for a column's name, as the catalog reports it. */
  columnKey(name: string): string;
  /** Whether `name` ends in something other than the identifier (SQLite's prefixes), so `orders.id` needs an alias. */
  needsAlias(relation: Relation): boolean;
  /** Any text stays text. */
  literal(value: Cell): string;
  /** A cast that gives a usable value of that type: SQLite's own would turn a date into its year. */
  cast(expression: string, type: string): string;
  /** The engine's usual type for a kind of value. */
  typeFor(kind: CellKind): string;
  kindOf(type: string): CellKind;
  /** Equality under which two nulls are equal. */
  same(left: string, right: string): string;
  /** The query for the names of the indexes that must go before a table is renamed. Absent where there are none. */
  indexesToDrop?(table: Relation): string;
  /** dbt's cross-database macros (`dateadd`, `type_string`, …) by name. */
  readonly macros: Readonly<Record<string, SqlMacro>>;
}

/** An argument is SQL text, a list of such, or null where the caller left it out or passed `none`. */
export type MacroInput = string | readonly string[] | null;

export interface SqlMacro {
  /** dbt's parameter names, in order. */
  readonly parameters: readonly string[];
  readonly expand: (...args: MacroInput[]) => string;
}
