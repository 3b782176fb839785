// Reads the first rows that fail an audit from one place: withheld rows, stored failures, or published rows. It writes nothing.
import { renderWholeRows } from "@whorl/audit";
import {
  type AuditNode,
  type BadRows,
  type DataNode,
  isDataNode,
  isEphemeral,
  nodesIn,
  type QueryPort,
  type Relation,
  relationOf,
} from "@whorl/core";
import type { KeptRows } from "@whorl/state";
import { limited, Redirect, readOnlyPort, type StagedRelation, type StagedRelations } from "@whorl/survey";
import type { Worker } from "../worker.ts";

export type Found = Pick<BadRows, "columns" | "rows" | "hasMore" | "read" | "tables">;
type Kept = KeptRows & { readonly node: DataNode };

export class BadRowReader {
  readonly #warehouse: QueryPort;

  constructor(
    private readonly worker: Worker,
    private readonly audit: AuditNode,
    private readonly limit: number,
  ) {
    this.#warehouse = readOnlyPort(worker.checks.dialect.syntax, worker.reads.session);
  }

  async #firstRows(sql: string, read: Found["read"], tables: readonly Relation[]): Promise<Found> {
    const { session, dialect } = this.worker.checks;
    const { columns, rows } = await session.query(limited(sql, this.limit + 1, dialect.syntax));
    const names = tables.map((table) => dialect.name(table));
    return { columns, rows: rows.slice(0, this.limit), hasMore: rows.length > this.limit, read, tables: names };
  }

  /** The audit's query, as it reads `staged` in place of the published relations. Its header is run first. */
  #query(staged: StagedRelations): Promise<{ readonly sql: string; readonly reads: Relation[] }> {
    const { worker, audit } = this;
    const { renderer, project } = worker.request;
    return worker.reading({ relations: staged, done: new Set() }, async () => {
      const warehouse = readOnlyPort(worker.checks.dialect.syntax, worker.reads.session);
      const { sql, header, reads } = await renderWholeRows(audit, worker.checks, { warehouse, silent: true });
      if (header) await worker.session.run(header);
      const inputs = nodesIn(project, reads.nodes).filter(isDataNode);
      const stored = inputs.filter((node) => !isEphemeral(node) && node.resource_type !== "function");
      return { sql: await worker.reads.sql(sql), reads: stored.map((node) => renderer.resolve(node)) };
    });
  }

  /** Undefined once one of the tables is gone. A view is rendered anew, over those that it reads. */
  async #staged(kept: readonly Kept[]): Promise<StagedRelations | undefined> {
    const { request, survey, session, checks } = this.worker;
    const staged = new Map<string, StagedRelation>();
    for (const { node, table, query } of kept) {
      const relation = relationOf(node);
      const key = checks.dialect.key(relation);
      if (table) {
        if (!(await session.find(table))) return undefined;
        staged.set(key, { relation, kind: "table", rows: query ? { query } : { table } });
      } else if (node.resource_type === "model") {
        const { sql } = await request.renderer.render(node, { warehouse: this.#warehouse, silent: true });
        staged.set(key, {
          relation,
          kind: "view",
          rows: { query: await new Redirect(survey, session, staged).sql(sql) },
        });
      }
    }
    return staged;
  }

  async withheld(kept: readonly Kept[]): Promise<Found | undefined> {
    const { relationIndex } = this.worker.survey;
    // The name of a node that has never been published resolves only while the node is expected.
    for (const { id } of kept) relationIndex.expect(id);
    try {
      const staged = await this.#staged(kept);
      if (!staged?.size) return undefined;
      const tables = kept.flatMap(({ table }) => table ?? []);
      return await this.#firstRows((await this.#query(staged)).sql, "withheld", tables);
    } finally {
      for (const { id } of kept) relationIndex.finish(id);
    }
  }

  async stored(): Promise<Found | undefined> {
    const table = relationOf(this.audit);
    if (!(await this.worker.session.find(table))) return undefined;
    return this.#firstRows(`select * from ${this.worker.checks.dialect.name(table)}`, "stored", [table]);
  }

  async published(): Promise<Found> {
    const { sql, reads } = await this.#query(new Map());
    return this.#firstRows(sql, "published", reads);
  }
}
