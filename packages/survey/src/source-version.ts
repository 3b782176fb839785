// The version of a relation that whorl did not build.
import { labelOf, type Relation, type SourceNode } from "@whorl/core";
import type { Unknown } from "@whorl/planner";
import type { Session } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";

export type SourceVersion = { readonly version: string; readonly monotonic: boolean } | Unknown;

export function declaresVersion(source: SourceNode | undefined): source is SourceNode {
  return typeof source?.config.data_version === "string";
}

/** The result of the source's own `data_version` query, with its columns. */
export async function declaredVersion(
  context: SurveyContext,
  session: Session,
  source: SourceNode,
): Promise<SourceVersion> {
  context.readElsewhere?.();
  const { sql } = await context.renderer.renderText(source, String(source.config.data_version), { warehouse: session });
  const { rows } = await session.query(sql);
  const columns = source.whorl.location ? [] : await session.columns(context.renderer.resolve(source));
  const text = JSON.stringify([sql, columns, rows], (_key, cell: unknown) =>
    typeof cell === "bigint" ? String(cell) : cell,
  );
  return { version: context.hash(text), monotonic: false };
}

export async function measuredVersion(
  { engine, emit }: SurveyContext,
  session: Session,
  relation: Relation,
  source: SourceNode | undefined,
): Promise<SourceVersion> {
  const measured = await session.tableVersion(relation);
  if ("version" in measured) return measured;
  const name = engine.dialect.name(relation);
  const subject = source ? `source ${labelOf(source)}` : name;
  const cause = `reads ${subject}, which ${measured.unknown}`;
  const line = `data_version: select max(${source?.loaded_at_field ?? "updated_at"}), count(*) from ${name}`;
  const cure = `${source ? "Add" : "Declare it as a source, and add"} a line like this to its config: ${line}`;
  if (measured.tooLarge) {
    emit({ kind: "log", level: "info", text: `${subject} ${measured.unknown}, so its readers always build. ${cure}` });
  }
  return { cause, cure };
}
