// merge: matched rows are updated, and the others inserted.
import { WhorlError } from "@whorl/core";
import type { Dialect } from "../dialect.ts";
import { allOf, DEST, type Merge, type RowChange, SOURCE } from "./change.ts";
import { equalUnder, unkeyedRows } from "./keys.ts";

export function mergeCondition(dialect: Dialect, { key, predicates }: Merge): string {
  const matches = key.parts.map((part) => equalUnder(dialect, key, `${SOURCE}.${part}`, `${DEST}.${part}`));
  return allOf([...matches, ...predicates]);
}

/** What follows `from` to give the delta's rows that are inserted, under the alias `SOURCE`. */
export function unmatchedRows(dialect: Dialect, { target, delta, method }: RowChange<Merge>): string {
  const [source, dest] = [`${dialect.name(delta)} as ${SOURCE}`, `${dialect.name(target)} as ${DEST}`];
  const on = mergeCondition(dialect, method);
  const { rowId } = dialect.traits;
  const unmatched = rowId
    ? `${SOURCE}.${rowId} not in (select ${SOURCE}.${rowId} from ${source} join ${dest} on ${on})`
    : `not exists (select 1 from ${dest} where ${on})`;
  return `${source} where ${allOf([unmatched, ...(method.insertWhen ? [method.insertWhen] : [])])}`;
}

export function mergeStatements(dialect: Dialect, change: RowChange<Merge>): string[] {
  const unkeyed = unkeyedRows(change.method);
  const deletion = unkeyed ? [`delete from ${dialect.name(change.target)} where ${unkeyed}`] : [];
  return [...deletion, ...upsertStatements(dialect, change)];
}

function upsertStatements(dialect: Dialect, change: RowChange<Merge>): string[] {
  const { method } = change;
  const [target, source] = [dialect.name(change.target), `${dialect.name(change.delta)} as ${SOURCE}`];
  const names = change.columns.map(({ name }) => dialect.quote(name));
  const values = names.map((name) => `${SOURCE}.${name}`).join(", ");
  const assignments = [...method.updates].map(([name, value]) => `${dialect.quote(name)} = ${value}`).join(", ");
  const on = mergeCondition(dialect, method);
  const and = (condition: string | undefined): string => (condition ? ` and (${condition})` : "");

  if (dialect.traits.hasMerge) {
    const clauses = [
      `merge into ${target} as ${DEST} using ${source} on ${on}`,
      ...(assignments ? [`when matched${and(method.updateWhen)} then update set ${assignments}`] : []),
      `when not matched${and(method.insertWhen)} then insert (${names.join(", ")}) values (${values})`,
    ];
    return [clauses.join("\n")];
  }
  const insert = `insert into ${target} (${names.join(", ")})\nselect ${values} from ${unmatchedRows(dialect, change)}`;
  if (!assignments) return [insert];
  const update = `update ${target} as ${DEST} set ${assignments}\nfrom ${source} where (${on})${and(method.updateWhen)}`;
  // An update can make a row fail a predicate, and it would then be inserted too. A row inserted first is updated to itself.
  if (method.predicates.length === 0) return [update, insert];
  if ([...method.updates].every(([name, value]) => value === `${SOURCE}.${dialect.quote(name)}`))
    return [insert, update];
  throw new WhorlError("UNSUPPORTED", `${dialect.type} cannot merge with both predicates and set expressions`);
}
