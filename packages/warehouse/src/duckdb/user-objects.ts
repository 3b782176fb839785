// DuckDB's named types, and the macros that shadow a built-in. A table holds its types by value, so only SQL depends on these.
import type { Relation } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import { inspectQuery, isBuiltInName, lowerAscii, words } from "@whorl/sql";
import { type Ask, records, texts } from "../shared/rows.ts";
import { exactName, indexObjects, type ListedObject, type RelationRules, type UserObjects } from "../user-objects.ts";
import { ambientOf, candidatesOf, viewStatement } from "./catalog.ts";
import type { Routines } from "./routines.ts";

type Named = Record<"database" | "schema" | "name", string>;

/** The functions that syntax stands for, as `list_value` does for `[1]`. */
const isCalledBySyntax =
  words(`count_star list_value struct_pack row map date_part array_extract array_slice struct_extract
  list_apply list_filter contains like_escape ilike_escape not_like_escape not_ilike_escape regexp_full_match timezone
  trim ltrim rtrim trunc array_agg json_extract json_extract_string to_years to_quarters to_months to_weeks to_days
  to_hours to_minutes to_seconds to_milliseconds to_microseconds`);

/** A view's names are looked up each time it is read, and in its own schema too. */
function rulesOfView(statement: string): RelationRules {
  return { definition: "", uses: inspectQuery(statement, duckdb.syntax).uses, hasOwnScope: true };
}

export async function relationRulesOf(ask: Ask, relation: Relation): Promise<RelationRules | undefined> {
  const statement = await viewStatement(ask, relation);
  return statement === undefined ? undefined : rulesOfView(statement);
}

export async function userObjectsOf(ask: Ask, routines: Routines): Promise<UserObjects> {
  const macros = await routines.shadowing(ask);
  const types: Named[] = await records(
    ask,
    "select database_name as database, schema_name as schema, type_name as name from duckdb_types() where not internal",
  );
  if (types.length + macros.length === 0) return indexObjects([], () => undefined);

  const ambient = await ambientOf(ask);
  const path = candidatesOf(exactName(""), ambient).map(duckdb.schemaKey);
  const placed = (named: Named): Pick<ListedObject, "name" | "qualifiers" | "isOnPath"> => ({
    name: named.name,
    qualifiers: [named.schema, named.database],
    isOnPath: named.database === "temp" || path.includes(duckdb.schemaKey(named)),
  });
  const spelled = types.map(({ name, ...schema }) => `typeof(null::${duckdb.name({ ...schema, identifier: name })})`);
  const definitions = await texts(ask, `select unnest([${spelled}]::varchar[])`);
  const objects = types.map(
    (type, at): ListedObject => ({ ...placed(type), kind: "type", definition: definitions[at] ?? "" }),
  );
  for (const macro of macros) {
    const own = { ...placed(macro), definition: "", calls: [exactName(macro.database, macro.schema, macro.name)] };
    for (const name of [lowerAscii(macro.name), ...macro.callers]) {
      if (isCalledBySyntax(name)) objects.push({ ...own, kind: "implicit" });
      else if (!/^\w/.test(name)) objects.push({ ...own, name, kind: "operator" });
      else if (isBuiltInName(name, duckdb.syntax)) objects.push({ ...own, name, kind: "overload" });
    }
  }
  const views = await records<keyof Named | "sql">(
    ask,
    "select database_name as database, schema_name as schema, view_name as name, sql from duckdb_views() where not internal",
  );
  const statements = new Map(
    views.map(({ name, sql, ...schema }) => [duckdb.key({ ...schema, identifier: name }), sql]),
  );
  return indexObjects(objects, (relation) => {
    const database = relation.database ?? ambient.settings.database ?? null;
    const statement = statements.get(duckdb.key({ ...relation, database }));
    return statement === undefined ? undefined : rulesOfView(statement);
  });
}
