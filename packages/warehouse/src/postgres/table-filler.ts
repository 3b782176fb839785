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

  async make(relation: Relation, content: Content): Promise<Outcome> {
    const { kind, sql } = content;
    const name = postgres.name(relation);
    if (kind === "view") return { ...(await this.session.run(`create view ${name} as ${sql}`)), code: "CREATE VIEW" };
    let outcome: Outcome;
    if (kind === "materialized_view") {
      // Unlike `create`, `refresh` writes rows that every snapshot sees.
      await this.session.run(`create materialized view ${name} as ${sql}\nwith no data`);
      outcome = { ...(await this.session.run(`refresh materialized view ${name}`)), code: "CREATE MATERIALIZED VIEW" };
    } else outcome = await this.#makeTable(relation, content);
    await this.analyze(relation);
    return outcome;
  }

  /** A contract's foreign keys are left to the promotion, when the tables that they refer to have their new rows. */
  async #makeTable(relation: Relation, { sql, contract, config, isReplacement }: Content): Promise<Outcome> {
    const connection = this.pending.connection;
    const make = (table: string): Promise<Outcome> => {
      if (!contract) return this.session.run(`create ${table} ${postgres.name(relation)} as ${sql}`);
      const { definitions } = splitForeignKeys(contract.definitions, postgres.syntax);
      return this.session.createByContract(
        relation,
        sql,
        withStagedNames({ ...contract, definitions }, relation),
        table,
      );
    };
    // Promotion makes it a logged one, as it freezes the rows that the hooks have left.
    if (config?.unlogged === true || (isReplacement && hooksSeemToWrite(config))) return make("unlogged table");
    if (!isReplacement || !(await willNeedFreezing(connection))) return make("table");
    // Only the frozen rows then go to the write-ahead log.
    return this.session.atomically(async () => {
      const outcome = await make("unlogged table");
      await freeze(connection, localName(relation), true);
      return outcome;
    });
  }

  async analyze(relation: Relation): Promise<void> {
    await this.pending.connection.send(`analyze ${localName(relation)}; ${reporting(this.pending.connection)}`);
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
