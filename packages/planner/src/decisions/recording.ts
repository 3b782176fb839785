// What the record of a write says: the new data version, and whether the next build may skip the node.

import {
  type Builder,
  type Hash,
  historyOf,
  type JsonObject,
  type Node,
  type RelationKind,
  type Unsettled,
} from "@whorl/core";
import { ROWS_PART, SETTINGS_PART } from "../fingerprint/definition.ts";
import { areAllVersioned, isIntact, type NodeFacts, rowOrderOf } from "../fingerprint/facts.ts";
import { type BuildRecord, withoutExcerpts } from "../fingerprint/record.ts";
import { type RowsWritten, rowLogicAfter } from "./old-logic.ts";
import { keepsHistory } from "./write-mode.ts";

/** What a materialization tells of its write. */
export interface WriteFacts extends RowsWritten {
  readonly kind: RelationKind;
  /** Set where it knows that running again on the same inputs would change no row. */
  readonly converged?: boolean;
  /** Why the next build must run it again. */
  readonly unsettled?: Unsettled;
  readonly carried?: JsonObject;
  /** The version of the files that it wrote. */
  readonly output?: string;
}

export interface AfterWrite extends WriteFacts {
  readonly stamp: string;
  readonly checksum?: string;
  /** Unique to this write. Rows that have no checksum take their data version from it. */
  readonly buildId: string;
  readonly builder: Builder | undefined;
}

/** Whether it is a view whose rows follow from its SQL alone. */
function isPlainView({ node, isCustom }: NodeFacts, { kind }: AfterWrite): boolean {
  return kind === "view" && node.config.materialized !== "external" && !isCustom;
}

/** The last record, if the write left the table's rows as that record has them. */
function recordOfSameRows(before: NodeFacts, { checksum, changed }: AfterWrite): BuildRecord | undefined {
  const { record, incremental, relationStatus, hooks } = before;
  if (!record || !incremental || !isIntact(relationStatus)) return undefined;
  const areComparable = checksum !== undefined && record.checksum !== undefined;
  return (areComparable ? checksum === record.checksum : changed === false && !hooks.writesRows) ? record : undefined;
}

function dataVersionOf(before: NodeFacts, after: AfterWrite, hash: Hash): string {
  const { node, definition, hooks } = before;
  const { parts } = definition;
  // An engine may fix what a view's text means, such as a division or a name, by the settings that it is made under.
  if (isPlainView(before, after)) return hash(`${parts.sql}${parts.header}${parts.contract}${parts[SETTINGS_PART]}`);
  const same = recordOfSameRows(before, after);
  if (same) return same.dataVersion;
  const unique = hash(after.buildId + node.unique_id);
  if (node.resource_type !== "seed") return after.checksum ?? unique;
  return hash(`${parts[ROWS_PART]}${after.checksum ?? (hooks.writesRows ? unique : definition.hash)}`);
}

function writeIdOf(before: NodeFacts, after: AfterWrite, hash: Hash): string | undefined {
  const movesNoRow = after.changed === false && !before.hooks.writesRows && recordOfSameRows(before, after);
  return movesNoRow ? rowOrderOf(before) : hash(after.buildId);
}

function whyUnsettled(before: NodeFacts, after: AfterWrite): Unsettled | undefined {
  const { node, inputs, incremental, hooks } = before;
  if (before.sample && !before.invocation.empty) return "sample";
  if (after.unsettled) return after.unsettled;
  if (before.invocation.empty) return "empty";
  if (!areAllVersioned(inputs)) return "unversioned input";
  const isIdle = after.converged || (after.changed === false && !isIntact(before.relationStatus));
  const isStable = recordOfSameRows(before, after) !== undefined || (isIdle && !hooks.writesRows);
  if (!keepsHistory(node) || isStable) return undefined;
  return incremental ? "changed rows" : "first run";
}

