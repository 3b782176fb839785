// What follows the rows of a write: its windows, grants and comments, the seal, and the record.
import { hasMoreRowsThan, type Written } from "@whorl/materialize";
import { dependsOnRowsRead, isCheapToLose, withInputChanged } from "@whorl/planner";
import { type RecordDraft, WindowLog } from "@whorl/state";
import type { Recording } from "./group.ts";
import type { NodeWork } from "./node-work.ts";
import type { WaitingRecord } from "./waiting-records.ts";

export async function logWindows({ worker, relation }: NodeWork, { windows }: Written): Promise<void> {
  if (!windows) return;
  const log = new WindowLog(worker.session, worker.checks.dialect, relation, windows.lineage);
  await log.append(windows.added);
  if (windows.superseded) await log.prune(windows.superseded);
}

/** Where a stamp can miss a write, a record that may justify a skip needs a checksum at any size. */
async function isWorthChecksum({ worker, relation }: NodeWork, recording: Recording): Promise<boolean> {
  const { checksumLimit: limit, kind } = recording;
  if (limit === 0 || limit === Infinity) return limit > 0;
  if (!worker.request.engine.can.exactStamps && !recording.record({ kind, stamp: "" }).unsettled) return true;
  return !(await hasMoreRowsThan(worker.checks, relation, limit));
}

export interface Drafted extends RecordDraft, WaitingRecord {
  /** Whether it is to be written later, with others. */
  readonly waits: boolean;
}

/** Undefined where a post-hook has dropped the relation. */
export async function draftRecord(work: NodeWork, recording: Recording): Promise<Drafted | undefined> {
  const { worker, relation, node } = work;
  const { survey, session } = worker;
  const { grantsAndComments, totals } = recording;
  const kind = worker.watcher.reshaped ? (await session.find(relation))?.kind : recording.kind;
  if (!kind) return void survey.state.place(relation, undefined);
  if (!recording.areApplied)
    await work.step("promote", () => session.grantAndComment(relation, kind, grantsAndComments));
  const checksum = kind !== "view" && (await isWorthChecksum(work, recording));
  const seal = await session.seal(relation, kind, {
    checksum,
    totals,
    commented: grantsAndComments.comment !== undefined,
  });

  let record = recording.record({ ...seal, kind });
  // A record may wait only while the build's lock keeps other builds from reading the last one.
  const waits = survey.state.isLocked(relation) && isCheapToLose(record);
  let unchecked = dependsOnRowsRead(record) ? recording.surveyed : undefined;
  // A checksum comes back as soon as its rows do, so it is taken again at once.
  if (unchecked && (!waits || unchecked.inputs.hasChecksums)) {
    if ((await survey.withChangedInputs([unchecked], worker.surveyOptions(node)))[0]) record = withInputChanged(record);
    unchecked = undefined;
  }
  return { ...survey.state.draft(relation, record, recording.sql), waits, unchecked };
}
