// Gives a new relation its rows on PostgreSQL, from a query or by COPY, and analyzes it. It replaces nothing.
import type { Column, Outcome, Relation } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import type { Content, CsvFile, RowBatches } from "../engine.ts";
import type { BaseSession } from "../shared/base-session.ts";
import { splitForeignKeys } from "../shared/foreign-keys.ts";
import { copyFile, copyRows } from "./copy.ts";
import { localName } from "./names.ts";
import { freeze, hooksSeemToWrite, noteFrozen, willNeedFreezing } from "./old-snapshots.ts";
import { withStagedNames } from "./promotion/constraint-names.ts";
import type { Pending } from "./promotion/pending.ts";
import { reporting } from "./write-counts.ts";

export class TableFiller {
  /** The tables that have been analyzed since the last statement that could have written them. */
  readonly analyzed = new Set<string>();
  /** The work table that was just made empty, and is about to be filled. */
  empty: string | undefined;

  constructor(
    private readonly session: BaseSession,
    private readonly pending: Pending,
  ) {}

  /** `following` are whorl's own statements, to run once the relation is there. */
  async make(relation: Relation, content: Content, following: readonly string[] = []): Promise<Outcome> {
    const { kind, sql } = content;
    const name = postgres.name(relation);
    if (kind === "view")
      return { ...(await this.#run(`create view ${name} as ${sql}`, following)), code: "CREATE VIEW" };
    const last = [...this.#analyzing(relation), ...following];
    let outcome: Outcome;
    if (kind === "materialized_view") {
      // Unlike `create`, `refresh` writes rows that every snapshot sees.
      await this.session.run(`create materialized view ${name} as ${sql}\nwith no data`);
      outcome = { ...(await this.#run(`refresh materialized view ${name}`, last)), code: "CREATE MATERIALIZED VIEW" };
    } else outcome = await this.#makeTable(relation, content, last);
    this.analyzed.add(localName(relation));
    return outcome;
  }

  /** One round trip, unless the statement may have to be pointed at staged tables, or has a comment that must start or end it. */
  async #run(sql: string, following: readonly string[]): Promise<Outcome> {
    const { connection, isEmpty } = this.pending;
    if (!isEmpty || this.session.comment) return this.#then(this.session.run(sql), following);
    this.empty = undefined;
    this.session.onStatement?.(sql);
    return connection.sendWith(sql, following);
  }

  async #then(work: Promise<Outcome>, following: readonly string[]): Promise<Outcome> {
    const outcome = await work;
    if (following.length > 0) await this.pending.connection.send(following.join("; "));
    return outcome;
  }

  /** A contract's foreign keys are left to the promotion, when the tables that they refer to have their new rows. */
  async #makeTable(relation: Relation, content: Content, last: readonly string[]): Promise<Outcome> {
    const { sql, contract, config, isReplacement } = content;
    const connection = this.pending.connection;
    const make = (table: string, following: readonly string[]): Promise<Outcome> => {
      if (!contract) return this.#run(`create ${table} ${postgres.name(relation)} as ${sql}`, following);
      const { definitions } = splitForeignKeys(contract.definitions, postgres.syntax);
      const staged = withStagedNames({ ...contract, definitions }, relation);
      return this.#then(this.session.createByContract(relation, sql, staged, table), following);
    };
    // Promotion makes it a logged one, as it freezes the rows that the hooks have left.
    if (config?.unlogged === true || (isReplacement && hooksSeemToWrite(config))) return make("unlogged table", last);
    if (!isReplacement || !(await willNeedFreezing(connection))) return make("table", last);
    // Only the frozen rows then go to the write-ahead log.
    const freezing = this.session.atomically(async () => {
      const outcome = await make("unlogged table", []);
      await freeze(connection, localName(relation), true);
      return outcome;
    });
    return this.#then(freezing, last);
  }

  #analyzing(relation: Relation): string[] {
    return [`analyze ${localName(relation)}`, reporting(this.pending.connection)];
  }

  async analyze(relation: Relation): Promise<void> {
    await this.pending.connection.send(this.#analyzing(relation).join("; "));
    this.analyzed.add(localName(relation));
  }

  /** Rows that go into a new work table are frozen as they are written, so that a swap need not write them again. */
  async #load(
    relation: Relation,
    copy: (table: string, options: readonly string[]) => Promise<number>,
  ): Promise<number> {
    const table = this.pending.holder(relation);
    const [connection, name] = [this.pending.connection, localName(table)];
    const isEmpty = this.empty === name;
    this.empty = undefined;
    const frozen = async (): Promise<number> => {
      await connection.send(`truncate ${name}`);
      const count = await copy(name, ["freeze"]);
      await noteFrozen(connection, name);
      return count;
    };
    const count = await (isEmpty ? this.session.atomically(frozen) : copy(name, []));
    await this.analyze(table);
    return count;
  }

  #copying(table: string, columns: readonly Column[], options: readonly string[]): string {
    const names = columns.map(({ name }) => postgres.quote(name)).join(", ");
    const sql = `copy ${table} (${names}) from stdin${options.length > 0 ? ` (${options.join(", ")})` : ""}`;
    this.session.onStatement?.(sql);
    return sql;
  }

  insertRows(relation: Relation, columns: readonly Column[], batches: RowBatches): Promise<number> {
    return this.#load(relation, (table, options) =>
      copyRows(this.pending.connection, this.#copying(table, columns, options), batches),
    );
  }

  copyCsv(relation: Relation, columns: readonly Column[], { path, delimiter }: CsvFile): Promise<number> {
    const names = columns.map(({ name }) => postgres.quote(name)).join(", ");
    const format = `format csv, header, encoding 'utf8', delimiter ${postgres.literal(delimiter)}, force_null (${names})`;
    return this.#load(relation, (table, options) =>
      copyFile(this.pending.connection, this.#copying(table, columns, [format, ...options]), path),
    );
  }
}
