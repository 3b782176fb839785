// Trino has no locks, but only one of two who create a view succeeds. A lock is such a view, whose comment names its holder.
import { setTimeout as sleep } from "node:timers/promises";
import { type Relation, scratchPrefix, WhorlError } from "@whorl/core";
import { trino } from "@whorl/dialects";
import type { EngineOptions } from "../engine.ts";
import { type Ask, texts } from "../shared/rows.ts";
import { Held, waitForLock } from "../shared/waiting.ts";
import { StatementError } from "../statement-error.ts";
import { lowered, type Placed } from "./catalog.ts";
import { Client } from "./client.ts";
import { type Holder, holderNow, isDead, LEASE_MS } from "./holder.ts";
import type { Transport } from "./transport.ts";

const RENEWAL_MS = LEASE_MS / 6;
/** A query that is killed as it commits may still do so. */
const SETTLING_MS = 3000;

interface Lease {
  renewedAt: number;
  renewal?: Promise<void>;
  readonly timer: NodeJS.Timeout;
}

/** One session's. */
export class Locks {
  readonly #options: EngineOptions;
  readonly #source: string;
  /** It is not cancelled, so that whether a lock was taken is always known, and Ctrl-C gives it back. */
  readonly #ask: Ask;
  readonly #leases = new Map<string, Lease>();
  readonly #firstSeen = new Map<string, number>();

  constructor(transport: Transport, options: EngineOptions) {
    const client = new Client(transport);
    this.#options = options;
    this.#source = transport.source;
    this.#ask = (sql) => client.send(sql, true);
  }

  #comment(): string {
    return trino.literal(JSON.stringify(holderNow(this.#source)));
  }

  #hasLapsed({ renewedAt }: Lease): boolean {
    return Date.now() - renewedAt > LEASE_MS - RENEWAL_MS;
  }

  /** Throws once another build could take a lock for a dead holder's. */
  check(): void {
    if (![...this.#leases.values()].some((lease) => this.#hasLapsed(lease))) return;
    throw new WhorlError("LOCK_LOST", "this build could not renew its lock, so another may have taken it", {
      hint: "Run `whorl retry`.",
    });
  }

  #keep(name: string, renewedAt: number): void {
    const renew = async (): Promise<void> => {
      const now = Date.now();
      if (this.#hasLapsed(lease)) return;
      await this.#ask(`comment on view ${name} is ${this.#comment()}`);
      lease.renewedAt = now;
    };
    const timer = setInterval(() => {
      lease.renewal = Promise.allSettled([lease.renewal, renew()]).then(() => {});
    }, RENEWAL_MS).unref();
    const lease: Lease = { renewedAt, timer };
    this.#leases.set(name, lease);
  }

  async #release(view: Relation): Promise<void> {
    const name = trino.name(view);
    const lease = this.#leases.get(name);
    clearInterval(lease?.timer);
    this.#leases.delete(name);
    // A late renewal would put this build's name on the next holder's lock.
    await lease?.renewal;
    // One that cannot be dropped lapses.
    if (lease && !this.#hasLapsed(lease)) await this.#ask(`drop view ${name}`).catch(() => {});
  }

  async #holderOf({ database, schema, identifier }: Placed<Relation>): Promise<Holder | undefined> {
    const [comment] = await texts(
      this.#ask,
      `select comment from system.metadata.table_comments
       where catalog_name = ${lowered(database)} and schema_name = ${lowered(schema)} and table_name = ${lowered(identifier)}`,
    );
    return comment ? JSON.parse(comment) : undefined;
  }

  async #take(view: Placed<Relation>, onContest: () => void, mayRace: boolean = true): Promise<Held | undefined> {
    const [name, now] = [trino.name(view), Date.now()];
    try {
      await this.#ask(`create view ${name} comment ${this.#comment()} as select true as locked`);
      return void this.#keep(name, now);
    } catch (error) {
      if (!(error instanceof StatementError)) throw error;
      onContest();
      const holder = await this.#holderOf(view);
      if (!holder && /already exists/i.test(error.message)) return new Held("another whorl");
      if (!holder) return mayRace ? this.#take(view, onContest, false) : Promise.reject(error);
      const renewal = `${name} ${holder.source} ${holder.renewedAt}`;
      if (!this.#firstSeen.has(renewal)) this.#firstSeen.set(renewal, now);
      if (!isDead(holder, this.#firstSeen.get(renewal) ?? now)) return new Held(holder.name);
      return (await this.#break(view, holder)) ?? this.#take(view, onContest);
    }
  }

  /** Of two builds that find a holder dead, the second must not drop the lock that the first has taken since. */
  async #break(view: Placed<Relation>, dead: Holder): Promise<Held | undefined> {
    const guard = { ...view, identifier: `${view.identifier}x` };
    const held = await this.#take(guard, () => {});
    if (held) return held;
    try {
      if ((await this.#holderOf(view))?.source !== dead.source) return undefined;
      await this.#stopQueries(dead);
      await this.#ask(`drop view if exists ${trino.name(view)}`);
      return undefined;
    } finally {
      await this.#release(guard);
    }
  }

  /** A dead client's queries run on, and would write after its successor has. */
  async #stopQueries({ source }: Holder): Promise<void> {
    const running = `select query_id from system.runtime.queries where source = ${trino.literal(source)} and state not in ('FINISHED', 'FAILED')`;
    const ids = await texts(this.#ask, running);
    for (const id of ids) {
      const kill = `call system.runtime.kill_query(query_id => ${trino.literal(id)}, message => 'its build has died')`;
      await this.#ask(kill).catch(async (error: unknown) => {
        if ((await texts(this.#ask, running)).includes(id)) throw error;
      });
    }
    if (ids.length > 0) await sleep(SETTLING_MS);
  }

  /** All are taken or none, so two builds cannot each hold what the other waits for. */
  async lock(relations: readonly Placed<Relation>[], onContest: () => void): Promise<() => Promise<void>> {
    const byKey = new Map(relations.map((relation) => [trino.key(relation), relation]));
    const views = [...byKey]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, relation]) => ({ ...relation, identifier: `${scratchPrefix(this.#options.hash, key)}lock` }));
    const release = async (): Promise<void> => void (await Promise.all(views.map((view) => this.#release(view))));
    const takeAll = async (): Promise<Held | undefined> => {
      for (const view of views) {
        const held = await this.#take(view, onContest);
        if (held) return release().then(() => held);
      }
      return undefined;
    };
    try {
      await waitForLock([...byKey.keys()].join(", "), this.#options, takeAll);
    } catch (error) {
      await release();
      throw error;
    }
    return release;
  }
}
