// What is known of tables without a look at their rows. It outlasts a build, until something else writes the warehouse.
import type { Schema } from "@whorl/core";
import type { BuildRecord } from "@whorl/planner";
import type { TableVersion } from "@whorl/warehouse";
import type { FingerprintRow } from "./store.ts";

/** By relation key: the record that a built table matches, or the version of any other table. */
export type TableFacts = Readonly<Record<string, string | TableVersion>>;

/** By schema key, the latest rows of its state table. */
export type StateRows = ReadonlyMap<string, readonly FingerprintRow[]>;

function identityOf({ stamp, dataVersion, checksum }: BuildRecord): string {
  return `${stamp} ${dataVersion} ${checksum}`;
}

export class KnownTables {
  /** By key, the schemas whose state the build has read. */
  readonly stateSchemas = new Map<string, Schema>();
  readonly #facts: Map<string, string | TableVersion>;
  /** Counts the calls of `forget`. */
  #epoch = 0;

  /** `onLook` is told of each table whose rows have to be read. */
  constructor(
    facts: TableFacts = {},
    private readonly onLook?: (key: string) => void,
    private readonly stateRows?: StateRows,
  ) {
    this.#facts = new Map(Object.entries(facts));
  }

  get facts(): TableFacts {
    return Object.fromEntries(this.#facts);
  }

  /** The schema's state as the last build left it. It is given once, and only while nothing has been written. */
  takeState(key: string, schema: Schema): readonly FingerprintRow[] | undefined {
    const isCurrent = this.#epoch === 0 && !this.stateSchemas.has(key);
    this.stateSchemas.set(key, schema);
    return isCurrent ? this.stateRows?.get(key) : undefined;
  }

  matches(key: string, record: BuildRecord): boolean {
    return this.#facts.get(key) === identityOf(record);
  }

  /** For a table that this build has just written. */
  noteWritten(key: string, record: BuildRecord): void {
    this.#facts.set(key, identityOf(record));
  }

  /** Gives what `isIntact` finds. That is kept only if nothing was forgotten while it looked. */
  async compare(key: string, record: BuildRecord, isIntact: () => Promise<boolean>): Promise<boolean> {
    const epoch = this.#epoch;
    this.onLook?.(key);
    const answer = await isIntact();
    if (answer && epoch === this.#epoch) this.noteWritten(key, record);
    return answer;
  }

  async versionOf(key: string, measure: () => Promise<TableVersion>): Promise<TableVersion> {
    const [known, epoch] = [this.#facts.get(key), this.#epoch];
    if (typeof known === "object") return known;
    this.onLook?.(key);
    const version = await measure();
    if (epoch === this.#epoch) this.#facts.set(key, version);
    return version;
  }

  /** After these tables, or any at all, may have been written. */
  forget(keys?: readonly string[]): void {
    this.#epoch++;
    if (!keys) this.#facts.clear();
    for (const key of keys ?? []) this.#facts.delete(key);
  }
}
