// Chooses how each staged relation is published, and holds back to the commit the steps that make readers wait.
import type { Relation } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { effectsOf } from "@whorl/sql";
import type { Content, ViewQueries } from "../../engine.ts";
import { STATE_TABLE } from "../../own-tables.ts";
import { texts } from "../../shared/rows.ts";
import { StatementError } from "../../statement-error.ts";
import type { Connection } from "../connection.ts";
import { isStaleIndex } from "../grants-and-indexes.ts";
import { BRIEFLY, whenFree } from "../locks.ts";
import { localName, storedIdentifier, storedSchema } from "../names.ts";
import { stateOf } from "../results.ts";
import { removal } from "./attachments.ts";
import { publishedNames } from "./constraint-names.ts";
import { CHANGED_COLUMNS, dependentsOf, obstacle, redefinition, renameTo } from "./dependents.ts";
import { type Attachment, attachmentsOf, outlinesOf } from "./outline.ts";
import { alterAndRefill, refill } from "./refill.ts";
import { attaches, repeat, wordsOf } from "./repeats.ts";
import { differsOnlyInRows, type PendingSwap } from "./replacement.ts";
import { prepareSwap, type Swap } from "./swap.ts";

const NULL_VALUE = "23502";
const DUPLICATE_KEY = "23505";
const NO_REPLICA_IDENTITY = "55000";
const CATALOGS = /^(information_schema|pg_(class|attribute|index|indexes|constraint|tables|views|matviews))$/;

export class Promoter {
  readonly #connection: Connection;
  readonly #alternatives: ViewQueries;
  #swaps: Swap[] = [];
  /** Statements that drop what is no longer wanted, by the table that they lock. */
  #removals: { readonly table: Relation; readonly sql: string }[] = [];
  /** By name, what was last promoted over a relation of the same name. */
  readonly #kept = new Map<string, Relation>();

  constructor(connection: Connection, alternatives: ViewQueries) {
    this.#connection = connection;
    this.#alternatives = alternatives;
  }

  /** Where the relation's new rows are for now. */
  holder(relation: Relation): Relation {
    return this.#swaps.find(({ target }) => localName(target) === localName(relation))?.staging ?? relation;
  }

  replaced(relation: Relation): boolean {
    return this.#kept.has(localName(relation));
  }

