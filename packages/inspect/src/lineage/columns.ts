// Column lineage across a project: for each column of each node, the columns of its parents that it is made from.
import { type DataNode, type Relation, relationOf } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import { type Analysis, analyze, type Name, tokenize } from "@whorl/sql";

export interface ColumnId {
  /** A unique id. */
  readonly node: string;
  readonly column: string;
}

export interface TracedColumn {
  readonly name: string;
  readonly parents: readonly ColumnId[];
  /** Whether it holds its parents' values unchanged, rather than something computed from them. */
  readonly copied: boolean;
}

export interface NodeColumns {
  readonly columns: readonly TracedColumn[];
  /** False when it may have others, as after `select *` from a source that is not in the warehouse. */
  readonly complete: boolean;
}

/** By unique id. */
export type ColumnLineage = ReadonlyMap<string, NodeColumns>;

export interface LineageInput {
  readonly dialect: Dialect;
  /** Parents first. */
  readonly nodes: readonly DataNode[];
  /** Its query, in which an ephemeral parent is named like any other. Undefined for a node without one. */
  sqlOf(node: DataNode): Promise<string | undefined>;
  /** Its columns as the warehouse or its file has them. Asked only where SQL does not tell. */
  storedColumns(node: DataNode): Promise<readonly string[] | undefined>;
}

type Value = Pick<Analysis["columns"][number], "origins" | "copied">;

const NO_ORIGIN: Value = { origins: [], copied: false };

/** Letter case and quotes aside: two nodes that differ in no more are rare, and a miss costs more than a mix-up. */
function keyOf(parts: readonly string[]): string {
  return parts.join("\0").toLowerCase();
}

/** A relation's name, and that name without its database and without its schema. */
function spellings(relation: Relation, dialect: Dialect): string[] {
  const tokens = tokenize(dialect.name({ ...relation, quoting: undefined }), dialect.syntax);
  const parts = tokens.filter(({ kind }) => kind === "quoted").map(({ text }) => dialect.unquote(text));
  return parts.map((_, from) => keyOf(parts.slice(from)));
}

class Traced {
  readonly node: DataNode;
  readonly columns = new Map<string, TracedColumn>();
  /** Gives the value of a column that is not listed; absent once all are. */
  unlisted: ((column: string) => Value) | undefined = () => NO_ORIGIN;

  constructor(node: DataNode) {
    this.node = node;
  }
}

export async function traceColumns({ dialect, nodes, sqlOf, storedColumns }: LineageInput): Promise<ColumnLineage> {
  const all = nodes.map((node) => new Traced(node));
  const byName = new Map<string, Traced[]>();
  for (const traced of all) {
    for (const key of spellings(relationOf(traced.node), dialect))
      byName.set(key, [...(byName.get(key) ?? []), traced]);
  }
  const tableOf = (name: Name, reader: DataNode): Traced | undefined => {
    const named = byName.get(keyOf(name.map(({ text }) => text)))?.filter(({ node }) => node !== reader) ?? [];
    const parent = named.find(({ node }) => reader.depends_on.nodes.includes(node.unique_id));
    return parent ?? (named.length === 1 ? named[0] : undefined);
  };

  /** A column that a reader names is added to a parent whose columns are not all known, and so on upwards. */
  function add(traced: Traced, name: string, { origins, copied }: Value): void {
    const parents: ColumnId[] = [];
    traced.columns.set(dialect.columnKey(name), { name, parents, copied: copied && origins.length > 0 });
    for (const { table, column } of origins) {
      const parent = tableOf(table, traced.node);
      const key = dialect.columnKey(column);
      if (parent?.unlisted && !parent.columns.has(key)) add(parent, column, parent.unlisted(column));
      const found = parent?.columns.get(key);
      if (parent && found) parents.push({ node: parent.node.unique_id, column: found.name });
    }
  }

  for (const traced of all) {
    const { node } = traced;
    const sql = await sqlOf(node);
    if (sql !== undefined) {
      const { columns, unlisted } = analyze(sql, dialect.syntax, (name) => {
        const table = tableOf(name, node);
        return table && !table.unlisted ? [...table.columns.values()].map((column) => column.name) : undefined;
      });
      for (const column of columns) add(traced, column.name, column);
      // A snapshot adds columns of its own.
      traced.unlisted = unlisted ?? (node.resource_type === "snapshot" ? traced.unlisted : undefined);
    }
    const { unlisted } = traced;
    if (!unlisted) continue;
    const stored = await storedColumns(node);
    for (const name of stored ?? Object.keys(node.columns)) {
      if (!traced.columns.has(dialect.columnKey(name))) add(traced, name, unlisted(name));
    }
    if (stored) traced.unlisted = undefined;
  }
  return new Map(
    all.map(({ node, columns, unlisted }) => [node.unique_id, { columns: [...columns.values()], complete: !unlisted }]),
  );
}
