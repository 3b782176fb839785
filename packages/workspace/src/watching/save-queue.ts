// The saves that wait for a build. It keeps a build that writes one of the project's inputs from starting itself for ever.

/** An echo is a build that was started only by what the one before it may have written. More in a row are a loop. */
const MOST_ECHOES = 2;

export interface Taken {
  /** The files to build for. */
  readonly saved: readonly string[];
  /** The files that have just turned out to be written by the builds. */
  readonly outputs: readonly string[];
}

export class SaveQueue {
  /** By path, whether a build may have written the file. */
  readonly #waiting = new Map<string, boolean>();
  readonly #outputs = new Set<string>();
  #echoes = 0;
  #wake: (() => void) | undefined;

  add(path: string, mayBeOutput: boolean): void {
    if (!mayBeOutput) this.#outputs.delete(path);
    if (this.#outputs.has(path)) return;
    this.#waiting.set(path, mayBeOutput && this.#waiting.get(path) !== false);
    this.wake();
  }

  /** Whether there is a sign yet that the builds write this file. */
  isSuspect(path: string): boolean {
    return this.#echoes > 0 || this.#outputs.has(path);
  }

  get isEmpty(): boolean {
    return this.#waiting.size === 0;
  }

  /** Resolves at the next `add` or `wake`. */
  next(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  readonly wake = (): void => this.#wake?.();

  take(): Taken {
    const paths = [...this.#waiting.keys()].sort();
    const isEcho = [...this.#waiting.values()].every(Boolean);
    this.#echoes = isEcho ? this.#echoes + 1 : 0;
    this.#waiting.clear();
    if (this.#echoes <= MOST_ECHOES) return { saved: paths, outputs: [] };
    for (const path of paths) this.#outputs.add(path);
    return { saved: [], outputs: paths };
  }
}
