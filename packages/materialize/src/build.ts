// What a materialization is given: one node, its facts, and a session that can fill work tables.
import type { CheckContext } from "@whorl/audit";
import type { DataNode, QueryPort, Relation, WriteMode } from "@whorl/core";
import type { ScriptContext } from "@whorl/loaders";
import type { Survey, SurveyContext, Surveyed } from "@whorl/survey";
import type { Change, Written } from "./change.ts";

/** What all the nodes of a run share. */
export interface BuildContext extends Omit<SurveyContext, "loadVersion">, ScriptContext {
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
  /** Has the publisher make a change now: to a work table, or, within an opaque change, to the node's relation. */
  apply(change: Change, table: Relation): Promise<Written | undefined>;
  /** Once for each name, although a change is made again after a rollback and for each batch. */
  warn(name: string, text: string): void;
}
