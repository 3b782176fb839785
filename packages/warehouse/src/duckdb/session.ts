// One connection to DuckDB. Each runs its statements on a thread of its own, so sessions really overlap.

import type { DuckDBConnection } from "@duckdb/node-api";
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
import { duckdb, type FunctionDefinition, storedPart } from "@whorl/dialects";
import { effectsOf, type Name, trimStatement } from "@whorl/sql";
import type {
  Ambient,
  CatalogEntry,
  Content,
  CsvFile,
  Declared,
  EngineOptions,
  GrantsAndComments,
  HashedRows,
  Routine,
  RowBatches,
  Seal,
  SealOptions,
  Session,
  TableVersion,
} from "../engine.ts";
import { BaseSession } from "../shared/base-session.ts";
import { commentStatements } from "../shared/comments.ts";
import type { Pool } from "../shared/pool.ts";
import { type Ask, records, texts } from "../shared/rows.ts";
import { savedSettings } from "../shared/saved-settings.ts";
import { queryOfView } from "../shared/views.ts";
import { throwIfCancelled } from "../shared/waiting.ts";
import { StatementError } from "../statement-error.ts";
import type { RelationRules, UserObjects } from "../user-objects.ts";
import { ambientOf, candidatesOf, isRelation, list, tablesIn, viewStatement } from "./catalog.ts";
import { measure, type TableMeasure } from "./checksum.ts";
import type { Database } from "./database.ts";
import { driftedAmong } from "./drift.ts";
import { EditedTables } from "./edited-tables.ts";
import type { FileSearch } from "./file-search.ts";
import { LooseKeys, type Reference, referencesIn } from "./foreign-keys.ts";
import { copyStatement, insertStatement, pathLiteral, sendRows } from "./insert.ts";
import { refuseLakeLayout } from "./lake.ts";
import { Marks } from "./marks.ts";
import { columnOf, resultOf, statementError } from "./results.ts";
import { explainTypedParameters, Routines } from "./routines.ts";
import { relationRulesOf, userObjectsOf } from "./user-objects.ts";

const SOURCE_ROWS = 100_000_000;
const CHANGES_ROUTINES = /^((create|drop)\s+(\w+\s+){0,3}?(macro|function)\b|drop\s+schema|load|attach|detach|import)/i;
const REPLACES = /^(drop|create\s+or\s+replace|alter)\s+table\b/i;
const REMOVES_ROWS = /^(delete|truncate|update|merge)\b/i;
const ANY_COLLATION = `select sql from duckdb_tables() where contains(sql, ' COLLATE ')
  union all select sql from duckdb_views() where not internal and contains(sql, ' COLLATE ') limit 1`;

export class DuckdbSession extends BaseSession implements Session {
  readonly #database: Database;
  readonly #connection: DuckDBConnection;
  readonly #pool: Pool<DuckdbSession>;
  readonly #ask: Ask = (sql) => this.#send(sql, true);
  #transaction: "none" | "open" | "failed" = "none";
  #running: Promise<unknown> | undefined;
  readonly #marks: Marks;
  #changedRoutines = false;
  /** Those that the open transaction sees: not what others have committed since it began, and its own changes. */
  #routinesInTransaction: Routines | undefined;
  readonly #looseKeys = new LooseKeys(this.#ask, (text) => this.options.emit({ kind: "log", level: "info", text }));
  readonly #edited = new EditedTables(this.#ask, this.#looseKeys);
  /** Ends this session's turn as the only writer. */
  #leave: (() => void) | undefined;
  #addedKeys = false;
  /** Undefined too once a hook has set a search path of its own. */
  #fileSearch: FileSearch | undefined;
  /** What `file_search_path` was last set to. */
  #searchPath: string | undefined;

