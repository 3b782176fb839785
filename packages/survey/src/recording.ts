// Gathers the facts of a write that has just been made, and asks the planner for its record.
import { builderOf } from "@whorl/core";
import { type BuildRecord, recordAfterWrite, type WriteFacts } from "@whorl/planner";
import type { StateReader } from "@whorl/state";
import type { Seal } from "@whorl/warehouse";
import type { Survey } from "./survey.ts";
import type { Surveyed } from "./surveyed.ts";
import type { Reader } from "./versions.ts";

/** `buildId` is unique to this write. */
export async function recordOf(
  survey: Survey<StateReader>,
  surveyed: Surveyed,
  reader: Reader,
  written: WriteFacts & Seal,
  buildId: string,
): Promise<BuildRecord> {
  const { node } = surveyed;
  const { hash, invocation, renderer, project } = survey.context;
  const isPlainView =
    written.kind === "view" && node.config.materialized !== "external" && !renderer.customMaterialization(node);
  const builder = builderOf(project, surveyed.record?.builder);
  const after = { ...written, isPlainView, empty: invocation.empty, buildId, builder };
  const record = recordAfterWrite(surveyed, after, hash);
  // Reading the inputs again costs statements, so it is left out where it cannot change the record.
  if (record.unsettled || isPlainView || (await survey.inputsHeld(surveyed, reader))) return record;
  return recordAfterWrite(surveyed, { ...after, inputsChanged: true }, hash);
}
