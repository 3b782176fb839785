// A lock on Trino is a view in the schema of the relations that it covers. Its comment names its holder.
// It covers the relation whose work tables' prefix its name has, and those that its query lists. This is a stored format.
import { randomBytes } from "node:crypto";
import { OWN_PREFIX, type Relation, type Schema } from "@whorl/core";
import { trino } from "@whorl/dialects";
import { type Ask, texts } from "../shared/rows.ts";
import { lowered, type Placed } from "./catalog.ts";
import type { Holder } from "./holder.ts";

export interface LockView {
  readonly view: Placed<Relation>;
  /** The hash of each relation's key. */
  readonly covers: readonly string[];
}

export interface HeldView extends LockView {
  readonly holder: Holder;
}

const NAME = new RegExp(`^${OWN_PREFIX}([0-9a-f]+)_lock`);
/** These take 170 kB. A statement may have 1 MB, and a view in a Glue catalog about 300 kB. */
const RELATIONS_IN_A_VIEW = 10_000;

export function isLockView({ identifier }: Relation): boolean {
  return NAME.test(identifier);
}

/** Views that would cover these relations of one schema, under names that no other view has had. */
export function lockViewsFor({ database, schema }: Placed<Schema>, hashes: readonly string[]): LockView[] {
  const views: LockView[] = [];
  for (let start = 0; start < hashes.length; start += RELATIONS_IN_A_VIEW) {
    const covers = hashes.slice(start, start + RELATIONS_IN_A_VIEW);
    const identifier = `${OWN_PREFIX}${covers[0]}_lock_${randomBytes(6).toString("hex")}`;
    views.push({ view: { database, schema, identifier }, covers });
  }
  return views;
}

export async function createLockView(ask: Ask, { view, covers }: LockView, holder: Holder): Promise<void> {
  const comment = trino.literal(JSON.stringify(holder));
  await ask(`create view ${trino.name(view)} comment ${comment} as select '${covers.join(" ")}' as locked`);
}

export async function renewLockView(ask: Ask, { view }: LockView, holder: Holder): Promise<void> {
  await ask(`comment on view ${trino.name(view)} is ${trino.literal(JSON.stringify(holder))}`);
}

export async function dropLockView(ask: Ask, { view }: LockView): Promise<void> {
  await ask(`drop view if exists ${trino.name(view)}`);
}

/** Undefined when it has gone, or cannot be read. */
export async function readLockView(ask: Ask, view: Placed<Relation>): Promise<HeldView | undefined> {
  const [database, schema, identifier] = [view.database, view.schema, view.identifier].map(lowered);
  const { rows } = await ask(
    `select comment, view_definition from system.metadata.table_comments c, ${trino.quote(view.database)}.information_schema.views v
     where c.catalog_name = ${database} and c.schema_name = ${schema} and c.table_name = ${identifier}
       and v.table_schema = ${schema} and v.table_name = ${identifier}`,
  );
  const [comment, query] = rows[0] ?? [];
  if (!comment) return undefined;
  const listed = /'(.+)'/.exec(String(query))?.[1]?.split(" ");
  return { view, covers: listed ?? NAME.exec(view.identifier)?.slice(1) ?? [], holder: JSON.parse(String(comment)) };
}

/** whorl's own relations in these schemas. Only names are asked for, so the catalog opens no table. */
export async function ownRelationsIn(ask: Ask, schemas: readonly Placed<Schema>[]): Promise<Placed<Relation>[]> {
  const lists = schemas.map(async ({ database, schema }) => {
    const names = await texts(
      ask,
      `select table_name from ${trino.quote(database)}.information_schema.tables
       where table_schema = ${lowered(schema)} and starts_with(table_name, '${OWN_PREFIX}')`,
    );
    return names.map((identifier) => ({ database, schema, identifier }));
  });
  return (await Promise.all(lists)).flat();
}
