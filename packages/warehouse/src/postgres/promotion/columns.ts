// Changes a table's columns where it stands, so that it keeps its partitions and all else. Readers wait for the commit.
import type { Relation } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import type { ColumnChanges, ViewQueries } from "../../engine.ts";
import { records, texts } from "../../shared/rows.ts";
import { type Attachment, attachAll, removal } from "../attachments/attachment.ts";
import { loosenKeys } from "../attachments/foreign-keys.ts";
import type { Connection } from "../connection.ts";
import { BRIEFLY, whenFree } from "../locks.ts";
import { localName, oidOf } from "../names.ts";
import { freeze } from "../old-snapshots.ts";
import { wordsOf } from "../statement.ts";
import { familyOf } from "../triggers.ts";
import { type Dependent, lockDependents, obstacle } from "./dependents.ts";
import { type Outline, type OutlineColumn, outlinesOf } from "./outline.ts";
import type { Replacement } from "./replacement.ts";
import { repoint } from "./repointing.ts";

const { quote } = postgres;

interface Table {
  readonly connection: Connection;
  readonly alternatives: ViewQueries;
  readonly old: Outline;
}

/** A query with the view's columns that reads nothing. */
async function emptyQuery(connection: Connection, { relation }: Dependent): Promise<string> {
  const [outline] = await outlinesOf(connection, relation);
  return `select ${outline?.columns.map(({ name, type }) => `null::${type} as ${quote(name)}`)}`;
}

async function pointAnew(table: Table, views: readonly Dependent[], affected: readonly string[]): Promise<void> {
  const { connection, alternatives, old } = table;
  const causeOf = ({ relation }: Dependent): Relation | undefined =>
    affected.includes(localName(relation)) ? old.relation : undefined;
  const drops = await repoint({ connection, alternatives, retired: new Map() }, views, causeOf);
  await connection.run(...[...drops.values()].reverse());
}

/** The same views, after some have been made anew. */
async function withPresentOids(connection: Connection, views: readonly Dependent[]): Promise<Dependent[]> {
  const oids = await texts(
    connection.ask,
    `select unnest(array[${views.map(({ relation }) => oidOf(relation))}]::oid[])`,
  );
  const present = (oid: string): string => oids[views.findIndex((view) => view.oid === oid)] ?? oid;
  return views.map((view) => ({ ...view, oid: present(view.oid), reads: view.reads.map(present) }));
}

/** The server changes no column that a view reads, so those views read nothing while `clauses` are applied. */
async function alter(table: Table, changing: readonly string[], clauses: readonly string[]): Promise<void> {
  const { connection, old } = table;
  const name = localName(old.relation);
  const statements = clauses.map((clause) => `alter table ${name} ${clause}`);
  const views = await lockDependents(connection, changing.length > 0 ? [old.oid] : [], [`lock table ${name}`]);
  const affected = views.filter(({ columns }) => columns.some((column) => changing.includes(column)));
  const stranger = affected.find(({ ours }) => !ours);
  if (stranger) {
    const read = changing.filter((column) => stranger.columns.includes(column));
    const cause = `it belongs to ${stranger.owner} and reads ${read.join(", ")}, which would be dropped or change type`;
    throw obstacle(stranger, old.relation, cause, read);
  }
  if (affected.length === 0) return connection.run(...statements);
  const names = affected.map(({ relation }) => localName(relation));
  const emptied: Dependent[] = [];
  for (const view of views)
    emptied.push(
      affected.includes(view) ? { ...view, query: await emptyQuery(connection, view), populated: false } : view,
    );
  await pointAnew(table, emptied, names);
  await connection.run(...statements);
  await pointAnew(table, await withPresentOids(connection, views), names);
}

/** The server changes the type of no column that one of these names, and does not cast every default. */
function inTheWay({ attachments }: Outline, columns: readonly string[]): Attachment[] {
  return attachments.filter(({ kind, name, column, definition }) =>
    ["policy", "trigger", "rule"].includes(kind)
      ? wordsOf(definition).some((word) => columns.includes(word))
      : name === "default" && columns.includes(column ?? ""),
  );
}

