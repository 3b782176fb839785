// What the open transaction has promoted, and holds back to its commit because readers would have to wait for it.
import type { Relation } from "@whorl/core";
import type { ViewQueries } from "../../engine.ts";
import { blocksReaders } from "../attachments/attachment.ts";
import { HookViews } from "../attachments/hook-views.ts";
import { Removals } from "../attachments/removals.ts";
import type { Connection } from "../connection.ts";
import { anyOutlasts, readersOf } from "../locks.ts";
import { localName } from "../names.ts";
import { dependentsOf } from "./dependents.ts";
import { exchange, type Redefinition } from "./exchange.ts";
import type { Outline } from "./outline.ts";
import { outgoing, refill } from "./refill.ts";
import { fitsAsItIs, type Replacement } from "./replacement.ts";
import { Swap } from "./swap.ts";

/** A reader that holds a table for longer than this many milliseconds is not waited for, where a refill would do. */
const READER_PATIENCE = 1000;

export class Pending {
  readonly removals: Removals;
  readonly hookViews: HookViews;
  swaps: Swap[] = [];
  redefinitions: Redefinition[] = [];
  /** Those that had to be made before their node's hooks were over. */
  #early: Swap[] = [];

  constructor(
    readonly connection: Connection,
    readonly alternatives: ViewQueries,
  ) {
    this.removals = new Removals(connection);
    this.hookViews = new HookViews(connection, alternatives);
  }

  get isEmpty(): boolean {
    return this.swaps.length + this.redefinitions.length + this.removals.waiting.length === 0;
  }

  /** The oids of the published relations that are waiting for other rows or another query. */
  get oids(): string[] {
    return [
      ...this.swaps.map(({ replacement }) => replacement.old.oid),
      ...this.redefinitions.map(({ view }) => view.oid),
    ];
  }

  swapOf(relation: Relation): Swap | undefined {
    return this.swaps.find(({ replacement }) => localName(replacement.target) === localName(relation));
  }

  #redefinitionOf(relation: Relation): Redefinition | undefined {
    return this.redefinitions.find(({ view }) => localName(view.relation) === localName(relation));
  }

  /** Where the relation's new rows are for now. */
  holder(relation: Relation): Relation {
    return this.swapOf(relation)?.replacement.staging ?? relation;
  }

  swap(replacement: Replacement): void {
    this.swaps.push(new Swap(replacement));
  }

  redefine(view: Outline, query: string): void {
    this.redefinitions.push({ view, query, isSealed: false });
  }

  /** Whether a refill could still take the swap's place, with no reader waiting for it. */
  #canRefill({ isBegun, replacement }: Swap): boolean {
    return !isBegun && fitsAsItIs(replacement) && !outgoing(replacement).some(blocksReaders);
  }

  async #refill(swap: Swap): Promise<void> {
    this.swaps = this.swaps.filter((each) => each !== swap);
    await refill(swap.replacement);
  }

  #hasLastingReader({ replacement }: Swap): Promise<boolean> {
    const { connection } = this;
    return anyOutlasts(connection, () => readersOf(connection, `relation = ${replacement.old.oid}`), READER_PATIENCE);
  }

  /** Settles on the swap, or else refills the table. */
  async decide(swap: Swap): Promise<void> {
    if (this.#canRefill(swap) && (await this.#hasLastingReader(swap))) await this.#refill(swap);
    else await swap.begin();
  }

  /** Call it once the relation's hooks are over. From then on, its holder is what will be published. */
  async settle(relation: Relation): Promise<void> {
    const swap = this.swapOf(relation);
    if (swap) await this.decide(swap);
    if (swap?.isBegun) await swap.finish();
  }

  /** Call it before the relation's stamp is taken. */
  async seal(relation: Relation): Promise<void> {
    await this.settle(relation);
    const isIts = ({ replacement }: Swap): boolean => localName(replacement.target) === localName(relation);
    for (const early of this.#early.filter(isIts)) await early.refreeze(relation);
    this.#early = this.#early.filter((each) => !isIts(each));
    const sealed = this.swapOf(relation) ?? this.#redefinitionOf(relation);
    if (sealed) sealed.isSealed = true;
  }

  /** Puts these under their own names now, for a statement that cannot be pointed elsewhere. */
  async publishEarly(oids: readonly string[]): Promise<void> {
    const isWanted = ({ replacement }: Swap): boolean => oids.includes(replacement.old.oid);
    for (const swap of this.swaps.filter(isWanted)) if (this.#canRefill(swap)) await this.#refill(swap);
    const wanted = this.oids.filter((oid) => oids.includes(oid));
    if (wanted.length === 0) return;
    const swaps = this.swaps.filter(isWanted);
    // A view's new query may read any of the others.
    const above = await dependentsOf(this.connection, wanted);
    const tables = swaps.filter(
      ({ replacement }) => replacement.old.kind === "table" && replacement.staged.kind === "table",
    );
    if (tables.length < wanted.length || above.some(({ oid }) => this.oids.includes(oid))) return this.publishAll();
    await this.#exchange(swaps, []);
  }

  /** Does so for one relation, if it is waiting. */
  async publish(relation: Relation): Promise<void> {
    const oid = this.swapOf(relation)?.replacement.old.oid ?? this.#redefinitionOf(relation)?.view.oid;
    if (oid) await this.publishEarly([oid]);
    await this.removals.flush([relation]);
  }

  async publishAll(): Promise<void> {
    for (const swap of this.swaps) await this.decide(swap);
    await this.#exchange(this.swaps, this.redefinitions.splice(0), true);
  }

  async #exchange(swaps: readonly Swap[], redefinitions: readonly Redefinition[], isAll = false): Promise<void> {
    this.swaps = this.swaps.filter((each) => !swaps.includes(each));
    const removals = isAll ? this.removals.take() : [];
    for (const swap of swaps) await swap.finish();
    await this.hookViews.drop(isAll ? undefined : swaps.map(({ replacement }) => replacement.target));
    await exchange(this.connection, this.alternatives, { swaps, redefinitions, removals });
    for (const swap of swaps.filter(({ isSealed }) => !isSealed)) this.#early.push(swap);
  }

  /** Call it before a statement that may write the rows of a table that was swapped early. */
  async watchEarly(): Promise<void> {
    for (const swap of this.#early) await swap.watchRows();
  }

  /** After a commit or a rollback. */
  clear(): void {
    [this.swaps, this.redefinitions, this.#early] = [[], [], []];
    this.removals.take();
    this.hookViews.clear();
  }
}
