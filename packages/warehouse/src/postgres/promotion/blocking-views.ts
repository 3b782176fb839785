// Foresees which views of other owners would stop a promotion, or a change of columns. It changes and locks nothing.
import type { BlockingView, Column, ListedRelation, Relation } from "@whorl/core";
import type { Successor } from "../../engine.ts";
import { texts } from "../../shared/rows.ts";
import type { Connection } from "../connection.ts";
import { oidOf } from "../names.ts";
import { blockingView, type Dependent, dependentsOf } from "./dependents.ts";

type ColumnsOf = (relation: Relation) => Promise<readonly Column[]>;

/** The names of the columns that are dropped or retyped. `byPlace` counts one that moves too. */
function changing(before: readonly Column[], after: readonly Column[], byPlace: boolean): string[] {
  const stays = ({ name, type }: Column, at: number): boolean =>
    (byPlace ? after.slice(at, at + 1) : after).some((each) => each.name === name && each.type === type);
  return before.filter((column, at) => !stays(column, at)).map(({ name }) => name);
}

/** One of our views that shows a changing column is made anew, which it cannot be under another owner's. */
async function throughOurViews(
  views: readonly Dependent[],
  root: string,
  changed: readonly string[],
  columnsOf: ColumnsOf,
): Promise<BlockingView[]> {
  const shown = new Map<string, readonly string[]>([[root, changed]]);
  const blocking: BlockingView[] = [];
  for (const view of views) {
    const ofRoot = changed.filter((name) => view.columns.includes(name));
    const read = [...new Set(view.reads.flatMap((oid) => (oid === root ? ofRoot : (shown.get(oid) ?? []))))];
    if (read.length === 0) continue;
    if (!view.ours) blocking.push(blockingView(view, read));
    else
      shown.set(
        view.oid,
        (await columnsOf(view.relation)).flatMap(({ name }) => (read.includes(name) ? name : [])),
      );
  }
  return blocking;
}

export async function blockingViews(
  connection: Connection,
  { relation, kind }: ListedRelation,
  successor: Successor,
  columnsOf: ColumnsOf,
): Promise<BlockingView[]> {
  const [oid] = await texts(connection.ask, `select (${oidOf(relation)})::oid`);
  const views = oid ? await dependentsOf(connection, [oid]) : [];
  if (!oid || views.every(({ ours }) => ours)) return [];
  const strangers = views.filter(({ ours, reads }) => !ours && reads.includes(oid));
  if (strangers.length > 0 && (kind !== successor.kind || (kind === "materialized_view" && !successor.hasSameQuery)))
    return strangers.map((view) => blockingView(view, []));
  const after = await successor.columns();
  if (!after) return [];
  const before = await columnsOf(relation);
  // A table can lose the columns that nobody reads. A view can only gain columns, at its end.
  const moved = kind === "table" ? [] : changing(before, after, true);
  if (strangers.length > 0 && moved.length > 0) return strangers.map((view) => blockingView(view, moved));
  return throughOurViews(views, oid, changing(before, after, false), columnsOf);
}