function lacking(columns: readonly OutlineColumn[], among: readonly OutlineColumn[]): OutlineColumn[] {
  return columns.filter(({ name, type }) => !among.some((other) => other.name === name && other.type === type));
}

/**
 * Gives a table that is about to be refilled the staged columns. One whose type changes is dropped and added: to alter it
 * would rewrite the table. The caller puts back what was attached to it.
 */
export async function matchColumns(replacement: Replacement, why: string): Promise<void> {
  const { connection, removals, target, staged, old } = replacement;
  const generated = await texts(
    connection.ask,
    `select attname from pg_attribute where attrelid = ${old.oid} and attgenerated <> '' and not attisdropped`,
  );
  const stays = (column: OutlineColumn): boolean =>
    !generated.includes(column.name) && lacking([column], staged.columns).length === 0;
  const [kept, gone] = [
    old.columns.filter(stays),
    old.columns.filter((column) => !stays(column)).map(({ name }) => name),
  ];
  const added = lacking(staged.columns, kept);
  await removals.flush([target]);
  await whenFree(connection, [localName(target)], BRIEFLY, async () => {
    const keyed = `select attnum from pg_attribute where attrelid = ${old.oid} and attname = any (array[${gone.map(postgres.literal)}]::name[])`;
    await loosenKeys(connection, `confrelid = ${old.oid} and confkey && array(${keyed})`);
    await connection.run(
      ...inTheWay(old, gone)
        .filter(({ column }) => column === null)
        .map((each) => removal(each, old)),
    );
    const drops = [...gone].sort((a, b) => Number(generated.includes(b)) - Number(generated.includes(a)));
    await alter(replacement, gone, [
      ...drops.map((name) => `drop ${quote(name)}`),
      ...added.map(({ name, type }) => `add ${quote(name)} ${type}`),
    ]);
  });
  if ([...kept, ...added].every(({ name }, at) => name === staged.columns[at]?.name)) return;
  const text = `${localName(target)} keeps its old order of columns, with new ones last, because it ${why}.`;
  connection.server.options.emit({ kind: "log", level: "info", text });
}

async function filesOf(connection: Connection, table: string): Promise<Record<"name" | "file", string>[]> {
  const sql = `select oid::regclass::text as name, relfilenode as file from pg_class where oid = any (array(${familyOf(table)})) and relkind = 'r'`;
  return records(connection.ask, sql);
}

/** Changes the columns of a table that keeps its rows. */
export async function alterColumns(table: Table, { added, dropped, retyped }: ColumnChanges): Promise<void> {
  const { connection, old } = table;
  const name = localName(old.relation);
  const names = retyped.map((column) => column.name);
  const obstacles = inTheWay(old, names);
  const types = retyped.map(
    ({ name, type }) => `alter ${quote(name)} type ${type} using ${postgres.cast(quote(name), type)}`,
  );
  const clauses = [
    ...dropped.map((column) => `drop column ${quote(column.name)}`),
    ...(types.length > 0 ? [types.join(", ")] : []),
    ...added.map((column) => `add column ${quote(column.name)} ${column.type}`),
  ];
  const before = await filesOf(connection, name);
  await whenFree(connection, [name], BRIEFLY, async () => {
    await connection.run(...obstacles.map((each) => removal(each, old)));
    await alter(table, [...dropped.map((column) => column.name), ...names], clauses);
    const states = old.attachments.filter((each) =>
      obstacles.some(({ kind, name }) => each.name === `state of ${kind} ${name}`),
    );
    await attachAll(connection, [...obstacles, ...states], old);
  });
  // A change of type may have rewritten the rows, which older snapshots would then not see.
  const rewritten = (await filesOf(connection, name)).filter(({ file }) => !before.some((each) => each.file === file));
  if (rewritten.length > 0 && old.references.length > 0) {
    const tables = old.references.map((each) => each.table);
    await connection.attempt(() =>
      whenFree(connection, tables, BRIEFLY, () => loosenKeys(connection, `confrelid = ${old.oid}`)),
    );
  }
  for (const each of rewritten) await connection.attempt(() => freeze(connection, each.name));
}
