// Keeps one node's `set` statements from holding for another, where a group's nodes have to share a session.
import type { Session } from "@whorl/warehouse";

/** What `attach` and `load` do is not taken back, and so is not repeated. */
const REPEATABLE = /^\s*(set|reset|use|pragma)\b/i;

export class NodeSettings {
  /** Whether any statement has changed the session. */
  hasChanged = false;
  /** Those of the node that has the session now. */
  #statements: string[] = [];
  #restore: (() => Promise<void>) | undefined;

  constructor(private readonly session: Session) {}

  async #save(): Promise<void> {
    this.hasChanged = true;
    this.#restore ??= await this.session.saveSettings();
  }

  /** Call it before the statement runs. */
  async note(statement: string): Promise<void> {
    await this.#save();
    if (REPEATABLE.test(statement)) this.#statements.push(statement);
  }

  /** Hands the session to a node that has run these statements so far, here or elsewhere. Its later ones are added to them. */
  async handTo(statements: string[]): Promise<void> {
    if (statements === this.#statements) return;
    this.#statements = statements;
    await this.#restore?.();
    for (const statement of statements) await this.#save().then(() => this.session.run(statement));
  }
}
