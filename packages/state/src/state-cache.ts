// The catalog and the fingerprint tables, read once and kept up to date as a build writes.
import { type Invocation, type Mask, type Node, OWN_PREFIX, type Relation, type Schema } from "@whorl/core";
import {
  type BuildRecord,
  type RelationStatus,
  type RunRecord,
  runRecordOf,
  type StampTrust,
  statusByStamp,
} from "@whorl/planner";
import {
  type CatalogEntry,
  type Engine,
  type ReadSession,
  type Session,
  STATE_TABLE,
  StatementError,
} from "@whorl/warehouse";
import { createStateStore } from "./fingerprints.ts";
import { inTodaysFormat, migrateSchema, recordIn } from "./migration.ts";
import type { FingerprintRow, StateStore } from "./store.ts";
import { readWindows, WINDOWS_TABLE, type WindowRow } from "./windows.ts";

/** A check's or an asset's row has this before its unique id, where a relation's has its name. */
const RUN_PREFIX = "check:";

interface StateOptions {
  readonly engine: Engine;
  readonly invocation: Invocation;
  readonly invocationId: string;
  readonly mask: Mask;
}

interface Run {
  readonly node: Node;
  readonly definition: string;
  readonly version: string;
}

interface Shelf {
  readonly schema: Schema;
  readonly entries: Map<string, CatalogEntry>;
  /** whorl's own tables, less the state table. */
  readonly scratch: Relation[];
  readonly rows: Map<string, FingerprintRow>;
  /** `unreadable` is a table that this connection may not select from. */
  state: "absent" | "read" | "unreadable";
  stale: boolean;
  /** Whether its state table has rows of an earlier format, live or superseded. */
  outdated: boolean;
}

/** A change that is made in memory, and still has to be appended. */
export interface Draft {
  readonly row: FingerprintRow;
  /** For a rollback. */
  undo(): void;
}

export class StateCache {
  readonly store: StateStore;
  /** The schemas whose state table should be compacted. */
  readonly due: Schema[] = [];
  readonly #dialect: Engine["dialect"];
  readonly #shelves = new Map<string, Shelf>();
  /** What this build made or dropped. It beats a catalog read, which may come from another worker's older snapshot. */
  readonly #written = new Map<string, CatalogEntry | undefined>();
  readonly #records = new WeakMap<FingerprintRow, BuildRecord>();
  readonly #checked = new WeakMap<BuildRecord, RelationStatus>();
  readonly #caughtUp = new Set<string>();
  readonly #trust: StampTrust;
  readonly #mask: Mask;
  readonly #invocationId: string;

  constructor({ engine, invocation, invocationId, mask }: StateOptions) {
    this.#dialect = engine.dialect;
    this.store = createStateStore(engine.dialect);
    this.#trust = { verify: invocation.verify, isFile: !engine.can.shared };
    this.#mask = mask;
    this.#invocationId = invocationId;
  }

