// The last step of promotion, and the only one that readers wait for. It takes all its locks at once, or lets them go and
// tries again; then names change hands, views are pointed anew, and what is no longer wanted is dropped.
import type { Relation } from "@whorl/core";
import type { ViewQueries } from "../../engine.ts";
import { texts } from "../../shared/rows.ts";
import { StatementError } from "../../statement-error.ts";

import { loosenKeys } from "../attachments/foreign-keys.ts";
import { type Removal, remove } from "../attachments/removals.ts";
import type { Connection } from "../connection.ts";
import { BRIEFLY, whenFree } from "../locks.ts";
import { besides, localName, storedIdentifier } from "../names.ts";
import { type Dependent, dependentsOf, lockDependents, lockingView, renameTo } from "./dependents.ts";
import { haveSameColumns, type Outline, outlinesOf } from "./outline.ts";
import { queryOfView, redirect } from "./redirect.ts";
import { type Repointing, remake, repoint } from "./repointing.ts";
import type { Swap } from "./swap.ts";

/** A view that keeps its columns, and is to get another query. */
export interface Redefinition {
  readonly view: Outline;
  readonly query: string;
  /** Whether its stamp has been taken already. */
  isSealed: boolean;
}

export interface Exchange {
  readonly swaps: readonly Swap[];
  readonly redefinitions: readonly Redefinition[];
  readonly removals: readonly Removal[];
}

/** Fills the materialized views that read nothing but tables, so that no reader waits for their refresh. */
async function remakeAhead(
  connection: Connection,
  swaps: readonly Swap[],
  views: readonly Dependent[],
): Promise<Map<string, Relation>> {
  const oids = swaps.map(({ replacement }) => replacement.old.oid);
  const stagings = new Map(swaps.map(({ replacement }) => [localName(replacement.target), replacement.staging]));
  const isView = (oid: string): boolean => views.some((view) => view.oid === oid) && !oids.includes(oid);
  const remade = new Map<string, Relation>();
  for (const view of views) {
    if (!view.materialized || !view.ours || oids.includes(view.oid) || view.reads.some(isView)) continue;
    const query = redirect(await queryOfView(connection, view.oid), stagings);
    const heir = await connection.attempt(() => remake(connection, view, query));
    if (!(heir instanceof StatementError)) remade.set(view.oid, heir);
  }
  return remade;
}

function locking(outline: Outline): string {
  return outline.kind === "table" ? `lock table ${localName(outline.relation)}` : lockingView(outline);
}

/** A view that reads no swapped relation is not among their dependents, so it is made to look like one. */
async function withNewQueries(
  connection: Connection,
  views: readonly Dependent[],
  redefinitions: readonly Redefinition[],
): Promise<Dependent[]> {
  if (redefinitions.length === 0) return [...views];
  const options = await texts(
    connection.ask,
    `select (select array_to_string(reloptions, ', ') from pg_class where oid = wanted)
     from unnest('{${redefinitions.map(({ view }) => view.oid)}}'::oid[]) as wanted`,
  );
  const changed = redefinitions.map(({ view: { oid, relation, owner }, query }, at): Dependent => {
    const kind = { materialized: false, populated: true, ours: true };
    return { oid, relation, owner, query, options: options[at] || null, reads: [], columns: [], ...kind };
  });
  const isListed = ({ oid }: Dependent): boolean => views.some((view) => view.oid === oid);
  const listed = views.map((view) => ({ ...(changed.find(({ oid }) => oid === view.oid) ?? view), reads: view.reads }));
  return [...listed, ...changed.filter((view) => !isListed(view))];
}

/** The statements that give each staged relation its name, and by oid, those that drop the old ones. */
function renamings(swaps: readonly Swap[]): { statements: string[]; drops: Map<string, string> } {
  const drops = new Map<string, string>();
  const statements = swaps.flatMap(({ replacement: { staging, target, old } }) => {
    const aside = besides(target);
    drops.set(old.oid, `drop ${old.kind.replace("_", " ")} ${localName(aside)}`);
    return [renameTo(target, aside.identifier), renameTo(staging, storedIdentifier(target))];
  });
  return { statements, drops };
}

