// What a materialization is given: one node, its facts, and a session that can fill work tables.
import type { CheckContext } from "@whorl/audit";
import type { ColumnEffect, DataNode, Outcome, QueryPort, Relation, WriteMode } from "@whorl/core";
import type { ScriptContext } from "@whorl/loaders";
import type { Survey, SurveyContext, Surveyed } from "@whorl/survey";
import type { Content } from "@whorl/warehouse";
import type { Change, Written } from "./change.ts";

/** What all the nodes of a run share. */
export interface BuildContext extends Omit<SurveyContext, "loadVersion" | "moduleVersion">, ScriptContext {
  readonly invocationId: string;
}

export interface Build extends BuildContext, CheckContext {
  readonly node: DataNode;
  readonly surveyed: Surveyed;
  /** How the planner has decided that it is to be written. */
  readonly write: WriteMode;
  readonly survey: Survey;
  /** Empty for a node that is loaded, not queried. */
  readonly sql: string;
  /** What the project's macros query through. */
  readonly warehouse: QueryPort;
  /** A free name for a work table. The table is dropped when the node succeeds, and kept when it fails. */
  workTable(role: string): Promise<Relation>;
  /**
   * The same, for a table that an earlier build of the very same thing may have left: it is then to be used as it is.
   * So each statement that writes it must leave it fit for that.
   */
  lastingTable(role: string): Promise<{ readonly table: Relation; readonly isThere: boolean }>;
  /** Runs a query into a work table. Under `--atomic`, one that an earlier build filled with the same is used instead. */
  stageQuery(role: string, content: Content): Promise<{ readonly table: Relation; readonly outcome?: Outcome }>;
  /** Has the publisher make a change now: to a work table, or, within an opaque change, to the node's relation. */
  apply(change: Change, table: Relation): Promise<Written | undefined>;
  /** Tells of a column that the change drops or retypes. The last word on each column counts. */
  noteEffect(effect: ColumnEffect): void;
  /** Once for each name, although a change is made again after a rollback and for each batch. */
  warn(name: string, text: string): void;
}
