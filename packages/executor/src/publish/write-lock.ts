// Keeps other builds from writing the same relations, on an engine that builds share. It is taken at the first write.
import type { Relation } from "@whorl/core";
import { type Session, StatementError } from "@whorl/warehouse";
import type { Worker } from "../worker.ts";

interface LockOptions {
  /** The lock on the whole selection has a session of its own, since it is held until the build ends. */
  readonly session?: Session;
  /** The lock on the whole selection. It is taken in place of this one, unless the engine refuses it. */
  readonly wider?: WriteLock;
}

export class WriteLock {
  #taking: Promise<boolean> | undefined;
  #unlock: (() => Promise<void>) | undefined;
  #isHeld = false;

  constructor(
    private readonly relations: readonly Relation[],
    private readonly options: LockOptions,
  ) {}

  /** Once it is held, the state of its relations is up to date. */
  get isHeld(): boolean {
    return this.#isHeld || this.options.wider?.isHeld === true;
  }

  /** Says whether another build has written its relations, or `inputs`, since their state was read. */
  async take(worker: Worker, inputs: readonly Relation[]): Promise<boolean> {
    const { wider } = this.options;
    const wasWritten = await wider?.take(worker, inputs).catch(async (error: unknown) => {
      // One node in a database that takes no lock must not fail the others.
      if (!(error instanceof StatementError)) throw error;
      // If it failed after locking, this lock would wait for it.
      await wider.release();
    });
    if (typeof wasWritten === "boolean") return wasWritten;
    this.#taking ??= this.#take(worker, inputs);
    return this.#taking;
  }

  async #take({ survey: { state, versions }, session }: Worker, inputs: readonly Relation[]): Promise<boolean> {
    let wasContested = false;
    this.#unlock = await (this.options.session ?? session).lock(this.relations, () => {
      wasContested = true;
    });
    // The last holder may have died, and left writes that no record tells of.
    if (wasContested) for (const relation of this.relations) state.invalidate(relation);
    const touched = [...this.relations, ...inputs];
    const wasWritten = (await state.refresh(session, touched)) || wasContested;
    if (wasWritten) versions.forget(touched);
    if (this.options.session) state.markLocked(this.relations);
    this.#isHeld = true;
    return wasWritten;
  }

  async release(): Promise<void> {
    await this.#unlock?.();
  }
}
