// One node while its columns are traced, and the nodes by the names that SQL gives their tables.
import { hasRows, type Node, type Relation, relationOf, type TraceDoubt } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import { type Name, tokenize, type ValueOrigins } from "@whorl/sql";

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
  /** Why `parents` may not be all. */
  readonly doubt?: TraceDoubt;
}

/** A use by a name, or of `EVERY_COLUMN`. It is matched to columns at the end, as later readers can reveal more. */
export type Claim = { readonly table: Traced; readonly column: string } & (
  | { readonly how: string; readonly doubt?: undefined }
  | { readonly how?: undefined; readonly doubt: TraceDoubt }
);

export const NO_ORIGIN: ValueOrigins = { origins: [], copied: false };

export class Traced {
  readonly node: Node;
  /** By the dialect's key. */
  readonly columns = new Map<string, TracedColumn>();
  /** Gives the value of a column that is not listed; absent once all are. */
  unlisted: ((column: string) => ValueOrigins) | undefined;
  /** The same as its query has it, which stays when the warehouse has told the rest. */
  passedOn: ((column: string) => ValueOrigins) | undefined;
  /** The nodes that its SQL reads. */
  readonly tables = new Set<Traced>();
  /** Those of them whose columns were not all known when it was traced. */
  readonly openTables = new Set<Traced>();
  readonly claims: Claim[] = [];
  /** Why a column for which no origin was found may have one. */
  doubt: TraceDoubt | undefined;

  constructor(node: Node) {
    this.node = node;
    this.unlisted = hasRows(node) ? () => NO_ORIGIN : undefined;
  }
}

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

function isSource({ node }: Traced): boolean {
  return node.resource_type === "source";
}

export class TracedNodes {
  readonly dialect: Dialect;
  /** By unique id, parents first. */
  readonly byId: ReadonlyMap<string, Traced>;
  readonly #byName = new Map<string, Traced[]>();
  readonly #fullNames = new Map<Traced, string>();

  constructor(nodes: readonly Node[], dialect: Dialect) {
    this.dialect = dialect;
    this.byId = new Map(nodes.map((node) => [node.unique_id, new Traced(node)]));
    for (const traced of this.byId.values()) {
      const names = hasRows(traced.node) ? spellings(relationOf(traced.node), dialect) : [];
      if (names[0]) this.#fullNames.set(traced, names[0]);
      for (const key of names) if (!this.#byName.get(key)?.push(traced)) this.#byName.set(key, [traced]);
    }
  }

  /** The node that a reader means by a table's name, which may be the reader itself. */
  tableOf(name: Name, reader: Traced): Traced | undefined {
    const named = this.#byName.get(keyOf(name.map(({ text }) => text))) ?? [];
    const parent = named.find(({ node }) => reader.node.depends_on.nodes.includes(node.unique_id));
    if (parent || named.includes(reader)) return parent ?? reader;
    const built = named.filter((each) => !isSource(each));
    const [first, ...others] = built.length > 0 ? built : named;
    const fullName = first && this.#fullNames.get(first);
    return others.every((other) => this.#fullNames.get(other) === fullName) ? first : undefined;
  }

  /** Those of its parents that have rows. */
  parentsOf({ node }: Traced): Traced[] {
    return node.depends_on.nodes.flatMap((id) => this.byId.get(id) ?? []).filter(({ node }) => hasRows(node));
  }

  /** The models, seeds and snapshots that build a source's table. */
  buildersOf(source: Traced): Traced[] {
    return this.#withSameRelation(source).filter((each) => !isSource(each));
  }

  /** The node, and for a source the other sources that name its table. What needs a column of one needs it of all. */
  withTwins(traced: Traced): Traced[] {
    const twins = isSource(traced) ? this.#withSameRelation(traced).filter(isSource) : [];
    return [traced, ...twins.filter((twin) => twin !== traced)];
  }

  #withSameRelation(traced: Traced): Traced[] {
    const fullName = this.#fullNames.get(traced) ?? "";
    return this.#byName.get(fullName)?.filter((each) => this.#fullNames.get(each) === fullName) ?? [];
  }
}
