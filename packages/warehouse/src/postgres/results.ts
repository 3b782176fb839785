// PostgreSQL's results and errors, as whorl's. Every value arrives as text.
import type { Cell, CellKind, Column } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { type DatabaseError, type FieldDef, type QueryArrayResult, types } from "pg";
import { integerCell, utcCell } from "../shared/cells.ts";
import { StatementError } from "../statement-error.ts";

const TEXT_ARRAY: number = 1009;
const parseArray: (text: string) => Nested = types.getTypeParser(TEXT_ARRAY);
type Nested = string | null | readonly Nested[];

const PARSERS: Partial<Record<CellKind, (text: string) => Cell>> = {
  boolean: (text) => text === "t",
  integer: (text) => (text.length < 16 ? Number(text) : integerCell(BigInt(text))),
  float: Number,
  binary: types.getTypeParser(types.builtins.BYTEA),
  timestamptz: utcCell,
};

export function columnOf(name: string, type: string): Column {
  return { name, type, kind: postgres.kindOf(type) };
}

function jsonOf(value: Nested, kind: CellKind): string {
  if (value === null) return "null";
  if (typeof value !== "string") return `[${value.map((item) => jsonOf(item, kind))}]`;
  if (kind === "boolean") return String(value === "t");
  const isBare = kind === "json" || (["integer", "float", "decimal"].includes(kind) && /\d$/.test(value));
  return isBare ? value : JSON.stringify(value);
}

function parserFor({ type, kind }: Column): (text: string) => Cell {
  if (!type.endsWith("[]")) return PARSERS[kind] ?? String;
  const element = postgres.kindOf(type.slice(0, -2));
  return (text) => jsonOf(parseArray(text), element);
}

export function cellsOf(columns: readonly Column[], rows: readonly (readonly (string | null)[])[]): Cell[][] {
  const parsers = columns.map(parserFor);
  return rows.map((row) => row.map((text, at) => (text === null ? null : (parsers[at]?.(text) ?? null))));
}

/** A row by column name, as the server writes it out: true is `t`. Null is the empty string. */
export type TextRow<Field extends string> = Readonly<Record<Field, string>>;

export function textRowsOf({ fields, rows }: QueryArrayResult): TextRow<string>[] {
  return rows.map((cells) => {
    const row: Record<string, string> = {};
    for (let at = 0; at < fields.length; at++) row[fields[at]?.name ?? ""] = cells[at] ?? "";
    return row;
  });
}

/** A result gives its types by number. Their names are asked for once. */
export class TypeNameCache {
  readonly #names = new Map([
    ["16,-1", "boolean"],
    ["19,-1", "name"],
    ["20,-1", "bigint"],
    ["23,-1", "integer"],
    ["25,-1", "text"],
  ]);

  async columns(fields: readonly FieldDef[], send: (sql: string) => Promise<QueryArrayResult>): Promise<Column[]> {
    const keyOf = (field: FieldDef): string => `${field.dataTypeID},${field.dataTypeModifier}`;
    const unknown = [...new Set(fields.map(keyOf))].filter((key) => !this.#names.has(key));
    if (unknown.length > 0) {
      const { rows } = await send(`select ${unknown.map((key) => `pg_catalog.format_type(${key})`)}`);
      for (const [at, key] of unknown.entries()) this.#names.set(key, rows[0]?.[at]);
    }
    return fields.map((field) => columnOf(field.name, this.#names.get(keyOf(field)) ?? ""));
  }
}

/** `offset` is the length of what was sent before `sql`. */
export function statementError(error: DatabaseError, sql: string, offset: number): StatementError {
  const { message, detail, hint, position, where } = error;
  const before = position ? [...sql].slice(0, Number(position) - offset - 1) : undefined;
  const line = before && before.filter((character) => character === "\n").length + 1;
  const text = [message, detail, hint, where?.startsWith("COPY") && where].filter(Boolean).join("\n");
  return new StatementError(text, sql, { line, cause: error });
}

/** The SQLSTATE of a refused statement; empty for any other error. */
export function stateOf(error: unknown): string {
  return (error instanceof StatementError && (error.cause as DatabaseError | undefined)?.code) || "";
}
