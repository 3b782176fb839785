// Lists, in one round trip, the types, collations, operators, casts and overloads that users have made, and relations' rules.
// An extension's own base types, and its operators and overloads for them, count as part of the server.
import { type Relation, unlessRefused } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { isBuiltInName, useOf } from "@whorl/sql";
import { StatementError } from "../../statement-error.ts";
import {
  exactName,
  indexObjects,
  type ListedObject,
  type RelationRules,
  type UserObjects,
} from "../../user-objects.ts";
import type { Connection } from "../connection.ts";
import { oidOf, storedIdentifier, storedSchema } from "../names.ts";
import { FIRST_USER_OID, isOfExtension, type Path, pathsOf, schemaName } from "./fragments.ts";
import { type RulesRow, rulesOf, rulesQuery } from "./relation-rules.ts";

interface ObjectRow {
  /** `table` is a table's row type. `check` is a domain's constraints. `behaviour` is a cast or an operator class, which applies wherever its type is. */
  readonly kind:
    | "type"
    | "table"
    | "check"
    | "behaviour"
    | "collation"
    | "operator"
    | "function"
    | "row function"
    | "search";
  readonly schema: string;
  readonly name: string;
  readonly is_on_path: boolean;
  readonly definition: string;
  readonly types: readonly Path[];
  readonly collations: readonly Path[];
  readonly calls: readonly Path[];
}

function objects(
  kind: string,
  [namespace, name, isOnPath]: readonly [string, string, string],
  definition: string,
  made: { readonly types?: string; readonly collations?: string; readonly calls?: string } = {},
): string {
  const paths = (catalog: Parameters<typeof pathsOf>[0], oids?: string): string =>
    oids ? pathsOf(catalog, oids) : "'[]'::json";
  return `select ${kind} as kind, ${schemaName(namespace)} as schema, ${name} as name, ${isOnPath} as is_on_path,
    (${definition})::text as definition, ${paths("pg_type", made.types)} as types,
    ${paths("pg_collation", made.collations)} as collations, ${paths("pg_proc", made.calls)} as calls`;
}

const TYPE = ["t.typnamespace", "t.typname", "pg_type_is_visible(t.oid)"] as const;
const FIELDS = "from pg_attribute where attrelid = t.typrelid and attnum > 0 and not attisdropped";
const RANGE = "from pg_range where t.oid in (rngtypid, rngmultitypid)";

/** An array is listed only with its element, and a table's row type only where a column or a domain has it. */
const TYPES = `${objects(
  "case when (select relkind <> 'c' from pg_class where oid = t.typrelid) then 'table' else 'type' end",
  TYPE,
  `json_build_array(t.typtype, format_type(t.typbasetype, t.typtypmod), t.typcollation::regcollation, t.typdefault,
    array(select enumlabel from pg_enum where enumtypid = t.oid order by enumsortorder),
    array(select concat_ws(' ', attname, format_type(atttypid, atttypmod), attcollation::regcollation) ${FIELDS} order by attnum),
    array(select concat_ws(' ', rngsubtype::regtype, rngcollation::regcollation, (select opcname from pg_opclass where oid = rngsubopc)) ${RANGE}))`,
  {
    types: `select t.typbasetype union all select t.typelem union all select atttypid ${FIELDS} union all select rngsubtype ${RANGE}`,
    collations: `select t.typcollation union all select attcollation ${FIELDS} union all select rngcollation ${RANGE}`,
    calls: `select t.typinput union all select t.typoutput union all select rngcanonical ${RANGE}`,
  },
)} from pg_type as t where t.oid in (select unnest(array[id, (select typarray from pg_type where oid = id)]) from named)`;

const NAMED = `select t.oid from pg_type as t left join pg_class as c on c.oid = typrelid
  where t.oid >= ${FIRST_USER_OID} and not (typcategory = 'A' and typtype = 'b') and t.oid not in (select id from extension_types)
    and (c.oid is null or relkind = 'c' or exists (select from pg_depend
      where refclassid = 'pg_type'::regclass and refobjid in (t.oid, t.typarray) and deptype = 'n' and classid in ('pg_class'::regclass, 'pg_type'::regclass)))`;

const CHECKS = `${objects("'check'", TYPE, "pg_get_expr(conbin, 0)")}
  from pg_constraint join pg_type as t on t.oid = contypid where t.oid >= ${FIRST_USER_OID} and contype = 'c'
  union all ${objects("'check'", TYPE, "'not null'")} from pg_type as t where t.oid >= ${FIRST_USER_OID} and typnotnull`;

