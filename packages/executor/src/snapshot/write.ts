// The snapshot materialization: a capture of the source, and the versions that it opens and closes.
import { type Column, hooksOf, type Relation } from "@whorl/core";
import {
  CAPTURED_AT,
  changesQuery,
  type Snapshot,
  snapshotOutcomeQuery,
  snapshotStatements,
  versionsQuery,
} from "@whorl/dialects";
import type { Content } from "@whorl/warehouse";
import { countRows, isTooLargeToChecksum } from "../incremental/counting.ts";
import { dryWrite } from "../incremental/guard.ts";
import { checkKeys } from "../incremental/keys.ts";
import { type Reshaping, reshape, reshapingOf, tooNarrowFor } from "../incremental/reshape.ts";
import type { Job } from "../lifecycle/job.ts";
import { replacing } from "../writes/replace.ts";
import type { Write } from "../writes/write.ts";
import { type Capture, keepCapture, keptCaptures, readClock, takeCapture } from "./capture.ts";
import { checkSettings, snapshotOf } from "./settings.ts";

interface Reading {
  readonly snapshot: Snapshot;
  readonly time: string;
  /** A row whose key holds a null is new to every run. */
  readonly hasNullKeys: boolean;
}

/** Reads the capture against the table's columns, and refuses one that has a key twice. */
type Read = (held: readonly Column[]) => Promise<Reading>;

interface Changes extends Reading {
  readonly table: Relation;
  readonly columns: readonly Column[];
  readonly shape: Reshaping;
}

function firstWrite(job: Job, read: Read): Write {
  const { session, request } = job.worker;
  let content: Content = { kind: "table", sql: job.sql };
  let converged = false;
  const write = replacing(
    job,
    async (table, existing) => {
      const { snapshot, hasNullKeys } = await read([]);
      converged = !hasNullKeys;
      content = { kind: "table", sql: versionsQuery(request.engine.dialect, snapshot), config: job.node.config };
      return session.create(table, content, existing);
    },
    async () => content,
  );
  const publish: Write["publish"] = async (staged) => {
    const written = await write.publish(staged);
    return written && { ...written, converged };
  };
  return { ...write, publish };
}

function laterWrite(job: Job, read: Read): Write {
  const { session, request } = job.worker;
  const { dialect } = request.engine;
  const { relation } = job.surveyed;
  let last: Changes | undefined;
  const compare = async (): Promise<Changes> => {
    const held = await session.columns(relation);
    const reading = await read(held);
    const { snapshot, time } = reading;
    const table = await job.scratch("delta");
    await session.create(
      table,
      { kind: "table", sql: changesQuery(dialect, snapshot, relation, held, time) },
      undefined,
    );
    const usual = reshapingOf(job, "append_new_columns", held, snapshot.columns);
    // A value that is rounded as it is recorded is lost, so its column takes the source's type.
    const narrow = (await tooNarrowFor(job, snapshot.capture, usual)).map(({ from }) => from.name);
    const shape = reshapingOf(job, "append_new_columns", held, snapshot.columns, narrow);
    return { ...reading, table, columns: await session.columns(table), shape };
  };
  return {
    async stage() {
      last = await compare();
      const sql = snapshotOutcomeQuery(dialect, last.snapshot, relation, last, last.shape);
      return { override: { kind: "query", sql }, table: last.table };
    },
    async publish(staged) {
      const changes = (staged && last) || (await compare());
      const { snapshot, table, shape, hasNullKeys } = changes;
      const rows = await countRows(job, dialect.name(table));
      job.phase = "promote";
      await reshape(job, relation, shape);
      if (rows > 0) for (const sql of snapshotStatements(dialect, snapshot, relation, changes)) await session.run(sql);
      // A value that the table stores under another type may differ from the source's again.
      const converged = !hasNullKeys && shape.difference.retyped.length === 0;
      const withoutChecksum = await isTooLargeToChecksum(job, relation, rows);
      return {
        kind: "table",
        code: "OK",
        rowsAffected: rows,
        changed: rows > 0 || shape.alters,
        converged,
        withoutChecksum,
      };
    },
  };
}

/** No time is later than a null, so such a row never gets another version. */
async function warnOfNullTimes(job: Job, { capture, checked, updatedAt }: Snapshot): Promise<void> {
  if (checked || !updatedAt) return;
  const rows = await countRows(job, `${job.worker.request.engine.dialect.name(capture)} where (${updatedAt}) is null`);
  if (rows === 0) return;
  const text = `The updated_at of ${job.node.name} is null in ${rows} row(s), whose changes are not recorded. Fill it in with coalesce, or use the check strategy.`;
  job.warn("NullUpdatedAt", text);
}

export function snapshotWrite(job: Job): Write {
  const { node, surveyed, worker } = job;
  const { engine } = worker.request;
  checkSettings(job);
  if (surveyed.action.kind !== "skip" && surveyed.action.write === "validate") return dryWrite(job);

  // Taken before the transaction, a capture outlives its rollback. One that needs a pre-hook is taken again, under the same time.
  const isEarly = !surveyed.rendered?.header && hooksOf(node, "pre-hook").every((hook) => !hook.transaction);
  let capture: Capture | undefined;
  const take = async (): Promise<Capture> => {
    if (!capture || !isEarly) capture = await takeCapture(job, capture?.time ?? (await readClock(job)));
    return capture;
  };
  const read: Read = async (held) => {
    const { table, time } = await take();
    const columns = (await worker.session.columns(table)).filter(({ name }) => name !== CAPTURED_AT);
    const snapshot = await snapshotOf(job, table, columns, held);
    const hasNullKeys = await checkKeys(job, table, snapshot.key, "A snapshot cannot tell which row is current.");
    await warnOfNullTimes(job, snapshot);
    return { snapshot, time, hasNullKeys };
  };
  return {
    ...(surveyed.incremental ? laterWrite(job, read) : firstWrite(job, read)),
    async prepare() {
      if (isEarly) await take();
    },
    async withheld() {
      if (!capture || !(await worker.session.find(capture.table))) return undefined;
      const hint = `The source's rows are kept with their time, ${CAPTURED_AT}, until you drop that table.`;
      return { table: await keepCapture(job, capture), hint };
    },
    caveats: keptCaptures(job).map((kept) => `An audit withheld the capture in ${engine.dialect.name(kept)}.`),
  };
}
