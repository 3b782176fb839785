// The version of a relation that whorl did not build.
import { labelOf, type Relation, type SourceNode, type Unknown } from "@whorl/core";
import type { ReadSession } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";
import { readOnlyPort } from "./read-only-port.ts";

export type SourceVersion = { readonly version: string; readonly isChecksum: boolean } | Unknown;

export function declaresVersion(source: SourceNode | undefined): source is SourceNode {
  return typeof source?.config.data_version === "string";
}

/** The result of the source's own `data_version` query, with its columns. */
export async function declaredVersion(
  context: SurveyContext,
  session: ReadSession,
  source: SourceNode,
): Promise<SourceVersion> {
  context.readElsewhere?.();
  const warehouse = readOnlyPort(context.engine.dialect.syntax, session);
  const { sql } = await context.renderer.renderText(source, String(source.config.data_version), { warehouse });
  const { rows } = await session.query(sql);
  const columns = source.whorl.location ? [] : await session.columns(context.renderer.resolve(source));
  const text = JSON.stringify([sql, columns, rows], (_key, cell: unknown) =>
    typeof cell === "bigint" ? String(cell) : cell,
  );
  return { version: context.hash(text), isChecksum: true };
}

export async function measuredVersion(
  { engine, emit }: SurveyContext,
  session: ReadSession,
  relation: Relation,
  source: SourceNode | undefined,
): Promise<SourceVersion> {
  const measured = await session.tableVersion(relation);
  if ("version" in measured) return measured;
  const unknown = {
    kind: "unversioned table",
    table: engine.dialect.name(relation),
    problem: measured.unknown,
    source: source && { name: labelOf(source), loadedAtField: source.loaded_at_field ?? undefined },
  } as const;
  if (measured.tooLarge) emit({ kind: "notice", about: "table too large", unknown });
  return unknown;
}
