// One connection: its transaction, its cancellation, and what happens when it is lost.
import { messageOf, type Outcome, type ResultSet, WhorlError } from "@whorl/core";
import { type Client, DatabaseError, type QueryArrayResult } from "pg";
import type { EngineOptions } from "../engine.ts";
import type { Ask } from "../shared/rows.ts";
import { throwIfCancelled } from "../shared/waiting.ts";
import { StatementError } from "../statement-error.ts";
import { dial, type ServerConnection, sendCancel } from "./dial.ts";
import type { Query } from "./prepared.ts";
import type { PostgresProfile } from "./profile.ts";
import { cellsOf, statementError, stateOf, type TextRow, type TypeNameCache, textRowsOf } from "./results.ts";

/** What the connections of one engine share. */
export interface Server {
  readonly profile: PostgresProfile;
  readonly options: EngineOptions;
  readonly types: TypeNameCache;
  /** By oid, the transaction whose rows in that table every snapshot sees. */
  readonly frozen: Map<string, string>;
  /** Other clients' transactions that have been waited for in vain. */
  readonly lasting: Set<string>;
  /** The server's processes that serve these connections and no others. */
  readonly pids: Set<number>;
  /** Whether the last attempt to connect failed. */
  isDown: boolean;
}

/** A server that is down is not waited for again by each node. */
async function reach(server: Server, settings: readonly string[]): Promise<ServerConnection> {
  const { profile, options, isDown } = server;
  const setup = [...profile.setup, ...settings];
  try {
    const line = await dial({ ...profile, setup, retries: isDown ? 0 : profile.retries }, options.signal);
    server.isDown = false;
    return line;
  } catch (error) {
    server.isDown = true;
    throw error;
  }
}

const ENDS_SESSION = /^(57P0|08|25P03)/;
const IN_FAILED_TRANSACTION = "25P02";
/** The planner overrates queries of the catalog, and would take seconds to compile them. It would also plan each six times. */
const PLAN_CHEAPLY = "set local jit = off; set local plan_cache_mode = force_generic_plan";
/** How long a cancelled statement may take to stop before its connection is cut. */
const CANCEL_GRACE_MS = 5000;

export class Connection {
  readonly server: Server;
  inTransaction = false;
  /** While the server keeps locks for this connection, a new one cannot stand in for it. */
  locks = 0;
  /** Whether the open transaction has taken a foreign key off. */
  hasLoosenedKeys = false;
  /** Called with what `run` sends. */
  report: ((sql: string) => void) | undefined;
  #line: ServerConnection;
  #lost: string | undefined;
  #busy = 0;
  /** Whether the server has yet to hear of the open transaction. Its `begin` goes with its first statement. */
  #isBeginDue = false;
  /** The `set` statements to repeat on a new connection. */
  readonly #settings: string[] = [];

  private constructor(server: Server, line: ServerConnection) {
    this.server = server;
    this.#line = line;
    this.#watch();
  }

  static async open(server: Server): Promise<Connection> {
    return new Connection(server, await reach(server, []));
  }

  get line(): ServerConnection {
    return this.#line;
  }

  #watch(): void {
    const { client, pooled, pid } = this.#line;
    if (!pooled) this.server.pids.add(pid);
    client.on("end", () => this.server.pids.delete(pid));
    client.on("error", (error) => {
      if (this.#line.client === client) this.#lost ??= error.message;
    });
  }

  get isIdle(): boolean {
    return this.#lost === undefined && this.#busy === 0 && !this.inTransaction;
  }

