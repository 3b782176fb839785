// SQL analysis without a build, for `compile` and `plan`: a parent has the columns that its SQL or its file will give it.

import {
  type DataNode,
  isDataNode,
  isEphemeral,
  isPythonModel,
  nodesIn,
  type Relation,
  relationOf,
  renamedColumns,
  type SeedNode,
  unlessRefused,
} from "@whorl/core";
import { byName, type Name, type Replacement, replaceRelations } from "@whorl/sql";
import type { ReadSession } from "@whorl/warehouse";
import { columnRenames } from "../renamed-columns.ts";
import type { SurveyScope } from "../scope.ts";
import { analyseSql, described, errorOf, type RenderedQuery, spelled, type TableColumns } from "./findings.ts";
import { mayReshape } from "./reshaping.ts";

type StandIn = Replacement & { readonly rendered: string };

export interface ForecastOptions {
  /** Whether this node is to be built before its readers run. */
  readonly isDue: (node: DataNode) => boolean;
  /** Whether a node that is not due may be built first all the same. If not, it is read as the warehouse has it. */
  readonly mayBeBuilt: boolean;
  readonly seedColumns: (node: SeedNode) => Promise<readonly string[]>;
}

export class SqlForecast {
  /** By the relation's key. */
  readonly #columns = new Map<string, TableColumns>();
  #hasReshapingHooks: boolean | undefined;

  constructor(
    private readonly survey: SurveyScope,
    private readonly session: ReadSession,
    private readonly options: ForecastOptions,
  ) {}

  /** Throws the node's findings. A table that the warehouse lacks only gets a warning: it may be loaded before the build. */
  async check(query: RenderedQuery): Promise<void> {
    const { context } = this.survey;
    const { node, sql } = query;
    if (!context.invocation.sqlAnalysis || isEphemeral(node) || isPythonModel(node) || sql.trim() === "") return;
    let readsDue = false;
    const standIns: StandIn[] = [];
    const columnsOf = async (name: Name): Promise<TableColumns> => {
      const relation = await this.#relationOf(name);
      const owner = relation && this.#ownerOf(relation);
      if (mayReshape(node, "pre-hook")) return undefined;
      readsDue ||=
        owner !== undefined && (owner === node ? renamedColumns(owner).length > 0 : this.options.isDue(owner));
      const columns = await (owner && owner === node ? this.#ownColumns(owner, query) : this.#columnsOf(relation));
      if (owner && columns) standIns.push(this.#standIn(name, columns));
      return columns;
    };
    const isOwn = async (name: Name): Promise<boolean> => {
      const relation = await this.#relationOf(name);
      return relation !== undefined && this.#ownerOf(relation) === node;
    };
    const { findings } = await analyseSql(context, sql, columnsOf, isOwn);
    if (findings.length === 0 || (await this.#mayRenderOtherwise(query))) return;
    // A finding is dropped if the engine accepts the query: on the real tables, unless one is about to change, or on stand-ins.
    if (!readsDue && (await described(this.session, sql))) return;
    const { syntax } = context.engine.dialect;
    if (await described(this.session, replaceRelations(sql, syntax, byName(syntax, standIns)))) return;
    const faults = findings.filter(({ code }) => code !== "MISSING_TABLE");
    if (faults.length > 0) throw await errorOf(context, query, faults);
    const { message: text, place } = await errorOf(context, query, findings);
    context.emit({ kind: "warning", name: "MissingTable", text, place });
  }

  /** A template that asks the warehouse about a parent can give broken SQL until that parent is built. */
  async #mayRenderOtherwise({ node, options }: RenderedQuery): Promise<boolean> {
    const { context, state } = this.survey;
    const { project, renderer } = context;
    const parents = nodesIn(project, node.depends_on.nodes).filter(isDataNode);
    const isSettled = (parent: DataNode): boolean =>
      !this.options.isDue(parent) && state.entry(renderer.resolve(parent)) !== undefined;
    if (parents.length > 0 && parents.every(isSettled)) return false;
    return renderer.render(node, { ...options, warehouse: undefined, silent: true }).then(
      () => false,
      () => true,
    );
  }

  #standIn(name: Name, columns: readonly string[]): StandIn {
    const { context } = this.survey;
    const nulls = columns.map((column) => `null as ${context.engine.dialect.quote(column)}`);
    return { rendered: spelled(context, name), by: `(select ${nulls})`, alias: spelled(context, name.slice(-1)) };
  }

  #ownerOf(relation: Relation): DataNode | undefined {
    const { relationIndex, context } = this.survey;
    const { key } = context.engine.dialect;
    const owner = relationIndex.owner(key(relation));
    // A deferred node is whatever the other target has made of it.
    return owner && key(relationOf(owner)) === key(relation) ? owner : undefined;
  }

  async #relationOf(name: Name): Promise<Relation | undefined> {
    const { ambient, context, relationIndex, versions } = this.survey;
    const { key } = context.engine.dialect;
    const [likeliest, ...others] = this.session.candidates(name, ambient);
    const isNode = (relation: Relation): boolean =>
      Boolean(relationIndex.owner(key(relation)) ?? relationIndex.source(key(relation)));
    if (likeliest && isNode(likeliest)) return likeliest;
    return (await versions.resolve(this.session, name)) ?? others.find(isNode);
  }

