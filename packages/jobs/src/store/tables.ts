// The tables of whorl.db. Times are milliseconds since 1970.

import type { ColumnDefinitionBuilder, Generated, Kysely } from "kysely";

export const FORMAT_VERSION = 1;

export type RunStatus = "running" | "success" | "error" | "cancelled";
export type RunKind = "job" | "project" | "workspace";
/** `redirected` is a manual run in another target or profile than the job's own. `after` and imports ignore it. */
export type Trigger = "manual" | "redirected" | "retry" | "schedule" | "after";

export interface Tables {
  runs: {
    id: Generated<number>;
    kind: RunKind;
    /** The folder of a job or a workspace, as names are unique only within one. Empty for a deployed project. */
    scope: string;
    name: string;
    trigger: Trigger;
    status: RunStatus;
    /** Why it did not succeed; or for a success, its warnings. */
    message: string | null;
    /** Which deployed version or commit ran. */
    revision: string | null;
    environment: string | null;
    startedAt: number;
    finishedAt: number | null;
    /** Names its scratch folder, and the lock that its process holds for as long as it lives. */
    token: string;
    cancelRequested: Generated<number>;
    hasManifest: Generated<number>;
    /** 1 for a run that was cut off, until its webhooks are told. */
    unreported: Generated<number>;
  };
  steps: {
    runId: number;
    position: number;
    title: string;
    /** A step that a retry leaves out, as it has succeeded already, is `skipped` with the exit code 0. */
    status: RunStatus | "pending" | "skipped";
    exitCode: number | null;
    startedAt: number | null;
    finishedAt: number | null;
  };
  projects: { name: string; liveVersion: number; defaults: string };
  versions: { project: string; number: number; sourceDir: string; createdAt: number };
  /** How far the scheduler has got with a job's `rule`: a time for a schedule, a run's id for `after`. */
  cursors: { scope: string; job: string; rule: string; position: number };
  settings: { name: string; value: number };
}

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const off = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().defaultTo(0);

/** Safe to repeat, as two processes may both find the database new. */
export async function createTables(db: Kysely<Tables>): Promise<void> {
  const tables = [
    db.schema
      .createTable("runs")
      .addColumn("id", "integer", (column) => column.primaryKey().autoIncrement())
      .addColumn("kind", "text", required)
      .addColumn("scope", "text", required)
      .addColumn("name", "text", required)
      .addColumn("trigger", "text", required)
      .addColumn("status", "text", required)
      .addColumn("message", "text")
      .addColumn("revision", "text")
      .addColumn("environment", "text")
      .addColumn("startedAt", "integer", required)
      .addColumn("finishedAt", "integer")
      .addColumn("token", "text", required)
      .addColumn("cancelRequested", "integer", off)
      .addColumn("hasManifest", "integer", off)
      .addColumn("unreported", "integer", off),
    db.schema
      .createTable("steps")
      .addColumn("runId", "integer", (column) => column.notNull().references("runs.id").onDelete("cascade"))
      .addColumn("position", "integer", required)
      .addColumn("title", "text", required)
      .addColumn("status", "text", required)
      .addColumn("exitCode", "integer")
      .addColumn("startedAt", "integer")
      .addColumn("finishedAt", "integer")
      .addPrimaryKeyConstraint("steps_key", ["runId", "position"]),
    db.schema
      .createTable("projects")
      .addColumn("name", "text", (column) => column.primaryKey())
      .addColumn("liveVersion", "integer", required)
      .addColumn("defaults", "text", required),
    db.schema
      .createTable("versions")
      .addColumn("project", "text", (column) => column.notNull().references("projects.name").onDelete("cascade"))
      .addColumn("number", "integer", required)
      .addColumn("sourceDir", "text", required)
      .addColumn("createdAt", "integer", required)
      .addPrimaryKeyConstraint("versions_key", ["project", "number"]),
    db.schema
      .createTable("cursors")
      .addColumn("scope", "text", required)
      .addColumn("job", "text", required)
      .addColumn("rule", "text", required)
      .addColumn("position", "integer", required)
      .addPrimaryKeyConstraint("cursors_key", ["scope", "job"]),
    db.schema
      .createTable("settings")
      .addColumn("name", "text", (column) => column.primaryKey())
      .addColumn("value", "integer", required),
  ];
  for (const table of tables) await table.ifNotExists().execute();
}