/** Listed under each of its types that is not the server's; with none, under no name. */
const OWNING_TYPE = (types: string): string =>
  `left join pg_type as t on t.oid in (${types}) and t.oid >= ${FIRST_USER_OID}`;

const CASTS = `${objects(
  "'behaviour'",
  TYPE,
  "concat_ws(' ', castsource::regtype, casttarget::regtype, castfunc::regprocedure, castcontext, castmethod)",
  { calls: "select castfunc" },
)} from pg_cast as k ${OWNING_TYPE("castsource, casttarget")} where k.oid >= ${FIRST_USER_OID} and not ${isOfExtension("pg_cast", "k.oid")}
  and not exists (select from pg_depend where classid = 'pg_cast'::regclass and objid = k.oid and deptype = 'i')`;

const OPERATOR_CLASSES = `${objects(
  "'behaviour'",
  TYPE,
  "array(select concat_ws(' ', amopstrategy, amopopr::regoperator) from pg_amop where amopfamily = opcfamily order by 1)",
  {
    calls: `select amproc from pg_amproc where amprocfamily = opcfamily
      union all select oprcode from pg_amop join pg_operator as o on o.oid = amopopr where amopfamily = opcfamily`,
  },
)} from pg_opclass as k ${OWNING_TYPE("opcintype")}
  where k.oid >= ${FIRST_USER_OID} and opcdefault and not ${isOfExtension("pg_opclass", "k.oid")}`;

const COLLATIONS = `${objects(
  "'collation'",
  ["collnamespace", "collname", "pg_collation_is_visible(k.oid)"],
  "to_jsonb(k) - '{oid,collnamespace,collowner}'::text[]",
)} from pg_collation as k where k.oid >= ${FIRST_USER_OID}`;

/** pg_trgm's operators are not immutable because they read these, which have no value until its library is loaded. */
const TRIGRAM_SETTINGS = Object.entries({ similarity: 0.3, word_similarity: 0.6, strict_word_similarity: 0.5 }).map(
  ([name, usual]) => `coalesce(nullif(current_setting('pg_trgm.${name}_threshold', true), ''), '${usual}')::real`,
);
const IS_TRIGRAM = "coalesce(probin like '%/pg_trgm', false)";

const OPERATORS = `${objects(
  "'operator'",
  ["oprnamespace", "oprname", "oprnamespace in (select id from path)"],
  `concat_ws(' ', o.oid::regoperator, p.oid::regprocedure, oprcom::regoperator, oprnegate::regoperator,
    case when ${IS_TRIGRAM} then array[${TRIGRAM_SETTINGS}] end)`,
  { calls: `select p.oid where not ${IS_TRIGRAM}` },
)} from pg_operator as o join pg_proc as p on p.oid = oprcode where o.oid >= ${FIRST_USER_OID}
  and not (array[oprleft, oprright] && array(select id from extension_types) and ${isOfExtension("pg_operator", "o.oid")})`;

/** Bodies are read only for the functions that turn out to be used. */
const FUNCTIONS = `${objects(
  `case when pronargs - pronargdefaults <= 1 and (select typtype from pg_type where oid = proargtypes[0]) in ('c', 'p')
    and not ${isOfExtension("pg_proc", "p.oid")} then 'row function' else 'function' end`,
  ["pronamespace", "proname", "pronamespace in (select id from path)"],
  "''",
)} from pg_proc as p where p.oid >= ${FIRST_USER_OID} and prokind <> 'p'
  and not (proargtypes::oid[] && array(select id from extension_types) and ${isOfExtension("pg_proc", "p.oid")})
  and not exists (select from pg_depend where classid = 'pg_proc'::regclass and objid = p.oid and deptype = 'i')`;

const SEARCH_CONFIGURATIONS = `${objects(
  "'search'",
  ["cfgnamespace", "cfgname", "true"],
  `array(select concat_ws(' ', cfgname, maptokentype, dictname, (select tmplname from pg_ts_template where oid = dicttemplate), dictinitoption)
    from pg_ts_config_map join pg_ts_dict as d on d.oid = mapdict where mapcfg = k.oid order by maptokentype, mapseqno)`,
)} from pg_ts_config as k where k.oid >= ${FIRST_USER_OID}`;

