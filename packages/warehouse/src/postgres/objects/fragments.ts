// The SQL that the queries for functions, types and relations' rules share.

/** Lower oids are the server's own. */
export const FIRST_USER_OID = 16384;

/** A schema and a name, as `pathOf` gives them. */
export type Path = readonly [schema: string, name: string];

export function schemaName(namespace: string): string {
  return `(select nspname from pg_namespace where oid = ${namespace})`;
}

const PREFIXES = { pg_proc: "pro", pg_type: "typ", pg_operator: "opr", pg_collation: "coll" };

/** A JSON array with the path of each such object that a user made. `oids` is a query. */
export function pathsOf(catalog: keyof typeof PREFIXES, oids: string): string {
  const prefix = PREFIXES[catalog];
  return `(select coalesce(json_agg(json_build_array(nspname, ${prefix}name)), '[]')
    from ${catalog} as listed join pg_namespace as home on home.oid = ${prefix}namespace
    where listed.oid = any (array(${oids})::oid[]) and listed.oid >= ${FIRST_USER_OID})`;
}

export function isOfExtension(catalog: string, oid: string): string {
  return `exists (select from pg_depend where classid = '${catalog}'::regclass and objid = ${oid} and deptype = 'e')`;
}
