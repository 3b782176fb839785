// Reads state once a build has its result, so that the next build of the same process need not wait for that.
import type { Schema } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import type { ReadSession } from "@whorl/warehouse";
import type { StateRows } from "./known-tables.ts";
import { StateStore } from "./store.ts";

/** It leaves out a table that is due to be compacted or migrated, which a build learns only by reading it. */
export async function readStateAhead(
  session: ReadSession,
  dialect: Dialect,
  schemas: readonly Schema[],
): Promise<StateRows> {
  const { rows, due, outdated } = await new StateStore(dialect).latest(session, schemas);
  const sound = schemas.filter((schema) => !due.includes(schema) && !outdated.includes(schema));
  return new Map(sound.map((schema) => [dialect.schemaKey(schema), rows.filter((row) => row.schema === schema)]));
}