  /** Whether a hook may make or alter tables that no node builds. */
  #hooksMakeTables(): boolean {
    this.#hasReshapingHooks ??= [...this.survey.context.project.nodes.values()].some((node) => mayReshape(node));
    return this.#hasReshapingHooks;
  }

  /** A query reads `{{ this }}` as it is before the build, but for the columns that are renamed. */
  async #ownColumns(node: DataNode, { options }: RenderedQuery): Promise<string[] | undefined> {
    const { dialect } = this.survey.context.engine;
    const renames = options.incremental ? await unlessRefused(columnRenames(this.session, dialect, node)) : undefined;
    return renames?.columns.map(({ name }) => name) ?? this.#presentColumns(relationOf(node));
  }

  async #presentColumns(relation: Relation): Promise<string[] | undefined> {
    if (!this.survey.state.entry(relation)) return undefined;
    return (await this.session.columns(relation)).map(({ name }) => name);
  }

  async #columnsOf(relation: Relation | undefined): Promise<TableColumns> {
    if (!relation) return this.#hooksMakeTables() ? undefined : null;
    const key = this.survey.context.engine.dialect.key(relation);
    if (!this.#columns.has(key)) {
      // Tables that are named without `ref` can form a cycle.
      this.#columns.set(key, undefined);
      this.#columns.set(key, await unlessRefused(this.#foresee(relation)));
    }
    return this.#columns.get(key);
  }

  async #foresee(relation: Relation): Promise<TableColumns> {
    const { context, state } = this.survey;
    const node = this.#ownerOf(relation);
    const exists = state.entry(relation) !== undefined;
    if (!node || (exists && !this.options.isDue(node) && !this.options.mayBeBuilt)) {
      return !node && this.#hooksMakeTables() ? undefined : this.#presentColumns(relation);
    }
    if (mayReshape(node) || context.renderer.customMaterialization(node)) return undefined;
    if (context.renderer.creationMacro(node)) return undefined;
    if (node.resource_type === "seed") return this.options.seedColumns(node);
    if (node.resource_type !== "model" || node.language !== "sql") return undefined;
    const { sql } = await context.renderer.render(node, { silent: true });
    const { columns } = await analyseSql(context, sql, async (name) => this.#columnsOf(await this.#relationOf(name)));
    if (!columns || !exists || node.config.materialized !== "incremental") return columns ?? undefined;
    // It may keep columns that its query has lost.
    return [...new Set([...columns, ...((await this.#presentColumns(relation)) ?? [])])];
  }
}
