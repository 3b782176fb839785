// One session on PostgreSQL. Whatever it replaces is first made under another name, and then promoted.
import {
  type Column,
  type ListedRelation,
  type Outcome,
  OWN_PREFIX,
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
  Content,
  CsvFile,
  GrantsAndComments,
  Routine,
  RowBatches,
  Seal,
  Session,
  TableVersion,
} from "../engine.ts";
import { BaseSession } from "../shared/base-session.ts";
import { commentStatements } from "../shared/comments.ts";
import type { Pool } from "../shared/pool.ts";
import { texts } from "../shared/rows.ts";
import { savedSettings } from "../shared/saved-settings.ts";
import { StatementError } from "../statement-error.ts";
import { ambientOf, candidatesOf, columnsOf, kindOf, list, routinesNamed, tablesIn } from "./catalog.ts";
import type { Connection } from "./connection.ts";
import { copyFile, copyRows } from "./copy.ts";
import { applyGrants, indexStatement, mayChangeIndexes, wantedIndexes } from "./grants-and-indexes.ts";
import { lockRelations } from "./locks.ts";
import { besides, checkLength, localName, oidOf, storedSchema } from "./names.ts";
import { withStagedNames } from "./promotion/constraint-names.ts";
import { Promoter } from "./promotion/promoter.ts";
import { stateOf } from "./results.ts";
import { isUntouched, stampOf } from "./stamps.ts";
import { checksumOf, smallVersionsOf, versionOf } from "./versions.ts";

/** What the sessions of one engine know of its database. */
export interface Known {
  user: string;
  readonly routines: Map<string, readonly Routine[]>;
}

const CHANGES_ROUTINES =
  /^((create|drop|alter)\s+(\w+\s+){0,2}?(function|aggregate|procedure|extension|schema)|do|call)\b/i;
const MADE_MEANWHILE = /^(23505|42P06)$/;

export class PostgresSession extends BaseSession implements Session {
  readonly #connection: Connection;
  readonly #promoter: Promoter;
  readonly #known: Known;
  readonly #pool: Pool<PostgresSession>;
  /** The tables that have been analyzed since the last statement that could have written them. */
  readonly #analyzed = new Set<string>();
  #changedRoutines = false;

  constructor(connection: Connection, known: Known, pool: Pool<PostgresSession>) {
    super(postgres, connection.server.options);
    this.#connection = connection;
    this.#known = known;
    this.#pool = pool;
    this.#promoter = new Promoter(connection, (view) => this.viewQueries?.(view) ?? []);
    connection.report = (sql) => this.onStatement?.(sql);
  }

  protected get inTransaction(): boolean {
    return this.#connection.inTransaction;
  }

  protected async execute(sql: string, fetch: boolean): Promise<ResultSet> {
    const result = await this.#promoter.around(sql, () => this.#connection.send(sql, fetch, this.commented(sql)));
    if (/^(INSERT|UPDATE|DELETE|MERGE|DO|CALL)$/.test(result.code)) this.#analyzed.clear();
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
    await this.#promoter.finish();
    await this.#connection.commit();
    this.#ended();
  }

  async rollback(): Promise<void> {
    this.#promoter.abandon();
    await this.#connection.rollback();
    this.#ended();
  }

  #ended(): void {
    if (this.#changedRoutines) this.#known.routines.clear();
    this.#changedRoutines = false;
    this.#analyzed.clear();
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
      this.#connection.ask,
      schemas.filter((schema) => this.#isHere(schema)),
    );
  }

  async find(relation: Relation): Promise<ListedRelation | undefined> {
    const kind = this.#isHere(relation) && (await kindOf(this.#connection.ask, this.#promoter.holder(relation)));
    return kind ? { relation, kind } : undefined;
  }

