// Finds the schemas that have one of whorl's own tables, whether or not a node is left in them.
import { type Schema, unlessRefused } from "@whorl/core";
import type { ReadSession } from "./engine.ts";
import { StatementError } from "./statement-error.ts";

/** It looks in the databases of the `known` schemas. One that this connection may not look into holds nothing that it built. */
export async function schemasWith(
  session: ReadSession,
  known: readonly Schema[],
  identifier: string,
): Promise<Schema[]> {
  const found: Schema[] = [];
  for (const database of new Set(known.map((schema) => schema.database))) {
    for (const schema of await session.schemas(database)) {
      if (await unlessRefused(session.find({ database, schema, identifier }), StatementError))
        found.push({ database, schema });
    }
  }
  return found;
}
