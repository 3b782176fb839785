// One session on PostgreSQL. Whatever it replaces is first made under another name, and then promoted.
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
import { postgres } from "@whorl/dialects";
import { type Name, partKey, trimStatement } from "@whorl/sql";
import type {
  Ambient,
  CatalogEntry,
  ColumnChanges,
  Content,
  CsvFile,
  Declared,
  GrantsAndComments,
  Routine,
  RowBatches,
  Seal,
  Session,
  TableVersion,
} from "../engine.ts";
import { STATE_TABLE } from "../own-tables.ts";
import { BaseSession } from "../shared/base-session.ts";
import { splitForeignKeys } from "../shared/foreign-keys.ts";
import type { Pool } from "../shared/pool.ts";
import { texts } from "../shared/rows.ts";
import { savedSettings } from "../shared/saved-settings.ts";
import { StatementError } from "../statement-error.ts";
import type { RelationRules, UserObjects } from "../user-objects.ts";
import { attributing } from "./attachments/attribution.ts";
import { applyGrantsAndComments, applyIndexes } from "./attachments/configured.ts";
import { mendKeys, restoreKeys } from "./attachments/foreign-keys.ts";
import { mayMakeView } from "./attachments/hook-views.ts";
import { EMPTY_MARK, marking } from "./attachments/marks.ts";
import { ambientOf, candidatesOf, columnsOf, kindOf, list, tablesIn } from "./catalog.ts";
import type { Connection } from "./connection.ts";
import { copyFile, copyRows } from "./copy.ts";
import { queryCostOf, scanCostOf } from "./costs.ts";
import { driftedAmong } from "./drift.ts";
import { lockRelations } from "./locks.ts";
import { besides, checkLength, localName, oidOf, storedSchema } from "./names.ts";
import { relationRulesOf, userObjectsOf } from "./objects/listing.ts";
import { routinesNamed } from "./objects/routines.ts";
import { freeze, hooksSeemToWrite, noteFrozen, willNeedFreezing } from "./old-snapshots.ts";
import { asIfLive } from "./promotion/as-if-live.ts";
import { alterColumns } from "./promotion/columns.ts";
import { withStagedNames } from "./promotion/constraint-names.ts";
import { outlinesOf } from "./promotion/outline.ts";
import { Pending } from "./promotion/pending.ts";
import { promote } from "./promotion/promoter.ts";
import { stateOf } from "./results.ts";
import { stampOf } from "./stamps.ts";
import { examine, type Statement } from "./statement.ts";
import { hasInterference } from "./triggers.ts";
import { checksumOf, observe, smallVersionsOf, versionOf, writeCountsOf } from "./versions.ts";
import { reporting } from "./write-counts.ts";

/** What the sessions of one engine know of its database. */
export interface Known {
  user: string;
  readonly routines: Map<string, readonly Routine[]>;
}

const CHANGES_ROUTINES =
  /^((create|drop|alter)\s+(\w+\s+){0,2}?(function|aggregate|procedure|extension|schema)|do|call)\b/i;
/** A write of whorl's own records, whose strings may hold anything. */
const WRITES_STATE = new RegExp(`^(insert into|delete from) \\S*${STATE_TABLE}`);
const MADE_MEANWHILE = /^(23505|42P06)$/;

export class PostgresSession extends BaseSession implements Session {
  readonly #connection: Connection;
  readonly #pending: Pending;
  readonly #known: Known;
  readonly #pool: Pool<PostgresSession>;
  /** The tables that have been analyzed since the last statement that could have written them. */
  readonly #analyzed = new Set<string>();
  /** The names of the relations that this session has replaced. */
  readonly #rebuilt = new Set<string>();
  /** The tables that the open transaction has written, whose foreign keys may need mending. */
  #written: Relation[] = [];
  /** The work table that was just made empty, and is about to be filled. */
  #empty: string | undefined;
  /** Set while a statement of the project's runs. */
  #project: { readonly own: Relation | undefined } | undefined;
  #changedRoutines = false;

  constructor(connection: Connection, known: Known, pool: Pool<PostgresSession>) {
    super(postgres, connection.server.options);
    this.#connection = connection;
    this.#known = known;
    this.#pool = pool;
    this.#pending = new Pending(connection, (view) => this.viewQueries?.(view) ?? []);
    connection.report = (sql) => this.onStatement?.(sql);
  }

  protected get inTransaction(): boolean {
    return this.#connection.inTransaction;
  }

