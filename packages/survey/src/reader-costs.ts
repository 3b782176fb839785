// Whether a large source is worth the scan that gives it a version, or its readers cost less to run.
import {
  type DataNode,
  graphOf,
  isDataNode,
  isEphemeral,
  type Node,
  nodesIn,
  once,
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
      account.costs.set(node.unique_id, (await this.#costOf(session, node, sql)) ?? Infinity);
    return isWithin(account);
  }

  /**
   * Looks ahead to the readers that this build has yet to run, so that if one needs the scan, all get the version. One whose
   * cost cannot be told yet is counted in its turn.
   */
  async #open(session: ReadSession, table: Relation): Promise<Account> {
    const account: Account = { scanCost: await session.scanCost?.(table), costs: new Map() };
    for (const node of account.scanCost === undefined ? [] : this.#pendingReadersOf(table)) {
      if (!isWithin(account)) break;
      const sql = await this.#renderAhead(node);
      const cost = sql === undefined ? undefined : await this.#costOf(session, node, sql);
      if (cost !== undefined) account.costs.set(node.unique_id, cost);
    }
    return account;
  }

  #pendingReadersOf(table: Relation): Node[] {
    const { project, engine } = this.context;
    const source = this.relationIndex.source(engine.dialect.key(table));
    const childrenOf = (node: Node): Node[] => nodesIn(project, this.#children().get(node.unique_id) ?? []);
    const reached = new Set(source && childrenOf(source));
    for (const node of reached) for (const child of isTransparent(node) ? childrenOf(node) : []) reached.add(child);
    return [...reached].filter((node) => !isTransparent(node) && this.relationIndex.isPending(node.unique_id));
  }

  #isIncremental(node: DataNode): boolean {
    const isThere = this.state.entry(this.context.renderer.resolve(node)) !== undefined;
    return node.config.materialized === "incremental" && isThere;
  }

  async #renderAhead(node: Node): Promise<string | undefined> {
    if (hasCursor(node)) return "";
    if (node.resource_type !== "model" && node.resource_type !== "snapshot" && node.resource_type !== "test")
      return undefined;
    const incremental = isDataNode(node) && this.#isIncremental(node);
    return (await unlessRefused(this.context.renderer.render(node, { incremental, silent: true })))?.sql;
  }

  /** A cursor model goes by its input's version to choose its windows, and no estimate covers what a function reads. */
  async #costOf(session: ReadSession, node: Node, sql: string): Promise<number | undefined> {
    if (hasCursor(node) || readSql(this.context, sql).footprint.foreignFunctions.length > 0) return Infinity;
    const cost = await session.queryCost?.(queryOf(this.context, sql));
    return cost === undefined ? undefined : cost + OVERHEAD;
  }
}
