// The table materialization: the relation is replaced by its query's rows.
import { contractFor } from "@whorl/audit";
import { labelOf, type Relation, type RelationKind } from "@whorl/core";
import type { Content } from "@whorl/warehouse";
import type { Build } from "../build.ts";
import type { Change } from "../change.ts";
import { fillByMacro } from "../custom/creation-macro.ts";
import { type Materialization, materialization } from "../materialization.ts";

/** A query of the node's, held to its contract. */
export async function contentOf(build: Build, kind: RelationKind, sql: string = build.sql): Promise<Content> {
  const { node } = build;
  const contract = node.resource_type === "model" ? await contractFor(node, sql, build) : undefined;
  return { kind, sql, contract, config: node.config, isReplacement: build.surveyed.existing !== undefined };
}

/** Runs a query into a new work table. */
export async function fillWorkTable(build: Build, role: string, sql: string): Promise<Relation> {
  const table = await build.workTable(role);
  await build.session.create(table, { kind: "table", sql }, undefined);
  return table;
}

export function creation({ dialect }: Build, kind: RelationKind, relation: Relation, sql: string): string {
  return `create ${kind.replace("_", " ")} ${dialect.name(relation)} as\n${sql.trim()}`;
}

/** `check` looks at the new table before it is published. */
export function tableModel(build: Build, check?: (table: Relation) => Promise<void>): Materialization {
  const { relation, readsItself } = build.surveyed;
  return materialization({
    preview: async () => [creation(build, "table", relation, build.sql)],
    async change(): Promise<Change> {
      if (build.renderer.creationMacro(build.node)) {
        const { table, outcome } = await fillByMacro(build, "stage");
        await check?.(table);
        const content: Content = { kind: "table", sql: build.sql, config: build.node.config, isByMacro: true };
        return { kind: "replace", rows: { from: "table", table, content }, facts: outcome };
      }
      const content = await contentOf(build, "table");
      const change: Change = { kind: "replace", rows: { from: "query", content, check } };
      if (!readsItself) return change;
      // The old table must outlast the query.
      const table = await build.workTable("stage");
      return { kind: "replace", rows: { from: "table", table, content }, facts: await build.apply(change, table) };
    },
  });
}

/** `on_table_exists: skip`. It leaves no record, so the old one goes on saying what the table was built from. */
export function keptTable(): Materialization {
  return materialization({
    note: "kept by on_table_exists",
    caveats: ["Its table is left as it is, since on_table_exists is 'skip'."],
    preview: async () => [],
    change: async () => ({ kind: "none" }),
  });
}

/** `--sample` on a table that holds history. It leaves no record, so the next build goes on from the last full one. */
export function sparedTable({ node, session, sql, warn }: Build): Materialization {
  const cure =
    node.resource_type === "snapshot"
      ? "Sample it in a target that lacks it."
      : "Add --full-refresh to replace it by the sample.";
  const text = `${labelOf(node)} holds history, so --sample only checks its query and changes no row. ${cure}`;
  return materialization({
    note: "rows kept: it holds history",
    caveats: [text],
    preview: async () => [],
    async change() {
      await session.describe(sql);
      warn("SampleKeepsHistory", text);
      return { kind: "none" };
    },
  });
}

/** `--empty` on a table that keeps its history: the query is checked, and no row changes. */
export function validatedQuery({ session, sql }: Build): Materialization {
  return materialization({
    preview: async () => [],
    async change() {
      await session.describe(sql);
      return { kind: "none", facts: { changed: false } };
    },
  });
}
