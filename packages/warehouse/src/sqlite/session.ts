// The session on a SQLite file. Tables are never renamed: that takes time in proportion to the whole schema.

import { setImmediate as nextTurn } from "node:timers/promises";
import {
  type Column,
  type ListedRelation,
  type Outcome,
  type Relation,
  type RelationKind,
  type ResultSet,
  type Schema,
  unlessRefused,
  WhorlError,
} from "@whorl/core";
import { sqlite, sqliteName } from "@whorl/dialects";
import { type Name, tokenize, trimStatement } from "@whorl/sql";
import type {
  Ambient,
  CatalogEntry,
  Content,
  Declared,
  EngineOptions,
  GrantsAndComments,
  Routine,
  RowBatches,
  Seal,
  Session,
  TableVersion,
} from "../engine.ts";
import { BaseSession } from "../shared/base-session.ts";
import { savedSettings } from "../shared/saved-settings.ts";
import { queryOfView } from "../shared/views.ts";
import { Held, throwIfCancelled, waitForLock } from "../shared/waiting.ts";
import { StatementError } from "../statement-error.ts";
import { hasRowid, isVirtual, nameOf, type SchemaRow, SqliteCatalog } from "./catalog.ts";
import { measure, type TableMeasure } from "./checksum.ts";
import { type Connection, runStatement, statementError } from "./connection.ts";
import { eraseRows } from "./erase.ts";
import { insertStatement, prepareInsert } from "./insert.ts";
import { isBusy } from "./lock.ts";
import { columnsAsTable } from "./table-columns.ts";

