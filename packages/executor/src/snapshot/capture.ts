// A snapshot's source as it stood at one time. One that an audit withheld cannot be taken again, so it is kept.
import { OWN_PREFIX, type Relation } from "@whorl/core";
import { captureQuery } from "@whorl/dialects";

import { queryOf } from "@whorl/survey";
import type { Job } from "../lifecycle/job.ts";

/** With the prefix and the time, a kept capture's name stays within PostgreSQL's 63 bytes. */
const NAME_LENGTH = 20;

export interface Capture {
  readonly table: Relation;
  /** SQL for when it was taken. */
  readonly time: string;
}

/** The time as a literal of the clock's own type. A project may define the clock, as `snapshot_get_time`. */
export async function readClock({ worker, node, surveyed }: Job): Promise<string> {
  const { renderer, engine } = worker.request;
  const { dialect } = engine;
  const names = ["", ...[...dialect.dispatchPrefixes, "default"].map((prefix) => `${prefix}__`)];
  const macro = names.map((prefix) => `${prefix}snapshot_get_time`).find((name) => renderer.defines(node, name));
  const own = macro && (await renderer.callMacro(node, macro, [], surveyed.options));
  const { rows, columns } = await worker.session.query(`select ${own || dialect.times.snapshotClock}\nas now`);
  const literal = dialect.literal(rows[0]?.[0] ?? null);
  return columns[0]?.type ? dialect.cast(literal, columns[0].type) : literal;
}

export async function takeCapture(job: Job, time: string): Promise<Capture> {
  const { session } = job.worker;
  const table = await job.scratch("capture");
  const sql = captureQuery(queryOf(job.worker.request, job.sql), time);
  await session.create(table, { kind: "table", sql }, undefined);
  return { table, time };
}

function keptPrefix({ worker: { request }, surveyed: { relation } }: Job): string {
  const name = relation.identifier.toLowerCase().replace(/\W/g, "_").slice(0, NAME_LENGTH);
  return `${OWN_PREFIX}capture_${name}_${request.hash(request.engine.dialect.key(relation)).slice(0, 6)}_`;
}

/** Moves it to a name that no later build removes. */
export async function keepCapture(job: Job, { table }: Capture): Promise<Relation> {
  const { session, request } = job.worker;
  const kept = { ...table, identifier: keptPrefix(job) + new Date().toISOString().replace(/\D/g, "") };
  await session.promote(table, kept, undefined, {
    kind: "table",
    sql: `select * from ${request.engine.dialect.name(table)}`,
  });
  job.consumed(table);
  return kept;
}

export function keptCaptures(job: Job): Relation[] {
  const prefix = keptPrefix(job);
  return job.worker.survey.state
    .scratchTables(job.surveyed.relation)
    .filter(({ identifier }) => identifier.startsWith(prefix));
}
