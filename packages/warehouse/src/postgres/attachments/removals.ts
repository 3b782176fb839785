// Attachments on their way out. Dropping most of them makes readers wait for the commit, so that is left as late as it can be.
import type { Relation } from "@whorl/core";
import type { Connection } from "../connection.ts";
import { BRIEFLY, isLockRefusal, whenFree } from "../locks.ts";
import { localName, passingName } from "../names.ts";
import { type Attachment, blocksReaders, hasIndex, isIndex, removal, renaming } from "./attachment.ts";
import { loosenKeys, restingOn } from "./foreign-keys.ts";
import type { Attached } from "./listing.ts";

export interface Removal {
  readonly table: Attached;
  readonly attachments: readonly Attachment[];
}

/** Call it with a limit on the wait for locks. */
export async function remove(connection: Connection, { table, attachments }: Removal): Promise<void> {
  const indexes = attachments.filter(hasIndex).map(({ name }) => name);
  if (indexes.length > 0) await loosenKeys(connection, restingOn(table.oid, indexes));
  for (const each of [...attachments].reverse()) {
    const refusal = await connection.attempt(() => connection.run(removal(each, table)));
    // Another's primary key needs the `not null` of its column, and a column that was dropped has taken its settings along.
    if (refusal && (each.column === null || isLockRefusal(refusal))) throw refusal;
  }
}

export function removeNow(connection: Connection, removals: readonly Removal[]): Promise<void> {
  const names = removals.map(({ table }) => localName(table.relation));
  return whenFree(connection, names, BRIEFLY, async () => {
    for (const each of removals) await remove(connection, each);
  });
}

/** Those that the open transaction has still to make. */
export class Removals {
  readonly #connection: Connection;
  #waiting: Removal[] = [];

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  get waiting(): readonly Removal[] {
    return this.#waiting;
  }

  /** An index gives up its name at once, for a hook to use. */
  async add(table: Attached, attachments: readonly Attachment[]): Promise<void> {
    const connection = this.#connection;
    const statements = attachments.filter((each) => !blocksReaders(each)).map((each) => removal(each, table));
    const held = attachments.filter(blocksReaders).map((each) => {
      if (!isIndex(each)) return each;
      const name = passingName();
      statements.push(renaming(each, table.relation, name));
      return { ...each, name };
    });
    await connection.run(...statements);
    if (held.length > 0) this.#waiting.push({ table, attachments: held });
  }

  has({ oid }: Attached, { kind, name }: Attachment): boolean {
    return this.#waiting.some(
      ({ table, attachments }) =>
        table.oid === oid && attachments.some((each) => each.kind === kind && each.name === name),
    );
  }

  /** Hands over those of some tables, or of all, for the caller to make. */
  take(tables?: readonly Relation[]): Removal[] {
    const names = tables?.map(localName);
    const taken = this.#waiting.filter(({ table }) => names?.includes(localName(table.relation)) ?? true);
    this.#waiting = this.#waiting.filter((each) => !taken.includes(each));
    return taken;
  }

  async flush(tables?: readonly Relation[]): Promise<void> {
    const taken = this.take(tables);
    if (taken.length > 0) await removeNow(this.#connection, taken);
  }
}
