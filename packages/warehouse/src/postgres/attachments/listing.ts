// Reads from the catalog all that is attached to a relation.
import { type Ask, texts } from "../../shared/rows.ts";
import { StatementError } from "../../statement-error.ts";
import { KIND } from "../catalog.ts";
import type { Attachment, Holder } from "./attachment.ts";
import { attachmentsSql, SIGNS } from "./kinds.ts";
import { MARK, type Mark, parseMark } from "./marks.ts";

export interface Attached extends Holder {
  readonly oid: string;
  /** Undefined where this version of whorl has never written the relation. */
  readonly mark: Mark | undefined;
  /** In an order in which they can be made. */
  readonly attachments: readonly Attachment[];
}

/** SQL over `pg_class c`. */
export const RELATION = `json_build_object('database', current_database(), 'identifier', c.relname,
  'schema', (select nspname from pg_namespace where oid = c.relnamespace))`;

type Listed = Holder & { readonly oid: string; readonly mark: string | null; readonly signs: readonly boolean[] };

/** For each relation that meets a condition on `pg_class c`. `more` has the SQL for each of the fields that `T` adds. */
export async function attachedWhere<T extends Attached = Attached>(
  ask: Ask,
  condition: string,
  more: Readonly<Record<string, string>> = {},
): Promise<T[]> {
  const fields = { oid: "c.oid", kind: KIND, relation: RELATION, mark: MARK, signs: SIGNS, ...more };
  const pairs = Object.entries(fields).map(([name, sql]) => `'${name}', ${sql}`);
  const rows = await texts(ask, `select json_build_object(${pairs})::text from pg_class c where ${condition}`);
  const found = rows.map((json): Listed => JSON.parse(json));
  const bearing = found.filter(({ signs }) => signs.includes(true));
  const sql = attachmentsSql(bearing[0]?.signs.map((_, at) => bearing.some(({ signs }) => signs[at])) ?? []);
  const listing = `select oid, to_json(${sql})::text from pg_class c where oid in (${bearing.map(({ oid }) => oid)})`;
  const lists = new Map(sql ? (await ask(listing)).rows.map(([oid, list]) => [String(oid), String(list)]) : []);
  return found.map(({ signs, mark, ...table }) => {
    const attachments: Attachment[] = JSON.parse(lists.get(table.oid) ?? "[]");
    return { ...table, mark: parseMark(mark, table.relation), attachments } as Attached as T;
  });
}

/** For a relation that is known to be there. `oid` is SQL. */
export async function attachedTo(ask: Ask, oid: string): Promise<Attached> {
  const [found] = await attachedWhere(ask, `c.oid = ${oid}`);
  if (!found) throw new StatementError(`the relation ${oid} is gone`, "");
  return found;
}
