// Whether a write would only put back the rows that are there.
import type { Column, Relation } from "@whorl/core";
import { type Dialect, hasKeyAmong, type Key } from "@whorl/dialects";
import type { Build } from "../build.ts";
import { countRows } from "./counting.ts";

interface Rows {
  readonly table: Relation;
  readonly columns: readonly Column[];
  readonly count: number;
}

/** A column as SQL that every engine can compare. */
export function comparable(dialect: Dialect, { name, kind }: Column): string {
  return kind === "json" ? dialect.cast(dialect.quote(name), dialect.typeFor("text")) : dialect.quote(name);
}

/** Whether `target` has these rows, each as many times, and no others. With a `key`, only its rows with their keys count. */
export async function holdsExactly(
  build: Build,
  target: Relation,
  { table, columns, count }: Rows,
  key?: Key,
): Promise<boolean> {
  const { dialect } = build;
  const matched = key && hasKeyAmong(dialect, { table: target, alias: "held", key, among: dialect.name(table) });
  const held = matched ? `${dialect.name(target)} as held where ${matched}` : dialect.name(target);
  if ((await countRows(build, held)) !== count) return false;
  const cells = columns.map((column, at) => `${comparable(dialect, column)} as c${at}`);
  const both = `select ${cells}, 1 as side from ${dialect.name(table)} union all select ${cells}, -1 from ${held}`;
  const groups = columns.map((_, at) => `c${at}`);
  const differing = `select 1 from (${both}) as sides group by ${groups} having sum(side) <> 0 limit 1`;
  return (await build.session.query(differing)).rows.length === 0;
}
