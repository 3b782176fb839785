// Tells the attachments that the project made, which end with a rebuild, from those that others made, which outlive it.
import type { Connection } from "../connection.ts";
import { type Attachment, identityOf, isConfigIndex } from "./attachment.ts";
import type { Attached } from "./listing.ts";
import { EMPTY_MARK, type LooseKey, type Mark, marking } from "./marks.ts";

export class Ownership {
  readonly #connection: Connection;
  readonly table: Attached;
  /** The table's own, or for a table without one, what its catalog entries suggest. */
  readonly mark: Mark;

  constructor(connection: Connection, table: Attached) {
    this.#connection = connection;
    this.table = table;
    const { mark, attachments } = table;
    this.mark = mark ?? {
      ...EMPTY_MARK,
      hooks: this.keysOf(attachments.filter(({ isOriginal }) => isOriginal)),
      unknown: this.keysOf(attachments.filter(({ isOriginal }) => !isOriginal)),
    };
  }

  #keyOf(attachment: Pick<Attachment, "kind" | "name" | "column">): string {
    return this.#connection.server.options.hash(identityOf(attachment));
  }

  #keyOfLoose({ name }: LooseKey): string {
    return this.#keyOf({ kind: "constraint", name, column: null });
  }

  keysOf(attachments: readonly Attachment[]): string[] {
    return attachments.map((each) => this.#keyOf(each));
  }

  isIn(list: "hooks" | "config" | "unknown", attachment: Attachment): boolean {
    return this.mark[list].includes(this.#keyOf(attachment));
  }

  isProjects(attachment: Attachment): boolean {
    return isConfigIndex(attachment) || this.isIn("hooks", attachment) || this.isIn("config", attachment);
  }

  /** The mark after a rebuild, when all that the project has attached so far is the contract's. */
  rebuilt(contract: readonly Attachment[]): Mark {
    const { hooks, unknown, loose } = this.mark;
    const others = loose.filter((key) => !hooks.includes(this.#keyOfLoose(key)));
    const left = [...this.keysOf(this.table.attachments), ...others.map((key) => this.#keyOfLoose(key))];
    return {
      hooks: this.keysOf(contract),
      config: [],
      unknown: unknown.filter((key) => left.includes(key)),
      loose: others,
    };
  }

  /** Stores that the list has gained these, and that whatever is not among `present` is gone. */
  async claim(list: "hooks" | "config", claimed: readonly Attachment[], present: readonly Attachment[]): Promise<void> {
    const keys = this.keysOf(claimed);
    const left = new Set([...this.keysOf(present), ...this.mark.loose.map((key) => this.#keyOfLoose(key))]);
    const kept = (held: readonly string[]): string[] => [...new Set(held)].filter((key) => left.has(key));
    const { hooks, config, unknown } = this.mark;
    const lists = {
      hooks: kept(hooks),
      config: kept(config),
      unknown: unknown.filter((key) => !keys.includes(key)),
    };
    const mark = { ...this.mark, ...lists, [list]: kept([...lists[list], ...keys]) };
    if (JSON.stringify(mark) === JSON.stringify(this.mark)) return;
    // One who may write a table, and does not own it, cannot mark it, and cannot rebuild it either.
    await this.#connection.attempt(() => this.#connection.send(marking(this.table.relation, mark)));
  }
}
