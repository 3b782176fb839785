// What the publisher is given, and what it gives back.
import type { GrantsAndComments, RelationKind, WhorlError } from "@whorl/core";
import type { Change, Written } from "@whorl/materialize";
import type { BuildRecord } from "@whorl/planner";
import type { Surveyed } from "@whorl/survey";
import type { Seal } from "@whorl/warehouse";
import type { Worker } from "../worker.ts";
import type { Work } from "./node-work.ts";

/** The last steps of a write. */
export interface Recording {
  readonly kind: RelationKind;
  readonly grantsAndComments: GrantsAndComments;
  /** Whether a custom materialization has applied those itself. */
  readonly areApplied?: boolean;
  /** A table with more rows than this gets no checksum. */
  readonly checksumLimit: number;
  readonly totals?: Written["totals"];
  /** The SQL that state keeps with the record. */
  readonly sql?: string;
  /** For rows that were just computed: the survey whose inputs must not have changed while they were read. */
  readonly surveyed?: Surveyed;
  record(sealed: Seal & { readonly kind: RelationKind }): BuildRecord;
}

/** What is to be done to one relation. */
export interface Write {
  readonly work: Work;
  /** Whether its change writes the real name by itself, so that only a transaction can hide it. */
  readonly cannotBeStaged?: boolean;
  /** Whether the hooks that run with it may change its own rows, or those of any other node. */
  readonly rewrites?: { readonly own: boolean; readonly others: boolean };
  /** The pre-hooks that belong in the transaction, where it has any. */
  readonly preHooks?: () => Promise<void>;
  change(): Promise<Change>;
  /** The record that it would get for these rows, by which later members are decided. `buildId` identifies the rows. */
  foresee?(written: Written & Pick<Seal, "checksum">, buildId: string): BuildRecord;
  /** Runs the post-hooks that belong in the transaction, and says what to record, if anything. */
  afterWrite(written: Written | undefined): Promise<Recording | undefined>;
}

/** One node of a group. */
export interface Member {
  readonly id: string;
  /** The members that it reads. */
  readonly after: readonly Member[];
  /** Whether it does something that a transaction would refuse, or could not undo. */
  readonly avoidsTransaction?: boolean;
  /** Whether it needs what has been made in the session of the group's own worker. */
  readonly needsOwnWorker?: boolean;
  /** Whether it is to be made in the transaction, where those that it reads stand under their own names. */
  readonly needsWrittenParents?: boolean;
  /** Says what is to be written, if anything. It is asked once `worker` sees the new rows of those that it reads. */
  open(worker: Worker): Promise<Write | undefined>;
}

/** The audits that stand between a group and its readers. */
export interface Gate {
  readonly isOpen: boolean;
  /** Runs the audits that waited for this member. `worker` sees the new rows of all that are `done`. */
  judge(worker: Worker, member: Member, done: ReadonlySet<string>): Promise<void>;
  /** Whether the member lies below one that a failed audit holds. */
  blocks(member: Member): boolean;
  /** Says that rows may have changed since they were audited. */
  distrust(): void;
  /** Called once every member is written under its own name, and before the commit. */
  confirm(worker: Worker): Promise<void>;
}

/** Relations that go live together, or not at all. */
export interface Group {
  /** Each after those that it reads. */
  readonly members: readonly Member[];
  readonly gate?: Gate;
}

/** Why a group was not published. */
export type Stop =
  | { readonly kind: "withheld" }
  /** The engine refused an audit's statement. */
  | { readonly kind: "audit refused"; readonly error: WhorlError }
  | { readonly kind: "failed"; readonly id: string; readonly error: WhorlError };

/** The member for a write that reads no other. */
export function memberFor(write: Write): Member {
  return { id: write.work.node?.unique_id ?? JSON.stringify(write.work.relation), after: [], open: async () => write };
}