  async queryForProject(sql: string, own: Relation | undefined): Promise<ResultSet> {
    const outer = this.#project;
    this.#project = { own };
    try {
      return await this.query(sql);
    } finally {
      this.#project = outer;
    }
  }

  /** Runs a statement of the project's, and notes what it attaches. */
  async #attributing(
    statement: Statement,
    own: Relation | undefined,
    run: () => Promise<ResultSet>,
  ): Promise<ResultSet> {
    const { connection, removals, swaps } = this.#pending;
    const isStaged = (name: string): boolean =>
      swaps.some(({ replacement }) => localName(replacement.staging) === name);
    const [result, changed] = await attributing(
      {
        ...{ connection, removals, node: own, own: own && this.#pending.holder(own) },
        atomically: (work) => this.atomically(work),
        isRebuilt: (relation) => this.#rebuilt.has(localName(relation)) || isStaged(localName(relation)),
      },
      statement,
      run,
    );
    if (this.inTransaction) this.#written.push(...changed);
    else if (changed.length > 0) await mendKeys(connection, changed);
    return result;
  }

  /** Runs a statement of the project's, and notes the views that it makes on its node's relation. */
  #makingViews(statement: Statement, own: Relation | undefined, run: () => Promise<ResultSet>): Promise<ResultSet> {
    if (!own || !mayMakeView(statement)) return run();
    const { hookViews } = this.#pending;
    const make = (): Promise<ResultSet> => hookViews.making(own, this.#pending.holder(own), statement, run);
    return hookViews.namedIn(own, statement).length > 0 ? this.atomically(make) : make();
  }

  async #send(sql: string, fetch: boolean): Promise<ResultSet> {
    const [pending, project] = [this.#pending, this.#project];
    const send = (text: string): Promise<ResultSet> => this.#connection.send(text, fetch, this.commented(text));
    if (!project && (pending.isEmpty || WRITES_STATE.test(sql))) return send(sql);
    const { ask } = this.#connection;
    const statement = await examine(ask, sql);
    const watch = async (text: string, run: () => Promise<ResultSet>): Promise<ResultSet> => {
      if (!project || !statement.mayAttach) return run();
      const sent = text === sql ? statement : await examine(ask, text);
      return this.#makingViews(sent, project.own, () => this.#attributing(sent, project.own, run));
    };
    return asIfLive(pending, statement, { send, watch });
  }

  protected async execute(sql: string, fetch: boolean): Promise<ResultSet> {
    this.#empty = undefined;
    const result = await this.#send(sql, fetch);
    if (/^(INSERT|UPDATE|DELETE|MERGE|DO|CALL)$/.test(result.code)) {
      this.#analyzed.clear();
      if (!WRITES_STATE.test(sql)) await this.#connection.send(reporting(this.#connection));
    }
    if (CHANGES_ROUTINES.test(sql)) {
      this.#changedRoutines = true;
      this.#known.routines.clear();
    }
    return result;
  }

  begin(): Promise<void> {
    return this.#connection.begin();
  }

  async commit(): Promise<void> {
    const connection = this.#connection;
    await this.#pending.publishAll();
    const written = this.#written;
    const areLoose = written.length > 0 && (await restoreKeys(connection, written));
    await connection.commit();
    this.#ended();
    if (areLoose) await mendKeys(connection, written);
  }

  async rollback(): Promise<void> {
    await this.#connection.rollback();
    this.#ended();
  }

  #ended(): void {
    if (this.#changedRoutines) this.#known.routines.clear();
    this.#changedRoutines = false;
    this.#analyzed.clear();
    this.#pending.clear();
    this.#written = [];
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
    this.#rebuilt.clear();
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
    const routines = this.#known.routines.get(key) ?? (await routinesNamed(this.#connection.ask, own, schema));
    this.#known.routines.set(key, routines);
    return routines;
  }

  userObjects(): Promise<UserObjects> {
    return userObjectsOf(this.#connection);
  }

  relationRules(relation: Relation): Promise<RelationRules | undefined> {
    return relationRulesOf(this.#connection, this.#pending.holder(relation));
  }

  async ambient(): Promise<Ambient> {
    const { user, ...ambient } = await ambientOf(this.#connection.ask);
    this.#known.user = user;
    return ambient;
  }

  tableVersion(relation: Relation): Promise<TableVersion> {
    return versionOf(this.#connection, relation);
  }

  tableVersions(relations: readonly Relation[]): Promise<readonly (TableVersion | undefined)[]> {
    return smallVersionsOf(this.#connection, relations);
  }

  checksum(relation: Relation): Promise<string | undefined> {
    return checksumOf(this.#connection.ask, this.#pending.holder(relation), this.options.hash, false);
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
    checkLength(name);
    const found = await texts(
      this.#connection.ask,
      `select nspname from pg_namespace where nspname = ${postgres.literal(name)}`,
    );
    if (found.length > 0) return;
    const result = await this.#connection.attempt(() => this.#connection.send(`create schema ${postgres.quote(name)}`));
    if (result instanceof StatementError && !MADE_MEANWHILE.test(stateOf(result))) throw result;
  }

  protected override readonly hasMaterializedViews = true;

  async #make(relation: Relation, content: Content): Promise<Outcome> {
    const { kind, sql } = content;
    const name = postgres.name(relation);
    if (kind === "view") return { ...(await this.run(`create view ${name} as ${sql}`)), code: "CREATE VIEW" };
    let outcome: Outcome;
    if (kind === "materialized_view") {
      // Unlike `create`, `refresh` writes rows that every snapshot sees.
      await this.run(`create materialized view ${name} as ${sql}\nwith no data`);
      outcome = { ...(await this.run(`refresh materialized view ${name}`)), code: "CREATE MATERIALIZED VIEW" };
    } else outcome = await this.#makeTable(relation, content);
    await this.#analyze(relation);
    return outcome;
  }

  /** A contract's foreign keys are left to the promotion, when the tables that they refer to have their new rows. */
  async #makeTable(relation: Relation, { sql, contract, config, isReplacement }: Content): Promise<Outcome> {
    const connection = this.#connection;
    const make = (table: string): Promise<Outcome> => {
      if (!contract) return this.run(`create ${table} ${postgres.name(relation)} as ${sql}`);
      const { definitions } = splitForeignKeys(contract.definitions, postgres.syntax);
      return this.createByContract(relation, sql, withStagedNames({ ...contract, definitions }, relation), table);
    };
    // Promotion makes it a logged one, as it freezes the rows that the hooks have left.
    if (config?.unlogged === true || (isReplacement && hooksSeemToWrite(config))) return make("unlogged table");
    if (!isReplacement || !(await willNeedFreezing(connection))) return make("table");
    // Only the frozen rows then go to the write-ahead log.
    return this.atomically(async () => {
      const outcome = await make("unlogged table");
      await freeze(connection, localName(relation), true);
      return outcome;
    });
  }

  async #analyze(relation: Relation): Promise<void> {
    await this.#connection.send(`analyze ${localName(relation)}; ${reporting(this.#connection)}`);
    this.#analyzed.add(localName(relation));
  }

  async create(relation: Relation, given: Content, existing: RelationKind | undefined): Promise<Outcome> {
    checkLength(relation.identifier);
    const content = { ...given, sql: this.queryOf(given) };
    const isWorkTable = relation.identifier.startsWith(OWN_PREFIX);
    if (!existing && isWorkTable && content.kind !== "materialized_view" && !content.contract)
      return this.#make(relation, content);
    return this.atomically(async () => {
      if (!existing && (!content.contract || isWorkTable)) {
        const outcome = await this.#make(relation, content);
        // Only on a marked relation is it noted what other nodes' hooks, and those of the run, attach.
        if (!isWorkTable) await this.#connection.send(marking(relation, EMPTY_MARK));
        return outcome;
      }
      const staging = besides(relation);
      const outcome = await this.#make(staging, content);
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
    if (!existing && relation.identifier.startsWith(OWN_PREFIX)) this.#empty = localName(relation);
  }

  /** Rows that go into a new work table are frozen as they are written, so that a swap need not write them again. */
  async #load(
    relation: Relation,
    copy: (table: string, options: readonly string[]) => Promise<number>,
  ): Promise<number> {
    const table = this.#pending.holder(relation);
    const [connection, name] = [this.#connection, localName(table)];
    const isEmpty = this.#empty === name;
    this.#empty = undefined;
    const frozen = async (): Promise<number> => {
      await connection.send(`truncate ${name}`);
      const count = await copy(name, ["freeze"]);
      await noteFrozen(connection, name);
      return count;
    };
    const count = await (isEmpty ? this.atomically(frozen) : copy(name, []));
    await this.#analyze(table);
    return count;
  }

  #copying(table: string, columns: readonly Column[], options: readonly string[]): string {
    const names = columns.map(({ name }) => postgres.quote(name)).join(", ");
    const sql = `copy ${table} (${names}) from stdin${options.length > 0 ? ` (${options.join(", ")})` : ""}`;
    this.onStatement?.(sql);
    return sql;
  }

  insertRows(relation: Relation, columns: readonly Column[], batches: RowBatches): Promise<number> {
    return this.#load(relation, (table, options) =>
      copyRows(this.#connection, this.#copying(table, columns, options), batches),
    );
  }

  copyCsv(relation: Relation, columns: readonly Column[], { path, delimiter }: CsvFile): Promise<number> {
    const names = columns.map(({ name }) => postgres.quote(name)).join(", ");
    const format = `format csv, header, encoding 'utf8', delimiter ${postgres.literal(delimiter)}, force_null (${names})`;
    return this.#load(relation, (table, options) =>
      copyFile(this.#connection, this.#copying(table, columns, [format, ...options]), path),
    );
  }

  async promote(
    staging: Relation,
    target: Relation,
    _existing: RelationKind | undefined,
    content?: Content,
  ): Promise<void> {
    checkLength(target.identifier);
    const isAnalyzed = this.#analyzed.has(localName(staging));
    await this.atomically(async () => {
      if (await promote(this.#pending, staging, target, content)) this.#rebuilt.add(localName(target));
      this.#written.push(target);
      for (const { clause } of splitForeignKeys(content?.contract?.definitions ?? [], postgres.syntax).keys)
        await this.queryForProject(`alter table ${localName(target)} add ${clause}`, target);
    });
    if (isAnalyzed) this.#analyzed.add(localName(target));
  }

  alterColumns(table: Relation, changes: ColumnChanges): Promise<void> {
    const { connection, alternatives } = this.#pending;
    return this.atomically(async () => {
      await this.#pending.publish(table);
      const [old] = await outlinesOf(connection.ask, table);
      if (!old) throw new StatementError(`there is no table ${localName(table)}`, "");
      await alterColumns({ connection, alternatives, old }, changes);
      this.#written.push(table);
    });
  }

  rewritesRows(table: Relation): Promise<boolean> {
    return hasInterference(this.#connection, localName(table));
  }

  override async drop(relation: Relation, kind: RelationKind): Promise<void> {
    checkLength(relation.identifier);
    // An audit's failures may be stored as a view on a staging table that was kept.
    if (relation.identifier.startsWith(OWN_PREFIX) && kind === "table")
      await this.run(`drop table if exists ${postgres.name(relation)} cascade`);
    else await super.drop(relation, kind);
  }

  async erase(table: Relation, condition: string): Promise<void> {
    await this.run(`delete from ${postgres.name(table)} where ${condition}`);
  }

  drifted(declared: readonly Declared[]): Promise<readonly Declared[]> {
    return driftedAmong(this.#connection, declared);
  }

  grantAndComment(relation: Relation, kind: RelationKind, extras: GrantsAndComments): Promise<void> {
    const pending = this.#pending;
    return this.atomically(async () => {
      await pending.settle(relation);
      const table = await applyGrantsAndComments(
        this.#connection,
        { relation: pending.holder(relation), kind },
        extras,
      );
      if (kind !== "view") await applyIndexes(pending, relation, table, extras, this.#rebuilt.has(localName(relation)));
    });
  }

  async seal(relation: Relation, kind: RelationKind, options: Parameters<Session["seal"]>[2]): Promise<Seal> {
    const { ask } = this.#connection;
    await this.#pending.seal(relation);
    if (kind === "table" && this.inTransaction) this.#written.push(relation);
    const holder = this.#pending.holder(relation);
    if (kind !== "view" && !this.#analyzed.has(localName(relation))) await this.#analyze(holder);
    const [observation] = kind === "view" ? [] : await observe(this.#connection, [holder], options.isInterim);
    const checksum =
      options.checksum && kind !== "view" ? await checksumOf(ask, holder, this.options.hash, true) : undefined;
    return { stamp: await stampOf(this.#connection, holder), checksum, observation };
  }

  override async lock(relations: readonly Relation[], onContest?: () => void): Promise<() => Promise<void>> {
    checkLength(...relations.flatMap(({ schema, identifier }) => [schema, identifier]));
    return lockRelations(this.#connection, relations, onContest);
  }
}
