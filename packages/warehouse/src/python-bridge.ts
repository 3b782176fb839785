// What an engine that runs Python models gives them. A model runs in a process of its own, and asks for rows as it needs them.
import type { JsonObject, Relation } from "@whorl/core";
import type { WorkSession } from "./engine.ts";

/** Is told of each relation that a model's own SQL reads, or of none where that lists the catalog. It may give a query to read instead, or throw. */
export type RowsOf = (relation: Relation | undefined) => string | undefined;

export interface PythonBridge {
  /** The file in `bin/hosts` that runs a model. */
  readonly host: string;
  /** The folder that it runs in: as in dbt, the working folder. */
  readonly cwd: string;
  /** The profile's folders of modules that a model may import. */
  readonly modulePaths: readonly string[];
  /** For one run of one model, which reads what the session sees. */
  link(session: WorkSession, rowsOf: RowsOf): Promise<PythonLink>;
}

export interface PythonLink {
  /** What the host sets its connection up with. It holds the profile's secrets. */
  readonly setup: JsonObject;
  /** Gives the query by which the model reads this one's rows. */
  copy(sql: string): Promise<string>;
  /** For SQL that the model is about to run: the statements that must come first, and what to run in its place. */
  prepare(sql: string): Promise<{ readonly first: readonly string[]; readonly sql: string }>;
  /** For the model's result, by its name there: the statement that hands it over, and the query that gives it until the engine closes. */
  collect(
    name: string,
    columns: readonly { readonly name: string; readonly type: string }[],
  ): { readonly pack: string; readonly unpack: string };
  close(): void;
}
