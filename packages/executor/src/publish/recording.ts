// What follows the rows of a write: its windows, grants and comments, the seal, and the record.
import { countRows, hasMoreRowsThan, type Written } from "@whorl/materialize";
import { type Draft, WindowLog } from "@whorl/state";
import type { Recording } from "./group.ts";
import type { NodeWork } from "./node-work.ts";

/** Logs a cursor model's windows, and counts its rows where its record is to carry them. */
export async function withWindowsLogged({ worker, relation }: NodeWork, written: Written): Promise<Written> {
  const { session, dialect } = worker.checks;
  const { windows, carriesRowCount } = written;
  if (windows) {
    const log = new WindowLog(worker.session, dialect, relation, windows.lineage);
    await log.append(windows.added);
    if (windows.superseded) await log.prune(windows.superseded);
  }
  if (!carriesRowCount) return written;
  const rows = await countRows({ session, dialect }, dialect.name(relation));
  return { ...written, carried: { ...written.carried, rows } };
}

async function isWorthChecksum({ worker, relation }: NodeWork, limit: number): Promise<boolean> {
  return limit === Infinity || (limit > 0 && !(await hasMoreRowsThan(worker.checks, relation, limit)));
}

/** Undefined where a post-hook has dropped the relation. */
export async function draftRecord(work: NodeWork, recording: Recording): Promise<Draft | undefined> {
  const { worker, relation } = work;
  const { survey, session } = worker;
  const { grantsAndComments } = recording;
  const kind = worker.watcher.reshaped ? (await session.find(relation))?.kind : recording.kind;
  if (!kind) return void survey.state.place(relation, undefined);
  if (!recording.areApplied)
    await work.step("promote", () => session.grantAndComment(relation, kind, grantsAndComments));
  const checksum = kind !== "view" && (await isWorthChecksum(work, recording.checksumLimit));
  const seal = await session.seal(relation, kind, { checksum, commented: grantsAndComments.comment !== undefined });
  return survey.state.draft(relation, await recording.record({ ...seal, kind }), recording.sql);
}

/**
 * Whether the record that was just drafted may be written later, with others. It must be under the build's lock, and its
 * loss must cost no more than a rebuild. That is not so for history, nor for a table that `--empty` has left without rows.
 */
export function canWait({ worker, relation }: NodeWork): boolean {
  const { state } = worker.survey;
  const record = state.record(relation);
  return state.isLocked(relation) && record?.rebuildable === true && !record.emptied;
}
