// `build --watch`: builds, and builds again after each save. Each build is an ordinary one, which decides what is stale
// and holds the warehouse only while it runs.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { findDotEnv, secretValues, type WhorlError, withDotEnv } from "@whorl/core";
import { ProjectMemory, readProjectSummary } from "@whorl/project";
import type { Call, CommandEvent, CommandResult } from "../call.ts";
import type { CommandOptions } from "../options.ts";
import { InputWatcher, type Save } from "../watching/input-watcher.ts";
import { findInputs, mayChangeInputs } from "../watching/inputs.ts";
import { SaveQueue } from "../watching/save-queue.ts";
import { checkWatchOptions, firstBuildFlags, laterOptions } from "../watching/watch-options.ts";
import { WatchedBuild } from "../watching/watched-build.ts";
import { type BuildReporting, build } from "./build.ts";

const PROJECT_FILE = "dbt_project.yml";

export type BuildOutcome =
  | { readonly kind: "built"; readonly result: CommandResult }
  /** What `build` threw, such as a mistake in the project. */
  | { readonly kind: "error"; readonly error: unknown }
  /** A save cancelled it, and another build follows. */
  | { readonly kind: "outdated" };

/** What the front end gives each build anew. */
export interface BuildListener extends Pick<Call, "invocationId" | "secrets" | "emit"> {
  ended(outcome: BuildOutcome): void;
}

export type WatchEvent =
  | { readonly kind: "waiting" }
  /** These flags have been applied, and later builds go without them. */
  | { readonly kind: "flags spent"; readonly flags: readonly string[] }
  /** The builds write these inputs, so a change of them during a build starts no other. */
  | { readonly kind: "outputs"; readonly paths: readonly string[] };

export interface WatchListener {
  /** `saved` has the absolute paths that the build is for, and none for the first. */
  starting(saved: readonly string[]): BuildListener;
  emit(event: WatchEvent): void;
}

/** Reads `.env` anew. The flags that it gave stay as they were when the watch began. */
async function buildWithDotEnv(call: Call, reporting: BuildReporting): Promise<CommandResult> {
  const { env } = withDotEnv(call.shellEnv ?? call.env, findDotEnv(call.cwd));
  call.secrets.add(secretValues(env));
  return build({ ...call, env }, reporting);
}

class Watch {
  readonly #queue = new SaveQueue();
  readonly #files = new InputWatcher({ saved: (saves) => this.#saved(saves), failed: (error) => this.#fail(error) });
  #options: CommandOptions;
  /** The running build, or else the last. */
  #build: WatchedBuild | undefined;
  #failure: WhorlError | undefined;

  constructor(
    private readonly call: Call,
    private readonly listener: WatchListener,
    private readonly reporting: BuildReporting,
  ) {
    this.#options = call.options;
  }

  async run(): Promise<void> {
    const { call } = this;
    call.signal.addEventListener("abort", this.#stop);
    try {
      for (let saved: readonly string[] = []; !this.#hasStopped; saved = await this.#nextSaves())
        await this.#round(saved);
    } finally {
      call.signal.removeEventListener("abort", this.#stop);
      await this.#files.close();
    }
    if (this.#failure) throw this.#failure;
  }

  /** Finding the inputs takes a while. Unless the project's folders may have moved, the result does not wait for that. */
  async #round(saved: readonly string[]): Promise<void> {
    const looksFirst = this.#files.isGuessing || saved.some((path) => basename(path) === PROJECT_FILE);
    if (looksFirst) await this.#files.follow(findInputs(this.call));
    if (this.#hasStopped) return;
    const { startedAt } = await this.#buildOnce(saved);
    if (!looksFirst && !this.#hasStopped && saved.some(mayChangeInputs))
      await this.#files.follow(findInputs(this.call), startedAt);
  }

  get #hasStopped(): boolean {
    return this.call.signal.aborted || this.#failure !== undefined;
  }

  readonly #stop = (): void => {
    this.#build?.cancel();
    this.#queue.wake();
  };

  #fail(error: WhorlError): void {
    this.#failure ??= error;
    this.#stop();
  }

  #saved(saves: readonly Save[]): void {
    const current = this.#build;
    const outdating: string[] = [];
    for (const save of saves.filter((each) => each.hasChanged || current?.mayHaveMisread(each))) {
      const mayBeOutput = current?.mayHaveWritten(save) ?? false;
      this.#queue.add(save.path, mayBeOutput);
      // A build must not cancel itself, but a seed or a source's file is far more often a user's than a build's.
      const isUsers = !mayBeOutput || (current?.isNodeFile(save.path) && !this.#queue.isSuspect(save.path));
      if (isUsers) outdating.push(save.path);
    }
    // What is to be done once must be neither left half done nor done twice.
    const mustFinish = firstBuildFlags(this.#options).length > 0;
    if (outdating.length > 0 && !mustFinish) current?.outdate(outdating);
  }

  /** Gives none once the watch has stopped. */
  async #nextSaves(): Promise<readonly string[]> {
    if (this.#queue.isEmpty && !this.#hasStopped) this.listener.emit({ kind: "waiting" });
    while (!this.#hasStopped) {
      if (this.#queue.isEmpty) await this.#queue.next();
      if (this.#hasStopped) break;
      await this.#files.settled();
      const { saved, outputs } = this.#queue.take();
      if (saved.length > 0) return saved;
      this.listener.emit({ kind: "outputs", paths: outputs });
      this.listener.emit({ kind: "waiting" });
    }
    return [];
  }

  async #buildOnce(saved: readonly string[]): Promise<WatchedBuild> {
    const listener = this.listener.starting(saved);
    const watched = new WatchedBuild();
    this.#build = watched;
    const outcome = await buildWithDotEnv(this.#callFor(watched, listener), this.reporting).then(
      (result): BuildOutcome => ({ kind: "built", result }),
      (error): BuildOutcome => ({ kind: "error", error }),
    );
    watched.end();
    listener.ended(this.#isOutdated(watched) ? { kind: "outdated" } : outcome);
    const flags = firstBuildFlags(this.#options);
    if (flags.length > 0 && watched.hasBegun && !this.#hasStopped) {
      this.#options = laterOptions(this.#options);
      this.listener.emit({ kind: "flags spent", flags });
    }
    return watched;
  }

  #isOutdated({ signal }: WatchedBuild): boolean {
    return signal.aborted && !this.#hasStopped;
  }

  #callFor(watched: WatchedBuild, listener: BuildListener): Call {
    const emit = (event: CommandEvent): void => {
      // The nodes that an outdated build leaves out are the next one's to report.
      const isLeftOut =
        event.kind === "ended" ||
        event.kind === "saved" ||
        (event.kind === "finished" && event.result.status === "skipped");
      if (!(isLeftOut && this.#isOutdated(watched))) listener.emit(event);
      watched.hear(event);
    };
    const { invocationId, secrets } = listener;
    return { ...this.call, options: this.#options, signal: watched.signal, invocationId, secrets, emit };
  }
}

/** Runs until the call's signal aborts. It throws only where there is no project, a flag is wrong, or files cannot be watched. */
export async function watch(call: Call, listener: WatchListener, reporting: BuildReporting = {}): Promise<void> {
  checkWatchOptions(call);
  // Throws what any command says of a folder without a project.
  if (!existsSync(join(call.options.projectDir, PROJECT_FILE))) readProjectSummary(call.options, call.env);
  await new Watch({ ...call, memory: new ProjectMemory() }, listener, reporting).run();
}
