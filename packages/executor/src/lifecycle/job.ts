// One node that is to be written: its facts, its materialization, and what has been run for it so far.
import { type AuditNode, type DataNode, hooksOf, type Phase, type Relation, type RelationKind } from "@whorl/core";
import type { Surveyed } from "@whorl/survey";
import type { Entry } from "../run-results.ts";
import type { Worker } from "../worker.ts";
import type { Write } from "../writes/write.ts";
import { writeFor } from "../writes/write-for.ts";
import { scratchName } from "./scratch.ts";

type When = "pre-hook" | "post-hook";

export class Job {
  readonly worker: Worker;
  readonly surveyed: Surveyed;
  readonly node: DataNode;
  /** The selected audits that gate it. */
  readonly audits: readonly AuditNode[];
  readonly write: Write;
  /** What an error is reported as. A materialization may move it on. */
  phase: Phase = "build";
  /** Whether what runs once, before the transaction, has run. */
  prepared = false;
  /** Whether its pre-hooks and header have been committed, with a first batch. */
  opened = false;
  executed: string[] = [];
  /** When it ran. Without an end, that is when it is settled. */
  span: Pick<Entry, "startedAt" | "finishedAt"> = { startedAt: Date.now() };
  readonly #scratch = new Map<string, Relation>();
  readonly #warned = new Set<string>();

  constructor(worker: Worker, surveyed: Surveyed, audits: readonly AuditNode[]) {
    this.worker = worker;
    this.surveyed = surveyed;
    this.node = surveyed.node;
    this.audits = audits;
    this.write = writeFor(this);
  }

  /** Empty for a node that is loaded, not queried. */
  get sql(): string {
    return this.surveyed.rendered?.sql ?? "";
  }

  /** Once for each name: a write is made again after a rollback, and once for each batch. */
  warn(name: string, text: string): void {
    if (this.#warned.has(name)) return;
    this.#warned.add(name);
    this.worker.request.emit({ kind: "warning", name, text, place: this.node.whorl });
  }

  /** What stands under the node's name now. A hook may have changed that since the survey. */
  async existing(): Promise<RelationKind | undefined> {
    const { survey, session } = this.worker;
    const { relation } = this.surveyed;
    if (!survey.state.knows(relation)) await survey.state.load(session, [relation]);
    return survey.state.entry(relation)?.kind;
  }

  /** A free name for a working table. It is dropped when the node succeeds, and kept when it fails. */
  async scratch(role: string): Promise<Relation> {
    const table = scratchName(this.worker, this.surveyed.relation, role);
    if (this.#scratch.has(table.identifier)) await this.worker.session.drop(table, "table");
    this.#scratch.set(table.identifier, table);
    return table;
  }

  /** Says that a working table is gone already. */
  consumed(table: Relation): void {
    this.#scratch.delete(table.identifier);
  }

  async dropScratch(): Promise<void> {
    for (const table of this.#scratch.values()) await this.worker.session.drop(table, "table");
    this.#scratch.clear();
  }

  /** Runs one step, and keeps its statements for `target/run/`. */
  async step<T>(phase: Phase, work: () => Promise<T>): Promise<T> {
    const { session } = this.worker;
    const outer = session.onStatement;
    this.phase = phase;
    session.onStatement = (sql) => void this.executed.push(sql);
    try {
      await this.worker.speakFor(this.node);
      return await work();
    } finally {
      session.onStatement = outer;
    }
  }

  hasHooks(when: When, inTransaction: boolean): boolean {
    if (inTransaction && (this.write.runsHooks || (this.opened && when === "pre-hook"))) return false;
    return hooksOf(this.node, when).some((hook) => hook.transaction === inTransaction);
  }

  /** Each hook is rendered just before it runs, so it sees what the last one did. */
  async runHooks(when: When, inTransaction: boolean): Promise<void> {
    if (!this.hasHooks(when, inTransaction)) return;
    const { worker, node, surveyed } = this;
    const warehouse = worker.watcher.portFor(node);
    if (inTransaction) await worker.begin();
    await this.step(when, async () => {
      for (const hook of hooksOf(node, when)) {
        if (hook.transaction !== inTransaction) continue;
        const { sql } = await worker.request.renderer.renderText(node, hook.sql, { ...surveyed.options, warehouse });
        await warehouse.query(sql);
      }
    });
  }

  async runHeader(): Promise<void> {
    const header = this.surveyed.rendered?.header;
    if (header && !this.opened) await this.step("build", () => this.worker.watcher.portFor(this.node).query(header));
  }

  /** What its result holds, whatever its status. */
  entry(promoted: boolean = false): Omit<Entry, "status"> {
    const { node, executed, surveyed } = this;
    const compiled = surveyed.rendered?.sql;
    return {
      node,
      executed,
      compiled,
      action: surveyed.action,
      ...this.span,
      ...this.write.report?.(promoted),
    };
  }
}
