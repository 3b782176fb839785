// What a SQLite file holds, from `sqlite_schema`.

import type { Column, Hash, Relation, Schema } from "@whorl/core";
import { sqlite, sqliteName } from "@whorl/dialects";
import { lowerAscii } from "@whorl/sql";
import type { CatalogEntry, Declared, Routine } from "../engine.ts";
import { STATE_TABLE } from "../own-tables.ts";
import { lacksIndex } from "../shared/drift.ts";
import { indexesOf } from "../shared/indexes.ts";
import type { Connection } from "./connection.ts";

/** A row of `sqlite_schema`. `file` is `main` or an attachment's name. */
export interface SchemaRow {
  readonly file: string;
  readonly id: number;
  readonly kind: "table" | "view";
  readonly name: string;
  readonly sql: string;
}

const DETERMINISTIC = 0x800;

function entriesIn(file: string): string {
  return `select ${sqlite.literal(file)} as file, rowid as id, type as kind, name, sql
    from ${sqlite.quote(file)}.sqlite_schema where type in ('table', 'view') and substr(name, 1, 7) <> 'sqlite_'`;
}

export function nameOf({ file, name }: SchemaRow): string {
  return `${sqlite.quote(file)}.${sqlite.quote(name)}`;
}

export function isVirtual({ sql }: SchemaRow): boolean {
  return sql.startsWith("CREATE VIRTUAL");
}

export function hasRowid(entry: SchemaRow): boolean {
  return entry.kind === "table" && !isVirtual(entry) && !/without\s+rowid|_rowid_/i.test(entry.sql);
}

export class SqliteCatalog {
  readonly #db: Connection;
  readonly #hash: Hash;

  constructor(db: Connection, hash: Hash) {
    this.#db = db;
    this.#hash = hash;
  }

  /** The names of the attached files. */
  attachments(): string[] {
    return this.#db.prepare<[], string>("select name from pragma_database_list where seq > 1").pluck().all();
  }

  entries(file: string): SchemaRow[] {
    return this.#db.prepare<[], SchemaRow>(entriesIn(file)).all();
  }

  /** The newest rows are tried first, since a relation is mostly looked up just after it is made. */
  find(relation: Relation): SchemaRow | undefined {
    const lookUp = (file: string, name: string): SchemaRow | undefined =>
      this.#db
        .prepare<[string], SchemaRow>(`${entriesIn(file)} and name = ? collate nocase order by rowid desc`)
        .get(name);
    const own = lookUp("main", sqliteName(relation));
    if (own) return own;
    const file = this.#attachmentOf(relation);
    return file === undefined ? undefined : lookUp(file, relation.identifier);
  }

  #attachmentOf({ schema }: Schema): string | undefined {
    return this.attachments().find((file) => lowerAscii(file) === lowerAscii(schema));
  }

  /** `"a.b"` is `b` in the schema `a`, and also `a.b` in `main`. It is listed for both, since a node may be either. */
  list(schemas: readonly Schema[]): CatalogEntry[] {
    const all = this.entries("main");
    return schemas.flatMap(({ database, schema }) => {
      const prefix = lowerAscii(sqliteName({ database, schema, identifier: "" }));
      const own = all.filter(({ name }) => lowerAscii(name).startsWith(prefix));
      const named = new Map(own.map((entry) => [lowerAscii(entry.name.slice(prefix.length)), entry]));
      const file = this.#attachmentOf({ database, schema });
      for (const entry of file === undefined ? [] : this.entries(file)) {
        if (!named.has(lowerAscii(entry.name))) named.set(lowerAscii(entry.name), entry);
      }
      return [...named.values()].map((entry) => ({
        relation: {
          database,
          schema,
          identifier: entry.file === "main" ? entry.name.slice(prefix.length) : entry.name,
        },
        kind: entry.kind,
        stamp: this.stamp(entry),
      }));
    });
  }

  schemas(): string[] {
    const prefixes = this.entries("main").flatMap(({ name }) => /^[^.]+(?=\.)/.exec(name) ?? []);
    const built = this.#stateTables().map(({ schema }) => schema);
    return [...new Set(["main", ...prefixes, ...built, ...this.attachments()])].sort();
  }

  #stateTables(): { readonly schema: string; readonly table: SchemaRow }[] {
    return this.entries("main")
      .filter(({ name }) => name === STATE_TABLE || name.endsWith(`.${STATE_TABLE}`))
      .map((table) => ({ schema: table.name.slice(0, -STATE_TABLE.length - 1) || "main", table }));
  }

  /** For the key of each relation that whorl has built, the keys of the schemas that have a record of it. */
  homes(): Map<string, string[]> {
    const homes = new Map<string, string[]>();
    for (const { schema, table } of this.#stateTables()) {
      // With `max`, SQLite takes the other columns from the row that has it. A dropped relation's last row is blank.
      const latest = `select relation, definition, max(seq) from ${nameOf(table)} group by relation`;
      const live = this.#db.prepare<[], string>(`select relation from (${latest}) where definition <> ''`);
      for (const identifier of live.pluck().all()) {
        const relation = { database: null, schema, identifier };
        const key = sqlite.key(relation);
        homes.set(key, [...(homes.get(key) ?? []), sqlite.schemaKey(relation)]);
      }
    }
    return homes;
  }

  /** A table that is made again gets a new row in `sqlite_schema`, and one that is added to a new last row. */
  stamp(entry: SchemaRow): string {
    const text = this.#hash(entry.sql);
    return entry.kind === "view" ? text : `${text}:${entry.id}:${this.lastRowid(entry)}`;
  }

  lastRowid(entry: SchemaRow): number {
    if (!hasRowid(entry)) return 0;
    return (
      this.#db
        .prepare<[], number | null>(`select max(_rowid_) from ${nameOf(entry)}`)
        .pluck()
        .get() ?? 0
    );
  }

  lackingIndexes(declared: readonly Declared[]): Declared[] {
    const held = this.#db.prepare<[], string>("select name from sqlite_schema where type = 'index'").pluck().all();
    return declared.filter(
      ({ relation, kind, config }) =>
        kind === "table" && lacksIndex(indexesOf(config, sqlite.key(relation), this.#hash), held),
    );
  }

  /** The statements that made a table's indexes and triggers. */
  attachedTo(table: Relation): { readonly type: string; readonly sql: string }[] {
    return this.#db
      .prepare<[string], { type: string; sql: string }>(
        "select type, sql from sqlite_schema where type in ('index', 'trigger') and sql is not null and lower(tbl_name) = ?",
      )
      .all(sqlite.key(table));
  }

  hasTriggers(): boolean {
    return this.#db.prepare("select 1 from sqlite_schema where type = 'trigger'").get() !== undefined;
  }

  /** With generated columns, and without a virtual table's hidden ones. */
  columns({ name, file }: SchemaRow): Column[] {
    return this.#db
      .prepare<[string, string], { name: string; type: string }>(
        "select name, type from pragma_table_xinfo(?, ?) where hidden <> 1",
      )
      .all(name, file)
      .map(({ name, type }) => ({ name, type, kind: sqlite.kindOf(type) }));
  }

  /** SQLite stores no functions: these are built in, or from an extension. */
  routines(name: string): Routine[] {
    return this.#db
      .prepare<[string], { narg: number; type: string; flags: number }>(
        "select narg, type, flags from pragma_function_list where name = ? collate nocase",
      )
      .all(name)
      .map(({ narg, type, flags }) => ({
        definition: `${name}/${narg}`,
        pure: type !== "s" || (flags & DETERMINISTIC) !== 0,
      }));
  }
}
