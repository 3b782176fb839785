// Promotion that keeps the table and changes its rows. Whatever is tied to it stays, and readers go on reading.
import { postgres } from "@whorl/dialects";
import { texts } from "../../shared/rows.ts";
import { StatementError } from "../../statement-error.ts";
import { type Attachment, areAlike, attachAll, isConfigIndex, isSame } from "../attachments/attachment.ts";
import { loosenKeys } from "../attachments/foreign-keys.ts";
import { attachedTo } from "../attachments/listing.ts";
import { marking } from "../attachments/marks.ts";
import { removeNow } from "../attachments/removals.ts";
import { Connection } from "../connection.ts";
import { BRIEFLY, isLockRefusal, PATIENTLY, whenFree } from "../locks.ts";
import { localName } from "../names.ts";
import { stateOf } from "../results.ts";
import { familyOf, withoutInterference } from "../triggers.ts";
import { matchColumns } from "./columns.ts";
import { giveNames, givenName } from "./constraint-names.ts";
import { haveSameColumns } from "./outline.ts";
import { contractOf, lasting, markAfter, type Replacement } from "./replacement.ts";
import { publicationsOf } from "./ties.ts";

const NULL_VALUE = "23502";

/** The old attachment that already does what one of the contract's does. */
function counterpart({ staging, content, old }: Replacement, wanted: Attachment): Attachment | undefined {
  const name = givenName(wanted, staging, content?.contract);
  return old.attachments.find((each) => areAlike(each, wanted) && (name ?? each.name) === each.name);
}

/** What the project attached to the old relation, other than what it would attach again as it stands. */
export function outgoing(replacement: Replacement): Attachment[] {
  const staying = [
    ...lasting(replacement),
    ...contractOf(replacement.staged).map((each) => counterpart(replacement, each)),
  ];
  return replacement.old.attachments.filter((each) => !staying.includes(each));
}

/** A published table's rows cannot be deleted unless subscribers can tell which they were. */
async function allowDeletes({ connection, target }: Replacement): Promise<void> {
  const name = localName(target);
  const tables = await texts(
    connection.ask,
    `select format('%s.%I', relnamespace::regnamespace, relname) from pg_class
     where oid = any (array(${familyOf(name)})) and relkind = 'r' and relreplident <> 'f'
       and pg_get_replica_identity_index(oid) is null and exists (select from ${publicationsOf(name)} and pubdelete)`,
  );
  if (tables.length === 0) return;
  const sql = tables.map((table) => `alter table ${table} replica identity full`).join(";\n");
  // Committed by itself, the change holds up readers for a moment, and not for the whole refill.
  const other = await Connection.open(connection.server);
  const refusal = await other
    .attempt(() => other.send(`set local lock_timeout = ${BRIEFLY}; ${sql}`))
    .finally(() => other.close());
  if (refusal instanceof StatementError) await whenFree(connection, tables, BRIEFLY, sql);
  const text = `${localName(target)} is in a publication and has no key, so it now has replica identity full.`;
  connection.server.options.emit({ kind: "log", level: "info", text });
}

/** What may refuse the new rows without being another's rule for them. A `not null` yields to the model's nulls. */
async function clearObstacles(replacement: Replacement, refusal: StatementError): Promise<boolean> {
  const { connection, removals, staged, old, target } = replacement;
  const wanted = contractOf(staged);
  const yields = (each: Attachment): boolean =>
    isConfigIndex(each) ||
    (stateOf(refusal) === NULL_VALUE && each.name === "not null" && !wanted.some((one) => isSame(one, each)));
  const waiting = removals.take([target]);
  const attachments = waiting.length > 0 ? [] : (await attachedTo(connection, old.oid)).attachments.filter(yields);
  await removeNow(connection, [...waiting, { table: old, attachments }]);
  return waiting.length + attachments.length > 0;
}

/** `truncate` would make readers wait, and show an empty table to those with an older snapshot. */
async function replaceRows(replacement: Replacement): Promise<void> {
  const { connection, staging, target, staged, old } = replacement;
  const name = localName(target);
  const columns = staged.columns.map((column) => postgres.quote(column.name)).join(", ");
  const copy = `insert into ${name} ${columns && `(${columns})`} overriding system value select ${columns} from ${localName(staging)}`;
  const write = (sql: string): Promise<void> => withoutInterference(connection, name, () => connection.run(sql));
  if (old.references.length > 0) {
    // Foreign keys are checked as a statement ends, and by then their rows are back.
    const both = `with gone as (delete from ${name} returning 1) ${copy} where (select count(*) from gone) >= 0`;
    if (old.references.every(({ inert }) => inert) && !(await connection.attempt(() => write(both)))) return;
    const tables = [name, ...old.references.map(({ table }) => table)];
    await whenFree(connection, tables, BRIEFLY, () => loosenKeys(connection, `confrelid = ${old.oid}`));
  }
  await write(`delete from ${name}`);
  // The config's indexes and a `not null` each get one chance to be the cause.
  for (let tries = 0; ; tries++) {
    const refusal = await connection.attempt(() => write(copy));
    if (!refusal) return;
    if (tries === 2 || isLockRefusal(refusal) || !(await clearObstacles(replacement, refusal))) throw refusal;
  }
}

/** Gives the table whatever it lacks of the contract's attachments, and of the lasting ones that had to make way. */
async function complete(replacement: Replacement): Promise<void> {
  const { connection, removals, staging, target, staged, old, owners } = replacement;
  const present = async (): Promise<Attachment[]> =>
    (await attachedTo(connection, old.oid)).attachments.filter((each) => !removals.has(old, each));
  let held = await present();
  const isHeld = (wanted: Attachment): boolean =>
    counterpart({ ...replacement, old: { ...old, attachments: held } }, wanted) !== undefined;
  const contract = contractOf(staged);
  const missing = [
    ...contract.filter((each) => !isHeld(each)),
    ...lasting(replacement).filter((each) => !held.some((one) => isSame(one, each))),
  ];
  await connection.run(`drop table ${localName(staging)}`);
  if (missing.length > 0) {
    await removals.flush([target]);
    await whenFree(connection, [localName(target)], BRIEFLY, () => attachAll(connection, missing, old));
    await giveNames(connection, { ...old, attachments: missing }, replacement);
    held = await present();
  }
  const others = lasting(replacement).filter((each) => !owners.isIn("unknown", each));
  const own = held.filter(
    (each) => contract.some((one) => areAlike(one, each)) && !others.some((one) => isSame(one, each)),
  );
  if (old.ours) await connection.send(marking(target, markAfter(replacement, own)));
}

/** `why` says why the table itself must stay, should its columns have to change. Readers then wait. */
export async function refill(replacement: Replacement, why: string = ""): Promise<void> {
  const { connection, removals, target, staged, old } = replacement;
  const name = localName(target);
  await allowDeletes(replacement);
  await whenFree(connection, [name], PATIENTLY, `lock table ${name} in share row exclusive mode`);
  const going = outgoing(replacement);
  // Subscribers are still to get these rows, and to be told which are deleted.
  const isNeeded = ({ kind, name }: Attachment): boolean => kind === "membership" || name === "replica identity";
  await removals.add(
    old,
    going.filter((each) => !isNeeded(each)),
  );
  if (!haveSameColumns(staged, old) || !old.takesRows) await matchColumns(replacement, why);
  await replaceRows(replacement);
  await removals.add(old, going.filter(isNeeded));
  await complete(replacement);
  await connection.run(`analyze ${name}`);
}
