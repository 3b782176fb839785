// DuckDB's results and errors, as whorl's.
import {
  DuckDBBlobValue,
  DuckDBDateValue,
  type DuckDBMaterializedResult,
  DuckDBTimestampTZValue,
  DuckDBTimestampValue,
  type DuckDBType,
  DuckDBTypeId,
  type DuckDBValue,
  JsonDuckDBValueConverter,
  ResultReturnType,
  StatementType,
} from "@duckdb/node-api";
import { type Cell, type Column, messageOf, type ResultSet } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import { integerCell } from "../shared/cells.ts";
import { StatementError } from "../statement-error.ts";

const NESTED: ReadonlySet<DuckDBTypeId> = new Set([
  DuckDBTypeId.LIST,
  DuckDBTypeId.ARRAY,
  DuckDBTypeId.STRUCT,
  DuckDBTypeId.MAP,
]);
const INTEGERS: ReadonlySet<DuckDBTypeId> = new Set([DuckDBTypeId.BIGINT, DuckDBTypeId.UBIGINT, DuckDBTypeId.HUGEINT]);

export function columnOf(name: string, type: string): Column {
  return { name, type, kind: duckdb.kindOf(type) };
}

/** The driver's own converter would write every 64-bit integer as a string. */
function jsonOf(value: DuckDBValue, type: DuckDBType): ReturnType<typeof JsonDuckDBValueConverter> {
  if (typeof value === "bigint" && INTEGERS.has(type.typeId) && Number.isSafeInteger(Number(value)))
    return Number(value);
  return JsonDuckDBValueConverter(value, type, jsonOf);
}

function cellOf(value: DuckDBValue, type: DuckDBType): Cell {
  if (typeof value === "bigint") return integerCell(value);
  if (value === null || typeof value !== "object") return value;
  if (value instanceof DuckDBBlobValue) return Buffer.from(value.bytes);
  if (value instanceof DuckDBDateValue && !value.isFinite) return value.days > 0 ? "infinity" : "-infinity";
  if (value instanceof DuckDBTimestampTZValue) {
    // The driver would write it in the host's time zone.
    return `${new DuckDBTimestampValue(value.micros)}${value.isFinite ? "+00:00" : ""}`;
  }
  return NESTED.has(type.typeId) ? JSON.stringify(jsonOf(value, type)) : String(value);
}

/** `create table … as` gives its count as a row, which any other `create` lacks. */
function rowsCreated(result: DuckDBMaterializedResult): number | undefined {
  const hasCount = result.statementType === StatementType.CREATE && result.rowCount === 1;
  return hasCount ? Number(result.getChunk(0).getRows()[0]?.[0]) : undefined;
}

export function resultOf(result: DuckDBMaterializedResult, fetch: boolean): ResultSet {
  const { returnType } = result;
  if (returnType !== ResultReturnType.QUERY_RESULT || !fetch) {
    const rowsAffected = returnType === ResultReturnType.CHANGED_ROWS ? result.rowsChanged : rowsCreated(result);
    return { code: "OK", rowsAffected, columns: [], rows: [] };
  }
  const types = result.columnTypes();
  const rows: Cell[][] = [];
  for (let at = 0; at < result.chunkCount; at++) {
    for (const row of result.getChunk(at).getRows())
      rows.push(types.map((type, column) => cellOf(row[column] ?? null, type)));
  }
  return {
    code: "OK",
    columns: types.map((type, at) => columnOf(result.columnName(at), type.alias ?? String(type))),
    rows,
  };
}

export function statementError(error: unknown, sql: string): StatementError {
  const message = messageOf(error);
  const line = /^LINE (\d+):/m.exec(message)?.[1];
  return new StatementError(message, sql, { line: line ? Number(line) : undefined, cause: error });
}
