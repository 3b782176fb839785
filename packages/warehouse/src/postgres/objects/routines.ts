// PostgreSQL's functions and aggregates, each with the queries that stand for what it reads and calls.
import { postgres } from "@whorl/dialects";
import { inspectQuery } from "@whorl/sql";
import type { Routine } from "../../engine.ts";
import { type Ask, records } from "../../shared/rows.ts";
import { FIRST_USER_OID, isOfExtension } from "./fragments.ts";
import { queriesOfPlpgsql } from "./plpgsql.ts";

type Overload = Record<
  "definition" | "language" | "body" | "signature" | "support" | "settings" | "runs_as" | "origin" | "is_immutable",
  string
>;

/** What a call evaluates besides the body: its parameters' defaults, and the checks of their types. */
const SIGNATURE = `concat_ws(', ', pg_get_expr(proargdefaults, 0), (
  select string_agg('null::' || format_type(type, null), ', ')
  from unnest(coalesce(proallargtypes, proargtypes::oid[]) || prorettype) as type where type >= ${FIRST_USER_OID}))`;

/** For an aggregate, a call of each support function, and its first states as strings. */
const SUPPORT = `(select concat_ws(', ', quote_literal(agginitval), quote_literal(aggminitval),
    'null::' || format_type(aggtranstype, null), (
      select string_agg(format('%s.%I()', step.pronamespace::regnamespace, step.proname), ', ' order by place)
      from unnest(array[aggtransfn, aggfinalfn, aggcombinefn, aggserialfn, aggdeserialfn, aggmtransfn, aggminvtransfn,
        aggmfinalfn, (select oprcode from pg_operator where oid = aggsortop)]::oid[]) with ordinality as steps (id, place)
      join pg_proc as step on step.oid = id))
  from pg_aggregate where aggfnoid = p.oid and p.oid >= ${FIRST_USER_OID})`;

/** Undefined where the body cannot be followed. */
function queriesOf({ language, body, support, settings }: Overload): string | undefined {
  if (support) return `select ${support}`;
  const sql = language === "sql" ? body : language === "plpgsql" ? queriesOfPlpgsql(body) : undefined;
  if (sql === undefined || !settings) return sql;
  // A setting of its own may give a table's name, or the date, another meaning than the session does.
  const { tables, readsDate } = inspectQuery(sql, postgres.syntax);
  return readsDate || tables.some((name) => name.length === 1) ? undefined : sql;
}

function routineOf(overload: Overload): Routine {
  const { language, signature, support, settings, origin } = overload;
  const definition = support ? `${overload.definition} ${support}` : overload.definition;
  const isImmutable = overload.is_immutable === "true";
  // The server does not check the word `immutable`, so it counts only from the server itself and from extensions.
  const isVouchedFor = isImmutable && !support && (origin !== "user" || language === "c" || language === "internal");
  const isPlainSql = language === "sql" && !settings;
  const queries = origin === "server" || (isVouchedFor && !isPlainSql) ? undefined : queriesOf(overload);
  if (queries === undefined) return { definition, pure: isVouchedFor };
  return {
    definition,
    sql: signature ? `${queries}\n; select ${signature}` : queries,
    pure: isImmutable && !support,
    hasOwnScope: settings !== "",
    runsAs: overload.runs_as || undefined,
  };
}

/** Every overload of that name, in that schema or else in any. `pg_temp` stands for any session's own. */
export async function routinesNamed(ask: Ask, name: string, schema: string | undefined): Promise<Routine[]> {
  const { literal } = postgres;
  const overloads: Overload[] = await records(
    ask,
    `select concat_ws(' ', pronamespace::regnamespace, proname, pg_get_function_arguments(p.oid), pg_get_function_result(p.oid),
         proconfig, proisstrict, prosrc, body) as definition,
       lanname as language, body, ${SIGNATURE} as signature, ${SUPPORT} as support, proconfig::text as settings,
       case when prosecdef then nullif(pg_get_userbyid(proowner), current_user) end as runs_as,
       case when p.oid < ${FIRST_USER_OID} then 'server' when ${isOfExtension("pg_proc", "p.oid")} then 'extension' else 'user' end as origin,
       provolatile = 'i' as is_immutable
     from pg_proc as p join pg_language as l on l.oid = prolang join pg_namespace as n on n.oid = pronamespace,
       lateral (select coalesce(regexp_replace(pg_get_function_sqlbody(p.oid), '^RETURN', 'select'), prosrc) as body) as derived
     where proname = ${literal(name)}${schema === undefined ? "" : ` and ${literal(schema)} in (nspname, substring(nspname from '^pg_temp'))`}`,
  );
  return overloads.map(routineOf);
}
