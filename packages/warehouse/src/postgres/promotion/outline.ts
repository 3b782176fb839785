// What decides how a relation can be replaced: its columns and constraints, and what is attached to it.
import type { Relation, RelationKind } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { type Ask, records, texts } from "../../shared/rows.ts";
import { KIND } from "../catalog.ts";
import { oidOf } from "../names.ts";

export interface OutlineColumn {
  readonly name: string;
  /** With its collation. */
  readonly type: string;
  readonly required: boolean;
}

/** Another table's foreign key to this one. */
export interface ForeignKey {
  readonly table: string;
  readonly name: string;
  readonly definition: string;
  /** Whether deleting a row does nothing to the rows that refer to it. */
  readonly inert: boolean;
}

export interface Outline {
  readonly oid: string;
  readonly kind: RelationKind;
  readonly unlogged: boolean;
  /** Whether deleting all rows and inserting others leaves just those: not so under rules, forced policies or generated columns. */
  readonly plain: boolean;
  readonly columns: readonly OutlineColumn[];
  readonly constraints: readonly { readonly name: string; readonly definition: string; readonly type: string }[];
  readonly references: readonly ForeignKey[];
}

const COLUMNS = "pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped";

function outlineSql(relation: Relation): string {
  return `(select json_build_object('oid', c.oid, 'kind', ${KIND}, 'unlogged', relpersistence = 'u',
    'plain', relkind in ('r', 'p') and not relforcerowsecurity and not relhasrules
      and not exists (select from ${COLUMNS} and (attgenerated <> '' or attidentity = 'a')),
    'columns', array(select json_build_object('name', attname, 'required', attnotnull,
      'type', concat(format_type(atttypid, atttypmod), ' collate ' || nullif(attcollation, 0)::regcollation))
      from ${COLUMNS} order by attnum),
    'constraints', array(select json_build_object('name', conname, 'definition', pg_get_constraintdef(oid), 'type', contype)
      from pg_constraint where conrelid = c.oid and contype <> 'n' order by oid),
    'references', array(select json_build_object('table', conrelid::regclass, 'name', conname,
      'definition', pg_get_constraintdef(oid), 'inert', confdeltype = 'a')
      from pg_constraint where relhastriggers and confrelid = c.oid and conrelid <> c.oid and conparentid = 0)
  )::text from pg_class c where c.oid = ${oidOf(relation)})`;
}

/** Undefined for each that is not there. */
export async function outlinesOf(ask: Ask, ...relations: Relation[]): Promise<(Outline | undefined)[]> {
  const [row = []] = (await ask(`select ${relations.map(outlineSql)}`)).rows;
  return row.map((json) => (json === null ? undefined : JSON.parse(String(json))));
}

export interface Attachment {
  readonly kind: "index" | "unique index" | "constraint" | "trigger" | "policy" | "statistics";
  readonly name: string;
  /** An index's from `using` on, a constraint's clause, or else a whole statement. */
  readonly definition: string;
}

/** `oid` is SQL. */
export function attachmentsOf(ask: Ask, oid: string): Promise<Attachment[]> {
  const sql = `
    select case when indisunique then 'unique index' else 'index' end as kind, relname::text as name,
      substring(pg_get_indexdef(indexrelid) from '^(?:"[^"]*"|[^"])*? (USING .*)$') as definition
    from pg_index join pg_class on oid = indexrelid where indrelid = ${oid}
      and not exists (select from pg_constraint where conindid = indexrelid and conrelid = indrelid and contype <> 'f')
    union all
    select 'constraint', conname::text, pg_get_constraintdef(oid) from pg_constraint where conrelid = ${oid} and contype not in ('n', 't')
    union all
    select 'trigger', tgname::text, pg_get_triggerdef(oid) from pg_trigger where tgrelid = ${oid} and not tgisinternal
    union all
    select 'statistics', stxname::text, pg_get_statisticsobjdef(oid) from pg_statistic_ext where stxrelid = ${oid}
    union all
    select 'policy', policyname::text, format('create policy %I on %I.%I as %s for %s to %s', policyname, schemaname, tablename, permissive, cmd,
      (select string_agg(quote_ident(role), ', ') from unnest(roles) as role))
      || concat(' using (' || qual || ')', ' with check (' || with_check || ')')
    from pg_policies where (schemaname, tablename) =
      (select nspname, relname from pg_class c join pg_namespace n on n.oid = relnamespace where c.oid = ${oid})`;
  return records(ask, sql) as Promise<Attachment[]>;
}

/** The statements that give the relation named `heir` the owner, grants, comments and row security of the one with this oid. */
export function bequestOf(ask: Ask, oid: string, heir: string): Promise<string[]> {
  const name = postgres.literal(heir);
  const grantee = "case grantee when 0 then 'public' else grantee::regrole::text end";
  const grant = (columns: string): string =>
    `format('grant %s%s on %s to %s%s', privilege_type, ${columns}, ${name}, ${grantee}, case when is_grantable then ' with grant option' end)`;
  return texts(
    ask,
    `with old as (select * from pg_class where oid = ${oid}), new as (select * from pg_class where oid = ${name}::regclass),
     shared as (
       select a.* from pg_attribute a join pg_attribute b on b.attname = a.attname and b.attrelid = ${name}::regclass
       where a.attrelid = ${oid} and a.attnum > 0 and not a.attisdropped
     )
     select statement from (
       select 1, format('revoke all on %s from %s', ${name}, ${grantee}) from new, aclexplode(relacl) where grantee <> relowner
       union select 2, ${grant("''")} from old, aclexplode(relacl) where grantee <> relowner
       union select 2, ${grant("format(' (%I)', attname)")} from shared, aclexplode(attacl)
       union select 3, format('comment on %s %s is %L', replace(${KIND}, '_', ' '), ${name}, obj_description(${oid}, 'pg_class'))
         from new c where obj_description(${oid}, 'pg_class') is not null
       union select 3, format('comment on column %s.%I is %L', ${name}, attname, col_description(attrelid, attnum))
         from shared where col_description(attrelid, attnum) is not null
       union select 4, format('alter table %s enable row level security', ${name}) from old where relrowsecurity
       union select 4, format('alter table %s force row level security', ${name}) from old where relforcerowsecurity
       union select 4, format('alter table %s set (%s)', ${name}, array_to_string(old.reloptions, ', '))
         from old join new using (relkind) where old.reloptions is not null
       union select 4, format('alter table %s replica identity full', ${name}) from old join new using (relkind) where old.relreplident = 'f'
       union select 5, format('alter table %s owner to %s', ${name}, old.relowner::regrole) from old, new where old.relowner <> new.relowner
     ) as statements (step, statement) order by step`,
  );
}
