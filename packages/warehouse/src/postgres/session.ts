// One session on PostgreSQL. Whatever it replaces is first made under another name, and then promoted.

import type { BlockingView } from "@whorl/core";
import {
  type Column,
  type ListedRelation,
  type Observation,
  type Outcome,
  OWN_PREFIX,
  type PresentCounts,
  type Relation,
  type RelationKind,
  type ResultSet,
  type Schema,
  type TableInfo,
} from "@whorl/core";
import { type FunctionDefinition, postgres } from "@whorl/dialects";
import { type Name, partKey, trimStatement } from "@whorl/sql";
import type {
  Ambient,
  CatalogEntry,
  ColumnChanges,
  Content,
  CsvFile,
  Declared,
  GrantsAndComments,
  RetiredFunction,
  Routine,
  RowBatches,
  Seal,
  Session,
  Successor,
  TableVersion,
} from "../engine.ts";
import { BaseSession } from "../shared/base-session.ts";
import { splitForeignKeys } from "../shared/foreign-keys.ts";
import type { Pool } from "../shared/pool.ts";
import { texts } from "../shared/rows.ts";
import { savedSettings } from "../shared/saved-settings.ts";
import { StatementError } from "../statement-error.ts";
import type { RelationRules, UserObjects } from "../user-objects.ts";
import { applyGrantsAndComments, applyIndexes, asksForAny } from "./attachments/configured.ts";
import { commitWithKeys } from "./attachments/foreign-keys.ts";
import { EMPTY_MARK, marking } from "./attachments/marks.ts";
import { ambientOf, candidatesOf, columnsOf, kindOf, list, tablesIn } from "./catalog.ts";
import type { Connection } from "./connection.ts";
import { queryCostOf, scanCostOf } from "./costs.ts";
import { driftedAmong } from "./drift.ts";
import { defineFunction, dropRetired, functionStampsOf, grantAndCommentOnFunction, signaturesOf } from "./functions.ts";
import { lockRelations } from "./locks.ts";
import { besides, checkLength, localName, oidOf, storedSchema } from "./names.ts";
import { relationRulesOf, userObjectsOf } from "./objects/listing.ts";
import { routinesNamed } from "./objects/routines.ts";
import { grantLike, makePrivate } from "./own-grants.ts";
import { blockingViews } from "./promotion/blocking-views.ts";
import { alterColumns } from "./promotion/columns.ts";
import { outlinesOf } from "./promotion/outline.ts";
import { Pending } from "./promotion/pending.ts";
import { promote } from "./promotion/promoter.ts";
import { stateOf } from "./results.ts";
import { Sender, WRITES_STATE } from "./sender.ts";
import { stampOf } from "./stamps.ts";
import { TableFiller } from "./table-filler.ts";
import { hasInterference } from "./triggers.ts";
import { checksumOf, observe, sealOf, smallVersionsOf, versionOf, writeCountsOf } from "./versions.ts";
import { reporting } from "./write-counts.ts";

/** What the sessions of one engine know of its database. */
export interface Known {
  user: string;
  /** It is replaced once a change is committed, so that a listing which began before that cannot enter the new one. */
  routines: Map<string, readonly Routine[]>;
}

const CHANGES_ROUTINES =
  /^((create|drop|alter)\s+(\w+\s+){0,2}?(function|aggregate|procedure|extension|schema)|do|call)\b/i;
const MADE_MEANWHILE = /^(23505|42P06)$/;

export class PostgresSession extends BaseSession implements Session {
  readonly #connection: Connection;
  readonly #pending: Pending;
  readonly #sender: Sender;
  readonly #filler: TableFiller;
  readonly #known: Known;
  readonly #pool: Pool<PostgresSession>;
  #changedRoutines = false;
  /** The relations that the open transaction has made since the project's last statement. They have nothing to take away. */
  readonly #bare = new Set<string>();

  constructor(connection: Connection, known: Known, pool: Pool<PostgresSession>) {
    super(postgres, connection.server.options);
    this.#connection = connection;
    this.#known = known;
    this.#pool = pool;
    this.#pending = new Pending(connection, (view) => this.viewQueries?.(view) ?? []);
    this.#sender = new Sender(this, this.#pending);
    this.#filler = new TableFiller(this, this.#pending);
    connection.report = (sql) => this.onStatement?.(sql);
  }

  protected get inTransaction(): boolean {
    return this.#connection.inTransaction;
  }

