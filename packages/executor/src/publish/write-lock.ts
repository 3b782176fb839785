// Keeps other builds from writing the same relations, on an engine that builds share. It is taken at the first write.
import type { Relation } from "@whorl/core";
import type { Session } from "@whorl/warehouse";
import type { Worker } from "../worker.ts";

export class WriteLock {
  /** Once it is held, the state of its relations is up to date. */
  isHeld = false;
  readonly #relations: readonly Relation[];
  readonly #session: Session | undefined;
  #taking: Promise<boolean> | undefined;
  #unlock: (() => Promise<void>) | undefined;

  /** A lock that outlasts one worker's turn needs a `session` of its own. */
  constructor(relations: readonly Relation[], session?: Session) {
    this.#relations = relations;
    this.#session = session;
  }

  /** Says whether another build has written its relations, or `inputs`, since their state was read. */
  take(worker: Worker, inputs: readonly Relation[]): Promise<boolean> {
    this.#taking ??= this.#take(worker, inputs);
    return this.#taking;
  }

  async #take({ survey: { state, versions }, session }: Worker, inputs: readonly Relation[]): Promise<boolean> {
    let wasContested = false;
    this.#unlock = await (this.#session ?? session).lock(this.#relations, () => {
      wasContested = true;
    });
    // Its holder may have died, and left writes that no record tells of.
    if (wasContested) for (const relation of this.#relations) state.doubt(relation);
    const touched = [...this.#relations, ...inputs];
    const hasMoved = (await state.refresh(session, touched)) || wasContested;
    if (hasMoved) versions.forget(touched);
    if (this.#session) state.markLocked(this.#relations);
    this.isHeld = true;
    return hasMoved;
  }

  async release(): Promise<void> {
    await this.#unlock?.();
    this.#unlock = undefined;
  }
}
