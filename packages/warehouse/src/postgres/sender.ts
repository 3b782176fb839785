// Sends a session's statements as if its staged tables were live, and notes what those of the project attach to a relation.
import type { Relation, ResultSet } from "@whorl/core";
import { HISTORY_TABLE, STATE_TABLE } from "../own-tables.ts";
import type { BaseSession } from "../shared/base-session.ts";
import { attributing } from "./attachments/attribution.ts";
import { mendKeys } from "./attachments/foreign-keys.ts";
import { mayMakeView } from "./attachments/hook-views.ts";
import { localName } from "./names.ts";
import { asIfLive } from "./promotion/as-if-live.ts";
import type { Pending } from "./promotion/pending.ts";
import { examine, type Statement } from "./statement.ts";

/** A write of whorl's own records, whose strings may hold anything. */
export const WRITES_STATE = new RegExp(`^(insert into|delete from) \\S*(${STATE_TABLE}|${HISTORY_TABLE})`);

export class Sender {
  /** The names of the relations that this session has replaced. */
  readonly rebuilt = new Set<string>();
  /** The tables that the open transaction has written, whose foreign keys may need mending. */
  written: Relation[] = [];
  /** Set while a statement of the project's runs. */
  #project: { readonly own: Relation | undefined } | undefined;

  constructor(
    private readonly session: BaseSession,
    private readonly pending: Pending,
  ) {}

  async queryForProject(sql: string, own: Relation | undefined): Promise<ResultSet> {
    const outer = this.#project;
    this.#project = { own };
    try {
      return await this.session.query(sql);
    } finally {
      this.#project = outer;
    }
  }

  /** Runs a statement of the project's, and notes what it attaches. */
  async #attributing(
    statement: Statement,
    own: Relation | undefined,
    run: () => Promise<ResultSet>,
  ): Promise<ResultSet> {
    const { connection, removals, swaps } = this.pending;
    const isStaged = (name: string): boolean =>
      swaps.some(({ replacement }) => localName(replacement.staging) === name);
    const [result, changed] = await attributing(
      {
        ...{ connection, removals, node: own, own: own && this.pending.holder(own) },
        atomically: (work) => this.session.atomically(work),
        isRebuilt: (relation) => this.rebuilt.has(localName(relation)) || isStaged(localName(relation)),
      },
      statement,
      run,
    );
    if (connection.inTransaction) this.written.push(...changed);
    else if (changed.length > 0) await mendKeys(connection, changed);
    return result;
  }

  /** Runs a statement of the project's, and notes the views that it makes on its node's relation. */
  #makingViews(statement: Statement, own: Relation | undefined, run: () => Promise<ResultSet>): Promise<ResultSet> {
    if (!own || !mayMakeView(statement)) return run();
    const { hookViews } = this.pending;
    const make = (): Promise<ResultSet> => hookViews.making(own, this.pending.holder(own), statement, run);
    return hookViews.namedIn(own, statement).length > 0 ? this.session.atomically(make) : make();
  }

  async send(sql: string, fetch: boolean): Promise<ResultSet> {
    const [pending, project] = [this.pending, this.#project];
    const send = (text: string): Promise<ResultSet> =>
      this.pending.connection.send(text, fetch, this.session.commented(text));
    if (!project && (pending.isEmpty || WRITES_STATE.test(sql))) return send(sql);
    const { ask } = this.pending.connection;
    const statement = await examine(ask, sql);
    const watch = async (text: string, run: () => Promise<ResultSet>): Promise<ResultSet> => {
      if (!project || !statement.mayAttach) return run();
      const sent = text === sql ? statement : await examine(ask, text);
      return this.#makingViews(sent, project.own, () => this.#attributing(sent, project.own, run));
    };
    return asIfLive(pending, statement, { send, watch });
  }
}
