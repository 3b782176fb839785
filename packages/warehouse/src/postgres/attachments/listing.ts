// Reads from the catalog all that is attached to a relation.
import { StatementError } from "../../statement-error.ts";
import { KIND } from "../catalog.ts";
import type { Connection } from "../connection.ts";
import { classesAt, oidArray } from "../lookups.ts";
import { type Query, reusable } from "../prepared.ts";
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

function listedColumn(more: Readonly<Record<string, string>> = {}): string {
  const fields = { oid: "c.oid", kind: KIND, relation: RELATION, mark: MARK, signs: SIGNS, ...more };
  return `json_build_object(${Object.entries(fields).map(([name, sql]) => `'${name}', ${sql}`)}) as json`;
}

/** `query` selects a `listedColumn`. */
async function attachedIn<T extends Attached>(connection: Connection, query: Query): Promise<T[]> {
  const found = await connection.askJson<Listed>(query);
  const bearing = found.filter(({ signs }) => signs.includes(true));
  const sql = attachmentsSql(bearing[0]?.signs.map((_, at) => bearing.some(({ signs }) => signs[at])) ?? []);
  const listing = `select oid, to_json(${sql})::text from pg_class c where oid in (${bearing.map(({ oid }) => oid)})`;
  const lists = new Map(
    sql ? (await connection.ask(listing)).rows.map(([oid, list]) => [String(oid), String(list)]) : [],
  );
  return found.map(({ signs, mark, ...table }) => {
    const attachments: Attachment[] = JSON.parse(lists.get(table.oid) ?? "[]");
    return { ...table, mark: parseMark(mark, table.relation), attachments } as Attached as T;
  });
}

/** For each relation that meets a condition on `pg_class c`. */
export function attachedWhere(connection: Connection, condition: string): Promise<Attached[]> {
  return attachedIn(connection, `select ${listedColumn()} from pg_class c where ${condition}`);
}

/** For those of these relations that are there. Each oid is SQL, and `more` has the SQL for each of the fields that `T` adds. */
export function attachedAmong<T extends Attached = Attached>(
  connection: Connection,
  oids: readonly string[],
  more?: Readonly<Record<string, string>>,
): Promise<T[]> {
  const query = reusable((wanted) => `select ${listedColumn(more)} from ${classesAt(wanted)}`, oidArray(oids));
  return attachedIn(connection, query);
}

/** For a relation that is known to be there. `oid` is SQL. */
export async function attachedTo(connection: Connection, oid: string): Promise<Attached> {
  const [found] = await attachedAmong(connection, [oid]);
  if (!found) throw new StatementError(`the relation ${oid} is gone`, "");
  return found;
}
