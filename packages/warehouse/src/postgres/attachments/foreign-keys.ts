// Other tables' foreign keys to a table that is rebuilt. Each is taken off, noted in its own table's mark, and put back
// as soon as the key that it refers to is there again, which may be after a hook or in a later build.
import { type Relation, WhorlError } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { records } from "../../shared/rows.ts";
import type { StatementError } from "../../statement-error.ts";
import type { Connection } from "../connection.ts";
import { BRIEFLY, PATIENTLY } from "../locks.ts";
import { classesAt } from "../lookups.ts";
import { localName } from "../names.ts";
import { reusable } from "../prepared.ts";
import { isForeignKey } from "./attachment.ts";
import { type Attached, attachedAmong, attachedTo, RELATION } from "./listing.ts";
import { type LooseKey, MARK, marking, parseMark, WITH_LOOSE_KEYS } from "./marks.ts";
import { Ownership } from "./ownership.ts";

const { quote, literal } = postgres;

/** SQL for what follows `from` to give the foreign keys of other tables. It ends in a condition. */
export const REFERENCES = "pg_constraint where contype = 'f' and conrelid <> confrelid and conparentid = 0";

/** Takes off those that meet a condition on `pg_constraint`. Readers of both tables then wait for the commit. */
export async function loosenKeys(connection: Connection, condition: string): Promise<void> {
  const found = await records<"child" | "name" | "definition" | "schema" | "identifier">(
    connection.ask,
    `select conrelid as child, conname as name, pg_get_constraintdef(k.oid) as definition, nspname as schema, relname as identifier
     from (select * from ${REFERENCES} and ${condition}) as k
     join pg_class c on c.oid = confrelid join pg_namespace n on n.oid = relnamespace`,
  );
  for (const { child, name, definition, schema, identifier } of found) {
    const table = await attachedTo(connection, child);
    const { mark } = new Ownership(connection, table);
    const earlier = mark.loose.find((key) => key.name === name);
    const key = earlier ?? { name, definition, parent: `${quote(schema)}.${quote(identifier)}` };
    connection.hasLoosenedKeys = true;
    await connection.run(`alter table ${localName(table.relation)} drop constraint ${quote(name)}`);
    await connection.send(
      marking(table.relation, { ...mark, loose: [...mark.loose.filter((each) => each !== key), key] }),
    );
  }
}

const bare = (definition: string): string => definition.replace(/ NOT VALID$/, "");

/** The name under which the table has the key again. A hook may have made it anew. */
function presentName({ attachments }: Attached, { name, definition }: LooseKey): string | undefined {
  const keys = attachments.filter(isForeignKey);
  return (keys.find((each) => each.name === name) ?? keys.find((each) => bare(each.definition) === bare(definition)))
    ?.name;
}

function markedQuery(): string {
  const oids = `array(select (select typrelid from pg_type where oid = objoid) from (${WITH_LOOSE_KEYS}) as marked)`;
  return `select json_build_object('oid', c.oid, 'child', ${RELATION}, 'mark', ${MARK}) as json from ${classesAt(oids)}`;
}

/** The loose keys from and to these tables. */
async function looseKeys(connection: Connection, tables: readonly Relation[]): Promise<[Attached, LooseKey][]> {
  const marked = await connection.askJson<{ oid: string; child: Relation; mark: string | null }>(reusable(markedQuery));
  const names = tables.map(localName);
  const loose: [Attached, LooseKey][] = [];
  for (const { oid, child, mark } of marked) {
    for (const key of parseMark(mark, child)?.loose ?? []) {
      if (!names.includes(key.parent) && !names.includes(localName(child))) continue;
      for (const table of await attachedAmong(connection, [oid])) loose.push([table, key]);
    }
  }
  return loose;
}

function tryAltering(
  connection: Connection,
  { relation }: Attached,
  clause: string,
  patience: number,
): Promise<StatementError | undefined> {
  const sql = `alter table ${localName(relation)} ${clause}`;
  return connection.attempt(async () => {
    await connection.send(`set local lock_timeout = ${patience}; ${sql}; set local lock_timeout to default`);
    return undefined;
  });
}

/** It then holds for new rows. Those that are there may be waiting for their own rebuild. */
async function putBack(
  connection: Connection,
  child: Attached,
  key: LooseKey,
  patience: number,
): Promise<StatementError | undefined> {
  if (presentName(child, key)) return undefined;
  return tryAltering(
    connection,
    child,
    `add constraint ${quote(key.name)} ${bare(key.definition)} not valid`,
    patience,
  );
}

/** Commits a transaction that has written these tables. The keys that it took off go back before that, where they can. */
export async function commitWithKeys(connection: Connection, tables: readonly Relation[]): Promise<void> {
  if (connection.hasLoosenedKeys)
    for (const [child, key] of await looseKeys(connection, tables)) await putBack(connection, child, key, BRIEFLY);
  const marked = await connection.commitAfter(reusable(markedQuery));
  if (marked.length > 0) await mendKeys(connection, tables);
}

async function mend(connection: Connection, child: Attached, key: LooseKey): Promise<string | undefined> {
  const absent = await putBack(connection, child, key, PATIENTLY);
  if (absent) return `is off until ${key.parent} can be referred to again: ${absent.message}`;
  const validation = `validate constraint ${quote(presentName(child, key) ?? key.name)}`;
  const invalid =
    key.definition === bare(key.definition) && (await tryAltering(connection, child, validation, PATIENTLY));
  if (invalid) return `holds only for new rows, until a build of either table can validate it: ${invalid.message}`;
  await connection.send(`lock table only ${localName(child.relation)} in share update exclusive mode`);
  const { mark } = new Ownership(connection, await attachedTo(connection, child.oid));
  await connection.send(
    marking(child.relation, { ...mark, loose: mark.loose.filter(({ name }) => name !== key.name) }),
  );
  return undefined;
}

/**
 * Puts back and validates the loose keys from and to these tables, which no reader waits for. It follows a commit, so it
 * throws nothing: what it cannot do stays in the mark for the next build.
 */
export async function mendKeys(connection: Connection, tables: readonly Relation[]): Promise<void> {
  try {
    for (const [child, key] of await looseKeys(connection, tables)) {
      await connection.begin();
      const trouble = await mend(connection, child, key);
      await connection.commit();
      const text = `The foreign key ${key.name} of ${localName(child.relation)} ${trouble?.replaceAll("\n", ". ")}`;
      if (trouble) connection.server.options.emit({ kind: "log", level: "info", text });
    }
  } catch (error) {
    if (!(error instanceof WhorlError)) throw error;
    await connection.rollback();
  }
}

/** A condition for `loosenKeys`: the keys that rest on these indexes of a table. */
export function restingOn(oid: string, indexes: readonly string[]): string {
  return `confrelid = ${oid} and (select relname from pg_class where oid = conindid) in (${indexes.map(literal)})`;
}
