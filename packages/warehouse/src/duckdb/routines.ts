// DuckDB's functions and macros. Listing them is slow, so it is done once, and again only after one may have changed.

import { messageOf } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import type { Name } from "@whorl/sql";
import { lowerAscii } from "@whorl/sql";
import type { Routine } from "../engine.ts";
import { type Ask, records } from "../shared/rows.ts";

type Overload = Record<
  "database" | "schema" | "name" | "type" | "parameters" | "body" | "stability" | "internal",
  string
>;

const LISTING = `select distinct database_name as database, schema_name as schema, function_name as name, function_type as type,
    if(internal, null, [parameters, parameter_types]::varchar) as parameters, macro_definition as body, stability, internal
  from duckdb_functions() where function_type <> 'pragma'`;

export class Routines {
  #all: Promise<Overload[]> | undefined;

  forget(): void {
    this.#all = undefined;
  }

  /** Every overload of that name in any schema: which of them a call means depends on its arguments and the search path. */
  async named(ask: Ask, name: Name): Promise<Routine[]> {
    const list = (): Promise<Overload[]> => {
      this.#all = records(ask, LISTING);
      return this.#all;
    };
    // Another session's listing may have been interrupted.
    const all = await (this.#all?.catch(list) ?? list());
    const key = lowerAscii(name.at(-1)?.text ?? "");
    const routines: Routine[] = [];
    for (const overload of all.filter((each) => lowerAscii(each.name) === key)) {
      const { schema, type, parameters, body, stability, internal } = overload;
      const defaults = internal === "true" ? "" : await signatures(ask, overload);
      const sql =
        type === "macro" ? `select ${[body, ...(defaults.match(/(?<=:= ).*(?=\)$)/gm) ?? [])].join(", ")}` : body;
      routines.push({
        definition: JSON.stringify([schema, key, parameters, defaults, body]),
        sql: sql || undefined,
        pure: stability === "CONSISTENT",
      });
    }
    return routines;
  }
}

/** The defaults of a macro's parameters are shown nowhere but in the message for a call that fits none. */
async function signatures(ask: Ask, { database, schema, name, type }: Overload): Promise<string> {
  const call = `${duckdb.name({ database, schema, identifier: name })}(_whorl_ := null)`;
  try {
    await ask(`describe ${type === "macro" ? "select" : "from"} ${call}`);
    return "";
  } catch (error) {
    return (messageOf(error).match(/^\t.*/gm) ?? []).join("\n");
  }
}