  /** Reads those of the schemas that are unread or stale: one catalog query and one state query for all. */
  async load(session: ReadSession, schemas: Iterable<Schema>): Promise<void> {
    const fresh = new Map<string, Shelf>();
    for (const each of schemas) {
      const { database, schema } = this.#dialect.schemaOf(each);
      const key = this.#dialect.schemaKey({ database, schema });
      const known = this.#shelves.get(key);
      if (known?.stale === false) continue;
      const rows = known?.rows ?? new Map<string, FingerprintRow>();
      fresh.set(key, {
        schema: { database, schema },
        entries: new Map(),
        scratch: [],
        rows,
        state: known?.state ?? "absent",
        stale: false,
        outdated: known?.outdated ?? false,
      });
    }
    if (fresh.size === 0) return;
    const unread: Shelf[] = [];
    const lacking = new Set(fresh.values());
    for (const entry of await session.catalog([...fresh.values()].map(({ schema }) => schema))) {
      const shelf = fresh.get(this.#dialect.schemaKey(entry.relation));
      shelf?.entries.set(this.#dialect.key(entry.relation), entry);
      const { identifier } = entry.relation;
      if (identifier !== STATE_TABLE && identifier.startsWith(OWN_PREFIX)) shelf?.scratch.push(entry.relation);
      if (!shelf || identifier !== STATE_TABLE) continue;
      lacking.delete(shelf);
      if (shelf.state === "absent") unread.push(shelf);
    }
    // A hook may have dropped the schema.
    for (const shelf of lacking) shelf.state = "absent";
    await this.#read(session, unread);
    for (const [key, shelf] of fresh) this.#shelves.set(key, shelf);
  }

  async #read(session: ReadSession, shelves: readonly Shelf[], relations?: readonly string[]): Promise<boolean> {
    if (shelves.length === 0) return false;
    const bySchema = new Map(shelves.map((shelf) => [shelf.schema, shelf]));
    let advanced = false;
    try {
      const { rows, due, outdated } = await this.store.latest(session, [...bySchema.keys()], relations);
      for (const shelf of shelves) shelf.outdated ||= outdated.includes(shelf.schema);
      for (const row of await inTodaysFormat(rows)) {
        const held = bySchema.get(row.schema)?.rows;
        if (row.seq <= (held?.get(row.relation)?.seq ?? -1)) continue;
        held?.set(row.relation, row);
        advanced = true;
      }
      if (!relations) this.due.push(...due);
      for (const shelf of shelves) shelf.state = "read";
    } catch (error) {
      if (!(error instanceof StatementError) || shelves.some(({ state }) => state === "read")) throw error;
      if (shelves.length > 1) for (const shelf of shelves) await this.#read(session, [shelf]);
      else for (const shelf of shelves) shelf.state = "unreadable";
    }
    return advanced;
  }

  /** Reads these relations' records again, and says whether another build has moved any on. */
  async refresh(session: ReadSession, relations: readonly Relation[]): Promise<boolean> {
    const shelves = [...new Set(relations.map((relation) => this.#shelf(relation)))].filter(
      (shelf): shelf is Shelf => shelf?.state === "read",
    );
    if (
      !(await this.#read(
        session,
        shelves,
        relations.map((relation) => this.#rowKey(relation)),
      ))
    )
      return false;
    for (const relation of relations) this.doubt(relation);
    await this.load(session, relations);
    return true;
  }

  /** A schema's catalog is read before its records, and another build may commit in between. This reads it again, once. */
  async catchUp(session: Session, schema: Schema): Promise<void> {
    const [key, shelf] = [this.#dialect.schemaKey(schema), this.#shelf(schema)];
    if (shelf && !this.#caughtUp.has(key)) shelf.stale = true;
    await this.load(session, [schema]);
    this.#caughtUp.add(key);
  }

  #shelf(schema: Schema): Shelf | undefined {
    return this.#shelves.get(this.#dialect.schemaKey(schema));
  }

  #rowKey({ identifier, quoting }: Relation): string {
    return this.#dialect.columnKey(quoting?.identifier === false ? identifier.toLowerCase() : identifier);
  }

  /** Whether `entry` can answer for this schema without a `load`. */
  knows(schema: Schema): boolean {
    return this.#shelf(schema)?.stale === false;
  }

  stateOf(schema: Schema): Shelf["state"] {
    return this.#shelf(schema)?.state ?? "absent";
  }

  /** Makes the schema and its state table, outside any transaction. */
  async prepare(session: Session, schema: Schema): Promise<void> {
    await this.load(session, [schema]);
    const shelf = this.#shelf(schema);
    if (!shelf || shelf.state === "read") return;
    await session.createSchema(schema);
    await this.store.ensure(session, shelf.schema);
    shelf.state = "read";
    await this.#read(session, [shelf]);
  }

  /** Brings the schema's state table to today's format, if it is not. Call it outside any transaction. */
  async migrate(session: Session, schema: Schema): Promise<void> {
    const shelf = this.#shelf(schema);
    if (!shelf?.outdated) return;
    shelf.outdated = false;
    const stampOf = (identifier: string): string | undefined => this.entry({ ...shelf.schema, identifier })?.stamp;
    for (const row of await migrateSchema(session, this.store, shelf.schema, stampOf))
      shelf.rows.set(row.relation, row);
  }

  entry(relation: Relation): CatalogEntry | undefined {
    const key = this.#dialect.key(relation);
    return this.#written.has(key) ? this.#written.get(key) : this.#shelf(relation)?.entries.get(key);
  }

  /** whorl's own working tables in the schema, as of the last catalog read. */
  scratchTables(schema: Schema): readonly Relation[] {
    return this.#shelf(schema)?.scratch ?? [];
  }

  /** Notes that this build made the relation, or dropped it. */
  place(relation: Relation, entry: CatalogEntry | undefined): void {
    this.#written.set(this.#dialect.key(relation), entry);
  }

  /** Has the catalog read again before this relation, or any, is next looked up. */
  doubt(relation?: Relation): void {
    if (relation) this.#written.delete(this.#dialect.key(relation));
    for (const shelf of relation ? [this.#shelf(relation)] : this.#shelves.values()) if (shelf) shelf.stale = true;
  }

  row(schema: Schema, key: string): FingerprintRow | undefined {
    return this.#shelf(schema)?.rows.get(key);
  }

  rowOf(relation: Relation): FingerprintRow | undefined {
    return this.row(relation, this.#rowKey(relation));
  }

  record(relation: Relation): BuildRecord | undefined {
    const row = this.rowOf(relation);
    if (!row?.definition) return undefined;
    let record = this.#records.get(row);
    if (!record) {
      record = recordIn(row);
      this.#records.set(row, record);
    }
    return record;
  }

  /** What is recorded of a check's or an asset's last run. `home` is the schema that keeps these. */
  lastRun(home: Schema, node: Node): RunRecord | undefined {
    return this.row(home, RUN_PREFIX + node.unique_id);
  }

  /** The log of a cursor model's windows, in order. */
  async windows(session: ReadSession, relation: Relation, lineage: string): Promise<WindowRow[]> {
    const table = { ...relation, identifier: WINDOWS_TABLE };
    const exists = this.entry(table) ?? (await session.find(table));
    return exists ? readWindows(session, this.#dialect, relation, lineage) : [];
  }

  /** Where the stamp cannot tell, this looks at the rows, once for each record. */
  async relationStatus(session: ReadSession, relation: Relation): Promise<RelationStatus> {
    const record = this.record(relation);
    const status = statusByStamp({ existing: this.entry(relation), record }, this.#trust);
    if (typeof status === "string" || !record) return status as RelationStatus;
    let checked = this.#checked.get(record);
    if (!checked) {
      const isIntact =
        status.look === "checksum"
          ? record.checksum === (await session.checksum(relation))
          : await session.isUntouched?.(relation, record.stamp);
      checked = isIntact ? status.ifIntact : "altered";
      this.#checked.set(record, checked);
    }
    return checked;
  }

  /** Every new row is made here, so every one names this run. */
  #nextRow(schema: Schema, key: string, content: RunRecord & { readonly node: string }, sql?: string): FingerprintRow {
    const cached = this.#shelf(schema);
    const { node, definition, dataVersion, ...rest } = content;
    const body = JSON.stringify({ ...rest, invocationId: this.#invocationId });
    const seq = (cached?.rows.get(key)?.seq ?? 0) + 1;
    const row = { schema: cached?.schema ?? schema, relation: key, seq, node, definition, dataVersion, body, sql };
    cached?.rows.set(key, row);
    return row;
  }

  /** The row to append for a run of a check or an asset; undefined where the last one says the same. */
  outcomeRow(home: Schema, run: Run, passed: boolean): FingerprintRow | undefined {
    const id = run.node.unique_id;
    const record = runRecordOf(run, passed, this.lastRun(home, run.node));
    return record && this.#nextRow(home, RUN_PREFIX + id, { ...record, node: id });
  }

  /** Ends the record of a relation that has been dropped, so that it cannot speak for a later one of that name. */
  async erase(session: Session, relation: Relation): Promise<void> {
    const blank = { node: "", definition: "", dataVersion: "" };
    await this.store.append(session, [this.#nextRow(relation, this.#rowKey(relation), blank)]);
  }

  /** Makes `given` the relation's record in memory. The caller appends the row, or undoes it. */
  draft(relation: Relation, given: BuildRecord, sql?: string): Draft {
    const [entry, before] = [this.entry(relation), this.rowOf(relation)];
    const record = { ...given, invocationId: this.#invocationId };
    // Only what is kept to be shown is masked. All else is read back.
    const quoted = Object.entries(record.origins.quoted ?? {}).map(([name, text]) => [name, this.#mask(text)]);
    const origins = { ...record.origins, quoted: record.origins.quoted && Object.fromEntries(quoted) };
    const masked: BuildRecord = { ...record, origins };
    const row = this.#nextRow(relation, this.#rowKey(relation), masked, sql && this.#mask(sql));
    this.#records.set(row, record);
    if (record.stamp !== "") {
      this.#checked.set(record, "recorded");
      this.place(relation, { relation, kind: record.kind, stamp: record.stamp });
    }
    const undo = (): void => {
      this.place(relation, entry);
      const rows = this.#shelf(relation)?.rows;
      if (before) rows?.set(row.relation, before);
      else rows?.delete(row.relation);
    };
    return { row, undo };
  }
}

/** The part of the cache that changes neither the warehouse nor any record. */
export type StateReader = Pick<
  StateCache,
  "load" | "refresh" | "knows" | "stateOf" | "entry" | "record" | "relationStatus" | "lastRun" | "windows"
>;
