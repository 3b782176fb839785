// What a materialization gives the lifecycle. Hooks, audits, transactions and records are not its concern.
import type { AuditNode, NodeResult, Outcome, RefOverride, Relation } from "@whorl/core";
import type { WriteFacts } from "@whorl/survey";

export interface Staged {
  /** What the node would hold once promoted: its audits read this in place of its `ref`. */
  readonly override: RefOverride;
  /** The staging or delta table, which is kept if the node fails. */
  readonly table?: Relation;
}

export interface Written extends WriteFacts, Outcome {
  /** Set where a checksum of the whole table would cost more than the write did. */
  readonly withoutChecksum?: boolean;
}

/**
 * Where the engine can replace a relation unseen, the lifecycle calls `publish(false)` in a transaction and audits the
 * real name; only after a failure does it roll back and `stage`, to keep the evidence. Elsewhere it calls `stage`, audits
 * that, and then `publish(true)`. Either may be called again after a rollback.
 */
export interface Write {
  /** Called once, outside any transaction and after the hooks that run outside one. */
  prepare?(): Promise<void>;
  /**
   * Called before each attempt, with the audits that can run: commits the batches that come before the last. It, `stage`
   * and `publish` throw `BatchStopped` for a batch that fails its own audits.
   */
  advance?(audits: readonly AuditNode[]): Promise<void>;
  /** Changes nothing that readers see. Without it, the node can be audited only after it is written. */
  stage?(): Promise<Staged>;
  /** `staged` says that the last `stage` made what is to be published. Undefined when it leaves no relation. */
  publish(staged: boolean): Promise<Written | undefined>;
  /** The audits whose pass on each batch is a pass on the whole, so that they need not read it. */
  proved?(): readonly AuditNode[];
  /** Called when an audit has withheld the node. It may give a table to show in place of the staged one, and what to say of it. */
  withheld?(): Promise<{ readonly table: Relation; readonly hint: string } | undefined>;
  /** For `plan -v`: the statements that `publish` would run, as far as they can be known ahead. It writes nothing. */
  preview?(): Promise<readonly string[]>;
  /** For `plan`: where whorl cannot keep a promise for this node. */
  readonly caveats?: readonly string[];
  /** Whether `publish` does what no rollback undoes, so that the staged rows are audited first on every engine. */
  readonly irreversible?: boolean;
  /** Whether `publish` itself runs the hooks that belong in the transaction, and applies grants and comments. */
  readonly runsHooks?: boolean;
  /** Added to the node's result, whatever its status. */
  report?(promoted?: boolean): Pick<NodeResult, "note" | "batches">;
  /** Added to the result of each audit that gates it. */
  reportAudit?(audit: AuditNode): Pick<NodeResult, "delta" | "final">;
}
