// A `unique_key`, and the rows that it cannot tell apart.
import { type Cell, type Column, labelOf, type Relation, stringList, WhorlError } from "@whorl/core";
import { columnSql, faultyKeysQuery, findColumn, type Key } from "@whorl/dialects";
import { hasCursor } from "@whorl/survey";
import type { Job } from "../lifecycle/job.ts";

const SHOWN_KEYS = 5;
const NULL_SAFE_FLAG = "enable_truthy_nulls_equals_macro";
const PLAIN_NAME = /^\s*(\w+|"[^"]+")\s*$/;

/** As in dbt, a setting that only a later run needs does not stop the run that makes the table. */
export function forLaterRuns<T>(job: Job, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof WhorlError)) throw error;
    job.warn("BadIncrementalConfig", `The next run of ${job.node.name} will fail: ${error.message}. ${error.hint}`);
    return undefined;
  }
}

/** A column that the config `key` names. */
export function namedColumn({ node }: Job, columns: readonly Column[], key: string, written: string): Column {
  const column = findColumn(columns, written);
  if (column) return column;
  throw new WhorlError("UNKNOWN_COLUMN", `${key} names ${written}, which is not a column of ${labelOf(node)}`, {
    place: node.whorl,
    hint: `It has: ${columns.map(({ name }) => name).join(", ")}.`,
  });
}

/** The config `key` as SQL over these columns: a column, which must be there, or an expression. */
export function configSql(job: Job, columns: readonly Column[], key: string, written: string): string {
  if (PLAIN_NAME.test(written)) namedColumn(job, columns, key, written);
  return columnSql(job.worker.request.engine.dialect, columns, written);
}

/** `'shop, region'` is two parts, as a list would be. */
export function keyParts({ node }: Job, key = "unique_key"): string[] {
  return stringList(node.config[key])
    .flatMap((part) => (part.split(",").every((piece) => PLAIN_NAME.test(piece)) ? part.split(",") : [part]))
    .map((part) => part.trim())
    .filter(Boolean);
}

export function keyOf(job: Job, columns: readonly Column[], written: readonly string[] = keyParts(job)): Key {
  const parts = written.map((part) => configSql(job, columns, "unique_key", part));
  return { parts, nullSafe: job.worker.request.project.flags[NULL_SAFE_FLAG] === true };
}

function listOf(job: Job, rows: readonly (readonly Cell[])[]): string {
  const { dialect } = job.worker.request.engine;
  const shown = rows.slice(0, SHOWN_KEYS).map((row) => {
    const values = row.slice(0, -2).map((cell) => (cell === null ? "null" : dialect.literal(cell)));
    const copies = Number(row.at(-2));
    return `(${values.join(", ")})${copies > 1 ? ` in ${copies} rows` : ""}`;
  });
  return `${shown.join(", ")}${rows.length > SHOWN_KEYS ? " and more" : ""}`;
}

/**
 * Warns of keys that hold a null, and says whether there are any. A key that several rows have is warned of too, or is
 * an error where `refusal` says why.
 */
export async function checkKeys(job: Job, table: Relation, key: Key, refusal?: string): Promise<boolean> {
  const { node, worker } = job;
  const { rows } = await worker.session.query(
    faultyKeysQuery(worker.request.engine.dialect, table, key, SHOWN_KEYS + 1),
  );
  const nulls = rows.filter((row) => Number(row.at(-1)) === 1);
  const repeated = rows.filter((row) => !nulls.includes(row));
  const subject = `The unique_key (${keyParts(job).join(", ")}) of ${labelOf(node)}`;
  if (repeated.length > 0) {
    const text = `${subject} has duplicate values: ${listOf(job, repeated)}`;
    const hint = `${refusal} Make the query give one row for each key, or add a column to the key.`;
    if (refusal) throw new WhorlError("DUPLICATE_KEY", text, { place: node.whorl, hint });
    job.warn("DuplicateKey", `${text}. All are kept, until a later run brings that key again.`);
  }
  if (nulls.length === 0) return false;
  const remedy = `Fill it in, or set flags: {${NULL_SAFE_FLAG}: true} in dbt_project.yml.`;
  const effect = hasCursor(node) ? "it replaces no row outside its window" : "each run that selects it adds it again";
  job.warn(
    "NullKey",
    `${subject} holds a null: ${listOf(job, nulls)}. Such a row matches no other, so ${effect}. ${remedy}`,
  );
  return true;
}
