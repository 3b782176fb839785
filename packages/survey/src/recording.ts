// Gathers the facts of a write that has just been made, and asks the planner for its record.
import { builderOf } from "@whorl/core";
import { type BuildRecord, recordAfterWrite, type WriteFacts } from "@whorl/planner";
import type { Seal } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";
import type { Surveyed } from "./surveyed.ts";

/** `buildId` is unique to this write. */
export function recordOf(
  context: SurveyContext,
  surveyed: Surveyed,
  written: WriteFacts & Seal,
  buildId: string,
): BuildRecord {
  const { node } = surveyed;
  const { hash, invocation, renderer, project } = context;
  const isPlainView =
    written.kind === "view" && node.config.materialized !== "external" && !renderer.customMaterialization(node);
  const builder = builderOf(project, surveyed.record?.builder);
  const after = { ...written, isPlainView, empty: invocation.empty, buildId, builder };
  return recordAfterWrite(surveyed, after, hash);
}
