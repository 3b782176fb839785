// One session on Trino. There are no transactions, so each published table changes in one statement.
import {
  type Column,
  type JsonObject,
  type ListedRelation,
  type Outcome,
  OWN_PREFIX,
  type Relation,
  type RelationKind,
  type ResultSet,
  type Schema,
  scratchPrefix,
  type TableInfo,
} from "@whorl/core";
import { trino } from "@whorl/dialects";
import { type Name, trimStatement } from "@whorl/sql";
import type {
  Ambient,
  CatalogEntry,
  Content,
  Dressing,
  EngineOptions,
  Routine,
  RowBatches,
  Seal,
  Session,
  TableVersion,
} from "../engine.ts";
import { BaseSession } from "../shared/base-session.ts";
import { commentStatements } from "../shared/comments.ts";
import { grantsOf, surplusGrants } from "../shared/grants.ts";
import { type Ask, records, texts } from "../shared/rows.ts";
import { throwIfCancelled } from "../shared/waiting.ts";
import { STATE_TABLE } from "../state/store.ts";
import { StatementError } from "../statement-error.ts";
import { type Listed, list, lowered, type Placed, shapeOf, snapshotsOf, stampOf, tablesOf } from "./catalog.ts";
import { checksumOf, HASHED_ROWS, isSmall } from "./checksum.ts";
import { Client } from "./client.ts";
import type { Cluster } from "./cluster.ts";
import { insertHead, valueLists } from "./insert.ts";
import { Locks } from "./locks.ts";
import { errorNameOf } from "./results.ts";
import { checkReplaceable, hasLocation, propertiesOf, viewStatements } from "./statements.ts";
import type { Transport } from "./transport.ts";

const WRITES =
  /^(insert|update|delete|merge|truncate|create|drop|alter|comment|grant|revoke|deny|refresh|analyze|call)\b/i;
const MISSING = /^(TABLE|SCHEMA|CATALOG)_NOT_FOUND$/;

export class TrinoSession extends BaseSession implements Session {
  protected override readonly hasMaterializedViews = true;
  protected readonly inTransaction = false;
  readonly #client: Client;
  readonly #locks: Locks;
  readonly #cluster: Cluster;
  readonly #catalog: string;
  readonly #ask: Ask = (sql) => this.execute(sql, true);

  constructor(transport: Transport, cluster: Cluster, options: EngineOptions) {
    super(trino, options);
    this.#client = new Client(transport);
    this.#locks = new Locks(transport, options);
    this.#cluster = cluster;
    this.#catalog = transport.profile.catalog;
  }

  protected async execute(sql: string, fetch: boolean): Promise<ResultSet> {
    const { readOnly, signal } = this.options;
    throwIfCancelled(signal);
    this.#locks.check();
    if (readOnly && WRITES.test(sql)) throw new StatementError("this command does not write to the warehouse", sql);
    return this.#client.send(sql, fetch, signal, this.commented(sql));
  }

  async begin(): Promise<void> {}
  async commit(): Promise<void> {}
  async rollback(): Promise<void> {}
  /** The server keeps nothing for a session, so each is used once. */
  async release(): Promise<void> {}
  async outsideWrites(): Promise<undefined> {}

  #placed<T extends Schema>(place: T): Placed<T> {
    return { ...place, database: place.database ?? this.#catalog };
  }