  get #hasBegun(): boolean {
    return this.inTransaction && !this.#isBeginDue;
  }

  get #isReplaceable(): boolean {
    return !this.inTransaction && this.locks === 0;
  }

  #lostError(): WhorlError {
    const { address } = this.server.profile;
    return new WhorlError("CONNECTION_LOST", `the connection to PostgreSQL at ${address} was lost: ${this.#lost}`, {
      hint: "Each table is as it was, or wholly built. Try again once the server is back.",
      isTransient: true,
    });
  }

  async #revive(): Promise<void> {
    throwIfCancelled(this.server.options.signal);
    if (!this.#isReplaceable) throw this.#lostError();
    await this.#line.client.end();
    this.#line = await reach(this.server, this.#settings);
    this.#lost = undefined;
    this.#watch();
  }

  /** Lends out the driver's client to send `sql`. */
  async use<T>(sql: string, work: (client: Client) => Promise<T>): Promise<T> {
    if (this.#isBeginDue) await this.#allResults("");
    return this.#use(sql, work, 0);
  }

  /** `sql` starts `offset` characters into what is sent. */
  async #use<T>(sql: string, work: (client: Client) => Promise<T>, offset: number): Promise<T> {
    const { signal } = this.server.options;
    throwIfCancelled(signal);
    if (this.#lost !== undefined) await this.#revive();
    this.#busy++;
    try {
      return await work(this.#line.client);
    } catch (error) {
      if (error instanceof DatabaseError && ENDS_SESSION.test(error.code ?? "")) this.#lost = error.message;
      throwIfCancelled(signal);
      if (this.#lost !== undefined) throw this.#lostError();
      throw error instanceof DatabaseError ? statementError(error, sql, offset) : error;
    } finally {
      this.#busy--;
    }
  }

  /** The results end with those of `sql`. Without `mayBegin`, it runs by itself if its transaction has sent nothing yet. */
  async #allResults(sql: string, mayBegin: boolean = true): Promise<QueryArrayResult[]> {
    const { readOnly } = this.server.options;
    const begins = mayBegin && this.#isBeginDue;
    // The level is set, since state that is read again under a lock must be the latest.
    const beginning = `begin isolation level read committed${readOnly ? " read only" : ""}; `;
    const guard = readOnly && !this.#hasBegun ? "set transaction read only; " : "";
    const before = begins ? beginning : guard;
    const send = (client: Client): Promise<QueryArrayResult> => client.query({ text: before + sql, rowMode: "array" });
    try {
      const results = [await this.#use(sql, send, before.length)].flat();
      if (begins) this.#isBeginDue = false;
      if (results.some(({ command }) => /^(DEALLOCATE|DISCARD)$/.test(command))) this.#line.prepared.forget();
      return results;
    } catch (error) {
      // After a syntax error not even `begin` has run. This leaves the same state after any error.
      if (begins) await this.tidy("rollback");
      throw error;
    }
  }

  async #results(sql: string): Promise<QueryArrayResult> {
    return (await this.#allResults(sql)).at(-1) as QueryArrayResult;
  }

  /** Several statements may go at once; the result is the last one's. `sent` is the statement with its comment. */
  async send(sql: string, fetch: boolean = false, sent: string = sql): Promise<ResultSet> {
    // Monitoring tools look for the comment at the start of what is sent.
    if (this.#isBeginDue && sent !== sql) await this.#allResults("");
    const { command, rowCount, fields, rows } = await this.#results(sent);
    if (/^(BEGIN|START)$/.test(command)) this.inTransaction = true;
    if (/^(re)?set\s/i.test(sql) && !this.inTransaction) this.#settings.push(sql);
    const columns = fetch ? await this.server.types.columns(fields, (text) => this.#results(text)) : [];
    return {
      code: command ?? "OK",
      rowsAffected: rowCount ?? undefined,
      columns,
      rows: fetch ? cellsOf(columns, rows) : [],
    };
  }

  /** Sends a statement and those that follow it in one round trip, and gives the outcome of the first. */
  async sendWith(sql: string, following: readonly string[]): Promise<Outcome> {
    const results = await this.#allResults([sql, ...following].join("\n;"));
    const { command, rowCount } = results.at(-1 - following.length) as QueryArrayResult;
    return { code: command, rowsAffected: rowCount ?? undefined };
  }

  async #repeatedIfLost<T>(read: () => Promise<T>): Promise<T> {
    try {
      return await read();
    } catch (error) {
      if (this.#lost === undefined || !this.#isReplaceable || !messageOf(error).includes(this.#lost)) throw error;
      return read();
    }
  }

  /** For whorl's own reads, which are safe to send again. */
  readonly ask: Ask = (sql) => this.#repeatedIfLost(() => this.send(sql, true));

  /** Several such reads in one round trip, each of which gives its rows. A refusal leaves the transaction usable. */
  askEach<Fields extends readonly string[]>(
    ...queries: { readonly [At in keyof Fields]: Query }
  ): Promise<{ [At in keyof Fields]: TextRow<Fields[At]>[] }> {
    return this.#repeatedIfLost(async () => {
      if (this.#lost !== undefined) await this.#revive();
      const { statements, confirm } = this.#line.prepared.batch(queries);
      // The savepoint takes the setting back too.
      const undo = ["rollback to _whorl_read", "release _whorl_read"];
      const [before, after] = this.#hasBegun ? [["savepoint _whorl_read"], undo] : [[], []];
      const sql = [...before, PLAN_CHEAPLY, ...statements, ...after].join(";\n");
      const results = await this.#allResults(sql, false).catch(async (error: unknown) => {
        if (after.length > 0 && stateOf(error) !== IN_FAILED_TRANSACTION) await this.tidy(after.join("; "));
        throw error;
      });
      confirm();
      const end = results.length - after.length;
      return results.slice(end - queries.length, end).map(textRowsOf) as {
        [At in keyof Fields]: TextRow<Fields[At]>[];
      };
    });
  }

  /** For one query whose only column is `json`. */
  async askJson<Row>(query: Query): Promise<Row[]> {
    const [rows] = await this.askEach<["json"]>(query);
    return rows.map(({ json }) => JSON.parse(json));
  }

  /** Reports the statements, and sends them in one round trip. */
  async run(...statements: string[]): Promise<void> {
    for (const sql of statements) this.report?.(sql);
    if (statements.length > 0) await this.send(statements.join(";\n"));
  }

  /** Gives a refusal instead of throwing it, with the work undone and the transaction still usable. */
  async attempt<T>(work: () => Promise<T>): Promise<T | StatementError> {
    const guarded = this.inTransaction;
    if (guarded) await this.send("savepoint _whorl_attempt");
    try {
      const result = await work();
      if (guarded) await this.send("release _whorl_attempt");
      return result;
    } catch (error) {
      if (!(error instanceof StatementError)) throw error;
      if (guarded) await this.send("rollback to _whorl_attempt; release _whorl_attempt");
      return error;
    }
  }

  async begin(): Promise<void> {
    if (this.inTransaction) return;
    throwIfCancelled(this.server.options.signal);
    if (this.#lost !== undefined) await this.#revive();
    this.inTransaction = true;
    this.#isBeginDue = true;
  }

  async commit(): Promise<void> {
    // `commit` alone would roll an aborted transaction back in silence.
    if (this.#hasBegun) await this.send("select; commit");
    this.#ended();
  }

  /** Gives the rows of a query that is the transaction's last statement, and takes no round trip of its own. */
  async commitAfter<Field extends string>(query: Query): Promise<TextRow<Field>[]> {
    const { statements, confirm } = this.#line.prepared.batch([query]);
    const results = await this.#allResults([PLAN_CHEAPLY, ...statements, "commit"].join(";\n"));
    confirm();
    this.#ended();
    return textRowsOf(results.at(-2) as QueryArrayResult);
  }

  async rollback(): Promise<void> {
    if (this.#hasBegun) await this.tidy("rollback");
    this.#ended();
  }

  #ended(): void {
    this.inTransaction = false;
    this.#isBeginDue = false;
    this.hasLoosenedKeys = false;
  }

  /** Gives up a transaction or a lock, even after Ctrl-C. If that fails, closing the connection has the same effect. */
  async tidy(sql: string): Promise<void> {
    if (this.#lost !== undefined) return;
    await this.#line.client.query(sql).catch((error: unknown) => {
      this.#lost ??= messageOf(error);
      return this.close();
    });
  }

  /** A request that arrives before the statement has started is lost, so it is repeated. */
  cancel(deadline: number = Date.now() + CANCEL_GRACE_MS): void {
    if (this.#busy === 0 || !this.server.options.signal.aborted) return;
    if (Date.now() > deadline) return void this.close();
    sendCancel(this.#line.client);
    setTimeout(() => this.cancel(deadline), 200).unref();
  }

  close(): Promise<void> {
    this.#lost ??= "it was closed";
    return this.#line.client.end();
  }
}
