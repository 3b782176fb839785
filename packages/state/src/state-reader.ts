// The catalog and the fingerprint tables, read once and kept in memory. Nothing here writes to the warehouse.
import {
  type Invocation,
  type Node,
  type Observation,
  OWN_PREFIX,
  ownTableBeside,
  type Relation,
  type Schema,
} from "@whorl/core";
import {
  type BuildRecord,
  isIntactByCounts,
  type RelationStatus,
  type RunRecord,
  type Scanned,
  statusByScan,
  statusByStamp,
} from "@whorl/planner";
import {
  type CatalogEntry,
  type Engine,
  HISTORY_TABLE,
  type ReadSession,
  STATE_TABLE,
  StatementError,
} from "@whorl/warehouse";
import { KnownTables } from "./known-tables.ts";
import { inTodaysFormat, recordIn } from "./migration.ts";
import { type FingerprintRow, StateStore } from "./store.ts";
import { readWindows, WINDOWS_TABLE, type WindowRow } from "./windows.ts";
import { WITHHOLDING_PREFIX, type Withholding, withholdingIn } from "./withholding.ts";

/** A check's or an asset's row has this before its unique id, where a relation's has its name. */
export const RUN_PREFIX = "check:";

/** A function's row has this before its name. */
const FUNCTION_PREFIX = "function:";

const TABLES_AT_ONCE = 250;

/** On most engines few rows have either, and thousands are read. */
function extrasIn({ body }: FingerprintRow): Pick<RunRecord, "doubts" | "cost"> {
  const { doubts, cost } = /"(doubts|cost)"/.test(body) ? JSON.parse(body) : ({} as RunRecord);
  return { doubts, cost };
}

export interface CachedSchema {
  readonly schema: Schema;
  readonly entries: Map<string, CatalogEntry>;
  /** whorl's own tables, less the state table and the history. */
  readonly workTables: Relation[];
  /** The latest row of each key. */
  readonly rows: Map<string, FingerprintRow>;
  /** Of its state table. `unreadable` is one that this connection may not select from. */
  state: "absent" | "read" | "unreadable";
  /** Whether it has a table of history, or this build has tried to make one. */
  hasHistory: boolean;
  /** Whether its catalog must be read again. */
  stale: boolean;
  /** Whether its state table has rows of an earlier format, live or superseded. */
  outdated: boolean;
}

export interface ReaderOptions {
  readonly engine: Engine;
  readonly invocation: Invocation;
  /** What earlier builds have left. */
  readonly knownTables?: KnownTables;
}

export class StateReader {
  readonly knownTables: KnownTables;
  readonly store: Pick<StateStore, "latest" | "highest" | "sqlOf">;
  /** The schemas whose state table should be compacted. */
  readonly due: Schema[] = [];
  protected readonly dialect: Engine["dialect"];
  /** What this build made or dropped. It beats a catalog read, which may come from another worker's older snapshot. */
  protected readonly written = new Map<string, CatalogEntry | undefined>();
  protected readonly records = new WeakMap<FingerprintRow, BuildRecord>();
  /** For the records whose stamp could not tell. */
  protected statuses = new WeakMap<BuildRecord, RelationStatus>();
  protected readonly observations = new WeakMap<BuildRecord, Observation>();
  /** The keys of the relations that this build has locked until it ends. */
  protected readonly locked = new Set<string>();
  readonly #schemas = new Map<string, CachedSchema>();
  readonly #streamed = new Set<string>();
  readonly #caughtUp = new Set<string>();
  readonly #verify: boolean;
  readonly #exactStamps: boolean;

  constructor({ engine, invocation, knownTables = new KnownTables() }: ReaderOptions) {
    this.dialect = engine.dialect;
    this.store = new StateStore(engine.dialect);
    this.knownTables = knownTables;
    this.#verify = invocation.verify;
    this.#exactStamps = engine.can.exactStamps;
  }

