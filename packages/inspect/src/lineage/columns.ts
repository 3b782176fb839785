// Column lineage across a project: what each column is made from, and which columns each node needs besides.
import { type ColumnUse, type DataNode, hasRows, type Node, type TraceDoubt } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import { EVERY_COLUMN } from "@whorl/sql";
import { addColumn, doubtAll, passOnKnownColumns, traceSql } from "./queries.ts";
import { claimSettings, claimStatement } from "./settings.ts";
import { type Traced, type TracedColumn, TracedNodes } from "./traced.ts";
import { Uses } from "./uses.ts";

export interface NodeColumns {
  readonly columns: readonly TracedColumn[];
  /** False when it may have others, as after `select *` from a source that is not in the warehouse. */
  readonly complete: boolean;
  readonly uses: readonly ColumnUse[];
}

/** By unique id. */
export type ColumnLineage = ReadonlyMap<string, NodeColumns>;

/** A node's SQL, in which an ephemeral parent is named like any other. */
export interface NodeSql {
  readonly query?: string;
  /** The query under `is_incremental()`. */
  readonly incremental?: string;
  /** Its hooks and the like, each with the config key that holds it. */
  readonly statements?: readonly { readonly how: string; readonly sql: string }[];
  /** Why these may not show all that it takes from its parents. */
  readonly doubt?: TraceDoubt;
  /** Why they may not show all that it does with its own table. */
  readonly ownDoubt?: TraceDoubt;
}

export interface LineageInput {
  readonly dialect: Dialect;
  /** Parents first: those with rows, and whatever reads them. */
  readonly nodes: readonly Node[];
  sqlOf(node: Node): Promise<NodeSql>;
  /** Its columns as the warehouse or its file has them. Asked only where SQL does not tell. */
  storedColumns(node: DataNode): Promise<readonly string[] | undefined>;
}

async function addStoredColumns(all: TracedNodes, traced: Traced, input: LineageInput): Promise<void> {
  const { node, unlisted } = traced;
  if (!unlisted || !hasRows(node)) return;
  const stored = await input.storedColumns(node);
  for (const name of stored ?? Object.keys(node.columns)) {
    if (!traced.columns.has(all.dialect.columnKey(name))) addColumn(all, traced, name, unlisted(name));
  }
  if (stored) traced.unlisted = undefined;
}

async function traceNode(all: TracedNodes, traced: Traced, input: LineageInput): Promise<void> {
  const { query, incremental, statements = [], doubt, ownDoubt } = await input.sqlOf(traced.node);
  const parents = all.parentsOf(traced);
  if (doubt) doubtAll(traced, parents, doubt);
  if (ownDoubt) traced.claims.push({ table: traced, column: EVERY_COLUMN, doubt: ownDoubt });
  if (query !== undefined) traceSql(all, traced, query, false);
  await addStoredColumns(all, traced, input);
  if (incremental !== undefined && incremental !== query) traceSql(all, traced, incremental, true);
  const inStatements = statements.flatMap(({ how, sql }) => claimStatement(all, traced, how, sql));
  const explained = new Set([...traced.tables, ...inStatements, ...claimSettings(all, traced)]);
  doubtAll(
    traced,
    parents.filter((parent) => !explained.has(parent)),
    "hidden read",
  );
  if (traced.node.resource_type === "source") doubtAll(traced, all.buildersOf(traced), "same table");
}

export async function traceColumns(input: LineageInput): Promise<ColumnLineage> {
  const all = new TracedNodes(input.nodes, input.dialect);
  for (const traced of all.byId.values()) await traceNode(all, traced, input);
  for (const traced of all.byId.values()) passOnKnownColumns(all, traced);
  const uses = new Uses(all);
  const lineage = new Map<string, NodeColumns>();
  for (const [id, traced] of all.byId) {
    const { doubt } = traced;
    const columns = [...traced.columns.values()].map((column) =>
      doubt && column.parents.length === 0 ? { ...column, doubt } : column,
    );
    lineage.set(id, { columns, complete: hasRows(traced.node) && !traced.unlisted, uses: uses.of(traced) });
  }
  return lineage;
}
