// What `prune` would drop, as plain data, and the dropping of it.
import { didYouMean, type Schema, WhorlError } from "@whorl/core";
import { mentionsOf } from "./mentions.ts";
import { Claims, type Orphan, type PruneContext, shelvesOf } from "./orphans.ts";
import { mindingReaders } from "./readers.ts";

export interface PruneOptions {
  readonly all: boolean;
  /** Of relations or of their nodes. Without `all`, nothing else is dropped. What cannot be rebuilt must be among them to go. */
  readonly names: readonly string[];
}

export interface Pruning {
  /** In the order that they can be dropped in. */
  readonly orphans: readonly Orphan[];
  /** Those that go too, being empty by then. */
  readonly schemas: readonly Schema[];
}

function namesOf({ relation: { schema, identifier }, node = "" }: Orphan): string[] {
  const names = [identifier, `${schema}.${identifier}`, node, node.split(".").slice(2).join(".")];
  return names.filter(Boolean);
}

/** Letter case and quotes count only where they tell two relations apart. */
function named({ dialect }: PruneContext, orphans: readonly Orphan[], typed: string): Orphan[] {
  const unquoted = (name: string): string => name.replaceAll(dialect.quote("").charAt(0), "");
  for (const form of [String, unquoted, (name: string): string => unquoted(name).toLowerCase()]) {
    const found = orphans.filter((orphan) => namesOf(orphan).some((name) => form(name) === form(typed)));
    if (found.length > 0) return found;
  }
  throw new WhorlError("NOTHING_TO_PRUNE", `'${typed}' is not among the relations that can be pruned.`, {
    hint: didYouMean(typed, orphans.flatMap(namesOf)) ?? "A node may still claim it, or this target did not build it.",
  });
}

async function chosen(
  context: PruneContext,
  orphans: readonly Orphan[],
  { all, names }: PruneOptions,
): Promise<Orphan[]> {
  const wanted = new Set(names.flatMap((name) => named(context, orphans, name)));
  if (!all && names.length > 0) return [...wanted];
  const unclaimed = orphans.filter((each) => !(wanted.has(each) || each.isClaimed || each.spared || each.caution));
  const readers = await mentionsOf(
    context,
    unclaimed.map(({ relation }) => relation),
  );
  return orphans.map((orphan) => {
    const reader = readers.get(context.dialect.key(orphan.relation));
    const caution = orphan.caution ?? (reader && `what ${reader} reads by name`);
    if (wanted.has(orphan) || !caution) return orphan;
    return { ...orphan, spared: orphan.spared ?? `${caution} goes only when it is named` };
  });
}

/** It writes nothing. */
export async function planPruning(context: PruneContext, options: PruneOptions): Promise<Pruning> {
  const { dialect, session } = context;
  const claims = new Claims(context, options.all);
  const shelves = await shelvesOf(context);
  const found: Orphan[] = [];
  for (const shelf of shelves) found.push(...(await claims.orphans(shelf)));
  const built = await mindingReaders(context, shelves, await chosen(context, found, options));
  const tidies = options.all || options.names.length === 0;
  const orphans = [...built, ...shelves.flatMap((shelf) => claims.leftovers(shelf, built, tidies))];

  const dropped = new Set(orphans.flatMap(({ relation, spared }) => (spared ? [] : dialect.key(relation))));
  const schemas: Schema[] = [];
  for (const { schema, entries } of shelves) {
    if (!claims.givesUp(schema) || dialect.traits.schemas === "prefix") continue;
    const isEmptied = entries.every(({ relation }) => dropped.has(dialect.key(relation)));
    if (isEmptied && (await session.schemas(schema.database)).includes(schema.schema)) schemas.push(schema);
  }
  return { orphans, schemas };
}

/** A relation and its record go together. */
export async function dropOrphan({ session, records }: PruneContext, { relation, kind, node }: Orphan): Promise<void> {
  const unlock = await session.lock([relation]);
  try {
    await session.begin();
    await session.drop(relation, kind);
    if (node !== undefined) await records.erase(session, relation);
    await session.commit();
  } finally {
    await session.rollback();
    await unlock();
  }
}

/** The engine refuses one that holds anything, a function say. */
export async function dropSchema({ session, dialect }: PruneContext, { database, schema }: Schema): Promise<void> {
  await session.dropRetiredFunctions?.([{ database, schema }]);
  const parts = database === null || dialect.traits.schemas === "bare" ? [schema] : [database, schema];
  await session.run(`drop schema if exists ${parts.map(dialect.quote).join(".")}`);
}
