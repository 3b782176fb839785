// Reads the rows that fail an audit: those for which a build withheld a table, or else the published ones. It writes nothing.
import { renderWholeRows } from "@whorl/audit";
import {
  type AuditNode,
  type BadRows,
  type DataNode,
  isDataNode,
  isEphemeral,
  labelOf,
  type NodeResult,
  nodeFault,
  nodesIn,
  type QueryPort,
  type Relation,
  relationOf,
  unlessRefused,
} from "@whorl/core";
import type { KeptRows, WithheldNode } from "@whorl/state";
import { limited, Redirect, readOnlyPort, type StagedRelation, type StagedRelations } from "@whorl/survey";
import type { Request } from "../request.ts";
import { type Worker, withWorker } from "../worker.ts";
import { stillWithheld } from "./withheld-rows.ts";

/** Each takes a query, which may be slow or billed. */
const MOST_PREVIEWS = 10;

type Found = Pick<BadRows, "columns" | "rows" | "hasMore" | "read" | "tables">;
type Kept = KeptRows & { readonly node: DataNode };

class BadRowReader {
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

function hasRows(found: Found | undefined): found is Found {
  return found !== undefined && (found.rows.length > 0 || found.hasMore);
}

async function namesOf(worker: Worker, held: readonly WithheldNode[]): Promise<string[]> {
  return [...new Set((await stillWithheld(worker, held)).map(({ node }) => labelOf(node)))];
}

async function badRowsOf(worker: Worker, audit: AuditNode, limit: number): Promise<BadRows> {
  const { state, relationIndex } = worker.survey;
  await worker.actFor(audit);
  const reader = new BadRowReader(worker, audit, limit);
  const all = state.withholdings(relationIndex.home);
  const noted = all.get(audit.unique_id);
  const withheld = await namesOf(worker, noted?.held ?? []);
  if (!noted || withheld.length === 0) {
    // An audit whose arguments have been edited since has another id.
    const byOthers = [...all.values()].flatMap(({ held }) =>
      held.filter(({ id }) => audit.depends_on.nodes.includes(id)),
    );
    return { audit, withheld: await namesOf(worker, byOthers), ...(await reader.published()) };
  }

  const kept = await reader.withheld(await stillWithheld(worker, noted.kept));
  if (hasRows(kept)) return { audit, withheld, ...kept };
  const stored = noted.isStored ? await unlessRefused(reader.stored()) : undefined;
  const other = hasRows(stored) ? stored : await unlessRefused(reader.published());
  if (hasRows(other)) return { audit, withheld, ...other };
  // That the old rows pass says nothing of the new ones.
  const [cause, hint] = kept
    ? [
        "finds no bad row in what was kept",
        "The audit, a view or a table that it reads has changed since, or that build had other --vars. Build again to see whether it still fails.",
      ]
    : [
        "its bad rows are no longer there, or could not be kept",
        "Build again. Rows that only a hook or a project's own materialization makes are never kept.",
      ];
  const message = `The new rows of ${withheld.join(", ")} are still withheld, and did not pass ${audit.name}, but ${kept ? "it now " : ""}${cause}.`;
  throw nodeFault(audit, "BAD_ROWS_LOST", message, hint);
}

/** For `show --failures`. */
export function readBadRows(request: Request, audit: AuditNode, limit: number): Promise<BadRows> {
  return withWorker(request, (worker) => badRowsOf(worker, audit, limit));
}

/** The unique ids of the nodes that the audit read when it last withheld any. */
export function withheldFor(request: Request, audit: AuditNode): Promise<string[]> {
  return withWorker(request, async ({ survey: { state, relationIndex } }) => {
    const { held = [], kept = [] } = state.withholdings(relationIndex.home).get(audit.unique_id) ?? {};
    return [...held, ...kept].map(({ id }) => id);
  });
}

/** At the end of a run that someone watches: emits the first bad rows of the audits that failed. */
export async function previewBadRows(worker: Worker, results: readonly NodeResult[]): Promise<void> {
  const { badRowsToShow: limit, emit } = worker.request;
  if (!limit) return;
  const failed = results.flatMap(({ node, status }) =>
    status === "fail" && node.resource_type === "test" ? node : [],
  );
  for (const audit of failed.slice(0, MOST_PREVIEWS)) {
    const found = await unlessRefused(badRowsOf(worker, audit, limit));
    if (found) emit({ kind: "bad rows", ...found });
  }
}
