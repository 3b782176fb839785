// The state tables of another target that this connection may not read, and the statements that would let it.
import { type Relation, refusalOf, type Schema, unlessRefused } from "@whorl/core";
import { WINDOWS_TABLE } from "@whorl/state";
import { type ReadSession, STATE_TABLE } from "@whorl/warehouse";
import type { SurveyScope } from "./scope.ts";

export interface MissingGrants {
  /** What follows "this connection". */
  readonly fault: string;
  readonly cure: string;
}

/** Of all these schemas, which must be loaded. Their tables of windows count where one is asked for, or another grant is missing. */
export async function missingGrants(
  { context, state }: SurveyScope,
  session: ReadSession,
  all: readonly Schema[],
  needsWindows: boolean = false,
): Promise<MissingGrants | undefined> {
  const { name, quote, schemaKey, schemaOf } = context.engine.dialect;
  const schemas = [...new Map(all.map((each) => [schemaKey(each), schemaOf(each)])).values()];
  const tables: Relation[] = schemas
    .filter((schema) => state.stateOf(schema) === "unreadable")
    .map((schema) => ({ ...schema, identifier: STATE_TABLE }));
  for (const schema of needsWindows || tables.length > 0 ? schemas : []) {
    const windows = { ...schema, identifier: WINDOWS_TABLE };
    if (state.entry(windows) && (await refusalOf(session.query(`select 1 from ${name(windows)} limit 1`))))
      tables.push(windows);
  }
  if (tables.length === 0) return undefined;
  const user = (await unlessRefused(session.query("select current_user")))?.rows[0]?.[0];
  const role = typeof user === "string" ? quote(user) : "<your role>";
  const names = tables.map(name).sort();
  return {
    fault: `cannot read ${names.join(", ")}`,
    cure: ["Have their owner run:", ...names.map((table) => `  grant select on ${table} to ${role};`)].join("\n"),
  };
}
