// A better-sqlite3 connection as whorl needs it, and one statement on it.
import { existsSync } from "node:fs";
import { type Cell, type CellKind, messageOf, type ResultSet } from "@whorl/core";
import { sqlite } from "@whorl/dialects";
import Database from "better-sqlite3";
import { integerCell } from "../shared/cells.ts";
import { StatementError } from "../statement-error.ts";
import { addHashFunctions } from "./hash-functions.ts";
import { MEMORY, type SqliteProfile } from "./profile.ts";

export type Connection = Database.Database;

export function connect({ path, attached, extensions }: SqliteProfile, readOnly: boolean): Connection {
  const isEmpty = path === MEMORY || (readOnly && !existsSync(path));
  const db = new Database(isEmpty ? MEMORY : path, { readonly: readOnly && !isEmpty, timeout: 100 });
  try {
    // With foreign keys on, replacing a table would delete the rows that point at it.
    db.exec("pragma foreign_keys = off; pragma legacy_alter_table = on");
    // In WAL mode, readers keep seeing the old rows while a table is replaced and audited.
    db.exec(readOnly ? "pragma query_only = on" : "pragma journal_mode = wal; pragma synchronous = normal");
    db.function("md5", { deterministic: true, safeIntegers: true }, md5);
    addHashFunctions(db);
    for (const extension of extensions) db.loadExtension(extension);
    for (const [schema, file] of attached) if (existsSync(file)) db.prepare("attach ? as ?").run(file, schema);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

function md5(value: unknown): string | null {
  if (value === null) return null;
  return process.getBuiltinModule("node:crypto").hash("md5", Buffer.isBuffer(value) ? value : String(value));
}

export function runStatement(db: Connection, sql: string, fetch: boolean): ResultSet {
  const statement = db.prepare<[], Cell[]>(sql);
  if (!statement.reader) {
    const { changes } = statement.run();
    const rowsAffected = /^(insert|update|delete|replace|with)\b/i.test(sql) ? changes : undefined;
    return { code: "OK", rowsAffected, columns: [], rows: [] };
  }
  statement.raw().safeIntegers();
  if (!fetch) {
    for (const _ of statement.iterate());
    return { code: "OK", columns: [], rows: [] };
  }
  const rows = statement.all();
  const columns = statement.columns().map(({ name, type }, at) => {
    const declared = type ? sqlite.kindOf(type) : "other";
    return { name, type: type ?? "", kind: declared === "other" ? kindOfValues(rows, at) : declared };
  });
  for (const row of rows) {
    for (let at = 0; at < row.length; at++) {
      const cell = row[at];
      if (typeof cell === "bigint") row[at] = integerCell(cell);
    }
  }
  return { code: "OK", columns, rows };
}

/** For a column without a declared type. Integers are still `bigint` here. */
function kindOfValues(rows: readonly Cell[][], at: number): CellKind {
  const types = new Set(rows.map((row) => (row[at] === null ? "null" : typeof row[at])));
  if (types.has("string")) return "text";
  if (types.has("object")) return "binary";
  if (types.has("number")) return "float";
  return types.has("bigint") ? "integer" : "other";
}

/** SQLite gives no position, only the word at fault: the line is given where just one holds that word. */
export function statementError(error: unknown, sql: string): StatementError {
  const message = messageOf(error);
  const [, near, missing] = /^near "(.+)": syntax error|^no such \w+: (\S+)/.exec(message) ?? [];
  const word = near ?? missing;
  const lines = sql.split("\n").flatMap((text, at) => (word && text.includes(word) ? [at + 1] : []));
  return new StatementError(message, sql, { line: lines.length === 1 ? lines[0] : undefined, cause: error });
}
