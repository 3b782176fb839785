// logs/whorl.log: appended to in large pieces, and rotated once it is full.

import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDiskFull } from "@whorl/core";

const FLUSH_CHARACTERS = 64 * 1024;
const FLUSH_MS = 1000;

/** Holds its lines until `open` names the folder, which is known only once the project is read. */
export class LogFile {
  #path: string | undefined;
  #pending = "";
  #isFull = false;
  #timer: NodeJS.Timeout | undefined;

  /** A `maxBytes` of 0 never rotates. */
  open(dir: string, maxBytes: number): void {
    this.#path = join(dir, "whorl.log");
    this.#attempt((path) => {
      mkdirSync(dir, { recursive: true });
      const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
      if (maxBytes > 0 && size > maxBytes) renameSync(path, `${path}.1`);
    });
  }

  /** Its path, if a full disk has lost some of its lines. It writes those that are waiting first. */
  whereFull(): string | undefined {
    this.flush();
    return this.#isFull ? this.#path : undefined;
  }

  append(line: string): void {
    this.#pending += `${line}\n`;
    if (this.#pending.length > FLUSH_CHARACTERS) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), FLUSH_MS).unref();
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#attempt((path) => {
      const text = this.#pending;
      this.#pending = "";
      if (text) appendFileSync(path, text);
    });
  }

  #attempt(write: (path: string) => void): void {
    try {
      if (this.#path) write(this.#path);
    } catch (error) {
      // Neither stops a build. A read-only checkout is meant to have no log, but a full disk is reported at the end.
      this.#isFull ||= isDiskFull(error);
    }
  }
}
