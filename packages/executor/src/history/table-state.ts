// How a table stands to its record, as far as anything can tell.
import type { Relation } from "@whorl/core";
import { countRows } from "@whorl/materialize";
import { type TableState, tableStateOf } from "@whorl/planner";
import type { Writer } from "./writer.ts";

/** Where neither a stamp nor a checksum shows an edit, a count of its rows may. */
export async function presentState(
  { survey: { state }, session, checks }: Writer,
  table: Relation,
): Promise<TableState> {
  await state.load(session, [table]);
  const [status, record] = [await state.relationStatus(session, table), state.record(table)];
  const isUnknown = status === "unverified" || (status === "altered" && state.entry(table)?.isUnstamped);
  if (!isUnknown || record?.rowCount === undefined || record.stamp === "") return tableStateOf(status, record);
  const hasAsMany = record.rowCount === (await countRows(checks, checks.dialect.name(table)));
  return tableStateOf(hasAsMany ? "unverified" : "altered", record);
}
