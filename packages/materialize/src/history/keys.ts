// A `unique_key`, and the rows that it cannot tell apart.
import { type Column, labelOf, nodeFault, type Relation, stringList, WhorlError } from "@whorl/core";
import { columnSql, faultyKeysQuery, findColumn, type Key, SOURCE } from "@whorl/dialects";
import { hasCursor } from "@whorl/planner";
import type { Build } from "../build.ts";

const SHOWN_KEYS = 5;
const NULL_SAFE_FLAG = "enable_truthy_nulls_equals_macro";

/** Whether the text is one name, in the engine's quotes or without, and no expression. */
function isName({ dialect }: Build, written: string): boolean {
  const text = written.trim();
  return /^\w+$/.test(text) || dialect.quote(dialect.unquote(text)) === text;
}

/** As in dbt, a setting that only a later run needs does not stop the run that makes the table. */
export function forLaterRuns<T>(build: Build, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof WhorlError)) throw error;
    build.warn("BadIncrementalConfig", `The next run of ${build.node.name} will fail: ${error.message}. ${error.hint}`);
    return undefined;
  }
}

/** A column that the config `key` names. */
export function namedColumn({ node }: Build, columns: readonly Column[], key: string, written: string): Column {
  const column = findColumn(columns, written);
  if (column) return column;
  throw nodeFault(
    node,
    "UNKNOWN_COLUMN",
    `${key} names ${written}, which is not a column of ${labelOf(node)}`,
    `It has: ${columns.map(({ name }) => name).join(", ")}.`,
  );
}

/** The config `key` as SQL over these columns: a column, which must be there, or an expression. */
export function configSql(build: Build, columns: readonly Column[], key: string, written: string): string {
  if (isName(build, written)) namedColumn(build, columns, key, written);
  return columnSql(build.dialect, columns, written);
}

/** `'shop, region'` is two parts, as a list would be. */
export function keyParts(build: Build, key = "unique_key"): string[] {
  return stringList(build.node.config[key])
    .flatMap((part) => (part.split(",").every((piece) => isName(build, piece)) ? part.split(",") : [part]))
    .map((part) => part.trim())
    .filter(Boolean);
}

export function keyOf(build: Build, columns: readonly Column[], written: readonly string[] = keyParts(build)): Key {
  const parts = written.map((part) => configSql(build, columns, "unique_key", part));
  return { parts, nullSafe: build.project.flags[NULL_SAFE_FLAG] === true };
}

/** Up to a few of a table's keys that several rows have, and of those that hold a null, as text for a message. */
export async function faultyKeys(
  { session, dialect }: Build,
  table: Relation,
  key: Key,
): Promise<{ readonly repeated: string | undefined; readonly nulls: string | undefined }> {
  const { rows } = await session.query(faultyKeysQuery(dialect, table, key, SHOWN_KEYS + 1));
  const textOf = (hasNull: boolean): string | undefined => {
    const found = rows.filter((row) => (Number(row.at(-1)) === 1) === hasNull);
    const shown = found.slice(0, SHOWN_KEYS).map((row) => {
      const values = row.slice(0, -2).map((cell) => (cell === null ? "null" : dialect.literal(cell)));
      const copies = Number(row.at(-2));
      return `(${values.join(", ")})${copies > 1 ? ` in ${copies} rows` : ""}`;
    });
    return found.length === 0 ? undefined : `${shown.join(", ")}${found.length > SHOWN_KEYS ? " and more" : ""}`;
  };
  return { repeated: textOf(false), nulls: textOf(true) };
}

/**
 * Warns of keys that hold a null, and says whether there are any. A key that several rows have is warned of too, or is
 * an error where `refusal` says why.
 */
export async function checkKeys(build: Build, table: Relation, key: Key, refusal?: string): Promise<boolean> {
  const { node } = build;
  const { repeated, nulls } = await faultyKeys(build, table, key);
  const subject = `The unique_key (${keyParts(build).join(", ")}) of ${labelOf(node)}`;
  if (repeated) {
    const text = `${subject} has duplicate values: ${repeated}`;
    const hint = `${refusal} Make the query give one row for each key, or add a column to the key.`;
    if (refusal) throw nodeFault(node, "DUPLICATE_KEY", text, hint);
    build.warn("DuplicateKey", `${text}. All are kept, until a later run brings that key again.`);
  }
  if (!nulls) return false;
  const remedy = `Fill it in, or set flags: {${NULL_SAFE_FLAG}: true} in dbt_project.yml.`;
  const effect = hasCursor(node) ? "it replaces no row outside its window" : "each run that selects it adds it again";
  build.warn("NullKey", `${subject} holds a null: ${nulls}. Such a row matches no other, so ${effect}. ${remedy}`);
  return true;
}

/** A merge's updates of these columns. A matched key is equal already, and an engine may refuse to update an indexed column. */
export function updatesFor({ dialect: { quote } }: Build, columns: readonly Column[], key: Key): Map<string, string> {
  const changing = columns.filter(({ name }) => !key.parts.includes(quote(name)));
  return new Map(changing.map(({ name }) => [name, `${SOURCE}.${quote(name)}`]));
}