const SOURCE_ROWS = 5_000_000;
/** SQLite takes no schema after `on`, where hooks write `{{ this }}`. */
const INDEX_ON_MAIN = /^(create\s+(?:unique\s+)?index\s[^(]*?\son\s+)"main"\./i;

export class SqliteSession extends BaseSession implements Session {
  readonly db: Connection;
  readonly #catalog: SqliteCatalog;
  readonly #giveBack: (session: SqliteSession, reset: boolean) => void;
  /** One for each file that it was opened with. */
  readonly #dataVersions: readonly { get(): unknown }[];
  #lastTurn = Date.now();
  /** Whether a statement has changed the connection itself. */
  #altered = false;
  /** As they were at this session's first write. */
  #homes: ReadonlyMap<string, readonly string[]> | undefined;

  constructor(db: Connection, options: EngineOptions, giveBack: (session: SqliteSession, reset: boolean) => void) {
    super(sqlite, options);
    this.db = db;
    this.#catalog = new SqliteCatalog(db, options.hash);
    this.#giveBack = giveBack;
    this.#showAttached();
    this.#dataVersions = ["main", ...this.#catalog.attachments()].map((file) =>
      db.prepare(`pragma ${sqlite.quote(file)}.data_version`).pluck(),
    );
  }

  /** Gives each relation of an attached file the prefixed name that SQL knows it by. */
  #showAttached(): void {
    const files = this.#catalog.attachments();
    if (files.length === 0) return;
    this.db.exec("pragma query_only = off");
    for (const entry of files.flatMap((file) => this.#catalog.entries(file))) {
      const relation = { database: null, schema: entry.file, identifier: entry.name };
      if (this.#catalog.find(relation)?.file === "main") continue;
      this.db.exec(`create temp view ${sqlite.name(relation)} as select * from ${nameOf(entry)}`);
    }
    this.db.exec(`pragma query_only = ${this.options.readOnly}`);
  }

  protected get inTransaction(): boolean {
    return this.db.inTransaction;
  }

  protected async execute(sql: string, fetch: boolean): Promise<ResultSet> {
    // The driver is synchronous: without a turn of the event loop now and then, Ctrl-C would never arrive.
    if (Date.now() - this.#lastTurn > 50) {
      await nextTurn();
      this.#lastTurn = Date.now();
    }
    throwIfCancelled(this.options.signal);
    this.#altered ||= /^(pragma|attach|detach|create\s+temp)/i.test(sql);
    return this.#patiently(sql, () => runStatement(this.db, sql.replace(INDEX_ON_MAIN, "$1"), fetch));
  }

  /** Waits while another program writes to the file. `sql` is for the error. */
  #patiently<T>(sql: string, work: () => T): Promise<T> {
    return waitForLock(this.db.name, this.options, () => {
      try {
        return work();
      } catch (error) {
        if (isBusy(error)) return new Held("another program");
        throw error instanceof StatementError ? error : statementError(error, sql);
      }
    });
  }

  async begin(): Promise<void> {
    if (!this.inTransaction) await this.execute(this.options.readOnly ? "begin" : "begin immediate", false);
  }

  async commit(): Promise<void> {
    if (this.inTransaction) await this.execute("commit", false);
  }

  async rollback(): Promise<void> {
    if (this.inTransaction) this.db.exec("rollback");
  }

  /** These are the pragmas that can change a query's rows. */
  saveSettings(): Promise<() => Promise<void>> {
    const listing = `select 'case_sensitive_like' as name, 'a' not like 'A' as value
      union all select 'reverse_unordered_selects', * from pragma_reverse_unordered_selects`;
    return savedSettings(
      (sql) => this.execute(sql, true),
      listing,
      (name, value) => `pragma ${name} = ${value}`,
    );
  }

  async release(reset: boolean = false): Promise<void> {
    await this.rollback();
    this.onStatement = undefined;
    this.#giveBack(this, reset && this.#altered && !this.db.memory);
  }

  close(): void {
    this.db.close();
  }

  /** Moves the log into the file, unless that would take a wait. */
  checkpoint(): void {
    if (this.inTransaction) this.db.exec("rollback");
    this.db.pragma("busy_timeout = 0");
    if (!this.options.readOnly) this.db.pragma("main.wal_checkpoint(truncate)");
  }

  /** Whether a write of one table may have written another. */
  hasTriggers(): boolean {
    return this.#catalog.hasTriggers();
  }

  /** Applies `read` to a relation that must be there. */
  #inspect<T>(relation: Relation, read: (entry: SchemaRow) => T): Promise<T> {
    return this.#patiently(`select * from ${sqlite.name(relation)}`, () => {
      const entry = this.#catalog.find(relation);
      if (!entry) throw new Error(`no such table: ${sqliteName(relation)}`);
      return read(entry);
    });
  }

  catalog(schemas: readonly Schema[]): Promise<readonly CatalogEntry[]> {
    return this.#patiently("select * from sqlite_schema", () => this.#catalog.list(schemas));
  }

  /** A dot in a name is taken to end a longer schema's prefix, unless whorl built the relation in this schema. */
  override async relations(schema: Schema): Promise<readonly ListedRelation[]> {
    const all = await super.relations(schema);
    const isDotted = ({ relation }: ListedRelation): boolean => relation.identifier.includes(".");
    if (!all.some(isDotted)) return all;
    const homes = await this.#patiently("select * from sqlite_schema", () => this.#catalog.homes());
    return all.filter(
      (each) => !isDotted(each) || homes.get(sqlite.key(each.relation))?.includes(sqlite.schemaKey(schema)),
    );
  }

  async find(relation: Relation): Promise<ListedRelation | undefined> {
    const entry = this.#catalog.find(relation);
    return entry && { relation, kind: entry.kind };
  }

  async columns(relation: Relation): Promise<readonly Column[]> {
    const entry = this.#catalog.find(relation);
    return entry ? this.#patiently(entry.sql, () => this.#catalog.columns(entry)) : [];
  }

  describe(sql: string): Promise<readonly Column[]> {
    return this.#patiently(sql, () =>
      this.db
        .prepare(selectOf(trimStatement(sql, sqlite.syntax)))
        .columns()
        .map(({ name, type }) => ({ name, type: type ?? "", kind: sqlite.kindOf(type ?? "") })),
    );
  }

  describeAsTable(sql: string): Promise<readonly Column[]> {
    return this.#patiently(sql, () =>
      columnsAsTable(this.db, trimStatement(sql, sqlite.syntax), this.options.readOnly),
    );
  }

  async schemas(): Promise<readonly string[]> {
    return this.#catalog.schemas();
  }

  candidates(name: Name): readonly Relation[] {
    const [identifier = "", file = "main"] = name.map(({ text }) => text).reverse();
    const [, prefix, rest] = (/^main$/i.test(file) && /^([^.]+)\.(.+)$/s.exec(identifier)) || [];
    if (prefix && rest) return [{ database: null, schema: prefix, identifier: rest }];
    const schemas = name.length === 1 ? [file, ...this.#catalog.attachments()] : [file];
    return schemas.map((schema) => ({ database: null, schema, identifier }));
  }

  viewDefinition(relation: Relation): Promise<string> {
    return this.#inspect(relation, ({ sql }) => queryOfView(sql, sqlite.syntax));
  }

  async routines(name: Name): Promise<readonly Routine[]> {
    return this.#catalog.routines(name.at(-1)?.text ?? "");
  }

  async ambient(): Promise<Ambient> {
    const { rows } = await this.execute(
      "select current_date, 'a' like 'A', reverse_unordered_selects from pragma_reverse_unordered_selects",
      true,
    );
    const [date, like, reverse] = (rows[0] ?? []).map(String);
    return {
      date: date ?? "",
      settings: { case_sensitive_like: String(like === "0"), reverse_unordered_selects: String(reverse === "1") },
    };
  }

  tableVersion(relation: Relation): Promise<TableVersion> {
    return this.#inspect(relation, (entry) => {
      if (isVirtual(entry)) return { unknown: "is a virtual table" };
      if (this.#exceeds(entry, SOURCE_ROWS)) return { unknown: "has over 5,000,000 rows", tooLarge: true };
      const { checksum, order } = this.#measure(entry);
      return { version: checksum, isChecksum: true, order };
    });
  }

  checksum(relation: Relation): Promise<string> {
    return this.#inspect(relation, (entry) => this.#measure(entry).checksum);
  }

  #measure(entry: SchemaRow): TableMeasure {
    // One transaction, so that all chunks are of one state of the table.
    const read = (): TableMeasure => measure(this.db, entry, this.#catalog.columns(entry));
    return this.inTransaction ? read() : this.db.transaction(read)();
  }

  #exceeds(entry: SchemaRow, rows: number): boolean {
    if (hasRowid(entry) && this.#catalog.lastRowid(entry) <= rows) return false;
    return this.db.prepare(`select 1 from ${nameOf(entry)} limit 1 offset ${rows}`).get() !== undefined;
  }

  async outsideWrites(): Promise<string | undefined> {
    return this.#altered ? undefined : `${this.#opened}:${this.#dataVersions.map((version) => version.get())}`;
  }

  /** Data versions of two connections cannot be compared. */
  readonly #opened = performance.now();

  async createSchema(): Promise<void> {}

  erase(table: Relation, condition: string): Promise<void> {
    return eraseRows(this, table, condition);
  }

  async drifted(declared: readonly Declared[]): Promise<readonly Declared[]> {
    return this.#catalog.lackingIndexes(declared);
  }

  /** A file has no users to grant anything to, and SQLite has no comments. */
  async grantAndComment(relation: Relation, kind: RelationKind, extras: GrantsAndComments): Promise<void> {
    if (kind === "table") await this.createIndexes(relation, extras, sqlite.quote(sqliteName(relation)));
  }

  create(relation: Relation, content: Content, existing: RelationKind | undefined): Promise<Outcome> {
    const name = sqlite.name(relation);
    return this.atomically(async () => {
      const query = selectOf(this.queryOf(content));
      if (existing) await this.drop(relation, existing);
      if (content.kind === "table" && content.contract) return this.createByContract(relation, query, content.contract);
      const statement = `create ${content.kind} ${name} as ${query}`;
      const outcome = await this.run(statement);
      // SQLite accepts any view, and only fails its readers.
      if (content.kind === "view") await this.#patiently(statement, () => this.db.prepare(`select * from ${name}`));
      // It does not say how many rows it has put into a new table.
      return content.kind === "table" ? { ...outcome, rowsAffected: this.#countOf(name) } : outcome;
    });
  }

  #countOf(table: string): number {
    return Number(this.db.prepare(`select count(*) from ${table}`).pluck().get());
  }

  insertRows(relation: Relation, columns: readonly Column[], batches: RowBatches): Promise<number> {
    const sql = insertStatement(sqlite.name(relation), columns);
    this.onStatement?.(sql);
    return this.atomically(async () => {
      const insert = await this.#patiently(sql, () => prepareInsert(this.db, sqlite.name(relation), columns));
      let count = 0;
      for await (const rows of batches) {
        throwIfCancelled(this.options.signal);
        await this.#patiently(sql, () => insert(rows));
        count += rows.length;
      }
      return count;
    });
  }

  async rewritesRows(table: Relation): Promise<boolean> {
    return this.#catalog.attachedTo(table).some(({ type }) => type === "trigger");
  }

  promote(staging: Relation, target: Relation, existing: RelationKind | undefined, content?: Content): Promise<void> {
    return this.atomically(async () => {
      // The staging table's own text keeps the types and constraints that `create table as` would lose.
      const sql = await this.#inspect(staging, (entry) => entry.sql);
      const definitions = sql.slice(tokenize(sql, sqlite.syntax).find(({ key }) => key === "(")?.start);
      const attached = content?.keepsProperties && existing === "table" ? this.#catalog.attachedTo(target) : [];
      if (existing) await this.drop(target, existing);
      await this.run(`create table ${sqlite.name(target)}${definitions}`);
      await this.run(`insert into ${sqlite.name(target)} select * from ${sqlite.name(staging)}`);
      // An index on a column that is gone goes with it.
      for (const each of attached) await unlessRefused(this.execute(each.sql, false), StatementError);
      await this.drop(staging, "table");
    });
  }

  /** The model `prod.orders` in `main` and the model `orders` in `prod` would be one table. The first to be built keeps it. */
  #refuseOtherSchemasTable(relation: Relation): void {
    if (!sqliteName(relation).includes(".")) return;
    this.#homes ??= this.#catalog.homes();
    const homes = this.#homes.get(sqlite.key(relation));
    if (!homes || homes.includes(sqlite.schemaKey(relation))) return;
    throw new WhorlError(
      "DUPLICATE",
      `${sqlite.name(relation)} is also the name of a relation in the schema '${homes[0]}'`,
      {
        hint: "On SQLite a schema is a prefix of the name. Give this node another alias.",
      },
    );
  }

  async seal(relation: Relation, kind: RelationKind, { checksum }: { readonly checksum: boolean }): Promise<Seal> {
    this.#refuseOtherSchemasTable(relation);
    return this.#inspect(relation, (entry) => {
      const stamp = this.#catalog.stamp(entry);
      if (!checksum || kind !== "table") return { stamp };
      return { stamp, checksum: this.#measure(entry).checksum, rows: this.#countOf(nameOf(entry)) };
    });
  }
}

/** SQLite, unlike the others, takes no parentheses around a whole query. */
function selectOf(query: string): string {
  return query.trimStart().startsWith("(") ? `select * from ${query}` : query;
}
