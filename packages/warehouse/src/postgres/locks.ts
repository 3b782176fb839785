// Two kinds of lock: advisory ones that keep builds apart, and the server's own, taken so that readers do not queue.
import { setTimeout as sleep } from "node:timers/promises";
import { type Relation, WhorlError } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { texts } from "../shared/rows.ts";
import { Held, waitForLock } from "../shared/waiting.ts";
import { StatementError } from "../statement-error.ts";
import { Connection } from "./connection.ts";
import { localName } from "./names.ts";
import { stateOf } from "./results.ts";

async function holderOf(connection: Connection, condition: string): Promise<Held> {
  const [holder] = await texts(
    connection.ask,
    `select pg_stat_clear_snapshot();
     select concat_ws(' ', nullif(application_name, ''), 'as ' || usename, 'on connection ' || pid)
     from pg_locks join pg_stat_activity using (pid)
     where granted and pid <> pg_backend_pid() and datname = current_database() and ${condition} order by xact_start limit 1`,
  );
  return new Held(holder ?? "another session");
}

/** All are taken or none, so two builds cannot each hold what the other waits for. */
async function tryAdvisory(connection: Connection, keys: readonly string[]): Promise<Held | undefined> {
  const { inTransaction } = connection;
  const refused = await texts(
    (sql) => connection.send(sql, true),
    `select key from unnest(array[${keys}]::bigint[]) as key where not pg_try_advisory_${inTransaction ? "xact_" : ""}lock(key)`,
  );
  if (refused.length === 0) return undefined;
  await connection.send(inTransaction ? "rollback; begin" : unlocking(keys.filter((key) => !refused.includes(key))));
  return holderOf(connection, `locktype = 'advisory' and (classid::bigint << 32 | objid::bigint) in (${refused})`);
}

function unlocking(keys: readonly string[]): string {
  return `select ${keys.map((key) => `pg_advisory_unlock(${key})`)}`;
}

/** Behind a pooler only a transaction stays on one server connection, so there a second connection holds one open. */
export async function lockRelations(
  connection: Connection,
  relations: readonly Relation[],
  onContest: (() => void) | undefined,
): Promise<() => Promise<void>> {
  const { options } = connection.server;
  const names = [...new Set(relations.map(localName))];
  const keys = names.map((name) => String(BigInt(`0x${options.hash(name)}`) >> 1n));
  const keeper = connection.line.pooled ? await Connection.open(connection.server) : connection;
  const release = async (): Promise<void> => {
    await keeper.tidy(keeper === connection ? unlocking(keys) : "rollback");
    if (keeper !== connection) await keeper.close();
  };
  try {
    if (keeper !== connection) await keeper.begin();
    await waitForLock(names.join(", "), options, async () => {
      const held = await tryAdvisory(keeper, keys);
      if (held) onContest?.();
      return held;
    });
  } catch (error) {
    await release();
    throw error;
  }
  connection.locks++;
  return async () => {
    await release();
    connection.locks--;
  };
}

/** New readers queue behind a request for an exclusive lock, so it is given up long before they could deadlock with it. */
export const BRIEFLY = 100;
/** For locks that readers pass. Autovacuum gives way to a request that has waited for a second. */
export const PATIENTLY = 1500;

/** Runs the work until no lock keeps it waiting for over `patience` milliseconds. `names` are the relations that it locks. */
export function whenFree(
  connection: Connection,
  names: readonly string[],
  patience: number,
  work: string | (() => Promise<void>),
): Promise<void> {
  const [limit, unlimit] = [`set local lock_timeout = ${patience}`, "set local lock_timeout to default"];
  const relations = `relation in (${names.map((name) => `to_regclass(${postgres.literal(name)})`)})`;
  let earlier: string[] = [];
  return waitForLock(names.join(", "), connection.server.options, async () => {
    const readers = earlier.length > 0 ? await readersOf(connection, relations) : [];
    // To ask again while a reader that outlasted the last attempt is there would only hold up the others.
    if (readers.some((reader) => earlier.includes(reader))) {
      await refuseDeadlock(connection, relations);
      return holderOf(connection, relations);
    }
    const refusal = await connection.attempt(async () => {
      if (typeof work === "string") return void (await connection.send(`${limit}; ${work}; ${unlimit}`));
      await connection.send(limit);
      await work();
      await connection.send(unlimit);
    });
    if (!(refusal instanceof StatementError)) return undefined;
    if (!isLockRefusal(refusal)) throw refusal;
    if (patience === BRIEFLY) earlier = await readersOf(connection, relations);
    return holderOf(connection, relations);
  });
}

/** The other transactions that have read the relations which meet this condition on `pg_locks`. */
export function readersOf(connection: Connection, relations: string): Promise<string[]> {
  return texts(
    connection.ask,
    `select distinct virtualtransaction from pg_locks where granted and mode = 'AccessShareLock' and ${relations}
       and pid is distinct from pg_backend_pid() and database = (select oid from pg_database where datname = current_database())`,
  );
}

/** Whether one of the transactions that `find` gives now is still given after `patience` milliseconds. None is waited for twice. */
export async function anyOutlasts(
  { server: { lasting } }: Connection,
  find: () => Promise<string[]>,
  patience: number,
): Promise<boolean> {
  let left = await find();
  if (left.some((each) => lasting.has(each))) return true;
  for (let [waited, pause] = [0, 5]; left.length > 0 && waited < patience; waited += pause) {
    pause = Math.min(pause * 2, 100);
    await sleep(pause);
    const now = await find();
    left = left.filter((each) => now.includes(each));
  }
  for (const each of left) lasting.add(each);
  return left.length > 0;
}

/** A reader that holds what this transaction needs, and waits for what it holds, would wait for as long as it does. */
async function refuseDeadlock(connection: Connection, relations: string): Promise<void> {
  const [reader] = await texts(
    connection.ask,
    `select pid from pg_locks where granted and mode = 'AccessShareLock' and ${relations}
       and database = (select oid from pg_database where datname = current_database()) and pg_backend_pid() = any (pg_blocking_pids(pid))`,
  );
  if (!reader) return;
  const message = `the reader on connection ${reader} holds a relation that this build has to lock, and waits for one that it has locked`;
  throw new WhorlError("LOCK_TIMEOUT", message, {
    hint: "The build gave way, and changed nothing. Try again.",
    isTransient: true,
  });
}

/** How long all of a commit's exclusive locks may take together. The server looks for a deadlock after a second. */
const ALL_LOCKS_MS = 500;

/** Runs statements that each take a lock, so that no reader who waits for the first is ever found deadlocked on a later one. */
export async function takeLocks(connection: Connection, statements: readonly string[]): Promise<void> {
  if (statements.length <= 1) return void (await connection.send(statements.join("")));
  const left = `${ALL_LOCKS_MS} - 1000 * extract(epoch from clock_timestamp() - started)`;
  const block = `declare started timestamptz := clock_timestamp(); step text; begin
    foreach step in array array[${statements.map(postgres.literal)}] loop
      perform set_config('lock_timeout', greatest(1, least(${BRIEFLY}, ${left}))::int::text, true);
      execute step;
    end loop;
  end`;
  await connection.send(`do ${postgres.literal(block)}; set local lock_timeout = ${BRIEFLY}`);
}

export function isLockRefusal(error: StatementError): boolean {
  return ["55P03", "40P01"].includes(stateOf(error));
}