  constructor(database: Database, connection: DuckDBConnection, options: EngineOptions, pool: Pool<DuckdbSession>) {
    super(duckdb, options);
    this.#database = database;
    this.#connection = connection;
    this.#pool = pool;
    this.#fileSearch = database.fileSearch;
    this.#marks = new Marks(this.#ask, database.commented, options.hash);
  }

  protected get inTransaction(): boolean {
    return this.#transaction !== "none";
  }

  async #searchFilesFor(sql: string, search: FileSearch): Promise<void> {
    const path = await search.pathFor(sql);
    if (path === this.#searchPath) return;
    // In a transaction that has failed, this fails like the statement itself.
    await this.#connection.run(`set file_search_path = ${duckdb.literal(path)}`).then(
      () => {
        this.#searchPath = path;
      },
      () => {},
    );
  }

  async #send(sql: string, fetch: boolean, parameters?: string[]): Promise<ResultSet> {
    if (this.#fileSearch) await this.#searchFilesFor(sql, this.#fileSearch);
    throwIfCancelled(this.options.signal);
    const running = this.#connection.run(sql, parameters);
    this.#running = running;
    try {
      return resultOf(await running, fetch);
    } catch (error) {
      if (this.inTransaction) this.#transaction = "failed";
      throwIfCancelled(this.options.signal);
      throw statementError(error, sql);
    } finally {
      if (this.#running === running) this.#running = undefined;
    }
  }

  protected async execute(sql: string, fetch: boolean): Promise<ResultSet> {
    const database = this.#database;
    if (/^(set|reset|pragma)\b/i.test(sql)) await database.settings.note(this, sql);
    if (/^set\b[^=]*\bfile_search_path\b/i.test(sql)) this.#fileSearch = undefined;
    this.#marks.note(sql);
    if (/^attach\b/i.test(sql)) database.isPrivate = false;
    if (/^attach\b|collate/i.test(sql)) database.collated = true;
    if (this.inTransaction) await this.#edited.before(sql);
    const send = (): Promise<ResultSet> => this.#send(this.commented(sql), fetch);
    const mayBeRefused = REPLACES.test(sql) || (this.inTransaction && REMOVES_ROWS.test(sql));
    const result = await (mayBeRefused ? this.#despiteForeignKeys(sql, send) : send());
    if (/^create\s/i.test(sql) && /\breferences\b/i.test(sql)) {
      database.references = undefined;
      this.#addedKeys = true;
    }
    if (CHANGES_ROUTINES.test(sql)) {
      this.#changedRoutines = this.inTransaction;
      if (this.inTransaction) this.#routinesInTransaction = new Routines();
      else database.routines = new Routines();
    }
    return result;
  }

  get #routines(): Routines {
    return this.#routinesInTransaction ?? this.#database.routines;
  }

  #references(): Promise<readonly Reference[]> {
    const database = this.#database;
    database.references ??= referencesIn(this.#ask).catch((error: unknown) => {
      database.references = undefined;
      throw error;
    });
    return database.references;
  }

  /** Runs a statement that replaces a table or its rows, once no key of another model's refers to it. */
  async #despiteForeignKeys(sql: string, send: () => Promise<ResultSet>): Promise<ResultSet> {
    const linked = (await this.#references()).flatMap(({ child, parent }) => [child, parent]);
    const tables = [...linked, ...this.#looseKeys.tables];
    if (tables.length === 0) return send();
    // With either of these endings, a statement counts as one whose target is unknown.
    const [effect] = effectsOf(sql.replace(/\s+(cascade|rename\s+to\s.*)$/is, ""), duckdb.syntax);
    if (effect?.kind !== "write") return send();
    const keys = this.candidates(effect.target, await this.ambient()).map(duckdb.key);
    const table = tables.find((each) => keys.includes(duckdb.key(each)));
    if (!table) return send();
    return this.atomically(async () => {
      await this.#looseKeys.free(table);
      if (effect.verb === "create") await this.#looseKeys.strip(table);
      if (effect.verb === "create" || effect.verb === "drop") this.#looseKeys.forget(table);
      return send();
    });
  }

  checkForeignKeys(rows: Relation, target: Relation, { definitions }: NonNullable<Content["contract"]>): Promise<void> {
    return this.#looseKeys.check(rows, target, definitions);
  }

  /** An interrupt that arrives before the statement has started is lost, so it is repeated. */
  interrupt(running: Promise<unknown> | undefined = this.#running): void {
    if (!running || running !== this.#running) return;
    this.#connection.interrupt();
    setTimeout(() => this.interrupt(running), 20);
  }

  async begin(): Promise<void> {
    if (this.inTransaction) return;
    // Two tables that are replaced at once may both have to make anew a third that refers to them.
    if ((await this.#references()).length > 0) this.#leave = await this.#database.writeAlone();
    this.#routinesInTransaction = this.#database.routines;
    await this.#send("begin", false).catch((error: unknown) => {
      this.#ended();
      throw error;
    });
    this.#transaction = "open";
  }

  async commit(): Promise<void> {
    if (!this.inTransaction) return;
    // Committing a transaction that an error has aborted would roll it back in silence.
    if (this.#transaction === "failed") await this.#send("select 1", false);
    if (await this.#looseKeys.restore()) this.#addedKeys = true;
    await this.#send("commit", false);
    this.#ended();
  }

  async rollback(): Promise<void> {
    if (!this.inTransaction) return;
    // After a failed commit there is nothing left to roll back.
    await this.#connection.run("rollback").catch(() => {});
    this.#ended();
  }

  #ended(): void {
    this.#transaction = "none";
    this.#looseKeys.clear();
    this.#edited.clear();
    if (this.#addedKeys || this.#leave) this.#database.references = undefined;
    this.#addedKeys = false;
    this.#leave?.();
    this.#leave = undefined;
    if (this.#changedRoutines) this.#database.routines = new Routines();
    this.#routinesInTransaction = undefined;
    this.#changedRoutines = false;
  }

  /** `schema` follows from `search_path`. */
  saveSettings(): Promise<() => Promise<void>> {
    const listing = "select name, value from duckdb_settings() where name <> 'schema'";
    return savedSettings(this.#ask, listing, (name, value) =>
      value ? `set ${name} = ${duckdb.literal(value)}` : `reset ${name}`,
    );
  }

  async release(reset: boolean = false): Promise<void> {
    await this.rollback();
    this.onStatement = undefined;
    this.#marks.forget();
    await this.#database.settings.settle(this, reset);
    if (!reset) return this.#pool.give(this);
    await this.close();
    this.#pool.discard(this);
  }

  async close(): Promise<void> {
    this.interrupt();
    await this.#running?.catch(() => {});
    this.#connection.closeSync();
    this.#leave?.();
  }

  async catalog(schemas: readonly Schema[]): Promise<readonly CatalogEntry[]> {
    if (schemas.length === 0) return [];
    const { relations, collated } = await list(this.#ask, schemas, this.options.hash);
    this.#database.collated ||= collated;
    return relations.map(({ commented, ...entry }) => {
      if (commented) this.#database.commented.add(duckdb.key(entry.relation));
      return entry;
    });
  }

  async find(relation: Relation): Promise<ListedRelation | undefined> {
    const [kind] = await texts(
      this.#ask,
      `select 'table' from duckdb_tables() where ${isRelation(relation, "table_name")}
       union all select 'view' from duckdb_views() where ${isRelation(relation, "view_name")}`,
    );
    return kind ? { relation, kind: kind as RelationKind } : undefined;
  }

  async columns(relation: Relation): Promise<readonly Column[]> {
    try {
      return await this.#describe(duckdb.name(relation));
    } catch (error) {
      if (error instanceof StatementError && !(await this.find(relation))) return [];
      throw error;
    }
  }

  tables(schema: Schema): Promise<readonly TableInfo[]> {
    return tablesIn(this.#ask, schema);
  }

  describe(sql: string): Promise<readonly Column[]> {
    return this.#describe(`(${trimStatement(sql, duckdb.syntax)}\n)`);
  }

  async #describe(what: string): Promise<Column[]> {
    const rows = await records<"column_name" | "column_type">(this.#ask, `describe ${what}`);
    return rows.map((row) => columnOf(row.column_name, row.column_type));
  }

  schemas(database: string | null): Promise<readonly string[]> {
    const name = database === null ? "current_database()" : duckdb.literal(database);
    return texts(
      this.#ask,
      `select schema_name from duckdb_schemas() where lower(database_name) = lower(${name}) order by 1`,
    );
  }

  candidates(name: Name, ambient: Ambient, within?: Schema): readonly Relation[] {
    return candidatesOf(name, ambient, within);
  }

  async viewDefinition(relation: Relation): Promise<string> {
    const statement = await viewStatement(this.#ask, relation);
    if (statement === undefined) throw new StatementError(`there is no view ${duckdb.name(relation)}`, "");
    return queryOfView(statement, duckdb.syntax);
  }

  routines(name: Name): Promise<readonly Routine[]> {
    return this.#routines.named(this.#ask, name);
  }

  async functionStamps(functions: readonly Relation[]): Promise<readonly (string | undefined)[]> {
    const stamps: (string | undefined)[] = [];
    for (const each of functions) stamps.push(await this.#routines.stampOf(this.#ask, each, this.options.hash));
    return stamps;
  }

  async defineFunction(name: Relation, definition: FunctionDefinition): Promise<void> {
    for (const statement of this.functionStatements(name, definition))
      await this.run(statement).catch(explainTypedParameters);
  }

  userObjects(): Promise<UserObjects> {
    return userObjectsOf(this.#ask, this.#routines);
  }

  relationRules(relation: Relation): Promise<RelationRules | undefined> {
    return relationRulesOf(this.#ask, relation);
  }

  ambient(): Promise<Ambient> {
    return ambientOf(this.#ask);
  }

  async #measure(
    relation: Relation,
    checksum: boolean,
    order: boolean = false,
    totals?: HashedRows,
  ): Promise<TableMeasure> {
    const database = this.#database;
    if (checksum && database.collated === undefined) {
      const found = await texts(this.#ask, ANY_COLLATION);
      database.collated ||= found.length > 0;
    }
    return measure(this.#ask, relation, {
      checksum,
      order,
      totals,
      collated: database.collated === true,
      hash: this.options.hash,
    });
  }

  async tableVersion(relation: Relation): Promise<TableVersion> {
    const [rows] = await texts(this.#ask, `select count(*) from ${duckdb.name(relation)}`);
    if (Number(rows) > SOURCE_ROWS) return { unknown: "has over 100,000,000 rows", tooLarge: true };
    const { checksum, order } = await this.#measure(relation, true, true);
    return { version: `${checksum}`, isChecksum: true, order };
  }

  /** A folder stands for the files beneath it. */
  async glob(pattern: string): Promise<readonly string[]> {
    const matching = (each: string): Promise<string[]> => texts(this.#ask, `from glob(${duckdb.literal(each)})`);
    const files = await matching(pattern);
    return files.length > 0 ? files : matching(`${pattern.replace(/[/\\]$/, "")}/**`);
  }

  async checksum(relation: Relation): Promise<string | undefined> {
    return (await this.#measure(relation, true)).checksum;
  }

  async checksumFrom(relation: Relation, totals: HashedRows): Promise<string | undefined> {
    return (await this.#measure(relation, true, false, totals)).checksum;
  }

  async outsideWrites(): Promise<string | undefined> {
    return this.#database.isPrivate ? "none" : undefined;
  }

  async createSchema({ database, schema }: Schema): Promise<void> {
    const sql = `create schema if not exists ${duckdb.name({ database: null, schema: database ?? "", identifier: schema })}`;
    await this.#database.inTurn(() => this.#send(sql, false));
  }

  create(relation: Relation, content: Content, existing: RelationKind | undefined): Promise<Outcome> {
    if (content.kind === "table") refuseLakeLayout(this.options.profile, relation, content.config ?? {});
    const query = this.queryOf(content);
    const contract = content.kind === "table" ? content.contract : undefined;
    // A table that whorl has failed to find under its name may hold history, so the engine is left to refuse it.
    const verb = existing || relation.identifier.startsWith(OWN_PREFIX) ? "create or replace" : "create";
    const replace = (): Promise<Outcome> => this.run(`${verb} ${content.kind} ${duckdb.name(relation)} as ${query}`);
    if (!contract && (existing ?? content.kind) === content.kind) return replace();
    return this.atomically(async () => {
      if (existing) await this.drop(relation, existing);
      return contract ? this.createByContract(relation, query, contract) : replace();
    });
  }

  insertRows(relation: Relation, columns: readonly Column[], batches: RowBatches): Promise<number> {
    const sql = insertStatement(duckdb.name(relation), columns);
    this.onStatement?.(sql);
    return this.atomically(() => sendRows(batches, (texts) => this.#send(sql, false, texts)));
  }

  async copyCsv(relation: Relation, columns: readonly Column[], file: CsvFile): Promise<number> {
    return (await this.run(copyStatement(duckdb.name(relation), columns, file))).rowsAffected ?? 0;
  }

  parquet(path: string): string {
    return `read_parquet(${pathLiteral(path)}, hive_partitioning = false)`;
  }

  promote(staging: Relation, target: Relation, existing: RelationKind | undefined, content?: Content): Promise<void> {
    const contract = content?.contract;
    // A table with a foreign key is copied. After a rename, the table that it refers to would go on looking for the old name.
    const hasForeignKey = contract?.definitions.some((definition) => /\breferences\b/i.test(definition));
    return this.atomically(async () => {
      const listing = `select sql from duckdb_indexes() where ${isRelation(target, "table_name")}`;
      const indexes = content?.keepsProperties ? await texts(this.#ask, listing) : [];
      if (existing) await this.drop(target, existing);
      if (!hasForeignKey && duckdb.schemaKey(staging) === duckdb.schemaKey(target)) {
        const identifier = storedPart(target.identifier, target.quoting?.identifier, duckdb.syntax);
        await this.run(`alter table ${duckdb.name(staging)} rename to ${duckdb.quote(identifier)}`);
      } else {
        await this.create(target, { kind: "table", sql: `from ${duckdb.name(staging)}`, contract }, undefined);
        await this.drop(staging, "table");
      }
      for (const sql of indexes) await this.run(sql);
    });
  }

  async erase(table: Relation, condition: string): Promise<void> {
    await this.run(`delete from ${duckdb.name(table)} where ${condition}`);
  }

  drifted(declared: readonly Declared[]): Promise<readonly Declared[]> {
    return driftedAmong(this.#ask, declared, this.options.hash);
  }

  async grantAndComment(relation: Relation, kind: RelationKind, extras: GrantsAndComments): Promise<void> {
    const columns = extras.columnComments && kind !== "function" ? await this.columns(relation) : [];
    for (const sql of commentStatements(duckdb, relation, kind, extras, columns)) await this.run(sql);
    if (kind === "table") await this.createIndexes(relation, extras, duckdb.name(relation));
  }

  async seal(relation: Relation, kind: RelationKind, options: SealOptions): Promise<Seal> {
    if (kind === "table") this.#database.tablesWritten++;
    const { columns, checksum, rows }: TableMeasure =
      kind === "table" ? await this.#measure(relation, options.checksum, false, options.totals) : { columns: 0 };
    return { stamp: await this.#marks.stamp(relation, kind, columns, options.commented), checksum, rows };
  }
}