  /** Call it in a transaction. `content` is what `staging` was made from. */
  async promote(staging: Relation, target: Relation, content: Content | undefined): Promise<void> {
    const connection = this.#connection;
    if (this.holder(target) !== target) await this.swapNow();
    if (storedSchema(staging) !== storedSchema(target)) {
      await connection.run(`alter table ${localName(staging)} set schema ${postgres.quote(storedSchema(target))}`);
      return this.promote({ ...target, identifier: staging.identifier }, target, content);
    }
    const [staged, old] = await outlinesOf(connection.ask, staging, target);
    if (!staged) throw new StatementError(`the staging table ${localName(staging)} is gone`, "");
    const naming = publishedNames(staged, staging, target, content?.contract);
    if (!old) return connection.run(renameTo(staging, storedIdentifier(target)), ...naming);

    this.#kept.set(localName(target), target);
    const contracted = content?.contract !== undefined;
    const isStale = isStaleIndex(connection, target, content?.config);
    const replacement = {
      connection,
      staging,
      target,
      staged,
      old,
      contracted,
      isStale,
      alternatives: this.#alternatives,
    };
    if (staged.kind === old.kind && old.kind === "view" && content && (await this.#redefine(replacement, content)))
      return;
    if (differsOnlyInRows(replacement) && (await this.#refill(replacement))) return;

    const views = await dependentsOf(connection.ask, old.oid);
    const stranger = views.find(({ ours, reads }) => !ours && reads.includes(old.oid));
    if (!stranger) return void this.#swaps.push(await prepareSwap(replacement, views, naming));
    if (old.plain && staged.kind === "table") return alterAndRefill(replacement, stranger);
    if (old.kind !== "materialized_view" || staged.kind !== old.kind || !(await this.#sameQuery(replacement))) {
      throw obstacle(stranger, target);
    }
    await connection.run(`drop materialized view ${localName(staging)}`);
    await whenFree(connection, [localName(target)], BRIEFLY, () =>
      connection.run(`refresh materialized view ${localName(target)}`),
    );
  }

  /** False where the rows break a `not null`, or a unique index that the config no longer asks for, or a publication forbids deletes. */
  async #refill(replacement: PendingSwap): Promise<boolean> {
    const { connection, old, isStale } = replacement;
    const refusal = await connection.attempt(() => refill(replacement));
    if (!(refusal instanceof StatementError)) return true;
    if ([NULL_VALUE, NO_REPLICA_IDENTITY].includes(stateOf(refusal))) return false;
    if (stateOf(refusal) === DUPLICATE_KEY && (await attachmentsOf(connection.ask, old.oid)).some(isStale))
      return false;
    throw refusal;
  }

  async #sameQuery({ connection, staged, old }: PendingSwap): Promise<boolean> {
    const [same] = await texts(connection.ask, `select pg_get_viewdef(${staged.oid}) = pg_get_viewdef(${old.oid})`);
    return same === "true" && JSON.stringify(staged.columns) === JSON.stringify(old.columns);
  }

  /** A view whose query is the same is left alone, and so are its readers. False if its columns have changed. */
  async #redefine(replacement: PendingSwap, { sql }: Content): Promise<boolean> {
    const { connection, staging, target, old } = replacement;
    const name = localName(target);
    if (!(await this.#sameQuery(replacement))) {
      const [options] = await texts(
        connection.ask,
        `select array_to_string(reloptions, ', ') from pg_class where oid = ${old.oid}`,
      );
      const statement = redefinition({ relation: target, options: options ?? null }, sql);
      const refusal = await connection.attempt(() =>
        whenFree(connection, [name], BRIEFLY, () => connection.run(statement)),
      );
      if (stateOf(refusal) === CHANGED_COLUMNS) return false;
      if (refusal) throw refusal;
    }
    await connection.send(`drop view ${localName(staging)}`);
    return true;
  }

  /** Whether the statement could tell a swap that has been made from one that has not. */
  #couldTell(sql: string): boolean {
    const effects = effectsOf(sql, postgres.syntax);
    const isOpaque = effects.some((effect) =>
      "facts" in effect
        ? effect.facts.foreignFunctions.some((name) => !name.at(-1)?.text.startsWith("pg_"))
        : effect.kind === "unknown",
    );
    const words = wordsOf(sql);
    if (words.includes(STATE_TABLE)) return false;
    const names = this.#swaps.flatMap(({ target, views }) => [target, ...views.map(({ relation }) => relation)]);
    return (
      isOpaque ||
      words.some((word) => CATALOGS.test(word)) ||
      names.some((each) => words.includes(storedIdentifier(each)))
    );
  }

  /** Runs a statement that is not the promoter's own, as if every promotion so far were complete. */
  async around<T>(sql: string, run: () => Promise<T>): Promise<T> {
    if (this.#swaps.length > 0 && this.#couldTell(sql)) await this.swapNow();
    if (this.#kept.size === 0 || !attaches(sql)) return run();
    const words = wordsOf(sql);
    const isNamed = (name: string): boolean => words.includes(name);
    const table = [...this.#kept.values()].find(
      (each) => isNamed(storedSchema(each)) && isNamed(storedIdentifier(each)),
    );
    if (!table) return run();
    const { result, superseded } = await repeat(this.#connection, words, table, run);
    await this.remove(table, superseded);
    return result;
  }

  /** In a transaction, that is left to its end. */
  async remove(table: Relation, attachments: readonly Attachment[]): Promise<void> {
    const removals = attachments.map((each) => ({ table, sql: removal(each, table) }));
    if (this.#connection.inTransaction) this.#removals.push(...removals);
    else await this.#connection.run(...removals.map(({ sql }) => sql));
  }

  async swapNow(): Promise<void> {
    for (const swap of this.#swaps.splice(0)) await swap.make();
  }

  /** The last thing before the commit. */
  async finish(): Promise<void> {
    await this.swapNow();
    const removals = this.#removals.splice(0);
    if (removals.length === 0) return;
    const names = [...new Set(removals.map(({ table }) => localName(table)))];
    await whenFree(this.#connection, names, BRIEFLY, () => this.#connection.run(...removals.map(({ sql }) => sql)));
  }

  /** After a rollback. */
  abandon(): void {
    this.#swaps = [];
    this.#removals = [];
  }
}
