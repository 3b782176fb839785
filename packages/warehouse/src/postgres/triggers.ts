// What can come between a write and a table's rows: triggers, rules and forced row security.
import { postgres } from "@whorl/dialects";
import { records, texts } from "../shared/rows.ts";
import type { Connection } from "./connection.ts";
import { BRIEFLY, PATIENTLY, whenFree } from "./locks.ts";

/** SQL for the oids of a table and of all its partitions. */
export function familyOf(table: string): string {
  return `with recursive family (oid) as (
    select to_regclass(${postgres.literal(table)})::oid union select inhrelid from pg_inherits join family on inhparent = oid
  ) select oid from family`;
}

function activeOn(table: string): string {
  const switches = (kind: string, name: string, state: string): string =>
    `'${kind}', format('disable ${kind} %I', ${name}), format('enable %s ${kind} %I', case ${state} when 'A' then 'always' end, ${name})`;
  return `select c.oid::regclass::text as holder, kind, stop, resume from pg_class c, lateral (
      select ${switches("trigger", "tgname", "tgenabled")} from pg_trigger
      where tgrelid = c.oid and not tgisinternal and tgenabled in ('O', 'A')
      union all select ${switches("rule", "rulename", "ev_enabled")} from pg_rewrite where ev_class = c.oid and ev_enabled in ('O', 'A')
      union all select 'policy', 'no force row level security', 'force row level security' where relforcerowsecurity and relrowsecurity
    ) as active (kind, stop, resume) where c.oid = any (array(${familyOf(table)})) and relkind in ('r', 'p')`;
}

export async function hasInterference(connection: Connection, table: string): Promise<boolean> {
  return (await texts(connection.ask, `${activeOn(table)} limit 1`)).length > 0;
}

/** Runs the work with all three switched off, which no other transaction sees. Readers do not wait for a trigger's switch. */
export async function withoutInterference(
  connection: Connection,
  table: string,
  work: () => Promise<void>,
): Promise<void> {
  const active = await records<"holder" | "kind" | "stop" | "resume">(connection.ask, activeOn(table));
  if (active.length === 0) return work();
  const patience = active.every(({ kind }) => kind === "trigger") ? PATIENTLY : BRIEFLY;
  // A table cannot be altered while the check of a deferred key is waiting.
  const switching = (to: "stop" | "resume"): Promise<void> =>
    connection.run(
      "set constraints all immediate",
      ...active.map((each) => `alter table only ${each.holder} ${each[to]}`),
    );
  await whenFree(connection, [table], patience, () => switching("stop"));
  await work();
  await switching("resume");
}
