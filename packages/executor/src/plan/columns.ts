// The columns and types that relations will have after a build. The engine describes each query, with an empty stand-in
// for every parent that is still to be built.
import { type Column, type Relation, unlessRefused } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import { readSeed } from "@whorl/loaders";
import { shapeAfter } from "@whorl/materialize";
import { Redirect, RenamedTable, type StagedRelation, type Surveyed } from "@whorl/survey";
import { type Planning, plannedBuild } from "./details.ts";
import type { Foreseen } from "./forecast.ts";

type Columns = readonly Column[] | undefined;

/** The plan's session, which shows the node's table with its columns renamed, as its write will see it. */
export function sessionOf({ survey, session }: Planning, { renames }: Surveyed): Planning["session"] {
  return new RenamedTable(survey, session, renames).through(session);
}

/** What is read in place of a relation that is to have these columns. */
export function standInFor({ cast, quote }: Dialect, relation: Relation, columns: readonly Column[]): StagedRelation {
  const nulls = columns.map(({ name, type }) => `${type ? cast("null", type) : "null"} as ${quote(name)}`);
  return { relation, kind: "table", rows: { query: `select ${nulls.join(", ")}` } };
}

export class ColumnForecast {
  /** By unique id. */
  readonly #columns = new Map<string, Columns>();

  constructor(
    private readonly planning: Planning,
    private readonly foreseen: ReadonlyMap<string, Foreseen>,
  ) {}

  /** Undefined where only a build can tell, as for a Python model or a loaded source. */
  async after(surveyed: Surveyed): Promise<Columns> {
    const id = surveyed.node.unique_id;
    if (!this.#columns.has(id)) {
      // Tables that are named without `ref` can form a cycle.
      this.#columns.set(id, undefined);
      this.#columns.set(id, await unlessRefused(this.#foresee(surveyed)));
    }
    return this.#columns.get(id);
  }

  async #foresee(surveyed: Surveyed): Promise<Columns> {
    const { request } = this.planning;
    const { node, action, relation, isCustom } = surveyed;
    if (action.kind === "skip" || isCustom || (action.write !== "replace" && action.write !== "update"))
      return undefined;
    if (node.resource_type === "seed") {
      const reading = { projectDir: request.project.dir, dialect: request.engine.dialect, emit: (): void => {} };
      return (await readSeed(node, reading)).columns;
    }
    const query = await this.#ofQuery(surveyed);
    if (!query) return undefined;
    if (action.write === "replace") return node.resource_type === "snapshot" ? undefined : query;
    return shapeAfter(
      plannedBuild(this.planning, surveyed),
      await sessionOf(this.planning, surveyed).columns(relation),
      query,
    ).after;
  }

  async #ofQuery(surveyed: Surveyed): Promise<Columns> {
    const { request, survey } = this.planning;
    const { node, rendered, inputs } = surveyed;
    const session = sessionOf(this.planning, surveyed);
    if (!rendered || rendered.python || node.resource_type === "function") return undefined;
    const standIns = new Map<string, StagedRelation>();
    for (const id of inputs.awaited) {
      const parent = this.foreseen.get(id)?.surveyed;
      const standIn = parent && (await this.#standIn(parent));
      if (standIn) standIns.set(request.engine.dialect.key(standIn.relation), standIn);
    }
    const sql = standIns.size > 0 ? await new Redirect(survey, session, standIns).sql(rendered.sql) : rendered.sql;
    return session.describeAsTable?.(sql) ?? session.describe(sql);
  }

  /** A parent whose columns are not known is read as it is now. */
  async #standIn(parent: Surveyed): Promise<StagedRelation | undefined> {
    const columns = await this.after(parent);
    return columns && standInFor(this.planning.request.engine.dialect, parent.relation, columns);
  }
}
