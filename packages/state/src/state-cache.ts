// The state that a build reads, kept up to date as the build writes.
import { type Mask, type Node, ownTableBeside, type Relation, type Schema, unlessRefused } from "@whorl/core";
import { type BuildRecord, type RunRecord, runRecordOf } from "@whorl/planner";
import { type CatalogEntry, HISTORY_TABLE, type Session, STATE_TABLE, StatementError } from "@whorl/warehouse";
import { HistoryStore } from "./history.ts";
import { migrateSchema } from "./migration.ts";
import { type ReaderOptions, RUN_PREFIX, StateReader } from "./state-reader.ts";
import type { FingerprintRow, StateStore } from "./store.ts";
import { WINDOWS_TABLE, WindowLog } from "./windows.ts";
import { bodyOf, WITHHOLDING_PREFIX, type Withholding } from "./withholding.ts";

interface StateOptions extends ReaderOptions {
  readonly invocationId: string;
  readonly mask: Mask;
}

/** A change that is made in memory, and still has to be appended. */
export interface RecordDraft {
  readonly row: FingerprintRow;
  /** For a rollback. */
  undo(): void;
}

export class StateCache extends StateReader {
  declare readonly store: StateStore;
  readonly #mask: Mask;
  readonly #invocationId: string;
  #creating: Promise<unknown> = Promise.resolve();

  constructor(options: StateOptions) {
    super(options);
    this.#mask = options.mask;
    this.#invocationId = options.invocationId;
  }

  /** Workers take turns to make whorl's tables, as two at once would conflict. */
  #inTurn(create: () => Promise<void>): Promise<void> {
    const turn = this.#creating.then(create);
    this.#creating = turn.catch(() => {});
    return turn;
  }

  /** Makes the schema, its state table and its history, outside any transaction. */
  async prepare(session: Session, schema: Schema): Promise<void> {
    await this.load(session, [schema]);
    const isReady = (): boolean => this.stateOf(schema) === "read" && this.cached(schema)?.hasHistory === true;
    if (!isReady()) await this.#inTurn(async () => (isReady() ? undefined : this.#create(session, schema)));
  }

  async #create(session: Session, schema: Schema): Promise<void> {
    const cached = this.cached(schema);
    if (!cached) return;
    const isInUse = cached.state === "read";
    if (!isInUse) {
      await session.createSchema(schema);
      await this.store.ensure(session, cached.schema);
      cached.state = "read";
      await this.readRows(session, [cached]);
    }
    // A role that may make no table here can still record its audits.
    const createHistory = async (): Promise<void> => {
      await new HistoryStore(session, this.dialect, cached.schema).ensure();
      // Whoever builds here has been granted the state table, and must go on building.
      const named = (identifier: string): Relation => ({ ...cached.schema, identifier });
      if (isInUse) await session.grantLike?.(named(HISTORY_TABLE), named(STATE_TABLE));
    };
    if (!cached.hasHistory) await unlessRefused(createHistory(), StatementError);
    cached.hasHistory = true;
  }

  /** Makes the schema's table of windows, outside any transaction. */
  async prepareWindows(session: Session, relation: Relation): Promise<void> {
    if (this.entry(ownTableBeside(relation, WINDOWS_TABLE))) return;
    await this.#inTurn(() => new WindowLog(session, this.dialect, relation, "").ensure());
  }

  /** No other build can write these until this one ends, so their records need not be read again. */
  markLocked(relations: readonly Relation[]): void {
    for (const relation of relations) this.locked.add(this.dialect.key(relation));
  }

  /** Brings the schema's state table to today's format, if it is not. Call it outside any transaction. */
  async migrate(session: Session, schema: Schema): Promise<void> {
    const cached = this.cached(schema);
    if (!cached?.outdated) return;
    cached.outdated = false;
    for (const row of await migrateSchema(session, this.store, cached.schema)) cached.rows.set(row.relation, row);
  }

  /** Notes that this build made the relation, or dropped it. */
  place(relation: Relation, entry: CatalogEntry | undefined): void {
    this.written.set(this.dialect.key(relation), entry);
  }

  /** Every new row is made here, so every one names this run. */
  #nextRow(schema: Schema, key: string, content: RunRecord & { readonly node: string }, sql?: string): FingerprintRow {
    const cached = this.cached(schema);
    const { node, definition, dataVersion, ...rest } = content;
    const body = JSON.stringify({ ...rest, invocationId: this.#invocationId });
    const seq = (cached?.rows.get(key)?.seq ?? 0) + 1;
    const row = { schema: cached?.schema ?? schema, relation: key, seq, node, definition, dataVersion, body, sql };
    cached?.rows.set(key, row);
    return row;
  }

  /** The row to append for a run of a check or an asset; undefined where the last one says the same. */
  outcomeRow(
    home: Schema,
    run: { readonly node: Node; readonly definition: string; readonly version: string } & Pick<
      RunRecord,
      "doubts" | "cost"
    >,
    passed: boolean,
  ): FingerprintRow | undefined {
    const id = run.node.unique_id;
    const record = runRecordOf(run, passed, this.lastRun(home, run.node));
    return record && this.#nextRow(home, RUN_PREFIX + id, { ...record, node: id });
  }

  /** The row to append for an audit that has found bad rows among withheld ones. Without `withholding`, it ends the last. */
  withholdingRow(home: Schema, audit: string, withholding: Withholding | undefined): FingerprintRow {
    const content = { ...bodyOf(withholding), node: audit, definition: "", dataVersion: "" };
    return this.#nextRow(home, WITHHOLDING_PREFIX + audit, content);
  }

  /** Ends the record of a relation that has been dropped, so that it cannot speak for a later one of that name. */
  async erase(session: Session, relation: Relation): Promise<void> {
    const blank = { node: "", definition: "", dataVersion: "" };
    await this.store.append(session, [this.#nextRow(relation, this.rowKey(relation), blank)]);
  }

  /** Makes `given` the relation's record in memory. The caller appends the row, or undoes it. */
  draft(relation: Relation, given: BuildRecord, sql?: string): RecordDraft {
    const [entry, before] = [this.entry(relation), this.rowOf(relation)];
    const record = { ...given, invocationId: this.#invocationId };
    // Only what is kept to be shown is masked. All else is read back.
    const quoted = Object.entries(record.origins.quoted ?? {}).map(([name, text]) => [name, this.#mask(text)]);
    const origins = { ...record.origins, quoted: record.origins.quoted && Object.fromEntries(quoted) };
    const masked: BuildRecord = { ...record, origins };
    const row = this.#nextRow(relation, this.rowKey(relation), masked, sql && this.#mask(sql));
    this.records.set(row, record);
    if (record.stamp !== "") {
      this.statuses.set(record, "recorded");
      if (record.observation) this.observations.set(record, record.observation);
      this.knownTables.noteWritten(this.dialect.key(relation), record);
      this.place(relation, { relation, kind: record.kind, stamp: record.stamp });
    }
    const undo = (): void => {
      this.place(relation, entry);
      const rows = this.cached(relation)?.rows;
      if (before) rows?.set(row.relation, before);
      else rows?.delete(row.relation);
    };
    return { row, undo };
  }
}