/** They are given a text search configuration's name in a string, or use the session's. */
const SEARCH_FUNCTIONS = "to_tsvector to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery ts_headline";

const ROW_TYPES = `select coalesce(json_agg(json_build_array(nspname, relname, case when n.oid in (select id from path) then pg_type_is_visible(reltype) end)), '[]')
  from pg_class as c join pg_namespace as n on n.oid = relnamespace
  where c.oid >= ${FIRST_USER_OID} and relkind in ('r', 'p', 'f', 'v', 'm') and not relispartition`;

const LISTING = `with path (id) as (select oid from pg_namespace where nspname = any (current_schemas(true))),
  extension_types (id) as (
    select unnest(array[t.oid, typarray]) from pg_type as t
    where t.oid >= ${FIRST_USER_OID} and typtype = 'b' and typcategory <> 'A' and ${isOfExtension("pg_type", "t.oid")}
  ), named (id) as (${NAMED})
  select json_build_array(
    (select coalesce(json_agg(listed), '[]') from (
      ${[TYPES, CHECKS, CASTS, OPERATOR_CLASSES, COLLATIONS, OPERATORS, FUNCTIONS, SEARCH_CONFIGURATIONS].join("\nunion all ")}
    ) as listed), (${ROW_TYPES}), (${rulesQuery()})) as json`;

function objectsOf(row: ObjectRow): ListedObject[] {
  const { schema, name, definition } = row;
  const calls = row.calls.map((path) => exactName(...path));
  const own = { name, qualifiers: [schema], isOnPath: row.is_on_path, definition, calls };
  const madeOf = (kind: "type" | "column type"): string[] => [
    ...row.types.flatMap((path) => [useOf(kind, ...path), useOf("column type", ...path)]),
    ...row.collations.map((path) => useOf("collation", ...path)),
  ];
  // A cast to a domain runs its checks, and reading a column of it does not.
  const asType = (["type", "column type"] as const).map((kind) => ({ ...own, kind, uses: madeOf(kind) }));
  const called = { ...own, calls: [exactName(schema, name)] };
  const asOverload = isBuiltInName(name, postgres.syntax) ? [{ ...called, kind: "overload" as const }] : [];
  switch (row.kind) {
    case "type":
      return asType;
    case "table":
      return asType.filter(({ kind }) => kind === "column type");
    case "behaviour":
      return name ? asType : [{ ...own, kind: "implicit", isOnPath: true }];
    case "check":
      return [{ ...own, kind: "type", sql: `select ${definition}` }];
    case "function":
      return asOverload;
    case "row function":
      return [...asOverload, { ...called, kind: "field" }];
    case "search":
      return SEARCH_FUNCTIONS.split(" ").map((each) => ({
        ...own,
        kind: "overload",
        name: each,
        qualifiers: ["pg_catalog"],
      }));
    default:
      return [{ ...own, kind: row.kind }];
  }
}

/** The functions that write a definition out can fail on an object that is dropped as they run, so this tries twice. */
async function readJson<T>(connection: Connection, sql: string): Promise<T> {
  const read = (): Promise<T[]> => connection.askJson<T>(sql);
  const [found] = (await unlessRefused(read(), StatementError)) ?? (await read());
  return found as T;
}

export async function userObjectsOf(connection: Connection): Promise<UserObjects> {
  type Listing = [ObjectRow[], [schema: string, name: string, isOnPath: boolean | null][], RulesRow[]];
  const [rows, tables, rules] = await readJson<Listing>(connection, LISTING);
  const rowTypes = tables.map(
    ([schema, name, isOnPath]): ListedObject => ({
      ...{ kind: "row type", name, qualifiers: [schema], isOnPath: isOnPath === true },
      ...{ definition: "", sql: `select from ${postgres.quote(schema)}.${postgres.quote(name)}` },
    }),
  );
  const byName = new Map(rules.map((row) => [`${row.schema}\0${row.name}`, row]));
  return indexObjects([...rows.flatMap(objectsOf), ...rowTypes], (relation) => {
    const row = byName.get(`${storedSchema(relation)}\0${storedIdentifier(relation)}`);
    return row && rulesOf(row);
  });
}

export async function relationRulesOf(connection: Connection, relation: Relation): Promise<RelationRules | undefined> {
  const [row] = await readJson<RulesRow[]>(connection, `select (${rulesQuery(oidOf(relation))}) as json`);
  return row && rulesOf(row);
}
