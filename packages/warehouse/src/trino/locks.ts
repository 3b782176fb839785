// Trino has no locks. A build creates a view that lists the relations it wants, and then looks for other builds' views.
// Of two builds that want one relation, at least the later sees the other's view, and withdraws its own to wait.
import { setTimeout as sleep } from "node:timers/promises";
import { type Relation, WhorlError } from "@whorl/core";
import { trino } from "@whorl/dialects";
import type { EngineOptions } from "../engine.ts";
import { type Ask, texts } from "../shared/rows.ts";
import { Held, waitForLock } from "../shared/waiting.ts";
import { type Placed, type SchemaShare, schemasOf } from "./catalog.ts";
import { Client } from "./client.ts";
import { type Holder, isDead } from "./holder.ts";
import { Lease } from "./lease.ts";
import {
  createLockView,
  dropLockView,
  type HeldView,
  isLockView,
  type LockView,
  lockViewsFor,
  ownRelationsIn,
  readLockView,
} from "./lock-views.ts";
import type { Transport } from "./transport.ts";

/** A query that is killed as it commits may still do so. */
const SETTLING_MS = 3000;
const LONGEST_PAUSE_MS = 3000;

interface LockRequest {
  readonly schemas: readonly SchemaShare[];
  /** By the hash of their key. */
  readonly relations: ReadonlyMap<string, Relation>;
  readonly onContest: () => void;
}

interface Findings {
  readonly ownRelations: readonly Relation[];
  /** The views of dead holders that cover a wanted relation. */
  readonly abandoned: readonly HeldView[];
}

export interface TakenLock {
  /** whorl's own relations in the locked schemas, as listed under the lock. */
  readonly ownRelations: readonly Relation[];
  unlock(): Promise<void>;
}

/** The locks of all of an engine's sessions. */
export class Locks {
  readonly #options: EngineOptions;
  readonly #source: string;
  /** It is not cancelled, so that whether a lock was taken is always known, and Ctrl-C gives it back. */
  readonly #ask: Ask;
  readonly #leases = new Set<Lease>();
  /** When each renewal of another build's view was first read. */
  readonly #firstSeen = new Map<string, number>();

  constructor(transport: Transport, options: EngineOptions) {
    const client = new Client(transport);
    this.#options = options;
    this.#source = transport.source;
    this.#ask = (sql) => client.send(sql, true);
  }

  /** Throws once another build could take a lock for a dead holder's. */
  check(): void {
    if (![...this.#leases].some((lease) => lease.hasLapsed)) return;
    throw new WhorlError("LOCK_LOST", "this build could not renew its lock, so another may have taken it", {
      hint: "Run `whorl retry`.",
    });
  }

  #hashOf(relation: Relation): string {
    return this.#options.hash(trino.key(relation));
  }

  /** All are taken or none, so two builds cannot each hold what the other waits for. */
  lock(wanted: readonly Placed<Relation>[], onContest: () => void): Promise<TakenLock> {
    const schemas = schemasOf(wanted);
    const relations = new Map(wanted.map((relation) => [this.#hashOf(relation), relation]));
    const request = { schemas, relations, onContest };
    let hasWaited = false;
    return waitForLock(schemas.map((schema) => trino.schemaKey(schema)).join(", "), this.#options, async () => {
      if (hasWaited) {
        // A waiter only looks, since its own view would hold others up.
        const start = Date.now();
        const found = await this.#look(request, []);
        // The pause spares a busy cluster. It is random, so that two waiters do not keep withdrawing for each other.
        await sleep(Math.random() * Math.min(4 * (Date.now() - start), LONGEST_PAUSE_MS));
        if (found instanceof Held) return found;
      }
      hasWaited = true;
      return this.#tryLock(request);
    });
  }

  async #tryLock(request: LockRequest): Promise<TakenLock | Held> {
    const views = request.schemas.flatMap((schema) => {
      const hashes = schema.relations.map((relation) => this.#hashOf(relation));
      return lockViewsFor(schema, hashes);
    });
    const lease = new Lease(this.#ask, this.#source, views);
    try {
      await lease.start();
      const found = await this.#look(request, views);
      if (found instanceof Held) return await lease.end().then(() => found);
      for (const view of found.abandoned) await this.#takeOver(request, view);
      // A dead holder's queries may have made a backup since the last listing.
      const ownRelations =
        found.abandoned.length > 0 ? await ownRelationsIn(this.#ask, request.schemas) : found.ownRelations;
      this.#leases.add(lease);
      return { ownRelations, unlock: async () => void (this.#leases.delete(lease) && (await lease.end())) };
    } catch (error) {
      await lease.end();
      throw error;
    }
  }

  /** Reads the lock views other than `mine`. Gives the first live holder of a wanted relation, if there is one. */
  async #look({ schemas, relations, onContest }: LockRequest, mine: readonly LockView[]): Promise<Findings | Held> {
    const ownRelations = await ownRelationsIn(this.#ask, schemas);
    const others = new Map(ownRelations.filter(isLockView).map((view) => [trino.key(view), view]));
    for (const { view } of mine) {
      if (others.delete(trino.key(view))) continue;
      throw new WhorlError("LOCK_LOST", `the catalog does not list the lock ${trino.name(view)} that was just made`, {
        hint: `Let this user see the views in ${trino.schemaKey(view)}, and turn off any cache of the catalog's lists.`,
      });
    }
    const abandoned: HeldView[] = [];
    for (const held of await Promise.all([...others.values()].map((view) => readLockView(this.#ask, view)))) {
      if (!held) continue;
      others.delete(trino.key(held.view));
      // A view also covers itself, so that `prune` waits for its holder.
      const overlap = [...held.covers, this.#hashOf(held.view)].flatMap((hash) => relations.get(hash) ?? []);
      if (!overlap[0]) continue;
      onContest();
      if (this.#isDead(held)) abandoned.push(held);
      else return new Held(held.holder.name, trino.key(overlap[0]));
    }
    if (others.size > 0) {
      // These could not be read. Unless they have been dropped since, they may cover anything.
      onContest();
      const listed = await ownRelationsIn(this.#ask, schemas);
      if (listed.some((view) => others.has(trino.key(view)))) return new Held("another whorl");
    }
    return { ownRelations, abandoned };
  }

  #isDead({ view, holder }: HeldView): boolean {
    const renewal = `${trino.key(view)} ${holder.source} ${holder.renewedAt}`;
    const firstSeen = this.#firstSeen.get(renewal) ?? Date.now();
    this.#firstSeen.set(renewal, firstSeen);
    return isDead(holder, firstSeen);
  }

  /** Relations that are not wanted here get a view that has long lapsed, so their next holder also learns of the death. */
  async #takeOver({ relations }: LockRequest, dead: HeldView): Promise<void> {
    if (dead.holder.source !== this.#source) await this.#stopQueries(dead.holder);
    const rest = relations.has(this.#hashOf(dead.view)) ? [] : dead.covers.filter((hash) => !relations.has(hash));
    for (const view of lockViewsFor(dead.view, rest))
      await createLockView(this.#ask, view, { ...dead.holder, renewedAt: 0 });
    await dropLockView(this.#ask, dead);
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
}
