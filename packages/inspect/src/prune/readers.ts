// Views that read what is to be dropped. One that stays keeps what it reads, and one that goes is dropped first.
import { type ListedRelation, type Relation, reachable, topologicalOrder } from "@whorl/core";
import { inspectQuery, type Name } from "@whorl/sql";
import { type Session, StatementError } from "@whorl/warehouse";
import type { Orphan, PruneContext, Shelf } from "./orphans.ts";

/** Undefined once it is no view: builds in other namespaces drop and replace theirs while this reads them. */
async function queryOfView(session: Session, relation: Relation): Promise<string | undefined> {
  try {
    return await session.viewDefinition(relation);
  } catch (error) {
    if (!(error instanceof StatementError)) throw error;
    const found = await session.find(relation);
    return found && found.kind !== "table" ? session.viewDefinition(relation) : undefined;
  }
}

/** The shelves' relations, and those of the other schemas in their databases, where people keep views of their own. */
async function everyRelation({ session, dialect }: PruneContext, shelves: readonly Shelf[]): Promise<ListedRelation[]> {
  const listed = new Set(shelves.map(({ schema }) => dialect.schemaKey(schema)));
  const entries = shelves.flatMap((shelf) => shelf.entries);
  for (const database of new Set(shelves.map(({ schema }) => schema.database))) {
    for (const schema of await session.schemas(database)) {
      if (dialect.catalog.systemSchemas?.test(schema) || listed.has(dialect.schemaKey({ database, schema }))) continue;
      try {
        entries.push(...(await session.catalog([{ database, schema }])));
      } catch (error) {
        // This connection may not look into it.
        if (!(error instanceof StatementError)) throw error;
      }
    }
  }
  return [...new Map(entries.map((entry) => [dialect.key(entry.relation), entry])).values()];
}

/** For each relation's key, the keys of those that it reads. */
async function readsOf(
  { session, dialect }: PruneContext,
  entries: readonly ListedRelation[],
): Promise<Map<string, string[]>> {
  const reads = new Map(entries.map(({ relation }): [string, string[]] => [dialect.key(relation), []]));
  const ambient = await session.ambient();
  for (const { relation, kind } of entries) {
    const query = kind === "table" || kind === "function" ? undefined : await queryOfView(session, relation);
    if (query === undefined) continue;
    const { tables, foreignFunctions } = inspectQuery(query, dialect.syntax);
    const keyOf = (name: Name, isFunction?: true): string | never[] => {
      const candidates = session
        .candidates(name, ambient, relation)
        .map((each) => dialect.key({ ...each, isFunction }));
      return candidates.find((key) => reads.has(key)) ?? [];
    };
    const keys = [...tables.flatMap((name) => keyOf(name)), ...foreignFunctions.flatMap((name) => keyOf(name, true))];
    reads.set(dialect.key(relation), [...new Set(keys)]);
  }
  return reads;
}

/** The same orphans, readers first, with those spared that a remaining view needs. */
export async function mindingReaders(
  context: PruneContext,
  shelves: readonly Shelf[],
  orphans: readonly Orphan[],
): Promise<Orphan[]> {
  const { key, name } = context.dialect;
  const doomed = new Set(orphans.flatMap(({ relation, spared }) => (spared ? [] : key(relation))));
  if (doomed.size === 0) return [...orphans];
  const entries = await everyRelation(context, shelves);
  const reads = await readsOf(context, entries);
  const needs = new Map<string, string>();
  const readers = new Map([...reads.keys()].map((each): [string, string[]] => [each, []]));
  for (const { relation } of entries) {
    const reader = key(relation);
    for (const read of reads.get(reader) ?? []) readers.get(read)?.push(reader);
    if (doomed.has(reader) || !reads.get(reader)?.some((read) => doomed.has(read))) continue;
    for (const read of reachable(reads, [reader])) needs.set(read, `the view ${name(relation)} still reads it`);
  }
  const ranks = new Map(topologicalOrder({ parents: readers, children: reads }).map((each, at) => [each, at]));
  const rankOf = ({ relation }: Orphan): number => ranks.get(key(relation)) ?? ranks.size;
  return orphans
    .map((orphan) => ({ ...orphan, spared: orphan.spared ?? needs.get(key(orphan.relation)) }))
    .sort((a, b) => rankOf(a) - rankOf(b));
}
