// Keeps a script's output on disk until its types are known. The file has no name, so it goes when the process does.
import { randomUUID } from "node:crypto";
import { closeSync, mkdirSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { messageOf, WhorlError } from "@whorl/core";

const CHUNK_BYTES = 64 * 1024;

export class Spool {
  readonly #dir: string;
  readonly #descriptor: number;

  constructor(dir: string) {
    const path = join(dir, `rows-${randomUUID()}`);
    this.#dir = dir;
    this.#descriptor = this.#writing(() => {
      mkdirSync(dir, { recursive: true });
      const descriptor = openSync(path, "wx+", 0o600);
      unlinkSync(path);
      return descriptor;
    });
  }

  #writing<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      throw new WhorlError("UNWRITABLE_FILE", `The rows cannot be kept in ${this.#dir}: ${messageOf(cause)}`, {
        cause,
      });
    }
  }

  /** Passes the text on as it keeps it. */
  async *keep(chunks: AsyncIterable<string>): AsyncGenerator<string> {
    for await (const text of chunks) {
      this.#writing(() => writeFileSync(this.#descriptor, text));
      yield text;
    }
  }

  *text(): Generator<string> {
    const [buffer, decoder] = [Buffer.allocUnsafe(CHUNK_BYTES), new StringDecoder()];
    for (let position = 0; ; ) {
      const size = readSync(this.#descriptor, buffer, 0, CHUNK_BYTES, position);
      if (size === 0) return;
      position += size;
      yield decoder.write(buffer.subarray(0, size));
    }
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}
