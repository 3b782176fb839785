// DuckDB's functions and macros. Listing them is slow, so it is done once. A change of one calls for a new `Routines`.

import { type Hash, messageOf, type Relation, WhorlError } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import type { Name } from "@whorl/sql";
import { isBuiltInName, lowerAscii } from "@whorl/sql";
import type { Routine } from "../engine.ts";
import { type Ask, records, texts } from "../shared/rows.ts";

type Overload = Record<
  "database" | "schema" | "name" | "type" | "parameters" | "body" | "stability" | "internal",
  string
>;

/** A macro's body as it reads once it has been stored. Until then its types are spelled as they were typed. */
const STORED_BODY = `if(internal or function_type <> 'macro', macro_definition,
  json_deserialize_sql(json_serialize_sql('select ' || macro_definition))[length('select ') + 1:])`;
const LISTING = `select distinct database_name as database, schema_name as schema, function_name as name, function_type as type,
    if(internal, null, [parameters, parameter_types]::varchar) as parameters, ${STORED_BODY} as body, stability, internal
  from duckdb_functions() where function_type <> 'pragma'`;
const ANY_MACRO = "select 1 from duckdb_functions() where not internal limit 1";

/** A user's macro with the name of a built-in or of an operator. */
export interface Shadow extends Pick<Overload, "database" | "schema" | "name"> {
  /** The built-in macros that call that name, and so now call this. */
  readonly callers: readonly string[];
}

export class Routines {
  #all: Promise<Overload[]> | undefined;
  /** Whether users have made any macro. Finding that out takes half as long as the listing. */
  #anyMacro: Promise<string[]> | undefined;

  #list(ask: Ask): Promise<Overload[]> {
    const list = (): Promise<Overload[]> => {
      this.#all = records(ask, LISTING);
      return this.#all;
    };
    // Another session's listing may have been interrupted.
    return this.#all?.catch(list) ?? list();
  }

  async shadowing(ask: Ask): Promise<Shadow[]> {
    const look = (): Promise<string[]> => {
      this.#anyMacro = texts(ask, ANY_MACRO);
      return this.#anyMacro;
    };
    if (!this.#all && (await (this.#anyMacro?.catch(look) ?? look())).length === 0) return [];
    const all = await this.#list(ask);
    const builtIns = all.filter(({ internal }) => internal === "true");
    const names = new Set(builtIns.map(({ name }) => name));
    const isTaken = (name: string): boolean =>
      names.has(name) || isBuiltInName(name, duckdb.syntax) || /^\W/.test(name);
    const shadows = all.filter(({ internal, name }) => internal !== "true" && isTaken(lowerAscii(name)));
    return shadows.map(({ database, schema, name }) => {
      const reached = new Set([lowerAscii(name)]);
      for (const called of reached) {
        for (const each of builtIns)
          if (each.body.match(/\w+|[^\w\s(),"']+/g)?.includes(called)) reached.add(each.name);
      }
      return { database, schema, name, callers: [...reached].slice(1) };
    });
  }

  /** Every overload of that name in the schema that it names, or else in any: which one is meant depends on the search path. */
  async named(ask: Ask, name: Name): Promise<Routine[]> {
    const all = await this.#list(ask);
    const key = lowerAscii(name.at(-1)?.text ?? "");
    const named = all.filter((each) => lowerAscii(each.name) === key);
    const qualifier = lowerAscii(name.at(-2)?.text ?? "");
    const isMeant = ({ database, schema, internal }: Overload): boolean =>
      internal !== "true" && [database, schema].map(lowerAscii).includes(qualifier);
    return routinesOf(ask, named.some(isMeant) ? named.filter(isMeant) : named);
  }

  /** Undefined where there is no such macro. */
  async stampOf(ask: Ask, macro: Relation, hash: Hash): Promise<string | undefined> {
    const isIts = ({ database, schema, name, type, internal }: Overload): boolean =>
      internal !== "true" &&
      type === "macro" &&
      duckdb.key({ database, schema, identifier: name, isFunction: true }) === duckdb.key(macro);
    const routines = await routinesOf(ask, (await this.#list(ask)).filter(isIts));
    return routines.length > 0
      ? hash(
          routines
            .map(({ definition }) => definition)
            .sort()
            .join(),
        )
      : undefined;
  }
}

async function routinesOf(ask: Ask, overloads: readonly Overload[]): Promise<Routine[]> {
  const routines: Routine[] = [];
  for (const overload of overloads) {
    const { schema, name, type, parameters, body, stability, internal } = overload;
    const defaults = internal === "true" ? "" : await signatures(ask, overload);
    const sql =
      type === "macro" ? `select ${[body, ...(defaults.match(/(?<=:= ).*(?=\)$)/gm) ?? [])].join(", ")}` : body;
    routines.push({
      definition: JSON.stringify([schema, lowerAscii(name), parameters, defaults, body]),
      sql: sql || undefined,
      pure: stability === "CONSISTENT",
    });
  }
  return routines;
}

/** The macros that users have made under a name: the statement that makes each, and a query that reads what it does. */
export async function macrosNamed(ask: Ask, name: string): Promise<{ creation: string; reads: string }[]> {
  const overloads = await records<keyof Overload>(
    ask,
    `select database_name as database, schema_name as schema, function_name as name, function_type as type, macro_definition as body
     from duckdb_functions() where not internal and macro_definition is not null and lower(function_name) = ${duckdb.literal(name)}`,
  );
  const idOf = ({ database, schema, type }: Overload): string => JSON.stringify([database, schema, type]);
  const macros = [];
  for (const [id, macro] of new Map(overloads.map((each) => [idOf(each), each]))) {
    const { database, schema, type } = macro;
    const bodies = overloads.filter((each) => idOf(each) === id).map(({ body }) => body);
    const heads = (await signatures(ask, macro)).split("\n").map((line) => line.slice(line.indexOf("(")));
    const forms = bodies.map((body, at) => `${heads[at]} as ${type === "macro" ? "" : "table "}${body}`);
    const title =
      database === "temp"
        ? `temp macro ${duckdb.quote(name)}`
        : `macro ${duckdb.name({ database, schema, identifier: name })}`;
    const reads = `select ${bodies.map((body) => `(${body})`).join(", ")}`;
    macros.push({ creation: `create ${title.replace("macro ", "macro if not exists ")}${forms.join(", ")}`, reads });
  }
  return macros;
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

/** For the refusal of a project's function. */
export function explainTypedParameters(error: unknown): never {
  if (!messageOf(error).includes("Typed macro parameters")) throw error;
  throw new WhorlError(
    "UNSUPPORTED",
    "This database file cannot hold overloads that differ only in their arguments' types",
    {
      hint: "Give each another number of arguments, or build into a new file with `config_options: {storage_compatibility_version: v1.4.0}` in the profile.",
    },
  );
}
