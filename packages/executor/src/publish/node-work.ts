// What has been done for one node so far: the phase that it is in, its statements and its work tables.
import { type AuditNode, type DataNode, type Phase, type Relation, type RelationKind, relationOf } from "@whorl/core";
import type { Worker } from "../worker.ts";
import { workTableName } from "./work-tables.ts";

export class NodeWork {
  readonly relation: Relation;
  /** What an error is reported as. */
  phase: Phase = "build";
  /** For `target/run/`. */
  executed: string[] = [];
  /** By identifier, each work table that has been named, and whether it is still to be dropped. */
  readonly #tables = new Map<string, { readonly table: Relation; isLeft: boolean }>();

  constructor(
    readonly worker: Worker,
    readonly node: DataNode | AuditNode,
  ) {
    this.relation = relationOf(node);
  }

  /** Runs one step, and keeps its statements. */
  async step<T>(phase: Phase, run: () => Promise<T>): Promise<T> {
    const { session } = this.worker;
    const outer = session.onStatement;
    this.phase = phase;
    session.onStatement = (sql) => void this.executed.push(sql);
    try {
      await this.worker.useQueryCommentOf(this.node);
      return await run();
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
