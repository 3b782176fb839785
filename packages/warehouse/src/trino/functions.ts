// SQL routines that are stored in a catalog. Few connectors can hold them: Hive's and the one in memory.
import type { Relation } from "@whorl/core";
import { type FunctionDefinition, trino } from "@whorl/dialects";
import { Tokens } from "@whorl/sql";
import type { Routine, Session } from "../engine.ts";
import { type Ask, records, texts } from "../shared/rows.ts";
import { StatementError } from "../statement-error.ts";
import type { Placed } from "./catalog.ts";
import { errorNameOf } from "./results.ts";

const MISSING = /NOT_FOUND$|^NOT_SUPPORTED$/;

/** The statement that would make each overload. */
export async function definitionsOf(ask: Ask, name: Placed<Relation>): Promise<string[]> {
  try {
    return (await texts(ask, `show create function ${trino.name(name)}`)).sort();
  } catch (error) {
    if (error instanceof StatementError && MISSING.test(errorNameOf(error))) return [];
    throw error;
  }
}

/** Only a body that is one expression is followed. */
export function routineOf(definition: string): Routine {
  const tokens = new Tokens(definition, trino.syntax);
  const start = tokens.find(0, (key) => key === "return" || key === "begin");
  const sql = tokens.key(start) === "return" ? `select ${tokens.text(start + 1, tokens.list.length)}` : undefined;
  return { definition, sql, pure: false };
}

/** Drops each overload whose parameters' types are not among those that are `kept`. */
export async function dropOverloads(
  session: Pick<Session, "run">,
  ask: Ask,
  name: Placed<Relation>,
  kept: FunctionDefinition["forms"],
): Promise<void> {
  const wanted: string[] = [];
  for (const { parameters } of kept) {
    const spelt = parameters.map(({ type }) => `typeof(cast(null as ${type}))`);
    wanted.push(...(await texts(ask, `select array_join(cast(array[${spelt}] as array(varchar)), ', ')`)));
  }
  const schema = [name.database, name.schema].map(trino.quote).join(".");
  for (const row of await records<"Function" | "Argument Types">(ask, `show functions from ${schema}`)) {
    const types = row["Argument Types"];
    if (row.Function === name.identifier.toLowerCase() && !wanted.includes(types))
      await session.run(`drop function ${trino.name(name)} (${types})`);
  }
}