/** A view fills again as soon as what it reads does. */
function lacksRows({ sample, incremental, invocation, inputs }: NodeFacts, isView: boolean): boolean {
  return sample !== undefined || (!incremental && (invocation.empty || (!isView && inputs.emptied !== undefined)));
}

/** The part of a record that a skipped node can renew. */
function renewable({ definition: { parts, origins }, grantsHash, storedSql, record }: NodeFacts) {
  const copiedFrom = record?.copiedFrom && { ...record.copiedFrom, stage: "built" as const };
  return { parts, origins, copiedFrom, dressing: grantsHash, keepsTemplate: storedSql?.isTemplate || undefined };
}

export function recordAfterWrite(before: NodeFacts, after: AfterWrite, hash: Hash): BuildRecord {
  const { node, inputs, incremental, storedSql, record } = before;
  // A record has no stamp once one of the project's own hooks has written the table.
  const wasEdited = before.relationStatus === "altered" && record?.stamp !== "";
  const { kind, stamp, checksum, builder, carried, output } = after;
  const isView = isPlainView(before, after);
  const footprint = isView && before.footprint ? { ...before.footprint, uses: undefined } : undefined;
  return {
    ...{ node: node.unique_id, builder, kind, stamp, checksum, carried, output },
    ...renewable(before),
    definition: before.definition.hash,
    dataVersion: dataVersionOf(before, after, hash),
    writeId: isView ? undefined : writeIdOf(before, after, hash),
    editedBefore: incremental ? (wasEdited ? hash(after.buildId) : record?.editedBefore) : undefined,
    inputs: inputs.versions,
    inputOrder: inputs.order,
    footprint: footprint && storedSql?.isTemplate ? withoutExcerpts(footprint) : footprint,
    unsettled: whyUnsettled(before, after),
    emptied: lacksRows(before, isView) || undefined,
    rebuildable: historyOf(node) === undefined && !before.readsItself,
    rowLogic: rowLogicAfter(before, after),
    isAlwaysRefreshed:
      (node.resource_type === "model" && node.config.full_refresh === true && !incremental) || undefined,
  };
}

/** Whether a new record holds only if its inputs did not change while they were read. A view has read no rows. */
export function dependsOnRowsRead({ unsettled, footprint }: BuildRecord): boolean {
  return unsettled === undefined && footprint === undefined;
}

/** Whether its loss would cost only a rebuild. That is not so for history, nor for a table that `--empty` or `--sample` has cut down. */
export function isCheapToLose({ rebuildable, emptied }: BuildRecord): boolean {
  return rebuildable === true && !emptied;
}

/** The record of a clone or of an audit's stored failures. It never justifies a skip. */
export function recordOfCopy(node: Node, after: AfterWrite, clonedFrom: string | undefined, hash: Hash): BuildRecord {
  const { kind, stamp, checksum, builder, buildId } = after;
  return {
    ...{ node: node.unique_id, builder, kind, stamp, checksum, clonedFrom },
    ...{ definition: "copy", parts: {}, origins: { code: "" }, inputs: {} },
    dataVersion: checksum ?? hash(buildId + node.unique_id),
    writeId: hash(buildId),
    rebuildable: historyOf(node) === undefined,
  };
}

/** Nobody knows which rows such a build read, so the next must not skip it. */
export function withInputChanged(record: BuildRecord): BuildRecord {
  return { ...record, unsettled: record.unsettled ?? "input changed during build" };
}

/** The record of a skipped node after a refresh, which gave its relation this stamp. */
export function refreshedRecord(skipped: NodeFacts, stamp: string): BuildRecord {
  const { node, record } = skipped;
  if (!record) throw new Error(`${node.unique_id} has no record to refresh`);
  const rebuildable = record.rebuildable && historyOf(node) === undefined;
  return { ...record, ...renewable(skipped), stamp, writeId: rowOrderOf(skipped), rebuildable, migrated: undefined };
}
