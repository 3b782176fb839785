// Undoes what a hook has set for the whole database: most of DuckDB's settings are shared by all connections.
import { duckdb } from "@whorl/dialects";
import { type Ask, records } from "../shared/rows.ts";

type Values = ReadonlyMap<string, string>;

export class GlobalSettings {
  /** On a connection that sets nothing for itself. */
  readonly #ask: Ask;
  /** The setting statements of each session that is in use. */
  readonly #statements = new Map<object, string>();
  #before: Promise<Values> | undefined;

  constructor(ask: Ask) {
    this.#ask = ask;
  }

  async #read(): Promise<Values> {
    const rows = await records<"name" | "value">(this.#ask, "select name, value from duckdb_settings()");
    return new Map(rows.map(({ name, value }) => [name, value]));
  }

  /** Call it before the session runs the statement. */
  async note(session: object, sql: string): Promise<void> {
    this.#statements.set(session, `${this.#statements.get(session) ?? ""}\n${sql.toLowerCase()}`);
    this.#before ??= this.#read();
    await this.#before;
  }

  /** The session is given back: what it set is undone, or else kept for good. */
  async settle(session: object, undo: boolean): Promise<void> {
    if (!this.#statements.delete(session)) return;
    const before = await this.#before;
    if (undo) {
      for (const [name, value] of await this.#read()) {
        const old = before?.get(name);
        const isInUse = [...this.#statements.values()].some((sql) => sql.includes(name.toLowerCase()));
        if (old === undefined || old === value || isInUse) continue;
        // A few settings, such as `enable_external_access`, can never be turned back.
        await this.#ask(old === "" ? `reset global ${name}` : `set global ${name} = ${duckdb.literal(old)}`).catch(
          () => {},
        );
      }
    } else if (this.#statements.size === 0) this.#before = undefined;
  }
}
