// Trino fixes a view's columns as it is made, and refuses to read one whose query has come to give others.
import type { Column, Relation } from "@whorl/core";
import { trino } from "@whorl/dialects";
import type { ViewQueries } from "../engine.ts";
import type { Ask } from "../shared/rows.ts";
import { StatementError } from "../statement-error.ts";
import { type Listed, shapeOf } from "./catalog.ts";
import { columnCommentsOf, viewLike } from "./definitions.ts";
import { grantsLike } from "./grants.ts";
import { errorNameOf } from "./results.ts";

/** The catalog and a result differ in how they quote and space a type. */
function textOf(columns: readonly Column[]): string {
  return shapeOf(columns).join().replace(/[" ]/g, "");
}

/** Whether whorl knows a query for the view, as it does for the project's own. */
async function isOwn(queriesOf: ViewQueries, view: Relation): Promise<boolean> {
  for await (const _query of queriesOf(view)) return true;
  return false;
}

export class StaleViews {
  /** By key, each relation's columns as its views were made for: as first listed, or as last published. */
  readonly #columns = new Map<string, string>();
  readonly #views = new Map<string, Listed>();

  note(listed: Listed): void {
    const key = trino.key(listed.relation);
    if (!this.#columns.has(key)) this.#columns.set(key, textOf(listed.columns));
    if (listed.kind === "view") this.#views.set(key, listed);
  }

  /** Call it when a relation is published. It sends nothing unless the columns have changed. */
  async follow(ask: Ask, queriesOf: ViewQueries, relation: Relation, columns: readonly Column[]): Promise<void> {
    const [key, now] = [trino.key(relation), textOf(columns)];
    const before = this.#columns.get(key) ?? now;
    this.#columns.set(key, now);
    if (before !== now) await this.#renewAbove(ask, queriesOf, relation);
  }

  /** Makes the project's stale views of `changed` again from their stored queries, and then the views of those. */
  async #renewAbove(ask: Ask, queriesOf: ViewQueries, changed: Relation): Promise<void> {
    for (const { relation: view, shape } of this.#views.values()) {
      if (!shape[0]?.toLowerCase().includes(changed.identifier.toLowerCase())) continue;
      const refusal = await ask(`select * from ${trino.name(view)} limit 0`).then(() => "", errorNameOf);
      if (refusal !== "VIEW_IS_STALE" || !(await isOwn(queriesOf, view))) continue;
      try {
        const putComments = await columnCommentsOf(ask, view);
        for (const sql of [await viewLike(ask, "view", view, view), ...(await grantsLike(ask, view, view))])
          await ask(sql);
        await putComments(view);
      } catch (error) {
        // It also reads a view that is still stale, and is tried again after that one. Or this user may not replace it.
        if (error instanceof StatementError) continue;
        throw error;
      }
      await this.#renewAbove(ask, queriesOf, view);
    }
  }
}
