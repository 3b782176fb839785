// Follows one build of a watch by its events, to tell what a save means for it.
import { isScript, type Node, type Project, resolvePath, TICK_MS } from "@whorl/core";
import type { CommandEvent } from "../call.ts";
import { isCodeFile } from "./file-kinds.ts";
import type { Save } from "./input-watcher.ts";
import { realPath } from "./inputs.ts";

/** The file that this node alone is made from, relative to the project. */
function ownFileOf(node: Node): string | undefined {
  if (isScript(node)) return node.script;
  if (node.resource_type === "source") return node.whorl.load?.path;
  const isBuilt = ["model", "seed", "snapshot"].includes(node.resource_type);
  return isBuilt && !/\.ya?ml$/i.test(node.whorl.file) ? node.whorl.file : undefined;
}

function nodesByFile({ dir, nodes }: Project): Map<string, string[]> {
  const [realDir, byFile] = [realPath(dir), new Map<string, string[]>()];
  for (const node of nodes.values()) {
    const file = ownFileOf(node);
    const path = file && resolvePath(realDir, file);
    if (path) byFile.set(path, [...(byFile.get(path) ?? []), node.unique_id]);
  }
  return byFile;
}

export class WatchedBuild {
  readonly startedAt: number = Date.now();
  readonly #stop = new AbortController();
  #project: Project | undefined;
  #nodesByFile: ReadonlyMap<string, readonly string[]> | undefined;
  #parsedAt = Number.POSITIVE_INFINITY;
  /** When the first node could start, and when the latest one finished. */
  #beganAt = Number.POSITIVE_INFINITY;
  #finishedAt = 0;
  /** Whether it has its result. It may still be writing its artifacts. */
  #hasEnded = false;
  readonly #running = new Set<string>();
  /** The nodes whose files have been saved since the parse. */
  readonly #saved = new Set<string>();
  /** After a save, the running nodes that it did not concern. The build stops once they have finished. */
  #spared: Set<string> | undefined;

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  /** Whether it came as far as running nodes. */
  get hasBegun(): boolean {
    return Number.isFinite(this.#beganAt);
  }

  readonly cancel = (): void => this.#stop.abort();

  hear(event: CommandEvent): void {
    if (event.kind === "loaded") this.#parsedAt = Date.now();
    if (event.kind === "selected") this.#project = event.project;
    if (event.kind === "began") this.#beganAt = Date.now();
    if (event.kind === "started") this.#started(event.node);
    if (event.kind === "finished") for (const { node } of [event.result, ...event.checks]) this.#finished(node);
    if (event.kind === "ended") this.end();
  }

  end(): void {
    this.#parsedAt = Math.min(this.#parsedAt, Date.now());
    this.#hasEnded = true;
  }

  /** A file that was saved during the parse may have been read while it was empty or missing, even if its bytes came back. */
  mayHaveMisread({ at }: Save): boolean {
    return at > this.startedAt && at < this.#parsedAt;
  }

  /** Any node or hook can write a data file. Code is a user's, unless an asset makes it. */
  mayHaveWritten({ path, at }: Save): boolean {
    // A file's time may lag behind the clock by a tick.
    const isDuring = at > this.#beganAt - TICK_MS.fine && !(this.#hasEnded && at > this.#finishedAt + 1);
    return isDuring && (!isCodeFile(path) || this.#isAsset(path));
  }

  /** Whether a node is made from this file: its SQL, its script, or its rows. */
  isNodeFile(path: string): boolean {
    return this.#nodesOf(path).length > 0;
  }

  /** Stops the build: at once if a running node is outdated, and else when those that are running have finished. */
  outdate(paths: readonly string[]): void {
    if (this.#hasEnded) return;
    const owners = paths.map((path) => this.#nodesOf(path));
    for (const id of owners.flat()) this.#saved.add(id);
    this.#spared ??= new Set(this.#running);
    // A macro, a property file or a new file may concern any node.
    const concernsAll = owners.some((ids) => ids.length === 0);
    if (concernsAll || this.#spared.size === 0 || this.#isOutdated(this.#running)) this.cancel();
  }

  #started(node: Node): void {
    this.#running.add(node.unique_id);
    if (this.#spared && this.#isOutdated([node.unique_id])) this.cancel();
  }

  #finished({ unique_id: id }: Node): void {
    this.#finishedAt = Date.now();
    this.#running.delete(id);
    if (this.#spared?.delete(id) && this.#spared.size === 0) this.cancel();
  }

  /** Whether one of these nodes was saved, or descends from one that was. */
  #isOutdated(ids: Iterable<string>): boolean {
    const lineage = new Set(ids);
    for (const id of lineage) {
      if (this.#saved.has(id)) return true;
      for (const parent of this.#project?.nodes.get(id)?.depends_on.nodes ?? []) lineage.add(parent);
    }
    return false;
  }

  #isAsset(path: string): boolean {
    const { dir = "", nodes } = this.#project ?? {};
    const makes = (node: Node): boolean =>
      isScript(node) && !!node.output && realPath(resolvePath(dir, node.output)) === path;
    return [...(nodes?.values() ?? [])].some(makes);
  }

  #nodesOf(path: string): readonly string[] {
    this.#nodesByFile ??= this.#project && nodesByFile(this.#project);
    return this.#nodesByFile?.get(path) ?? [];
  }
}
