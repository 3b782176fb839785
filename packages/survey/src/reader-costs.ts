// Whether a large source is worth the scan that gives it a version, or its readers cost less to run.
import {
  type DataNode,
  graphOf,
  isDataNode,
  isEphemeral,
  type Node,
  nodesIn,
  once,
  type RefOverride,
  type Relation,
  unlessRefused,
} from "@whorl/core";
import { hasCursor } from "@whorl/planner";
import type { StateReader } from "@whorl/state";
import type { ReadSession } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";
import { queryOf, readSql } from "./reading.ts";
import type { RelationIndex } from "./relation-index.ts";

/** A node that could run in place of a scan of its inputs. */
export interface Runnable {
  readonly node: Node;
  /** The query that it would run. Absent for one that reads no rows, as a view or a unit test. */
  readonly sql?: string;
}

/** What staging and publishing add to the cost of a node's query: about that of reading this many pages. */
const OVERHEAD = 20;

interface Account {
  /** Undefined for a table that is scanned in any case. */
  readonly scanCost: number | undefined;
  /** By node id. */
  readonly costs: Map<string, number>;
}

function isWithin({ scanCost = 0, costs }: Account): boolean {
  return [...costs.values()].reduce((sum, cost) => sum + cost, 0) < scanCost;
}

/** Whether it hands its inputs on to its own readers, and reads no rows itself. */
function isTransparent(node: Node): boolean {
  return node.resource_type === "model" && (isEphemeral(node) || node.config.materialized === "view");
}

export class ReaderCosts {
  readonly #accounts = new Map<string, Promise<Account>>();
  readonly #rendered = new Map<Node, Promise<string | undefined>>();
  readonly #children = once(() => graphOf(this.context.project.nodes).children);

  constructor(
    private readonly context: SurveyContext,
    private readonly state: StateReader,
    private readonly relationIndex: RelationIndex,
  ) {}

  /** Whether this reader and the others that are known so far cost less, together, than a scan of the table. */
  async areLessThanScan(session: ReadSession, table: Relation, { node, sql }: Runnable): Promise<boolean> {
    const key = this.context.engine.dialect.key(table);
    const opening = this.#accounts.get(key) ?? this.#open(session, table);
    // If the session that opened it was interrupted, the table is scanned.
    this.#accounts.set(
      key,
      opening.catch(() => ({ scanCost: undefined, costs: new Map() })),
    );
    const account = await opening;
    if (sql !== undefined && isWithin(account))
      account.costs.set(node.unique_id, await this.#costOf(session, node, sql));
    return isWithin(account);
  }

  /**
   * Looks ahead to all the readers in this command, so that if one needs the scan, all get the version. One whose template
   * queries the warehouse is counted in its turn.
   */
  async #open(session: ReadSession, table: Relation): Promise<Account> {
    const account: Account = { scanCost: await session.scanCost?.(table), costs: new Map() };
    for (const node of account.scanCost === undefined ? [] : this.#readersOf(table)) {
      if (!isWithin(account)) break;
      const needsVersion = node.resource_type === "asset" || node.resource_type === "task" || hasCursor(node);
      const sql = needsVersion ? undefined : await this.#renderAhead(node);
      if (needsVersion) account.costs.set(node.unique_id, Infinity);
      else if (sql !== undefined) account.costs.set(node.unique_id, await this.#costOf(session, node, sql));
    }
    return account;
  }

  #readersOf(table: Relation): Node[] {
    const { project, engine } = this.context;
    const source = this.relationIndex.source(engine.dialect.key(table));
    const childrenOf = (node: Node): Node[] => nodesIn(project, this.#children().get(node.unique_id) ?? []);
    const reached = new Set(source && childrenOf(source));
    for (const node of reached) for (const child of isTransparent(node) ? childrenOf(node) : []) reached.add(child);
    return [...reached].filter((node) => !isTransparent(node) && this.relationIndex.isDue(node.unique_id));
  }

  #isThere(node: DataNode): boolean {
    return this.state.entry(this.context.renderer.resolve(node)) !== undefined;
  }

  /** By id, the queries of the views that the node reads and that are not there yet. */
  async #missingViews(node: Node): Promise<Map<string, RefOverride>> {
    const { project } = this.context;
    const views = new Map<string, RefOverride>();
    const reached = new Set(nodesIn(project, node.depends_on.nodes));
    for (const parent of reached) {
      if (!isDataNode(parent) || !isTransparent(parent)) continue;
      if (isEphemeral(parent)) for (const each of nodesIn(project, parent.depends_on.nodes)) reached.add(each);
      else if (!this.#isThere(parent)) {
        const sql = await this.#renderAhead(parent);
        if (sql !== undefined) views.set(parent.unique_id, { kind: "query", sql: queryOf(this.context, sql) });
      }
    }
    return views;
  }

  /** Its query, which has in it those of the views that are still to be made. */
  #renderAhead(node: Node): Promise<string | undefined> {
    const render = async (): Promise<string | undefined> => {
      if (node.resource_type !== "model" && node.resource_type !== "snapshot" && node.resource_type !== "test")
        return undefined;
      const incremental = isDataNode(node) && node.config.materialized === "incremental" && this.#isThere(node);
      const options = { incremental, overrides: await this.#missingViews(node), silent: true };
      const rendered = await unlessRefused(this.context.renderer.render(node, options));
      return rendered?.python ? undefined : rendered?.sql;
    };
    const rendering = this.#rendered.get(node) ?? render();
    this.#rendered.set(node, rendering);
    return rendering;
  }

  /**
   * Infinite where it is not known. A cursor model goes by its input's version to choose its windows, no estimate covers what a
   * function reads, and the engine gives none for a query whose tables are still to be built for the first time.
   */
  async #costOf(session: ReadSession, node: Node, sql: string): Promise<number> {
    if (hasCursor(node) || readSql(this.context, sql).footprint.foreignFunctions.length > 0) return Infinity;
    return ((await session.queryCost?.(queryOf(this.context, sql))) ?? Infinity) + OVERHEAD;
  }
}
