// A snapshot's source as it stood at one time. One that an audit withheld cannot be taken again, so it is kept.
import { OWN_PREFIX, type Relation } from "@whorl/core";
import { CAPTURED_AT, captureQuery } from "@whorl/dialects";
import { queryOf } from "@whorl/survey";
import type { Build } from "../build.ts";
import type { Change } from "../change.ts";
import { fillWorkTable } from "../table/table.ts";

/** With the prefix and the time, a kept capture's name stays within 63 bytes, the shortest limit of any engine. */
const NAME_LENGTH = 20;

export interface Capture {
  readonly table: Relation;
  /** SQL for when it was taken. */
  readonly time: string;
}

/** The time as a literal of the clock's own type. A project may define the clock, as `snapshot_get_time`. */
export async function readClock({ node, surveyed, renderer, session, dialect }: Build): Promise<string> {
  const names = ["", ...[...dialect.dispatchPrefixes, "default"].map((prefix) => `${prefix}__`)];
  const macro = names.map((prefix) => `${prefix}snapshot_get_time`).find((name) => renderer.defines(node, name));
  const own = macro && (await renderer.callMacro(node, macro, [], surveyed.options));
  const { rows, columns } = await session.query(`select ${own || dialect.times.snapshotClock}\nas now`);
  const literal = dialect.literal(rows[0]?.[0] ?? null);
  return columns[0]?.type ? dialect.cast(literal, columns[0].type) : literal;
}

export async function takeCapture(build: Build, time: string): Promise<Capture> {
  return { table: await fillWorkTable(build, "capture", captureQuery(queryOf(build, build.sql), time)), time };
}

function keptPrefix({ hash, dialect, surveyed: { relation } }: Build): string {
  const name = relation.identifier.toLowerCase().replace(/\W/g, "_").slice(0, NAME_LENGTH);
  return `${OWN_PREFIX}capture_${name}_${hash(dialect.key(relation)).slice(0, 6)}_`;
}

/** A withheld capture is kept under a name that no later build removes. */
export function captureToKeep(build: Build, { table }: Capture): Change["capture"] {
  const name = { ...table, identifier: keptPrefix(build) + new Date().toISOString().replace(/\D/g, "") };
  return {
    table,
    name,
    hint: `The source's rows are kept with their time, ${CAPTURED_AT}, until you drop that table.`,
  };
}

export function keptCaptures(build: Build): Relation[] {
  const prefix = keptPrefix(build);
  return build.survey.state
    .workTables(build.surveyed.relation)
    .filter(({ identifier }) => identifier.startsWith(prefix));
}