/** The outermost views go first. Old tables may refer to each other in any order, so one statement drops them all. */
function inDroppingOrder(drops: ReadonlyMap<string, string>, views: readonly Dependent[]): string[] {
  const depths = new Map(views.map(({ oid }, at) => [oid, at]));
  const ordered = [...drops].sort(([a], [b]) => (depths.get(b) ?? -1) - (depths.get(a) ?? -1)).map(([, sql]) => sql);
  const tables = ordered.flatMap((sql) => /^drop table (.*)/s.exec(sql)?.[1] ?? []);
  const others = ordered.filter((sql) => !sql.startsWith("drop table "));
  return tables.length > 0 ? [...others, `drop table ${tables.join(", ")}`] : others;
}

/** Gives, by oid, what drops each view that had to be made anew. `reshaped` are the oids of those whose columns change. */
async function repointAll(
  context: Repointing,
  dependents: readonly Dependent[],
  redefinitions: readonly Redefinition[],
  reshaped: readonly string[],
): Promise<Map<string, string>> {
  const { connection, retired } = context;
  const views = await withNewQueries(
    connection,
    dependents.filter(({ oid }) => !retired.has(oid)),
    redefinitions,
  );
  const changes = new Map(redefinitions.map((each) => [each.view.oid, each]));
  const causeOf = ({ oid, reads }: Dependent): Relation | undefined =>
    reads.map((each) => retired.get(each)).find(Boolean) ?? changes.get(oid)?.view.relation;
  // A view whose table has other columns does change: `select *` in its model now means something else.
  const keepsStamp = ({ oid, reads }: Dependent): boolean =>
    changes.get(oid)?.isSealed ??
    (reads.some((each) => retired.has(each)) && !reads.some((each) => reshaped.includes(each)));
  const unchanged = views.filter((view) => view.ours && !view.materialized && keepsStamp(view));
  return repoint(context, views, causeOf, unchanged);
}

/** The swaps must be finished. */
export async function exchange(connection: Connection, alternatives: ViewQueries, work: Exchange): Promise<void> {
  const { swaps, redefinitions, removals } = work;
  if (swaps.length + redefinitions.length + removals.length === 0) return;
  const oids = swaps.map(({ replacement }) => replacement.old.oid);
  const above = swaps.length > 0 ? await dependentsOf(connection, oids) : [];
  const remade = await remakeAhead(connection, swaps, above);
  const outlines = await outlinesOf(
    connection,
    ...swaps.flatMap(({ replacement }) => [replacement.target, replacement.staging]),
  );
  const pairs = swaps.map((swap, at) => {
    const { old, staged } = swap.replacement;
    return { swap, old: outlines[2 * at] ?? old, heir: outlines[2 * at + 1] ?? staged };
  });
  const olds = pairs.map(({ old }) => old);
  const reshaped = pairs.filter(({ old, heir }) => !haveSameColumns(old, heir)).map(({ old }) => old.oid);

  const referring = olds.flatMap(({ references }) => references.map(({ table }) => table));
  const trimmed = removals.map(({ table }) => table);
  const held = [...redefinitions.map(({ view }) => view).reverse(), ...[...olds].reverse()];
  const locks = [
    ...held.map(locking),
    ...trimmed.flatMap(({ kind, relation }) => (kind === "table" ? `lock table ${localName(relation)}` : [])),
    ...referring.map((table) => `lock table only ${table}`),
  ];
  const names = [...above, ...held, ...trimmed].map(({ relation }) => localName(relation));

  await whenFree(connection, [...new Set([...names, ...referring])], BRIEFLY, async () => {
    const views = await lockDependents(connection, oids, locks);
    for (const each of removals) await remove(connection, each);
    if (referring.length > 0) await loosenKeys(connection, `confrelid in (${oids}) and conrelid not in (${oids})`);
    const { statements, drops } = renamings(swaps);
    await connection.run(...statements);
    const retired = new Map(olds.map(({ oid, relation }) => [oid, relation]));
    const replaced = await repointAll({ connection, alternatives, retired, remade }, views, redefinitions, reshaped);
    await connection.run(...inDroppingOrder(new Map([...drops, ...replaced]), views));
    for (const { swap, old, heir } of pairs) await swap.complete(heir.attachments, old.attachments);
  });
}
