// A PostgreSQL project whose model `t` has been built, and the people around it.
import { type Files, project } from "../support/project.ts";
import { client } from "./clients.ts";

export const model = (sql: string, config: object = {}) =>
  `{{ config(${JSON.stringify({ materialized: "table", ...config })}) }}\n${sql}`;

/** Whatever is attached to a relation, one line for each. */
const attachedSql = (name: string) => `with t as (select * from pg_class where oid = '@${name}'::regclass)
  select 'index ' || relname from pg_class where oid in (select indexrelid from pg_index, t where indrelid = t.oid)
    and oid not in (select conindid from pg_constraint)
  union all select 'constraint ' || conname || case when convalidated then '' else ' not valid' end
    from pg_constraint, t where conrelid = t.oid and contype <> 'n'
  union all select 'trigger ' || tgname || case tgenabled when 'D' then ' disabled' else '' end
    from pg_trigger, t where tgrelid = t.oid and not tgisinternal
  union all select 'rule ' || rulename from pg_rewrite, t where ev_class = t.oid and rulename <> '_RETURN'
  union all select 'policy ' || polname from pg_policy, t where polrelid = t.oid
  union all select 'statistics ' || stxname from pg_statistic_ext, t where stxrelid = t.oid
  union all select concat_ws(' ', 'grant', lower(privilege_type), grantee::regrole) from t, aclexplode(relacl) where grantee <> relowner
  union all select 'grant on ' || attname from pg_attribute, t where attrelid = t.oid and not attisdropped and cardinality(attacl) > 0
  union all select 'not null ' || attname from pg_attribute, t where attrelid = t.oid and attnum > 0 and attnotnull
  union all select 'default ' || attname from pg_attribute, t where attrelid = t.oid and atthasdef
  union all select 'comment ' || description from pg_description, t where objoid = t.oid
  union all select unnest(reloptions) from t
  union all select 'row security' from t where relrowsecurity
  union all select 'forced row security' from t where relforcerowsecurity
  union all select 'replica identity ' || relreplident::text from t where relreplident in ('f', 'i')
  union all select 'publication' from pg_publication_rel, t where prrelid = t.oid`;

export async function scene(sql: string, config: object = {}, files: Files = {}, projectConfig: object = {}) {
  const p = project({
    engine: "postgres",
    config: projectConfig,
    files: { "models/t.sql": model(sql, config), ...files },
  });
  const [me, analyst] = [await client(p), await client(p, { user: "analyst" })];
  await me(`create schema ${p.schemas.dev}; grant usage, create on schema ${p.schemas.dev} to analyst;
    create function @spoil() returns trigger language plpgsql as 'begin new.id := null; return new; end';
    create function @pass() returns trigger language plpgsql as 'begin return new; end'`);
  await p.ok("build");
  const rebuild = (next: string, nextConfig: object = config, args = "build") => {
    p.write({ "models/t.sql": model(next, nextConfig) });
    return p.ok(args);
  };
  const attached = async (name = "t") => (await me(attachedSql(name))).map(([line]) => String(line)).sort();
  /** Another owner's view, under which the table itself has to stay. */
  const tie = async () => {
    await analyst("create view @theirs as select from @t");
  };
  return { p, me, analyst, rebuild, attached, tie };
}
