// Keeps a lock's views alive, and knows when it has failed to.
import type { Ask } from "../shared/rows.ts";
import { holderNow, LEASE_MS } from "./holder.ts";
import { createLockView, dropLockView, type LockView, renewLockView } from "./lock-views.ts";

const RENEWAL_MS = LEASE_MS / 6;

export class Lease {
  readonly #ask: Ask;
  readonly #source: string;
  readonly #views: readonly LockView[];
  #renewedAt = Date.now();
  #renewal: Promise<unknown> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(ask: Ask, source: string, views: readonly LockView[]) {
    this.#ask = ask;
    this.#source = source;
    this.#views = views;
  }

  /** True a little before another build may take the holder for dead, and from then on. */
  get hasLapsed(): boolean {
    return Date.now() - this.#renewedAt > LEASE_MS - RENEWAL_MS;
  }

  async #writeViews(write: typeof createLockView): Promise<void> {
    const holder = holderNow(this.#source);
    const results = await Promise.allSettled(this.#views.map((view) => write(this.#ask, view, holder)));
    for (const result of results) if (result.status === "rejected") throw result.reason;
    if (!this.hasLapsed) this.#renewedAt = holder.renewedAt;
  }

  async start(): Promise<void> {
    await this.#writeViews(createLockView);
    this.#timer = setInterval(() => {
      if (!this.hasLapsed) this.#renewal = Promise.allSettled([this.#renewal, this.#writeViews(renewLockView)]);
    }, RENEWAL_MS).unref();
  }

  /** A view that has lapsed, or cannot be dropped, is left for the next build to clear as a dead holder's. */
  async end(): Promise<void> {
    clearInterval(this.#timer);
    await this.#renewal;
    if (!this.hasLapsed) await Promise.allSettled(this.#views.map((view) => dropLockView(this.#ask, view)));
  }
}
