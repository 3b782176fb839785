// What one command works with: the project as its files are now, its invocation, its warehouse and its events.
import { type ArtifactContext, writeManifest, writeProjectFiles } from "@whorl/artifacts";
import {
  badUsage,
  type Emit,
  type Event,
  type Hash,
  type Invocation,
  loadHash,
  type Node,
  type NodeResult,
  nodesIn,
  type Project,
  type Relation,
  type Renderer,
  secretsInVars,
} from "@whorl/core";
import { isSince112, type LoadedProject, loadProject, type OpenedProject, readProjectSettings } from "@whorl/project";
import type { Engine } from "@whorl/warehouse";
import type { Call } from "./call.ts";
import { invocationOf, parseOptionsOf } from "./options.ts";
import { Warehouse } from "./warehouse.ts";
import { WarningFilter } from "./warnings/filter.ts";

export class Workspace {
  /** dbt_project.yml and the profile. The nodes are parsed only by `load`, or when `project` is first read. */
  readonly settings: OpenedProject;
  readonly invocation: Invocation;
  /** Where the command writes its artifacts, what they say of it, and how they are masked. */
  readonly artifacts: ArtifactContext;
  readonly warehouse: Warehouse;
  readonly #warnings: WarningFilter;
  readonly #otherTargets = new Map<string, LoadedProject>();
  #loaded: LoadedProject | undefined;
  /** Events wait until the project is known to have no errors, so that a broken one reports only its errors. */
  #heldEvents: Event[] | undefined = [];

  constructor(
    readonly call: Call,
    readonly hash: Hash,
    startedAt: number,
  ) {
    const { options, cwd, env, secrets, invocationId, memory } = call;
    secrets.add(secretsInVars(options.vars, env));
    this.settings = readProjectSettings(parseOptionsOf(options), { env, hash, memory, emit: this.emit });
    secrets.add(this.settings.secrets);
    const { summary, profile, target } = this.settings;
    this.invocation = invocationOf(options, summary.flags, cwd);
    const { fullRefresh, lockTimeout } = this.invocation;
    this.#warnings = new WarningFilter(call, summary.flags);
    const { mask, dataMask } = secrets;
    const snapshotFolders = isSince112(summary.dbtVersion);
    this.artifacts = { dir: summary.targetPath, invocationId, startedAt, env, mask, dataMask, snapshotFolders };
    this.warehouse = new Warehouse({
      ...call,
      target,
      profile,
      projectDir: summary.dir,
      profilesDir: options.profilesDir,
      fullRefresh,
      lockTimeout,
      hash,
      emit: this.#warnings.send,
    });
  }

  readonly emit: Emit = (event) => {
    if (this.#heldEvents) this.#heldEvents.push(event);
    else this.#warnings.send(event);
  };

  /** Sends the events that were held back. Every warning among them that is set to be an error is thrown. */
  #releaseEvents(): void {
    const events = this.#heldEvents ?? [];
    this.call.emit({ kind: "loaded", logPath: this.settings.summary.logPath, project: this.project });
    this.#heldEvents = undefined;
    this.#warnings.start([...this.settings.summary.warnings, ...this.settings.warnings, ...events]);
  }

  /** Parses the project, at the first call. Throws all of its errors at once. */
  load(): LoadedProject {
    if (this.#loaded) return this.#loaded;
    this.#loaded = this.settings.load();
    this.call.secrets.leaveOpen(this.#loaded.isOpenSecret);
    this.#releaseEvents();
    return this.#loaded;
  }

  get project(): Project {
    return this.load().project;
  }

  nodes(ids: Iterable<string>): Node[] {
    return nodesIn(this.project, ids);
  }

  /** The project as another target has it. That needs none of the target's secrets, and repeats no warning. */
  otherTarget(target: string): LoadedProject {
    if (target === this.settings.target.name) {
      const message = `'${target}' is the active target, so it cannot be deferred to, compared with or cloned.`;
      throw badUsage(message, "Name another one, or change --target.");
    }
    const { env, memory } = this.call;
    const context = { env, memory, hash: this.hash, emit: (): void => {}, withoutSecrets: true };
    const other = this.#otherTargets.get(target) ?? loadProject({ ...this.invocation, target }, context);
    this.#otherTargets.set(target, other);
    this.call.secrets.add(other.secrets);
    this.call.secrets.leaveOpen(other.isOpenSecret);
    return other;
  }

  engine(options?: { readonly readOnly?: boolean }): Promise<Engine> {
    return this.warehouse.engine(options);
  }

  renderer(selected: Iterable<string>, deferred: ReadonlyMap<string, Relation> = new Map()): Renderer {
    const { invocationId, startedAt } = this.artifacts;
    const { invocation, emit } = this;
    return this.load().createRenderer({ invocation, deferred, selected, invocationId, startedAt, emit });
  }

  warnNothingToDo(): void {
    const text = `Nothing to do: no node that '${this.invocation.command}' acts on is selected.`;
    this.emit({ kind: "warning", name: "NothingToDo", text });
  }

  get writesJson(): boolean {
    return this.call.options.writeJson !== false;
  }

  /** With the compiled SQL of `results`, and under `--manifest` their decisions. */
  writeManifest(results: readonly NodeResult[] = []): void {
    const decisions = this.call.options.manifest ?? false;
    if (!this.writesJson && !decisions) return;
    writeManifest(this.artifacts, this.project, { results, decisions, cache: this.settings.cache, hash: this.hash });
    if (this.writesJson) writeProjectFiles(this.artifacts, this.project, this.settings.cache);
  }

  async close(): Promise<void> {
    try {
      this.#warnings.summarise();
      for (const { cache } of [...this.#otherTargets.values(), this.settings]) cache.save();
    } finally {
      await this.warehouse.close();
    }
  }
}

/** Afterwards it saves the caches and releases the warehouse, whatever `work` did. */
export async function withWorkspace<T>(call: Call, work: (ws: Workspace) => T | Promise<T>): Promise<T> {
  const startedAt = Date.now();
  const ws = new Workspace(call, await loadHash(), startedAt);
  try {
    return await work(ws);
  } finally {
    await ws.close();
  }
}

/** Makes a command of a function that needs a workspace. */
export function command<Params extends unknown[], T>(work: (ws: Workspace, ...params: Params) => T | Promise<T>) {
  return (call: Call, ...params: Params): Promise<T> => withWorkspace(call, (ws) => work(ws, ...params));
}
