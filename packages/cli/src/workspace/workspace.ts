// A loaded project and all that a command does with one: select nodes, open the warehouse, make a request of the executor.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type ArtifactContext, writeManifest } from "@whorl/artifacts";
import type { Emit, Event, Hash, Invocation, NodeResult, Project, Relation, Renderer, ResourceType } from "@whorl/core";
import type { Request } from "@whorl/executor";
import { checkCursors, type History, selectNodes } from "@whorl/planner";
import type { LoadedProject } from "@whorl/project";
import type { Engine, Session } from "@whorl/warehouse";
import type { Context } from "../command.ts";
import { deferToState } from "./defer-to-state.ts";
import { deferToTarget } from "./defer-to-target.ts";
import { type SavedState, savedState } from "./history.ts";
import { loadOtherTarget, stateOfOtherTarget } from "./other-target.ts";
import type { Site } from "./site.ts";

/** What `build` acts on. Of sources, only managed ones have anything to run. */
export const BUILT_TYPES: readonly ResourceType[] = [
  ...(["source", "seed", "model", "snapshot", "test", "unit_test", "task", "asset"] as const),
  ...(["exposure", "saved_query", "function"] as const),
];

const WRITING_COMMANDS: readonly string[] = ["build", "plan", "run", "seed", "snapshot", "load"];

export interface SelectOptions {
  /** `BUILT_TYPES` when absent. */
  readonly types?: readonly ResourceType[];
  /** Taken only when `--resource-type` asks for them. */
  readonly optionalTypes?: readonly ResourceType[];
  /** Stands for `--select` and `--selector`. */
  readonly instead?: readonly string[];
}

export interface RequestOptions {
  readonly readOnly?: boolean;
  /** What counts as selected when refs are resolved, where that is more than what runs: a retry's first selection. */
  readonly own?: ReadonlySet<string>;
}

export class Workspace {
  readonly context: Context;
  readonly loaded: LoadedProject;
  readonly project: Project;
  readonly invocation: Invocation;
  readonly hash: Hash;
  /** For the artifacts that the command writes. */
  readonly origin: ArtifactContext;
  readonly site: Site;
  /** Whether a decision has rested on something that is neither a file that the parse read nor in the warehouse. */
  hasReadElsewhere = false;
  readonly #saved: SavedState;
  readonly #others = new Map<string, LoadedProject>();
  #state: History["state"] | undefined;
  #listener: ((event: Event) => boolean) | undefined;

  constructor(site: Site, loaded: LoadedProject) {
    this.site = site;
    this.context = site.context;
    this.loaded = loaded;
    this.project = loaded.project;
    this.invocation = site.invocation;
    this.hash = site.hash;
    this.origin = site.origin;
    this.context.printer.leaveOpen(loaded.isOpenSecret);
    this.#saved = savedState(this.project, this.invocation, this.emit, this.origin.dataMask);
  }

  readonly emit: Emit = (event) => {
    if (!this.#listener?.(event)) this.site.emit(event);
  };

  /** Shows each event to `listener` first, which says whether it has dealt with it. */
  listen(listener: (event: Event) => boolean): void {
    this.#listener = listener;
  }

  /** Makes ready what selection needs from the warehouse. */
  async open(): Promise<void> {
    this.#state = await stateOfOtherTarget(this);
  }

  otherTarget(name: string): LoadedProject {
    const other = this.#others.get(name) ?? loadOtherTarget(this, name);
    this.#others.set(name, other);
    this.context.printer.conceal(other.secrets);
    this.context.printer.leaveOpen(other.isOpenSecret);
    return other;
  }

  /** The unique ids that the command's flags select. */
  select({ types = BUILT_TYPES, optionalTypes, instead }: SelectOptions = {}): Set<string> {
    const history = { ...this.#saved, state: this.#state ?? this.#saved.state };
    return selectNodes({
      project: this.project,
      options: instead
        ? { ...this.invocation, select: instead, selector: undefined, indirectSelection: "eager" }
        : this.invocation,
      types,
      optionalTypes,
      history,
      exists: (path) => existsSync(join(this.project.dir, path)),
      emit: this.emit,
    });
  }

  /** Opened by the first call, whose `readOnly` counts, and closed with the workspace. */
  engine({ readOnly = false }: { readonly readOnly?: boolean } = {}): Promise<Engine> {
    return this.site.engine(readOnly);
  }

  async withSession<T>(work: (session: Session) => Promise<T>): Promise<T> {
    const session = await (await this.engine()).connect();
    try {
      return await work(session);
    } finally {
      await session.release();
    }
  }

  /** By unique id, the relations that stand in for nodes outside `own`. */
  async deferred(own: ReadonlySet<string>): Promise<ReadonlyMap<string, Relation>> {
    const { project, invocation } = this;
    const { defer, favorState, deferTo, deferSourcesTo, command } = invocation;
    const all = new Map<string, Relation>();
    const add = (relations: ReadonlyMap<string, Relation>): void => {
      for (const [id, relation] of relations) all.set(id, relation);
    };
    if (defer && deferTo === undefined) {
      add(
        await deferToState({
          project,
          saved: this.#saved.deferTo(),
          selected: own,
          favorState,
          engine: await this.engine(),
        }),
      );
    }
    for (const [target, sources] of [
      [deferTo, false],
      [deferSourcesTo, true],
    ] as const) {
      if (target === undefined) continue;
      const other = this.otherTarget(target).project;
      add(
        await deferToTarget(
          { project, other, selected: own, engine: await this.engine(), sources },
          WRITING_COMMANDS.includes(command),
        ),
      );
    }
    return all;
  }

  renderer(selected: Iterable<string>, deferred: ReadonlyMap<string, Relation> = new Map()): Renderer {
    const { invocationId, startedAt } = this.origin;
    return this.loaded.createRenderer({
      invocation: this.invocation,
      deferred,
      selected,
      invocationId,
      startedAt,
      emit: this.emit,
    });
  }

  async request(selected: ReadonlySet<string>, { readOnly, own = selected }: RequestOptions = {}): Promise<Request> {
    // A bad --state is reported before the warehouse is touched.
    if (this.invocation.defer && this.invocation.deferTo === undefined) this.#saved.deferTo();
    const nodes = [...selected].flatMap((id) => this.project.nodes.get(id) ?? []);
    for (const text of checkCursors(nodes, this.invocation))
      this.emit({ kind: "warning", name: "UnusedCursorFlag", text });
    const engine = await this.engine({ readOnly });
    return {
      project: this.project,
      invocation: this.invocation,
      invocationId: this.origin.invocationId,
      selected,
      engine,
      renderer: this.renderer(selected, await this.deferred(own)),
      cache: this.loaded.cache,
      hash: this.hash,
      emit: this.emit,
      mask: this.origin.dataMask.text,
      env: this.context.host.env,
      self: this.context.host.self,
      signal: this.site.signal,
      abort: this.site.abort,
      readElsewhere: () => {
        this.hasReadElsewhere = true;
      },
    };
  }

  get writesJson(): boolean {
    return this.context.args.boolean("write-json") !== false;
  }

  /** With the compiled SQL of `results`, and under `--manifest` their decisions. */
  writeManifest(results: readonly NodeResult[] = []): void {
    const decisions = this.context.args.boolean("manifest") ?? false;
    if (!this.writesJson && !decisions) return;
    writeManifest(this.origin, this.project, { results, decisions, cache: this.loaded.cache, hash: this.hash });
  }

  close(): void {
    for (const { cache } of this.#others.values()) cache.save();
  }
}
