// The record of a write that has just been made.
import { builderOf, historyOf, type JsonObject, type RelationKind } from "@whorl/core";
import { type BuildRecord, keepsHistory, ROWS_PART, withoutExcerpts } from "@whorl/planner";
import type { Seal } from "@whorl/warehouse";
import type { Survey, Surveyed } from "./survey.ts";
import type { Reader } from "./versions.ts";

export interface WriteFacts {
  readonly kind: RelationKind;
  /** For a change to a kept table: false where the materialization knows that it changed no row. */
  readonly changed?: boolean;
  /** Set by a materialization that knows that running again on the same inputs would change no row. */
  readonly converged?: boolean;
  /** Why the next build must run it again. */
  readonly unsettled?: string;
  readonly carried?: JsonObject;
}

/** `buildId` is the data version of rows that have no checksum. */
export async function recordOf(
  survey: Survey,
  surveyed: Surveyed,
  reader: Reader,
  written: WriteFacts & Seal,
  buildId: string,
): Promise<BuildRecord> {
  const { node, definition, inputs, incremental, hooks, kept } = surveyed;
  const { hash, invocation, renderer } = survey.context;
  const { kind, stamp, checksum } = written;
  const before = incremental && surveyed.relationStatus !== "altered" ? surveyed.record : undefined;
  const sameRows =
    before !== undefined &&
    (checksum !== undefined && before.checksum !== undefined
      ? checksum === before.checksum
      : written.changed === false && !hooks.writesRows);
  const isView = kind === "view" && node.config.materialized !== "external" && !renderer.customMaterialization(node);

  const footprint = isView ? surveyed.footprint : undefined;

  let dataVersion = checksum ?? hash(buildId + node.unique_id);
  if (isView) dataVersion = hash(`${definition.parts.sql}${definition.parts.header}${definition.parts.contract}`);
  else if (sameRows) dataVersion = before.dataVersion;
  else if (node.resource_type === "seed")
    dataVersion = hash(
      `${definition.parts[ROWS_PART]}${checksum ?? (hooks.writesRows ? dataVersion : definition.hash)}`,
    );

  const unsettled = async (): Promise<string | undefined> => {
    if (written.unsettled) return written.unsettled;
    if (invocation.empty) return "it was last built with --empty";
    if (inputs.unknowns.length + inputs.awaited.length > 0) return "its last build read something without a version";
    if (keepsHistory(node) && !sameRows && !(written.converged && !hooks.writesRows)) {
      return incremental ? "its last run changed rows, so the next may too" : "it has not run incrementally yet";
    }
    return isView || (await survey.inputsHeld(surveyed, reader))
      ? undefined
      : "an input changed while it was being built";
  };

  return {
    node: node.unique_id,
    builder: builderOf(survey.context.project, surveyed.record?.builder),
    definition: definition.hash,
    dataVersion,
    kind,
    stamp,
    checksum,
    parts: definition.parts,
    origins: definition.origins,
    keepsTemplate: kept?.isTemplate || undefined,
    inputs: inputs.versions,
    dressing: surveyed.dressing,
    footprint: footprint && kept?.isTemplate ? withoutExcerpts(footprint) : footprint,
    unsettled: await unsettled(),
    // A view fills again as soon as what it reads does.
    emptied: (!incremental && (invocation.empty || (!isView && inputs.emptied !== undefined))) || undefined,
    rebuildable: historyOf(node) === undefined && !surveyed.readsItself,
    carried: written.carried,
  };
}