  async columns(relation: Relation): Promise<readonly Column[]> {
    return this.#isHere(relation) ? columnsOf(this.#connection.ask, this.#promoter.holder(relation)) : [];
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
    const oid = oidOf(this.#promoter.holder(relation));
    const [query] = await texts(this.#connection.ask, `select rtrim(pg_get_viewdef(${oid}), ';')`);
    if (!query) throw new StatementError(`there is no view ${localName(relation)}`, "");
    return query;
  }

  async routines(name: Name): Promise<readonly Routine[]> {
    const key = name.map((part) => partKey(part, postgres.syntax)).at(-1) ?? "";
    const routines = this.#known.routines.get(key) ?? (await routinesNamed(this.#connection.ask, key));
    this.#known.routines.set(key, routines);
    return routines;
  }

  async ambient(): Promise<Ambient> {
    const { user, ...ambient } = await ambientOf(this.#connection.ask);
    this.#known.user = user;
    return ambient;
  }

  async tableVersion(relation: Relation): Promise<TableVersion> {
    const connection = this.#connection;
    const version = await connection.attempt(() => versionOf(connection.ask, relation, this.options.hash));
    return version instanceof StatementError ? { unknown: `cannot be read whole (${version.message})` } : version;
  }

  async tableVersions(relations: readonly Relation[]): Promise<readonly (TableVersion | undefined)[]> {
    const connection = this.#connection;
    const versions = await connection.attempt(() => smallVersionsOf(connection.ask, relations, this.options.hash));
    return versions instanceof StatementError ? [] : versions;
  }

  checksum(relation: Relation): Promise<string | undefined> {
    return checksumOf(this.#connection.ask, this.#promoter.holder(relation), this.options.hash, false);
  }

  isUntouched(table: Relation, stamp: string): Promise<boolean> {
    return isUntouched(this.#connection.ask, table, stamp);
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
    const { kind, sql, contract, config } = content;
    const name = postgres.name(relation);
    if (kind === "view") return { ...(await this.run(`create view ${name} as ${sql}`)), code: "CREATE VIEW" };
    let outcome: Outcome;
    if (kind === "materialized_view") {
      // Unlike `create`, `refresh` writes rows that every snapshot sees.
      await this.run(`create materialized view ${name} as ${sql}\nwith no data`);
      outcome = { ...(await this.run(`refresh materialized view ${name}`)), code: "CREATE MATERIALIZED VIEW" };
    } else {
      const table = config?.unlogged === true ? "unlogged table" : "table";
      const named =
        contract && relation.identifier.startsWith(OWN_PREFIX) ? withStagedNames(contract, relation) : contract;
      outcome = await (named
        ? this.createByContract(relation, sql, named, table)
        : this.run(`create ${table} ${name} as ${sql}`));
    }
    await this.#analyze(relation);
    return outcome;
  }

  async #analyze(relation: Relation): Promise<void> {
    await this.#connection.send(`analyze ${localName(relation)}`);
    this.#analyzed.add(localName(relation));
  }

  async create(relation: Relation, given: Content, existing: RelationKind | undefined): Promise<Outcome> {
    checkLength(relation.identifier);
    const content = { ...given, sql: this.queryOf(given) };
    if (!existing && content.kind !== "materialized_view" && !content.contract) return this.#make(relation, content);
    return this.atomically(async () => {
      if (!existing) return this.#make(relation, content);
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
  }

  async insertRows(relation: Relation, columns: readonly Column[], batches: RowBatches): Promise<number> {
    const table = this.#promoter.holder(relation);
    const sql = `copy ${localName(table)} (${columns.map(({ name }) => postgres.quote(name)).join(", ")}) from stdin`;
    this.onStatement?.(sql);
    const count = await copyRows(this.#connection, sql, batches);
    await this.#analyze(table);
    return count;
  }

  async copyCsv(relation: Relation, columns: readonly Column[], { path, delimiter }: CsvFile): Promise<number> {
    const table = this.#promoter.holder(relation);
    const names = columns.map(({ name }) => postgres.quote(name)).join(", ");
    const format = `format csv, header, encoding 'utf8', delimiter ${postgres.literal(delimiter)}, force_null (${names})`;
    const sql = `copy ${localName(table)} (${names}) from stdin (${format})`;
    this.onStatement?.(sql);
    const count = await copyFile(this.#connection, sql, path);
    await this.#analyze(table);
    return count;
  }

  async promote(
    staging: Relation,
    target: Relation,
    _existing: RelationKind | undefined,
    content?: Content,
  ): Promise<void> {
    checkLength(target.identifier);
    const isAnalyzed = this.#analyzed.has(localName(staging));
    await this.atomically(() => this.#promoter.promote(staging, target, content));
    if (isAnalyzed) this.#analyzed.add(localName(target));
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

  async grantAndComment(relation: Relation, kind: RelationKind, extras: GrantsAndComments): Promise<void> {
    const [connection, holder] = [this.#connection, this.#promoter.holder(relation)];
    const columns = extras.columnComments ? await this.columns(relation) : [];
    await connection.run(...commentStatements(postgres, holder, kind, extras, columns));
    await applyGrants(connection, holder, extras.config);
    if (kind !== "view") await this.#index(relation, kind, extras);
  }

  async #index(relation: Relation, kind: RelationKind, { config }: GrantsAndComments): Promise<void> {
    const connection = this.#connection;
    const wanted = wantedIndexes(connection, relation, config);
    const held = await texts(
      connection.ask,
      `select relname from pg_index join pg_class on oid = indexrelid where indrelid = ${oidOf(relation)} and relname ~ '^whorl_[0-9a-f]{16}$'`,
    );
    const missing = wanted.filter(({ name }) => !held.includes(name));
    const stale = held.filter((name) => !wanted.some((index) => index.name === name));
    if (missing.length + stale.length === 0) return;
    if (
      kind === "materialized_view" &&
      this.#promoter.replaced(relation) &&
      !mayChangeIndexes(connection, relation, config)
    )
      return;
    await connection.run(...missing.map((index) => indexStatement(index, this.#promoter.holder(relation))));
    await this.#promoter.remove(
      relation,
      stale.map((name) => ({ kind: "index", name, definition: "" })),
    );
  }

  async seal(relation: Relation, kind: RelationKind, options: { readonly checksum: boolean }): Promise<Seal> {
    const { ask } = this.#connection;
    const holder = this.#promoter.holder(relation);
    if (kind !== "view" && !this.#analyzed.has(localName(relation))) await this.#analyze(holder);
    const checksum =
      options.checksum && kind !== "view" ? await checksumOf(ask, holder, this.options.hash, true) : undefined;
    return { stamp: await stampOf(this.#connection, holder), checksum };
  }

  override async lock(relations: readonly Relation[], onContest?: () => void): Promise<() => Promise<void>> {
    checkLength(...relations.flatMap(({ schema, identifier }) => [schema, identifier]));
    return lockRelations(this.#connection, relations, onContest);
  }
}
