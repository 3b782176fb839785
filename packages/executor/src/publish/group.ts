// What the publisher is given, and what it gives back.
import type { GrantsAndComments, RefOverride, RelationKind, WhorlError } from "@whorl/core";
import type { Change, StagingNeed, Written } from "@whorl/materialize";
import type { BuildRecord } from "@whorl/planner";
import type { Surveyed } from "@whorl/survey";
import type { Seal } from "@whorl/warehouse";
import type { NodeWork } from "./node-work.ts";

/** By node id, what to read in place of each staged relation. */
export type StagedResults = ReadonlyMap<string, RefOverride>;

/** The last steps of a write. */
export interface Recording {
  readonly kind: RelationKind;
  readonly grantsAndComments: GrantsAndComments;
  /** Whether a custom materialization has applied those itself. */
  readonly areApplied?: boolean;
  /** A table with more rows than this gets no checksum. */
  readonly checksumLimit: number;
  /** The SQL that state keeps with the record. */
  readonly sql?: string;
  /** For rows that were just computed: the survey whose inputs must not have changed while they were read. */
  readonly surveyed?: Surveyed;
  record(sealed: Seal & { readonly kind: RelationKind }): BuildRecord;
}

/** One relation of a group. */
export interface Member {
  readonly work: NodeWork;
  readonly staging: StagingNeed;
  /** The pre-hooks that belong in the transaction, where it has any. */
  readonly preHooks?: () => Promise<void>;
  /**
   * Its SQL must read the earlier members through `staged`, which is empty where their own names show their new rows.
   * A view over staged results cannot go live, so it is asked for again, with nothing staged, as it is published.
   */
  change(staged: StagedResults): Promise<Change>;
  /** Runs the post-hooks that belong in the transaction, and says what to record, if anything. */
  afterWrite(written: Written | undefined): Promise<Recording | undefined>;
}

/** The audits that stand between a group and its readers. */
export interface Gate {
  /** False where the published rows may differ from the staged ones, as after a post-hook or a strategy's macro. */
  readonly trustsStagedRows: boolean;
  passesStaged(staged: StagedResults): Promise<boolean>;
  /** Asked once every member is written under its own name, and before the commit. */
  passesWritten(): Promise<boolean>;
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
  | { readonly kind: "failed"; readonly member: Member; readonly error: WhorlError };