  queryForProject(sql: string, own: Relation | undefined): Promise<ResultSet> {
    this.#bare.clear();
    return this.#sender.queryForProject(sql, own);
  }

  protected async execute(sql: string, fetch: boolean): Promise<ResultSet> {
    this.#filler.empty = undefined;
    const result = await this.#sender.send(sql, fetch);
    if (/^(INSERT|UPDATE|DELETE|MERGE|DO|CALL)$/.test(result.code)) {
      this.#filler.analyzed.clear();
      if (!WRITES_STATE.test(sql)) await this.#connection.send(reporting(this.#connection));
    }
    if (CHANGES_ROUTINES.test(sql)) this.#noteChangedRoutines();
    return result;
  }

  #noteChangedRoutines(): void {
    if (this.inTransaction) this.#changedRoutines = true;
    else this.#known.routines = new Map();
  }

  begin(): Promise<void> {
    return this.#connection.begin();
  }

  async commit(): Promise<void> {
    const connection = this.#connection;
    await this.#pending.publishAll();
    const { written } = this.#sender;
    await (written.length > 0 && this.inTransaction ? commitWithKeys(connection, written) : connection.commit());
    this.#ended();
  }

  async rollback(): Promise<void> {
    await this.#connection.rollback();
    this.#ended();
  }

  #ended(): void {
    if (this.#changedRoutines) this.#known.routines = new Map();
    this.#changedRoutines = false;
    this.#filler.analyzed.clear();
    this.#bare.clear();
    this.#pending.clear();
    this.#sender.written = [];
  }

  saveSettings(): Promise<() => Promise<void>> {
    const listing = `select 'role' as name, current_setting('role') as value
      union all select name, setting from pg_settings where context = 'user' and name not like 'transaction%'`;
    const statement = (name: string, value: string): string =>
      `select set_config(${postgres.literal(name)}, ${postgres.literal(value)}, false)`;
    return savedSettings(this.#connection.ask, listing, statement);
  }

  async release(reset: boolean = false): Promise<void> {
    await this.rollback();
    this.onStatement = undefined;
    this.viewQueries = undefined;
    this.#sender.rebuilt.clear();
    if (!reset) return this.#pool.give(this);
    await this.close();
    this.#pool.discard(this);
  }

  cancel(): void {
    this.#connection.cancel();
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  /** A connection reaches only its own database. */
  #isHere({ database }: Pick<Schema, "database">): boolean {
    return database === null || database.toLowerCase() === this.#connection.server.profile.database.toLowerCase();
  }

  catalog(schemas: readonly Schema[]): Promise<readonly CatalogEntry[]> {
    return list(
      this.#connection,
      schemas.filter((schema) => this.#isHere(schema)),
    );
  }

  async find(relation: Relation): Promise<ListedRelation | undefined> {
    const kind = this.#isHere(relation) && (await kindOf(this.#connection.ask, this.#pending.holder(relation)));
    return kind ? { relation, kind } : undefined;
  }

  async columns(relation: Relation): Promise<readonly Column[]> {
    return this.#isHere(relation) ? columnsOf(this.#connection.ask, this.#pending.holder(relation)) : [];
  }

  async tables(schema: Schema): Promise<readonly TableInfo[]> {
    return this.#isHere(schema) ? tablesIn(this.#connection.ask, schema) : [];
  }

  async describe(sql: string): Promise<readonly Column[]> {
    return (
      await this.execute(`select * from (${trimStatement(sql, postgres.syntax)}\n) as _whorl_query limit 0`, true)
    ).columns;
  }

  async schemas(database: string | null): Promise<readonly string[]> {
    return this.#isHere({ database }) ? texts(this.#connection.ask, "select nspname from pg_namespace order by 1") : [];
  }

  candidates(name: Name, ambient: Ambient): readonly Relation[] {
    return candidatesOf(name, ambient, this.#connection.server.profile.database, this.#known.user);
  }

  async viewDefinition(relation: Relation): Promise<string> {
    const oid = oidOf(this.#pending.holder(relation));
    const [query] = await texts(this.#connection.ask, `select rtrim(pg_get_viewdef(${oid}), ';')`);
    if (!query) throw new StatementError(`there is no view ${localName(relation)}`, "");
    return query;
  }

  async routines(name: Name): Promise<readonly Routine[]> {
    const [own = "", schema] = name.map((part) => partKey(part, postgres.syntax)).reverse();
    const key = JSON.stringify([own, schema]);
    // Other sessions do not see what this one's transaction has changed.
    const known = this.#changedRoutines ? undefined : this.#known.routines;
    const routines = known?.get(key) ?? (await routinesNamed(this.#connection.ask, own, schema));
    known?.set(key, routines);
    return routines;
  }

  functionStamps(functions: readonly Relation[]): Promise<readonly (string | undefined)[]> {
    return functionStampsOf(this.#connection, functions);
  }

  defineFunction(name: Relation, definition: FunctionDefinition): Promise<void> {
    return this.atomically(() => defineFunction(this, this.#connection, name, definition));
  }

  dropRetiredFunctions(schemas: readonly Schema[]): Promise<readonly RetiredFunction[]> {
    return dropRetired(this.#connection, schemas);
  }

  userObjects(): Promise<UserObjects> {
    return userObjectsOf(this.#connection);
  }

  relationRules(relation: Relation): Promise<RelationRules | undefined> {
    return relationRulesOf(this.#connection, this.#pending.holder(relation));
  }

  async ambient(): Promise<Ambient> {
    const ambient = await ambientOf(this.#connection.ask);
    this.#known.user = ambient.user;
    return ambient;
  }

  tableVersion(relation: Relation): Promise<TableVersion> {
    return versionOf(this.#connection, relation);
  }

  tableVersions(relations: readonly Relation[]): Promise<readonly (TableVersion | undefined)[]> {
    return smallVersionsOf(this.#connection, relations);
  }

  checksum(relation: Relation): Promise<string | undefined> {
    return checksumOf(this.#connection.ask, this.#pending.holder(relation), this.options.hash);
  }

  writeCounts(tables: readonly Relation[]): Promise<readonly (PresentCounts | undefined)[]> {
    return writeCountsOf(
      this.#connection,
      tables.map((table) => this.#pending.holder(table)),
    );
  }

  observe(tables: readonly Relation[]): Promise<readonly (Observation | undefined)[]> {
    return observe(
      this.#connection,
      tables.map((table) => this.#pending.holder(table)),
    );
  }

  scanCost(table: Relation): Promise<number | undefined> {
    return scanCostOf(this.#connection, table);
  }

  queryCost(sql: string): Promise<number | undefined> {
    return queryCostOf(this.#connection, sql);
  }

  async outsideWrites(): Promise<undefined> {}

  /** `if not exists` would need the right to create schemas even where this one is there. */
  async createSchema(schema: Schema): Promise<void> {
    const name = storedSchema(schema);
    const found = await texts(
      this.#connection.ask,
      `select nspname from pg_namespace where nspname = ${postgres.literal(name)}`,
    );
    if (found.length > 0) return;
    const result = await this.#connection.attempt(() => this.#connection.send(`create schema ${postgres.quote(name)}`));
    if (result instanceof StatementError && !MADE_MEANWHILE.test(stateOf(result))) throw result;
  }

  protected override readonly hasMaterializedViews = true;

  async create(relation: Relation, given: Content, existing: RelationKind | undefined): Promise<Outcome> {
    checkLength(relation.identifier);
    const content = { ...given, sql: this.queryOf(given) };
    const isWorkTable = relation.identifier.startsWith(OWN_PREFIX);
    if (!existing && isWorkTable && content.kind !== "materialized_view" && !content.contract)
      return this.#filler.make(relation, content);
    return this.atomically(async () => {
      if (!existing && (!content.contract || isWorkTable)) {
        // Only on a marked relation is it noted what other nodes' hooks, and those of the run, attach.
        const outcome = await this.#filler.make(relation, content, isWorkTable ? [] : [marking(relation, EMPTY_MARK)]);
        this.#bare.add(localName(relation));
        return outcome;
      }
      const staging = besides(relation);
      const outcome = await this.#filler.make(staging, content);
      await this.promote(staging, relation, existing, content);
      return outcome;
    });
  }

  override async createEmpty(
    relation: Relation,
    columns: readonly Column[],
    existing: RelationKind | undefined,
  ): Promise<void> {
    const nulls = columns.map(({ name, type }) => `cast(null as ${type}) as ${postgres.quote(name)}`);
    checkLength(relation.identifier);
    if (existing) await this.create(relation, { kind: "table", sql: `select ${nulls.join(", ")} limit 0` }, existing);
    else await super.createEmpty(relation, columns, undefined);
    if (!existing && relation.identifier.startsWith(OWN_PREFIX)) this.#filler.empty = localName(relation);
  }

  insertRows(relation: Relation, columns: readonly Column[], batches: RowBatches): Promise<number> {
    return this.#filler.insertRows(relation, columns, batches);
  }

  copyCsv(relation: Relation, columns: readonly Column[], file: CsvFile): Promise<number> {
    return this.#filler.copyCsv(relation, columns, file);
  }

  async promote(
    staging: Relation,
    target: Relation,
    _existing: RelationKind | undefined,
    content?: Content,
  ): Promise<void> {
    checkLength(target.identifier);
    const isAnalyzed = this.#filler.analyzed.has(localName(staging));
    await this.atomically(async () => {
      if (await promote(this.#pending, staging, target, content)) this.#sender.rebuilt.add(localName(target));
      else this.#bare.add(localName(target));
      this.#sender.written.push(target);
      for (const { clause } of splitForeignKeys(content?.contract?.definitions ?? [], postgres.syntax).keys)
        await this.queryForProject(`alter table ${localName(target)} add ${clause}`, target);
    });
    if (isAnalyzed) this.#filler.analyzed.add(localName(target));
  }

  alterColumns(table: Relation, changes: ColumnChanges): Promise<void> {
    const { connection, alternatives } = this.#pending;
    return this.atomically(async () => {
      await this.#pending.publish(table);
      const [old] = await outlinesOf(connection, table);
      if (!old) throw new StatementError(`there is no table ${localName(table)}`, "");
      await alterColumns({ connection, alternatives, old }, changes);
      this.#sender.written.push(table);
    });
  }

  blockingViews(existing: ListedRelation, successor: Successor): Promise<readonly BlockingView[]> {
    return blockingViews(this.#connection, existing, successor, (relation) => this.columns(relation));
  }

  rewritesRows(table: Relation): Promise<boolean> {
    return hasInterference(this.#connection, localName(table));
  }

  override async drop(relation: Relation, kind: RelationKind): Promise<void> {
    checkLength(relation.identifier);
    if (kind === "function") {
      for (const signature of await signaturesOf(this.#connection, relation))
        await this.run(`drop function ${signature}`);
      return;
    }
    // An audit's failures may be stored as a view on a staging table that was kept.
    if (relation.identifier.startsWith(OWN_PREFIX) && kind === "table")
      await this.run(`drop table if exists ${postgres.name(relation)} cascade`);
    else await super.drop(relation, kind);
  }

  async erase(table: Relation, condition: string): Promise<void> {
    await this.run(`delete from ${postgres.name(table)} where ${condition}`);
  }

  grantLike(table: Relation, model: Relation): Promise<void> {
    return grantLike(this.#connection, table, model);
  }

  makePrivate(table: Relation): Promise<void> {
    return makePrivate(this.#connection, table);
  }

  drifted(declared: readonly Declared[]): Promise<readonly Declared[]> {
    return driftedAmong(this.#connection, declared);
  }

  async grantAndComment(relation: Relation, kind: RelationKind, extras: GrantsAndComments): Promise<void> {
    if (kind === "function") return grantAndCommentOnFunction(this.#connection, relation, extras);
    const pending = this.#pending;
    if (this.#bare.delete(localName(relation)) && !asksForAny(this.#connection, { relation, kind }, extras)) return;
    await this.atomically(async () => {
      await pending.settle(relation);
      const table = await applyGrantsAndComments(
        this.#connection,
        { relation: pending.holder(relation), kind },
        extras,
      );
      if (kind !== "view")
        await applyIndexes(pending, relation, table, extras, this.#sender.rebuilt.has(localName(relation)));
    });
  }

  async seal(relation: Relation, kind: RelationKind, options: Parameters<Session["seal"]>[2]): Promise<Seal> {
    await this.#pending.seal(relation);
    if (kind === "table" && this.inTransaction) this.#sender.written.push(relation);
    const holder = this.#pending.holder(relation);
    if (kind === "view") return { stamp: await stampOf(this.#connection, holder) };
    if (!this.#filler.analyzed.has(localName(relation))) await this.#filler.analyze(holder);
    return sealOf(this.#connection, holder, options);
  }

  override async lock(relations: readonly Relation[], onContest?: () => void): Promise<() => Promise<void>> {
    checkLength(...relations.map(({ identifier }) => identifier));
    return lockRelations(this.#connection, relations, onContest);
  }
}
