// Locks for an engine that has none. A build creates a view that lists the relations it wants, and then looks for other builds' views.
// Of two builds that want one relation, at least the later sees the other's view, and withdraws its own to wait.
import { setTimeout as sleep } from "node:timers/promises";
import { type Relation, WhorlError } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import type { EngineOptions } from "../../engine.ts";
import { bySchema, type Placed, type SchemaShare } from "../placed.ts";
import { Held, waitForLock } from "../waiting.ts";
import { holderNow, isDead } from "./holder.ts";
import { Lease } from "./lease.ts";
import { type HeldView, isLockView, type LockStore, type LockView, lockViewsFor, readLockView } from "./lock-store.ts";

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
  /** How many relations this build has published. Those who wait for it are told, as a sign of progress. */
  published = 0;
  readonly #options: EngineOptions;
  readonly #dialect: Dialect;
  readonly #store: LockStore;
  readonly #leases = new Set<Lease>();
  /** When each renewal of another build's view was first read. */
  readonly #firstSeen = new Map<string, number>();

  constructor(dialect: Dialect, store: LockStore, options: EngineOptions) {
    this.#dialect = dialect;
    this.#store = store;
    this.#options = options;
  }

  /** Throws once another build could take a lock for a dead holder's. */
  check(): void {
    if (![...this.#leases].some((lease) => lease.hasLapsed)) return;
    throw new WhorlError("LOCK_LOST", "this build could not renew its lock, so another may have taken it", {
      hint: "Try again.",
      isTransient: true,
    });
  }

  #hashOf(relation: Relation): string {
    return this.#options.hash(this.#dialect.key(relation));
  }

  /** All are taken or none, so two builds cannot each hold what the other waits for. */
  lock(wanted: readonly Placed<Relation>[], onContest: () => void): Promise<TakenLock> {
    const schemas = bySchema(this.#dialect, wanted);
    const relations = new Map(wanted.map((relation) => [this.#hashOf(relation), relation]));
    const request = { schemas, relations, onContest };
    let hasWaited = false;
    return waitForLock(schemas.map((schema) => this.#dialect.schemaKey(schema)).join(", "), this.#options, async () => {
      if (hasWaited) {
        // A waiter only looks, since its own view would hold others up.
        const start = Date.now();
        const found = await this.#look(request, []);
        // The pause spares a busy engine. It is random, so that two waiters do not keep withdrawing for each other.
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
    const lease = new Lease(
      this.#store,
      () => ({ ...holderNow(this.#store.source), published: this.published }),
      views,
    );
    try {
      await lease.start();
      const found = await this.#look(request, views);
      if (found instanceof Held) return await lease.end().then(() => found);
      for (const view of found.abandoned) await this.#takeOver(request, view);
      // A dead holder's queries may have made a backup since the last listing.
      const ownRelations =
        found.abandoned.length > 0 ? await this.#store.ownRelationsIn(request.schemas) : found.ownRelations;
      this.#leases.add(lease);
      return { ownRelations, unlock: async () => void (this.#leases.delete(lease) && (await lease.end())) };
    } catch (error) {
      await lease.end();
      throw error;
    }
  }

  /** Reads the lock views other than `mine`. Gives the first live holder of a wanted relation, if there is one. */
  async #look({ schemas, relations, onContest }: LockRequest, mine: readonly LockView[]): Promise<Findings | Held> {
    const ownRelations = await this.#store.ownRelationsIn(schemas);
    const others = new Map(ownRelations.filter(isLockView).map((view) => [this.#dialect.key(view), view]));
    for (const { view } of mine) {
      if (others.delete(this.#dialect.key(view))) continue;
      throw new WhorlError(
        "LOCK_LOST",
        `the catalog does not list the lock ${this.#dialect.name(view)} that was just made`,
        {
          hint: `Let this user see the views in ${this.#dialect.schemaKey(view)}, and turn off any cache of the catalog's lists.`,
        },
      );
    }
    const abandoned: HeldView[] = [];
    for (const held of await Promise.all([...others.values()].map((view) => readLockView(this.#store, view)))) {
      if (!held) continue;
      others.delete(this.#dialect.key(held.view));
      // A view also covers itself, so that `prune` waits for its holder.
      const overlap = [...held.covers, this.#hashOf(held.view)].flatMap((hash) => relations.get(hash) ?? []);
      if (!overlap[0]) continue;
      onContest();
      if (this.#isDead(held)) abandoned.push(held);
      else return new Held(held.holder.name, this.#dialect.key(overlap[0]), held.holder.published);
    }
    if (others.size > 0) {
      // These could not be read. Unless they have been dropped since, they may cover anything.
      onContest();
      const listed = await this.#store.ownRelationsIn(schemas);
      if (listed.some((view) => others.has(this.#dialect.key(view)))) return new Held("another whorl");
    }
    return { ownRelations, abandoned };
  }

  #isDead({ view, holder }: HeldView): boolean {
    const renewal = `${this.#dialect.key(view)} ${holder.source} ${holder.renewedAt}`;
    const firstSeen = this.#firstSeen.get(renewal) ?? Date.now();
    this.#firstSeen.set(renewal, firstSeen);
    return isDead(holder, firstSeen);
  }

  /** Relations that are not wanted here get a view that has long lapsed, so their next holder also learns of the death. */
  async #takeOver({ relations }: LockRequest, dead: HeldView): Promise<void> {
    if (dead.holder.source !== this.#store.source) await this.#store.stopStatements(dead.holder);
    const rest = relations.has(this.#hashOf(dead.view)) ? [] : dead.covers.filter((hash) => !relations.has(hash));
    for (const view of lockViewsFor(dead.view, rest)) await this.#store.create(view, { ...dead.holder, renewedAt: 0 });
    await this.#store.drop(dead);
  }
}