  /** Reads those of the schemas that are unread or stale: one catalog query and one state query for all. */
  async load(session: ReadSession, schemas: Iterable<Schema>): Promise<void> {
    const fresh = new Map<string, CachedSchema>();
    for (const each of schemas) {
      const { database, schema } = this.dialect.schemaOf(each);
      const key = this.dialect.schemaKey({ database, schema });
      const known = this.#schemas.get(key);
      if (known?.stale === false) continue;
      const records = known ?? ({ rows: new Map(), state: "absent", outdated: false } as const);
      const unlisted = { entries: new Map(), workTables: [], hasHistory: false, stale: false };
      fresh.set(key, { ...records, schema: { database, schema }, ...unlisted });
    }
    if (fresh.size === 0) return;
    const withTable = new Set<CachedSchema>();
    for (const entry of await session.catalog([...fresh.values()].map(({ schema }) => schema))) {
      const cached = fresh.get(this.dialect.schemaKey(entry.relation));
      if (!cached) continue;
      cached.entries.set(this.dialect.key(entry.relation), entry);
      if (entry.relation.identifier === STATE_TABLE) withTable.add(cached);
      else if (entry.relation.identifier === HISTORY_TABLE) cached.hasHistory = true;
      else if (entry.relation.identifier.startsWith(OWN_PREFIX)) cached.workTables.push(entry.relation);
    }
    // A hook may have dropped the schema.
    for (const cached of fresh.values()) if (!withTable.has(cached)) cached.state = "absent";
    const unread = (): CachedSchema[] => [...withTable].filter(({ state }) => state === "absent");
    for (const cached of unread()) this.#takeKnownRows(cached);
    await this.readRows(session, unread());
    await this.#listFunctions(session, [...fresh.values()]);
    for (const [key, cached] of fresh) this.#schemas.set(key, cached);
  }

