// What has been done for one node so far: the phase that it is in, its statements and its work tables.
import {
  type AuditNode,
  type DataNode,
  type Outcome,
  type Phase,
  type Relation,
  type RelationKind,
  relationOf,
} from "@whorl/core";
import { hasMoreRowsThan } from "@whorl/materialize";
import { originOf } from "@whorl/planner";
import { forwarding, type Surveyed } from "@whorl/survey";
import type { Content, Session } from "@whorl/warehouse";
import type { Subject } from "../history/writer.ts";
import { charging } from "../lifecycle/spending.ts";
import type { Worker } from "../worker.ts";
import { leftoversOf, workTableName } from "./work-tables.ts";

/** A rollback also writes the tables of nodes that the project no longer has. */
export type Work = NodeWork<DataNode | AuditNode | undefined>;

export class NodeWork<Own extends DataNode | AuditNode | undefined = DataNode | AuditNode> {
  /** What the history is to say of its write. One that only renews a record, or stores an audit's failures, has none. */
  subject: Subject | undefined;
  /** That of whichever worker has the node now. It reads what that worker is to see of staged rows. */
  readonly session: Session = forwarding(() => this.worker.reads.session);
  /** What an error is reported as. */
  phase: Phase = "build";
  /** For `target/run/`. */
  executed: string[] = [];
  /** A hash of all that its new rows are made from, where that is known. It names the tables that a later build may use. */
  origin: string | undefined;
  /** Whether it has used such a table. */
  hasReused = false;
  /** By identifier, each work table that has been named, and whether it is still to be dropped. */
  readonly #tables = new Map<string, { readonly table: Relation; isLeft: boolean }>();

  constructor(
    public worker: Worker,
    readonly node: Own,
    readonly relation: Relation = relationOf(node as NonNullable<Own>),
  ) {}

  /** Of an earlier build's work tables, keeps those that hold this build's rows. On a shared engine, call it under the lock. */
  async takeOverLeftovers(surveyed: Surveyed): Promise<void> {
    const { request, survey, session } = this.worker;
    const windows = surveyed.cursor?.windows.map(({ start, end }) => `${start} ${end}`).join() ?? "";
    const origin = surveyed.action.kind === "skip" ? undefined : originOf(surveyed, windows, request.hash);
    this.origin = origin?.key.slice(0, 16);
    for (const table of leftoversOf(this.worker, this.relation)) {
      if (survey.state.entry(table)?.kind !== "table") continue;
      if (origin?.mayReuse && table.identifier.endsWith(`_${this.origin}`))
        this.#tables.set(table.identifier, { table, isLeft: true });
      else await session.drop(table, "table");
    }
  }

  /** Runs one step, and keeps its statements. */
  async step<T>(phase: Phase, run: () => Promise<T>): Promise<T> {
    const { session } = this.worker;
    const outer = session.onStatement;
    this.phase = phase;
    session.onStatement = (sql) => void this.executed.push(sql);
    try {
      if (!this.node) return await run();
      await this.worker.actFor(this.node);
      return await charging(this.worker, [this.node], run);
    } finally {
      session.onStatement = outer;
    }
  }

  /** What stands under the node's name now. A hook may have changed that since the survey. */
  async existing(): Promise<RelationKind | undefined> {
    const { survey, session } = this.worker;
    if (!survey.state.knows(this.relation)) await survey.state.load(session, [this.relation]);
    return survey.state.entry(this.relation)?.kind;
  }

  /** A name that was used before is cleared first, even if its table was published: a rollback brings that back. */
  async workTable(role: string): Promise<Relation> {
    const table = workTableName(this.worker.request, this.relation, role);
    if (this.#tables.has(table.identifier)) await this.worker.session.drop(table, "table");
    this.#tables.set(table.identifier, { table, isLeft: true });
    return table;
  }

  /**
   * A work table that is not cleared: it is there if this build or an earlier one has filled it with the same rows. An empty
   * one is not trusted, since its insert may have failed, and a server's crash empties an unlogged table.
   */
  async lastingTable(role: string): Promise<{ readonly table: Relation; readonly isThere: boolean }> {
    if (this.origin === undefined) return { table: await this.workTable(role), isThere: false };
    const { request, session, checks } = this.worker;
    const table = workTableName(request, this.relation, role, this.origin);
    const exists = this.#tables.has(table.identifier) && (await session.find(table)) !== undefined;
    const isThere = exists && (await hasMoreRowsThan(checks, table, 0));
    if (exists && !isThere) await session.drop(table, "table");
    this.#tables.set(table.identifier, { table, isLeft: true });
    this.hasReused ||= isThere;
    return { table, isThere };
  }

  /** Runs a query into a work table. Under `--atomic` that is a lasting one. */
  async stageQuery(role: string, content: Content): Promise<{ readonly table: Relation; readonly outcome?: Outcome }> {
    const { atomic } = this.worker.request.invocation;
    const { table, isThere } = atomic
      ? await this.lastingTable(role)
      : { table: await this.workTable(role), isThere: false };
    return { table, outcome: isThere ? undefined : await this.session.create(table, content, undefined) };
  }

  /** Says that a work table has become another relation. */
  consumed({ identifier }: Relation): void {
    const known = this.#tables.get(identifier);
    if (known) known.isLeft = false;
  }

  async dropWorkTables(): Promise<void> {
    for (const { table, isLeft } of this.#tables.values()) if (isLeft) await this.worker.session.drop(table, "table");
    this.#tables.clear();
  }
}
