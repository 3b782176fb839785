// Keeps what each node rendered to, under a key: a hash of the node, and of the macros, vars and refs that it used.
// While the key is the same, the planner can decide on the node without a render. What is in the warehouse is never kept here.
import { type Action, askedIn, type Node, type Reads } from "@whorl/core";
import type { Footprint } from "@whorl/planner";
import type { SurveyContext } from "./context.ts";

/** What a node's hooks read before it is written and after, and whether they change what names mean. */
export interface HookReads {
  readonly before: readonly Footprint[];
  readonly after: readonly Footprint[];
  readonly changesScope: boolean;
}

/** All that a decision to skip needs of a node's templates. */
export interface Template {
  /** The hash of its definition. */
  readonly definition: string;
  /** Absent for a node that is loaded. */
  readonly sql?: string;
  /** What its SQL reads, and the ids of all that it refs. */
  readonly footprints: readonly Footprint[];
  readonly refs: readonly string[];
  /** Absent where it has no hook or header. */
  readonly hooks?: HookReads;
  /** Whether it was rendered to change a table that keeps its history. */
  readonly incremental?: boolean;
}

/** A node that is skipped, and that took no render to decide on. */
export interface Clean {
  readonly node: Node;
  readonly action: Action;
  readonly sql?: string;
}

interface Keyed extends Template {
  readonly asked: readonly string[];
  readonly key: string;
}

export class NodeKeys {
  readonly #section: string;
  /** `--empty` and `--sample` render other SQL. */
  readonly #isOff: boolean;
  /** The kept keys that were found to be the same, each with the `more` that it holds. */
  readonly #confirmed = new Map<Keyed, string>();

  /** `settingsHash` is of the session's settings, which are part of every definition. */
  constructor(
    private readonly context: SurveyContext,
    private readonly settingsHash: string,
  ) {
    this.#section = `keys-${context.hash(context.project.target.name)}`;
    this.#isOff = context.invocation.empty || context.invocation.sample !== undefined || !context.invocation.cache;
  }

  /** Undefined unless the node's key is the one that was kept. `more` stands for whatever else its definition holds. */
  get(node: Node, more: string = ""): Template | undefined {
    const { cache, renderer } = this.context;
    const kept = this.#isOff ? undefined : cache.get<Keyed>(this.#section, node.unique_id);
    if (!kept || this.#confirmed.get(kept) === more) return kept;
    if (kept.key !== renderer.keyOf(node, kept.asked, this.settingsHash + more)) return undefined;
    this.#confirmed.set(kept, more);
    return kept;
  }

  /** `reads` are those of every render that went into the template. If one cannot be repeated, the node gets no key. */
  keep(node: Node, template: Template, reads: readonly Reads[], more: string = ""): void {
    const { cache, renderer } = this.context;
    const asked = askedIn(reads);
    if (this.#isOff || !asked) return;
    const key = renderer.keyOf(node, asked, this.settingsHash + more);
    const kept = cache.get<Keyed>(this.#section, node.unique_id);
    if (kept?.key === key && kept.incremental === template.incremental) return;
    cache.set<Keyed>(this.#section, node.unique_id, { ...template, asked, key });
  }
}
