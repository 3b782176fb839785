// Runs statements by Trino's client protocol. The server keeps no session: the client carries it in headers.
import { setTimeout as sleep } from "node:timers/promises";
import { type Cell, type Column, messageOf, type ResultSet } from "@whorl/core";
import { throwIfCancelled } from "../shared/waiting.ts";
import { Cookies } from "./cookies.ts";
import { cellsOf, columnOf, errorNameOf, parsePage, statementError } from "./results.ts";
import type { Response, Transport } from "./transport.ts";

/** Refusals that come before a query has done anything. */
const NOT_BEGUN = /^(SERVER_STARTING_UP|QUERY_QUEUE_FULL)$/;
const CANCEL_MS = 5000;

/** Iceberg may turn down one of several appends at once, so a build makes its own in turn, and repeats one that loses to
 * another build. A row that gets in twice only costs a rebuild. */
const APPENDS_STATE = /^insert into \S+\."?_whorl_(fingerprints|windows|history)\b/;

function isPassing(sql: string, error: unknown): boolean {
  const name = errorNameOf(error);
  if (NOT_BEGUN.test(name)) return true;
  return (
    name !== "" && APPENDS_STATE.test(sql) && /commit|concurrent|metadata location/i.test(`${name} ${messageOf(error)}`)
  );
}

/** Session properties, with URL-encoded values. */
export type Properties = ReadonlyMap<string, string>;

export interface Sending {
  /** Aborting it cancels the query. */
  readonly signal?: AbortSignal;
  /** The statement with its query comment. */
  readonly sent?: string;
  /** In place of the session's. */
  readonly properties?: Properties;
}

export class Client {
  readonly #transport: Transport;
  readonly #beforeQuery: (() => void) | undefined;
  /** Each list's values are URL-encoded, as in the headers. */
  readonly #lists: Record<"session" | "role" | "prepared-statement", Map<string, string>>;
  #values: Record<string, string>;

  /** `beforeQuery` may throw, to keep a query from being sent. */
  constructor(transport: Transport, beforeQuery?: () => void) {
    const { properties, roles, catalog, schema } = transport.profile;
    this.#transport = transport;
    this.#beforeQuery = beforeQuery;
    this.#lists = { session: new Map(properties), role: new Map(roles), "prepared-statement": new Map() };
    this.#values = { catalog, schema };
  }

  get properties(): Properties {
    return this.#lists.session;
  }

  /** The session's properties, catalog, schema and path. */
  get settings(): Record<string, string> {
    return { ...Object.fromEntries(this.#lists.session), ...this.#values };
  }

  /** Gives a function that puts them back as they are now, and the roles too. */
  saveSettings(): () => void {
    const [session, role, values] = [[...this.#lists.session], [...this.#lists.role], { ...this.#values }];
    return () => {
      Object.assign(this.#lists, { session: new Map(session), role: new Map(role) });
      this.#values = { ...values };
    };
  }

  #headers(session: Properties = this.properties): Record<string, string> {
    const lists = Object.entries({ ...this.#lists, session }).map(([name, list]) => [
      name,
      [...list].map((pair) => pair.join("=")).join(","),
    ]);
    const all = [...lists, ...Object.entries(this.#values), ["source", this.#transport.source]];
    return Object.fromEntries(all.flatMap(([name, value]) => (value ? [[`x-trino-${name}`, value]] : [])));
  }

  #follow({ lists }: Response): void {
    const sent = (name: string): string[] => lists[`x-trino-${name}`] ?? [];
    const update = (list: Map<string, string>, added: string, removed: string = ""): void => {
      for (const pair of sent(added)) list.set(pair.slice(0, pair.indexOf("=")), pair.slice(pair.indexOf("=") + 1));
      for (const name of sent(removed)) list.delete(name);
    };
    update(this.#lists.session, "set-session", "clear-session");
    update(this.#lists.role, "set-role");
    update(this.#lists["prepared-statement"], "added-prepare", "deallocated-prepare");
    for (const name of ["catalog", "schema", "path"])
      for (const value of sent(`set-${name}`)) this.#values[name] = value;
  }

  /** Rows are left out unless `fetch` is set. */
  async send(sql: string, fetch: boolean, sending: Sending = {}): Promise<ResultSet> {
    const { signal, sent = sql } = sending;
    for (let tries = 0; ; tries++) {
      try {
        const query = (): Promise<ResultSet> => this.#query(sent, fetch, sending);
        const table = APPENDS_STATE.exec(sql)?.[0];
        return await (table ? this.#transport.inTurn(table, query) : query());
      } catch (error) {
        if (signal) throwIfCancelled(signal);
        if (tries >= this.#transport.profile.retries || !isPassing(sql, error)) throw error;
        await sleep((250 + 250 * Math.random()) * 2 ** tries, undefined, { signal }).catch(() => {});
      }
    }
  }

  async #query(sql: string, fetch: boolean, { signal, properties }: Sending): Promise<ResultSet> {
    this.#beforeQuery?.();
    const transport = this.#transport;
    // Another query may meanwhile be given the cookie of another coordinator.
    const cookies = new Cookies(transport.cookies);
    const rows: Cell[][] = [];
    let columns: Column[] | undefined;
    let outcome: { code?: string; rowsAffected?: number } = {};
    let next: URL | undefined;
    try {
      let response = await transport.send({
        method: "POST",
        url: transport.profile.url,
        headers: this.#headers(properties),
        body: sql,
        cookies,
        signal,
      });
      for (;;) {
        const page = parsePage(response.body);
        next = page.nextUri ? new URL(page.nextUri) : undefined;
        if (page.error) throw statementError(page.error, sql);
        this.#follow(response);
        columns ??= page.columns?.map(({ name, type }) => columnOf(name, type));
        if (fetch && columns) for (const row of page.data ?? []) rows.push(cellsOf(columns, row));
        outcome = { code: page.updateType ?? outcome.code, rowsAffected: page.updateCount ?? outcome.rowsAffected };
        if (!next) break;
        response = await transport.send({ method: "GET", url: next, cookies, signal });
      }
    } finally {
      // A query whose client has merely stopped asking runs on, and commits.
      if (next)
        await transport
          .send({ method: "DELETE", url: next, cookies, signal: AbortSignal.timeout(CANCEL_MS) })
          .catch(() => {});
    }
    const { code, rowsAffected } = outcome;
    return code ? { code, rowsAffected, columns: [], rows: [] } : { code: "OK", columns: columns ?? [], rows };
  }
}
