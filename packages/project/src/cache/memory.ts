// What the commands of one process hand on to each other, so that each need not read the cache's files again.
import { stampOfFile } from "@whorl/core";

export class ProjectMemory {
  /** By path. */
  readonly #files = new Map<string, { readonly stamp: string | undefined; readonly content: unknown }>();

  /** What `keep` was given, unless the file has been written or removed since. */
  get<T>(path: string): T | undefined {
    const kept = this.#files.get(path);
    return kept && kept.stamp === stampOfFile(path)?.text ? (kept.content as T) : undefined;
  }

  keep(path: string, content: unknown): void {
    this.#files.set(path, { stamp: stampOfFile(path)?.text, content });
  }
}