  /** Only those that have a record are looked for, so that a schema without any costs nothing. */
  async #listFunctions(session: ReadSession, all: readonly CachedSchema[]): Promise<void> {
    const recorded: { readonly relation: Relation; readonly entries: CachedSchema["entries"] }[] = [];
    for (const { schema, rows, entries } of all) {
      for (const { relation: key, definition } of rows.values()) {
        if (!definition || !key.startsWith(FUNCTION_PREFIX)) continue;
        recorded.push({
          relation: { ...schema, identifier: key.slice(FUNCTION_PREFIX.length), isFunction: true },
          entries,
        });
      }
    }
    const stamps = recorded.length > 0 ? await session.functionStamps?.(recorded.map(({ relation }) => relation)) : [];
    for (const [at, { relation, entries }] of recorded.entries()) {
      const stamp = stamps?.[at];
      if (stamp) entries.set(this.dialect.key(relation), { relation, kind: "function", stamp });
    }
  }

  /** The schema's functions that whorl has built. */
  functions(schema: Schema): CatalogEntry[] {
    return [...(this.cached(schema)?.entries.values() ?? [])].filter(({ kind }) => kind === "function");
  }

  #takeKnownRows(cached: CachedSchema): void {
    const rows = this.knownTables.takeState(this.dialect.schemaKey(cached.schema), cached.schema);
    if (!rows) return;
    for (const row of rows) cached.rows.set(row.relation, row);
    cached.state = "read";
  }

  /** Reads the latest rows, of all keys or of these, and says whether any is newer than the one held. */
  protected async readRows(session: ReadSession, all: readonly CachedSchema[], keys?: string[]): Promise<boolean> {
    const bySchema = new Map(all.map((cached) => [cached.schema, cached]));
    let hasNewer = false;
    try {
      const { rows, due, outdated } = await this.store.latest(session, [...bySchema.keys()], keys);
      for (const cached of all) cached.outdated ||= outdated.includes(cached.schema);
      for (const row of await inTodaysFormat(rows)) {
        const held = bySchema.get(row.schema)?.rows;
        if (row.seq <= (held?.get(row.relation)?.seq ?? -1)) continue;
        held?.set(row.relation, row);
        hasNewer = true;
      }
      if (!keys) this.due.push(...due);
      for (const cached of all) cached.state = "read";
    } catch (error) {
      if (!(error instanceof StatementError) || all.some(({ state }) => state === "read")) throw error;
      // One table that may not be read fails the query for all, so each is tried alone.
      if (all.length > 1) for (const cached of all) await this.readRows(session, [cached]);
      else for (const cached of all) cached.state = "unreadable";
    }
    return hasNewer;
  }

  /** Reads these relations' records again, and says whether another build has written any. */
  async refresh(session: ReadSession, asked: readonly Relation[]): Promise<boolean> {
    const relations = asked.filter((relation) => !this.isLocked(relation));
    // A template may have dropped the schema, and its state table with it.
    await this.load(
      session,
      relations.filter((relation) => this.cached(relation)),
    );
    const schemas = new Set(relations.flatMap((relation) => this.cached(relation) ?? []));
    const readable = [...schemas].filter(({ state }) => state === "read");
    const keys = relations.map((relation) => this.rowKey(relation));
    const tops = await this.store.highest(
      session,
      readable.map(({ schema }) => schema),
      keys,
    );
    const isAnyNewer = tops.some(
      ({ origin, relation, seq }) => seq > (readable[origin]?.rows.get(relation)?.seq ?? -1),
    );
    if (!isAnyNewer || !(await this.readRows(session, readable, keys))) return false;
    for (const relation of relations) this.invalidate(relation);
    await this.load(session, relations);
    return true;
  }

  isLocked(relation: Relation): boolean {
    return this.locked.has(this.dialect.key(relation));
  }

  /** A schema's catalog is read before its records, and another build may commit in between. This reads it again, once. */
  async catchUp(session: ReadSession, schema: Schema): Promise<void> {
    const [key, cached] = [this.dialect.schemaKey(schema), this.cached(schema)];
    if (cached && !this.#caughtUp.has(key)) cached.stale = true;
    await this.load(session, [schema]);
    this.#caughtUp.add(key);
  }

  /** Has the catalog read again before this relation, or any, is next looked up. */
  invalidate(relation?: Relation): void {
    if (relation) this.written.delete(this.dialect.key(relation));
    for (const cached of relation ? [this.cached(relation)] : this.#schemas.values()) if (cached) cached.stale = true;
  }

  protected cached(schema: Schema): CachedSchema | undefined {
    return this.#schemas.get(this.dialect.schemaKey(schema));
  }

  protected rowKey({ identifier, quoting, isFunction }: Relation): string {
    const key = this.dialect.identifierKey(quoting?.identifier === false ? this.dialect.fold(identifier) : identifier);
    return isFunction ? FUNCTION_PREFIX + key : key;
  }

  /** Whether `entry` can answer for this schema without a `load`. */
  knows(schema: Schema): boolean {
    return this.cached(schema)?.stale === false;
  }

  stateOf(schema: Schema): CachedSchema["state"] {
    return this.cached(schema)?.state ?? "absent";
  }

  entry(relation: Relation): CatalogEntry | undefined {
    const key = this.dialect.key(relation);
    if (this.written.has(key)) return this.written.get(key);
    const listed = this.cached(relation)?.entries.get(key);
    return listed && this.#streamed.has(key) ? { ...listed, stamp: "unknown", isUnstamped: true } : listed;
  }

  /** Has the stamps of those of these tables that rows are streamed into count for nothing, until the build writes them. */
  async findStreamed(session: ReadSession, relations: readonly Relation[]): Promise<void> {
    const tables = relations.filter((each) => this.record(each) && this.entry(each)?.kind === "table");
    for (const table of (await session.streamedAmong?.(tables)) ?? []) this.#streamed.add(this.dialect.key(table));
  }

  /** What the schemas that have been read held, as of the last catalog read, each with its key. */
  listed(): [key: string, entry: CatalogEntry][] {
    return [...this.#schemas.values()].flatMap(({ entries }) => [...entries]);
  }

  /** whorl's own working tables in the schema, as of the last catalog read. */
  workTables(schema: Schema): readonly Relation[] {
    return this.cached(schema)?.workTables ?? [];
  }

  rowOf(relation: Relation): FingerprintRow | undefined {
    return this.cached(relation)?.rows.get(this.rowKey(relation));
  }

  record(relation: Relation): BuildRecord | undefined {
    const row = this.rowOf(relation);
    if (!row?.definition) return undefined;
    if (!this.records.has(row)) this.records.set(row, recordIn(row));
    return this.records.get(row);
  }

  /** What is recorded of a check's or an asset's last run. `home` is the schema that keeps these. */
  lastRun(home: Schema, node: Node): RunRecord | undefined {
    const row = this.cached(home)?.rows.get(RUN_PREFIX + node.unique_id);
    return row && { definition: row.definition, dataVersion: row.dataVersion, ...extrasIn(row) };
  }

  /** By the audit's unique id, those that no build has ended. */
  withholdings(home: Schema): Map<string, Withholding> {
    const open = new Map<string, Withholding>();
    for (const row of this.cached(home)?.rows.values() ?? []) {
      const withholding = row.relation.startsWith(WITHHOLDING_PREFIX) && !row.definition && withholdingIn(row);
      if (withholding) open.set(row.node, withholding);
    }
    return open;
  }

  /** The log of a cursor model's windows, in order. */
  async windows(session: ReadSession, relation: Relation, lineage: string): Promise<WindowRow[]> {
    const table = ownTableBeside(relation, WINDOWS_TABLE);
    const exists = this.entry(table) ?? (await session.find(table));
    return exists ? readWindows(session, this.dialect, relation, lineage) : [];
  }

  /** Has every table's rows looked at again before it is taken for its record's. */
  forgetStatuses(): void {
    this.statuses = new WeakMap();
  }

  /** The status, as far as the catalog and earlier looks at the rows tell it. */
  #knownStatus(relation: Relation): ReturnType<typeof statusByStamp> {
    const [existing, record] = [this.entry(relation), this.record(relation)];
    const key = this.dialect.key(relation);
    const isKnown = record !== undefined && this.knownTables.matches(key, record);
    const counted = this.#counted(relation);
    if (counted) {
      const { record, counts, isStamped } = counted;
      const found = this.statuses.get(record);
      if (found) return found;
      if (!isIntactByCounts(record, counts, isKnown)) return { record, ifIntact: isStamped ? "recorded" : "restored" };
      this.#settle(key, record, "recorded", record.observation && { ...record.observation, at: counts.at });
      return "recorded";
    }
    const answer = statusByStamp({ existing, record }, { verify: this.#verify, isExact: this.#exactStamps || isKnown });
    const isOpen = typeof answer !== "string" || answer === "unverified";
    return (isOpen && record && this.statuses.get(record)) || answer;
  }

  /** Undefined unless the engine's counters are what decides. */
  #counted(relation: Relation): Omit<Scanned, "now"> | undefined {
    const [existing, record] = [this.entry(relation), this.record(relation)];
    if (this.#verify || !existing?.counts || !record?.stamp || existing.kind !== record.kind) return undefined;
    return { record, counts: existing.counts, isStamped: existing.stamp === record.stamp };
  }

  #settle(key: string, record: BuildRecord, status: RelationStatus, now: Observation | undefined): void {
    this.statuses.set(record, status);
    if (now) this.observations.set(record, now);
    if (status === "recorded") this.knownTables.noteWritten(key, record);
  }

  /** Where the engine counts writes: the table as it was when its status was found. */
  observation(relation: Relation): Observation | undefined {
    const record = this.record(relation);
    return record && this.observations.get(record);
  }

  /** Whether its stamp is its record's, and yet `relationStatus` would have to look at its rows. */
  isUnchecked(relation: Relation): boolean {
    const answer = this.#knownStatus(relation);
    return typeof answer !== "string" && answer.ifIntact === "recorded";
  }

  /** Scans those of the small tables that `relationStatus` would, in few round trips. */
  async scanTogether(session: ReadSession, relations: readonly Relation[]): Promise<void> {
    const due = relations.flatMap((relation) => {
      const counted = this.#counted(relation);
      const isDue = counted?.record.observation?.isSmall && typeof this.#knownStatus(relation) !== "string";
      return isDue ? { relation, counted } : [];
    });
    while (due.length > 0) {
      const some = due.splice(0, TABLES_AT_ONCE);
      const observations = await session.observe?.(some.map(({ relation }) => relation));
      for (const [at, { relation, counted }] of some.entries()) {
        const now = observations?.[at];
        const status = now && statusByScan({ ...counted, now });
        if (typeof status === "string") this.#settle(this.dialect.key(relation), counted.record, status, now);
      }
    }
  }

  /** Where the catalog cannot tell, this looks at the rows, once for each record. */
  async relationStatus(session: ReadSession, relation: Relation): Promise<RelationStatus> {
    const known = this.#knownStatus(relation);
    if (typeof known === "string") return known;
    const [{ record }, key, counted] = [known, this.dialect.key(relation), this.#counted(relation)];
    const [now] = (await session.observe?.([relation])) ?? [];
    const answer = counted ? statusByScan({ ...counted, now }) : known;
    if (typeof answer === "string") {
      this.#settle(key, record, answer, now);
      return answer;
    }
    const hasSameRows = async (): Promise<boolean> => record.checksum === (await session.checksum(relation));
    // Where writes are counted, equal rows are not enough for a table to be known: they may have changed places.
    const isIntact = await (now ? hasSameRows() : this.knownTables.compare(key, record, hasSameRows));
    const status = isIntact ? answer.ifIntact : "altered";
    this.statuses.set(record, status);
    if (now) this.observations.set(record, now);
    return status;
  }
}
