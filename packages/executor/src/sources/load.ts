// One load of a managed source: what is known before it starts, and the small steps that its parts share.
import { type Column, type LoadSettings, type Relation, type SourceNode, stringList } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import type { Expectations, Greatest } from "@whorl/loaders";
import type { Session } from "@whorl/warehouse";
import type { Job } from "../lifecycle/job.ts";

/** What a source's record keeps from one load to the next. Its keys are a stored format. */
export type Carried = {
  /** The version of the file that was last loaded. */
  readonly file?: string;
  readonly cursor?: { readonly column: string; readonly value: Greatest };
  /** The columns that have held nothing but nulls, and take the type of their first values. */
  readonly untyped?: readonly string[];
};

export function named(columns: readonly Column[], name: string): Column | undefined {
  return columns.find((column) => column.name.toLowerCase() === name.toLowerCase());
}

/** The columns with a `data_type`. A bare `decimal` gets the scale that the engine gives it. */
export async function declaredColumns({ worker }: Job, node: SourceNode): Promise<Column[]> {
  const { dialect } = worker.request.engine;
  const declared: Column[] = [];
  for (const { name, data_type: type } of Object.values(node.columns)) {
    if (!type) continue;
    const kind = dialect.kindOf(type);
    const isBare = kind === "decimal" && dialect.traits.typed && !type.includes("(");
    const [full] = isBare ? await worker.session.describe(`select ${dialect.cast("null", type)} as cell`) : [];
    declared.push({ name, type: full?.type ?? type, kind });
  }
  return declared;
}

export class Load {
  readonly job: Job;
  readonly node: SourceNode;
  readonly settings: LoadSettings;
  readonly session: Session;
  readonly dialect: Dialect;
  readonly target: Relation;
  /** The table's columns; none where there is no table to keep. */
  readonly held: readonly Column[];
  readonly declared: readonly Column[];
  readonly carried: Carried;

  constructor(
    job: Job,
    node: SourceNode,
    settings: LoadSettings,
    held: readonly Column[],
    declared: readonly Column[],
  ) {
    const { worker, surveyed } = job;
    this.job = job;
    this.node = node;
    this.settings = settings;
    this.session = worker.session;
    this.dialect = worker.request.engine.dialect;
    this.target = surveyed.relation;
    this.held = held;
    this.declared = declared;
    this.carried = (surveyed.incremental && surveyed.record?.carried) || {};
  }

  /** Only a reload that replaces every row is free of the table's types. */
  get expected(): Expectations {
    const { dialect, node, settings, carried } = this;
    const held = settings.strategy === "replace" && this.job.worker.request.invocation.reload ? [] : this.held;
    const described = Object.values(node.columns);
    return {
      dialect,
      held: held.filter(({ name }) => !stringList(carried.untyped).includes(name)),
      declared: this.declared,
      names: [...held, ...described].map(({ name }) => name).concat(settings.uniqueKey, settings.cursor ?? []),
    };
  }

  async count(from: string): Promise<number> {
    return Number((await this.session.query(`select count(*) from ${from}`)).rows[0]?.[0]);
  }

  async emptyTable(role: string, columns: readonly Column[]): Promise<Relation> {
    const table = await this.job.scratch(role);
    await this.session.createEmpty(table, columns, undefined);
    return table;
  }

  list(columns: readonly Column[]): string {
    return columns.map(({ name }) => this.dialect.quote(name)).join(", ");
  }
}
