// What a record alone tells of why a relation may not hold what its node would give now.
import type { DataNode } from "@whorl/core";
import type { BuildRecord } from "@whorl/planner";
import type { SurveyContext } from "./context.ts";
import { hashCode } from "./reading.ts";

export function caveatsOf(
  context: Pick<SurveyContext, "cache" | "engine" | "hash">,
  node: DataNode,
  record: BuildRecord | undefined,
): string[] {
  if (!record) return [];
  if (record.clonedFrom !== undefined) return [`it was cloned from ${record.clonedFrom}, and has not been built`];
  const hasSql = node.resource_type === "model" || node.resource_type === "snapshot";
  const isEdited = hasSql && record.origins.code !== hashCode(context, node);
  return [
    ...(isEdited ? ["its SQL has been edited since it was built"] : []),
    ...(record.emptied ? ["it was built with --empty"] : []),
  ];
}
