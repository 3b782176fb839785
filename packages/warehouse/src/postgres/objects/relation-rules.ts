// What PostgreSQL applies as a relation is read: column types, virtual columns, policies, and a view's owner and bindings.
import { useOf } from "@whorl/sql";
import type { RelationRules } from "../../user-objects.ts";
import { FIRST_USER_OID, type Path, pathsOf, schemaName } from "./fragments.ts";

export interface RulesRow {
  readonly schema: string;
  readonly name: string;
  readonly is_view: boolean;
  readonly types: readonly Path[];
  readonly collations: readonly Path[];
  readonly functions: readonly Path[];
  readonly operators: readonly Path[];
  /** Whether it names a text search configuration. */
  readonly searches: boolean;
  readonly virtual: readonly string[] | null;
  readonly runs_as: string | null;
  readonly security: { readonly reader: boolean; readonly roles: readonly string[] } | null;
  /** Those that apply to the reader's queries: whether each is permissive, its condition, and the settings that it reads. */
  readonly policies: readonly (readonly [boolean, string, string])[] | null;
}

/** As the server writes them out. Their values join the policy's definition, so they need not count as unknown. */
const SESSION_READS = /\b(CURRENT_USER|CURRENT_ROLE|SESSION_USER|USER)\b|\bcurrent_setting\('[\w.]+'::text(, \w+)?\)/g;

const POLICIES = `(select json_agg(json_build_array(polpermissive, condition, concat_ws(' ',
    case when condition ~ 'USER|CURRENT_ROLE' then array[current_user, session_user] end,
    (select array_agg(current_setting(found[1], true))
     from regexp_matches(condition, 'current_setting[(]''([[:alnum:]_.]+)''', 'g') as found))))
  from pg_policy, pg_get_expr(polqual, polrelid) as condition
  where polrelid = c.oid and polcmd in ('r', '*') and polqual is not null
    and exists (select from unnest(polroles) as role where case role when 0 then true else pg_has_role(role, 'usage') end))`;

const RESTRICTED_ROLES = `array(select rolname from pg_roles as r
  where r.oid in (select role from acting) and not rolsuper and not rolbypassrls
    and (c.relforcerowsecurity or not pg_has_role(r.oid, c.relowner, 'usage')))`;

const RUNS_AS_OWNER = `c.relkind = 'v' and pg_get_userbyid(c.relowner) <> current_user and not exists (
  select from pg_options_to_table(c.reloptions) where case option_name when 'security_invoker' then option_value::boolean end)`;

/** For a table, its columns' types and collations. For a view, what its query was bound to. */
function used(catalog: Parameters<typeof pathsOf>[0]): string {
  return pathsOf(catalog, "select unnest(ids)");
}

/** A JSON array of `RulesRow`s: for the relation whose oid this SQL gives, or else for every one that has rules. */
export function rulesQuery(oid?: string): string {
  const only = (column: string): string => (oid ? `${column} = ${oid}` : `${column} >= ${FIRST_USER_OID}`);
  return `with recursive acting (role) as (
      select relowner from pg_class where relkind = 'v' union select proowner from pg_proc where prosecdef
    ), virtual (relation, expression) as (
      select attrelid, pg_get_expr(adbin, adrelid) || ' as ' || quote_ident(attname)
      from pg_attrdef join pg_attribute on (attrelid, attnum) = (adrelid, adnum) where attgenerated = 'v'
      union select inhparent, expression from virtual join pg_inherits on inhrelid = relation
    ), bound (relation, catalog, id) as (
      select objid, refclassid, refobjid from pg_depend join pg_class as t on t.oid = objid and relkind <> 'v'
      where classid = 'pg_class'::regclass and objsubid > 0 and ${only("objid")}
      union select ev_class, refclassid, refobjid
      from pg_rewrite as r join pg_class as v on v.oid = ev_class and relkind = 'v'
      join pg_depend on classid = 'pg_rewrite'::regclass and objid = r.oid where ${only("ev_class")}
    ), uses as (
      select relation, array_agg(id) as ids from bound
      where id >= ${FIRST_USER_OID} and catalog <> 'pg_class'::regclass group by relation
    )
    select coalesce(json_agg(rules), '[]') from (
      select ${schemaName("c.relnamespace")} as schema, c.relname as name, c.relkind = 'v' as is_view,
        ${used("pg_type")} as types, ${used("pg_collation")} as collations,
        ${used("pg_proc")} as functions, ${used("pg_operator")} as operators,
        exists (select from pg_ts_config where oid = any (ids)) as searches,
        (select json_agg(expression order by expression) from virtual where relation = c.oid) as virtual,
        case when ${RUNS_AS_OWNER} then pg_get_userbyid(c.relowner) end as runs_as,
        case when c.relrowsecurity then json_build_object('reader', row_security_active(c.oid), 'roles', ${RESTRICTED_ROLES}) end as security,
        case when c.relrowsecurity and row_security_active(c.oid) and has_any_column_privilege(c.oid, 'select') then ${POLICIES} end as policies
      from pg_class as c left join uses on relation = c.oid
      where ${only("c.oid")} and c.relkind in ('r', 'p', 'f', 'v', 'm')
        and (ids is not null or c.relrowsecurity or c.oid in (select relation from virtual) or ${RUNS_AS_OWNER})
    ) as rules`;
}

export function rulesOf(row: RulesRow): RelationRules {
  const { security, virtual } = row;
  const typeKinds = row.is_view ? (["type", "row type"] as const) : (["column type"] as const);
  const policies = row.policies ?? [];
  const texts = [...(virtual ?? []), ...policies.map((policy) => JSON.stringify(policy)).sort()];
  const expressions = [
    ...(virtual ?? []),
    ...policies.map(([, condition]) => condition.replace(SESSION_READS, "null")),
  ];
  return {
    definition: [...texts, ...(security?.reader ? ["row security"] : [])].join("\n"),
    sql: expressions.length > 0 ? `select ${expressions.join(", ")}` : undefined,
    uses: [
      ...row.types.flatMap((path) => typeKinds.map((kind) => useOf(kind, ...path))),
      ...(row.searches ? [useOf("overload", "to_tsvector")] : []),
      ...row.collations.map((path) => useOf("collation", ...path)),
      ...row.functions.flatMap((path) => [useOf("overload", ...path), useOf("field", ...path)]),
      ...row.operators.map((path) => useOf("operator", ...path)),
    ],
    rowSecurity: security ? { restrictsReader: security.reader, restrictedRoles: security.roles } : undefined,
    runsAs: row.runs_as ?? undefined,
  };
}
