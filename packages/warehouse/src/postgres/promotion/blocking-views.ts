// Foresees which views would stop a promotion, or a change of columns. It changes and locks nothing.
import type { BlockingView, Column, ListedRelation, Relation } from "@whorl/core";
import type { Reshaped, Successor } from "../../engine.ts";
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

/** A relation that is reshaped, with the names of the columns that it loses or retypes. */
type Changed = Reshaped & { readonly oid: string; readonly lost: readonly string[] };

/** One of our views that reads a changing column is made anew. That fails if no query fits, or under another owner's view. */
async function throughOurViews(
  views: readonly Dependent[],
  root: Changed,
  successor: Successor,
  columnsOf: ColumnsOf,
): Promise<BlockingView[]> {
  const changed = [root];
  const blocking: BlockingView[] = [];
  for (const view of views) {
    const beneath = changed.filter(({ oid }) => view.reads.includes(oid));
    const lostOf = (each: Changed): readonly string[] =>
      each === root ? root.lost.filter((name) => view.columns.includes(name)) : each.lost;
    const read = [...new Set(beneath.flatMap(lostOf))];
    if (read.length === 0 || (view.ours && view.hookOf && successor.isRebuilt)) continue;
    const { oid, relation } = view;
    const columns = view.ours ? await successor.viewOver(relation, changed) : null;
    if (columns === null) blocking.push(blockingView(view, read));
    else if (columns)
      changed.push({ oid, relation, columns, lost: changing(await columnsOf(relation), columns, false) });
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
  if (!oid || views.length === 0) return [];
  const strangers = views.filter(({ ours, reads }) => !ours && reads.includes(oid));
  if (strangers.length > 0 && (kind !== successor.kind || (kind === "materialized_view" && !successor.hasSameQuery)))
    return strangers.map((view) => blockingView(view, []));
  const after = await successor.columns();
  if (!after) return [];
  const before = await columnsOf(relation);
  // A table can lose the columns that nobody reads. A view can only gain columns, at its end.
  const moved = kind === "table" ? [] : changing(before, after, true);
  if (strangers.length > 0 && moved.length > 0) return strangers.map((view) => blockingView(view, moved));
  const root = { oid, relation, columns: after, lost: changing(before, after, false) };
  return throughOurViews(views, root, successor, columnsOf);
}