  async #list(place: Schema & Partial<Relation>): Promise<Listed[]> {
    const placed = this.#placed(place);
    return this.#cluster.has(placed.database) ? list(this.#ask, placed) : [];
  }

  /** Only a schema that whorl has built in needs stamps, which take a look at each table. */
  async catalog(schemas: readonly Schema[]): Promise<readonly CatalogEntry[]> {
    const entries = schemas.map(async ({ database, schema }) => {
      const all = await this.#list({ database, schema });
      const isOwn = all.some(({ relation }) => relation.identifier === STATE_TABLE);
      const tables = all.filter(
        ({ relation, kind }) => isOwn && kind === "table" && !relation.identifier.startsWith(OWN_PREFIX),
      );
      const snapshots = await this.#snapshots(tables.map(({ relation }) => relation));
      return all.map((each) => {
        const { relation, kind, shape } = each;
        const snapshot = snapshots[tables.indexOf(each)];
        const stamp = kind === "table" && !snapshot ? "unknown" : stampOf(shape, snapshot, this.options.hash);
        return { relation: { ...relation, database }, kind, stamp };
      });
    });
    return (await Promise.all(entries)).flat();
  }

  async #snapshots(tables: readonly Placed<Relation>[]): Promise<(string | undefined)[]> {
    return tables[0] && this.#cluster.isIceberg(tables[0].database) ? snapshotsOf(this.#ask, tables) : [];
  }

  tables(schema: Schema): Promise<readonly TableInfo[]> {
    return tablesOf(this.#ask, this.#placed(schema));
  }

  async find(relation: Relation): Promise<ListedRelation | undefined> {
    const [found] = await this.#list(relation);
    return found && { relation, kind: found.kind };
  }

  async columns(relation: Relation): Promise<readonly Column[]> {
    try {
      return await this.describe(`select * from ${trino.name(relation)}`);
    } catch (error) {
      if (MISSING.test(errorNameOf(error))) return [];
      throw error;
    }
  }

  async describe(sql: string): Promise<readonly Column[]> {
    return (await this.#ask(`select * from (${trimStatement(sql, "trino")}\n) limit 0`)).columns;
  }

  async schemas(database: string | null): Promise<readonly string[]> {
    const catalog = database ?? this.#catalog;
    return this.#cluster.has(catalog) ? texts(this.#ask, `show schemas from ${trino.quote(catalog)}`) : [];
  }

  /** A view's names are looked up in the schema of the session that made it. */
  candidates(name: Name, { settings }: Ambient): readonly Relation[] {
    const [identifier = "", schema = settings.schema ?? "", database = settings.catalog ?? null] = name
      .map(({ text }) => text)
      .reverse();
    return [{ database, schema, identifier }];
  }

  async viewDefinition(relation: Relation): Promise<string> {
    const { database, schema, identifier } = this.#placed(relation);
    const [query] = await texts(
      this.#ask,
      `select view_definition from ${trino.quote(database)}.information_schema.views
       where table_schema = ${lowered(schema)} and table_name = ${lowered(identifier)}`,
    );
    if (!query) throw new StatementError(`there is no view ${trino.name(relation)}`, "");
    return query;
  }

  async routines(name: Name): Promise<readonly Routine[]> {
    return name.length === 1 && name[0] ? this.#cluster.functions(this.#ask, name[0].text.toLowerCase()) : [];
  }

  async ambient(): Promise<Ambient> {
    const [date = "", zone = ""] = (await this.#ask("select current_date, current_timezone()")).rows[0] ?? [];
    return { date: String(date), settings: { ...this.#client.settings, zone: String(zone) } };
  }

  /** An Iceberg table's snapshot and columns. */
  async #stamp(relation: Relation, columns: readonly Column[]): Promise<string | undefined> {
    const [snapshot] = await this.#snapshots([this.#placed(relation)]);
    return snapshot && stampOf(shapeOf(columns), snapshot, this.options.hash);
  }

  async tableVersion(relation: Relation): Promise<TableVersion> {
    const stamp = await this.#stamp(relation, await this.columns(relation));
    // A table can be rolled back to an earlier snapshot.
    if (stamp) return { version: stamp, monotonic: false };
    if (!(await isSmall(this.#ask, relation)))
      return { unknown: `has over ${HASHED_ROWS.toLocaleString("en")} rows`, tooLarge: true };
    const version = await this.checksum(relation);
    return version ? { version, monotonic: false } : { unknown: "has a column that cannot be hashed" };
  }

  async checksum(relation: Relation): Promise<string | undefined> {
    return checksumOf(this.#ask, relation, await this.columns(relation), this.options.hash);
  }

  async createSchema(place: Schema): Promise<void> {
    const { database, schema } = this.#placed(place);
    const isThere = async (): Promise<boolean> => (await this.schemas(database)).includes(schema.toLowerCase());
    if (await isThere()) return;
    await this.#ask(`create schema if not exists ${trino.quote(database)}.${trino.quote(schema)}`).catch(
      async (error: unknown) => {
        if (!(await isThere())) throw error;
      },
    );
  }

  #canReplace(relation: Relation): boolean {
    return this.#cluster.isIceberg(this.#placed(relation).database);
  }

  async create(relation: Relation, content: Content, existing: RelationKind | undefined): Promise<Outcome> {
    const { kind, contract, config } = content;
    const query = this.queryOf(content);
    if (kind !== "table") {
      if (existing && existing !== kind) await this.describe(query).then(() => this.drop(relation, existing));
      let outcome: Outcome = { code: "OK" };
      for (const sql of viewStatements(relation, kind, query, config)) outcome = await this.run(sql);
      return outcome;
    }
    const isStaging = relation.identifier.startsWith(OWN_PREFIX);
    if (existing ? contract || existing !== "table" || !this.#canReplace(relation) : contract && !isStaging) {
      const staging = { ...relation, identifier: `${scratchPrefix(this.options.hash, trino.key(relation))}new` };
      await this.drop(staging, "table");
      const outcome = await this.create(staging, content, undefined);
      return this.promote(staging, relation, existing, content).then(() => outcome);
    }
    const properties = propertiesOf(config, isStaging);
    if (!contract)
      return this.run(`create ${existing ? "or replace " : ""}table ${trino.name(relation)}${properties} as ${query}`);
    return this.createByContract(relation, query, contract, "table", properties);
  }

  override async createEmpty(
    relation: Relation,
    columns: readonly Column[],
    existing: RelationKind | undefined,
    config?: JsonObject,
  ): Promise<void> {
    const definitions = columns.map(({ name, type }) => `${trino.quote(name)} ${type}`).join(", ");
    const properties = propertiesOf(config, relation.identifier.startsWith(OWN_PREFIX));
    if (existing) await this.drop(relation, existing);
    await this.run(`create table ${trino.name(relation)} (${definitions})${properties}`);
  }

  async insertRows(relation: Relation, columns: readonly Column[], batches: RowBatches): Promise<number> {
    const head = insertHead(trino.name(relation), columns);
    this.onStatement?.(`${head} (values …)`);
    let count = 0;
    for await (const values of valueLists(columns, batches))
      count += (await this.execute(`${head} ${values}`, false)).rowsAffected ?? 0;
    return count;
  }

  /** A rename cannot overwrite, so an Iceberg table is replaced by a copy, which readers see whole or not at all. */
  async promote(
    staging: Relation,
    target: Relation,
    existing: RelationKind | undefined,
    content?: Content,
  ): Promise<void> {
    if (existing) checkReplaceable(target, content?.config);
    const replaces = existing === "table" && this.#canReplace(target);
    if (existing && !replaces) await this.drop(target, existing);
    if (!replaces && !hasLocation(content?.config)) {
      return void (await this.run(`alter table ${trino.name(staging)} rename to ${trino.name(target)}`));
    }
    const head = `create ${replaces ? "or replace " : ""}table ${trino.name(target)}${propertiesOf(content?.config, false)}`;
    await this.run(`${head} as select * from ${trino.name(staging)}`);
    await this.drop(staging, "table");
  }

  async repack(table: Relation): Promise<void> {
    if (!this.#cluster.isIceberg(this.#placed(table).database)) return;
    for (const step of ["optimize", "expire_snapshots"])
      await this.#ask(`alter table ${trino.name(table)} execute ${step}`);
  }

  async dress(relation: Relation, kind: RelationKind, dressing: Dressing): Promise<void> {
    const columns = dressing.columnComments ? await this.columns(relation) : [];
    // A materialized view takes a comment only as it is made.
    const described = kind === "materialized_view" ? { ...dressing, comment: undefined } : dressing;
    for (const sql of commentStatements(trino, relation, kind, described, columns)) await this.run(sql);
    const wanted = grantsOf(dressing.config);
    if (wanted.size === 0) return;
    const name = trino.name(relation);
    const shown = await records<"Grantee" | "Privilege" | "Grantable">(this.#ask, `show grants on ${name}`);
    const held = shown
      .filter((row) => row.Grantable !== "YES")
      .map((row) => ({ grantee: row.Grantee, privilege: row.Privilege.toLowerCase() }));
    for (const { privilege, grantee } of surplusGrants(wanted, held))
      await this.run(`revoke ${privilege} on ${name} from ${trino.quote(grantee)}`);
    for (const [privilege, grantees] of wanted) {
      for (const grantee of grantees) await this.run(`grant ${privilege} on ${name} to ${trino.quote(grantee)}`);
    }
  }

  async seal(relation: Relation, kind: RelationKind, options: { readonly checksum: boolean }): Promise<Seal> {
    const { hash } = this.options;
    if (kind !== "table") return { stamp: stampOf((await this.#list(relation))[0]?.shape ?? [], undefined, hash) };
    const columns = await this.columns(relation);
    const measure = async (): Promise<string | undefined> =>
      options.checksum && (await isSmall(this.#ask, relation))
        ? checksumOf(this.#ask, relation, columns, hash)
        : undefined;
    // The catalog never gives this stamp, so a table of another format is recognised by its checksum alone.
    const [stamp = "by checksum", checksum] = await Promise.all([this.#stamp(relation, columns), measure()]);
    return { stamp, checksum };
  }

  override async lock(relations: readonly Relation[], onContest: () => void = () => {}): Promise<() => Promise<void>> {
    const placed = relations.map((relation) => this.#placed(relation));
    try {
      return await this.#locks.lock(placed, onContest);
    } catch (error) {
      if (!(error instanceof StatementError)) throw error;
      for (const relation of placed) await this.createSchema(relation);
      return this.#locks.lock(placed, onContest);
    }
  }
}
