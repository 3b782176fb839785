// What becomes of a view when the columns beneath it change. It tries the queries that a build would, over stand-ins.
import { type Column, type Relation, unlessRefused } from "@whorl/core";
import { Redirect } from "@whorl/survey";
import type { Reshaped } from "@whorl/warehouse";
import { viewQueries } from "../view-queries.ts";
import { standInFor } from "./columns.ts";
import type { Planning } from "./details.ts";

/** Null where the engine takes none of them, and undefined where only a build can tell. */
export async function viewOver(
  { request, survey, session, warehouse }: Planning,
  view: Relation,
  reshaped: readonly Reshaped[],
): Promise<readonly Column[] | null | undefined> {
  const { dialect } = request.engine;
  const standIns = reshaped.map(({ relation, columns }) => standInFor(dialect, relation, columns));
  const redirect = new Redirect(survey, session, new Map(standIns.map((each) => [dialect.key(each.relation), each])));
  const describe = async (query: string): Promise<readonly Column[] | undefined> =>
    unlessRefused(session.describe(await redirect.sql(query)));
  const tryAll = async (): Promise<readonly Column[] | null> => {
    const asItIs = await describe(await session.viewDefinition(view));
    if (asItIs) return asItIs;
    for await (const query of viewQueries(survey, session, () => warehouse, view)) {
      const columns = await describe(query);
      if (columns) return columns;
    }
    return null;
  };
  const columns = await unlessRefused(tryAll());
  // The new SQL of a view that is still to be built may need other nodes' changes too.
  const owner = survey.relationIndex.owner(dialect.key(view));
  return owner && survey.relationIndex.isPending(owner.unique_id) ? (columns ?? undefined) : columns;
}
