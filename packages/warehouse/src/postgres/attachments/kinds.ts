// Where the catalog holds each kind of attachment. Each piece of SQL here is over `pg_class c`.
import { anyIn } from "../lookups.ts";
import type { Attachment } from "./attachment.ts";

/** Where one transaction made the table and a later one renamed it, as promotion does, `born` has the two. */
const BORN = `select a.xmin as made, t.xmin as renamed from pg_type t, pg_attribute a
  where t.oid = c.reltype and a.attrelid = c.oid and a.attnum = -1 and not a.xmin = t.xmin`;

/** A row of `pg_depend` is never updated, so it shows which transaction made its object. */
function madeBy(catalog: string, oid: string, transactions: string = "renamed"): string {
  return `exists (select from pg_depend d, born where classid = '${catalog}'::regclass and objid = ${oid} and d.xmin in (${transactions}))`;
}

/** SQL for each field, over the rows of `from`. `sign` is a quick test, which is true if there is such a row. */
type Part = { readonly [Field in keyof Attachment]?: string } & { readonly from: string; readonly sign: string };

const OWN_STORAGE = "attstorage <> (select typstorage from pg_type where oid = atttypid)";
const ANY_SETTING = `c.reloptions is not null or c.reltablespace <> 0 or c.relrowsecurity or c.relforcerowsecurity
  or (c.relkind in ('r', 'p') and c.relreplident <> 'd') or pg_get_userbyid(c.relowner) <> current_user`;
const ANY_ON_COLUMN = anyIn(`pg_attribute where attrelid = c.oid and attnum > 0
  and (attnotnull or atthasdef or attstattarget >= 0 or attacl is not null or attcompression <> '' or ${OWN_STORAGE})`);

function setting(from: string, name: string, definition: string, undo: string, more: Partial<Part> = {}): Part {
  return { kind: "'setting'", copied: "'before hooks'", sign: ANY_SETTING, from, name, definition, undo, ...more };
}

const COLUMNS = "pg_attribute a where attrelid = c.oid and attnum > 0 and not attisdropped";
const ONCE = "(select) as once where";

function columnSetting(condition: string, name: string, value: string, undo: string, more: Partial<Part> = {}): Part {
  const alter = (clause: string): string => `format('alter %I ', attname) || ${clause}`;
  const from = `${COLUMNS} and ${condition}`;
  return setting(from, name, alter(value), alter(undo), {
    column: "attname",
    copied: "'after hooks'",
    sign: ANY_ON_COLUMN,
    ...more,
  });
}

function grants(from: string, column?: string): Part {
  return {
    ...{ kind: "'grant'", copied: "'before hooks'", from: `${from} and grantee <> c.relowner`, column },
    sign: column ? ANY_ON_COLUMN : "c.relacl is not null",
    name: "lower(privilege_type) || ' ' || case grantee when 0 then 'public' else grantee::regrole::text end",
    definition: "case when is_grantable then ' with grant option' else '' end",
  };
}

function named(kind: string, catalog: string, part: Omit<Part, "sign"> & Partial<Part>): Part {
  const comment = `obj_description(oid, '${catalog}')`;
  return {
    kind: `'${kind}'`,
    copied: "'after renaming'",
    comment,
    isOriginal: madeBy(catalog, "x.oid"),
    sign: anyIn(part.from),
    ...part,
  };
}

function indexSetting(flag: string, name: string, clause: string, undo: string): Part {
  const from = `pg_index join pg_class i on i.oid = indexrelid where indrelid = c.oid and ${flag}`;
  return setting(from, name, `format('${clause} %I', i.relname)`, undo, {
    copied: "'after hooks'",
    sign: "c.relhasindex",
  });
}

function firing(kind: string, from: string, name: string, state: string): Part {
  const verb = `case ${state} when 'D' then 'disable' when 'R' then 'enable replica' else 'enable always' end`;
  const clause = (start: string): string => `format('%s ${kind} %I', ${start}, ${name})`;
  const more = { copied: "'after renaming'", sign: anyIn(from) };
  return setting(`${from} and ${state} <> 'O'`, clause("'state of'"), clause(verb), clause("'enable'"), more);
}

function storage(code: string): string {
  return `'set storage ' || case ${code} when 'p' then 'plain' when 'e' then 'external' when 'm' then 'main' else 'extended' end`;
}

const DEFAULT = "(select pg_get_expr(adbin, adrelid) from pg_attrdef where adrelid = c.oid and adnum = attnum)";
const HAS_SEQUENCE = "pg_get_serial_sequence(c.oid::regclass::text, attname) is not null";
const TRIGGERS = "pg_trigger x where tgrelid = c.oid and not tgisinternal and tgparentid = 0";
const RULES = "pg_rewrite x where ev_class = c.oid and rulename <> '_RETURN'";
const ROLES = `(select string_agg(case role when 0 then 'public' else role::regrole::text end, ', ') from unnest(polroles) as role)`;
const COMMAND =
  "case polcmd when 'r' then 'select' when 'a' then 'insert' when 'w' then 'update' when 'd' then 'delete' else 'all' end";

const PARTS: readonly Part[] = [
  grants("aclexplode(c.relacl) where true"),
  grants("pg_attribute, aclexplode(attacl) where attrelid = c.oid and attnum > 0 and not attisdropped", "attname"),
  {
    ...{ kind: "'comment'", copied: "'before hooks'", name: "''", definition: "description" },
    column: "(select attname from pg_attribute where attrelid = c.oid and attnum = objsubid)",
    sign: anyIn("pg_description where objoid = c.oid"),
    from: "pg_description where objoid = c.oid and classoid = 'pg_class'::regclass",
  },
  setting(
    "pg_options_to_table(c.reloptions)",
    "option_name",
    "format('set (%I = %L)', option_name, option_value)",
    "format('reset (%I)', option_name)",
  ),
  setting(
    `pg_tablespace where oid = c.reltablespace`,
    "'tablespace'",
    "format('set tablespace %I', spcname)",
    "(select format('set tablespace %I', s.spcname) from pg_database join pg_tablespace s on s.oid = dattablespace where datname = current_database())",
  ),
  setting(`${ONCE} c.relrowsecurity`, "'row security'", "'enable row level security'", "'disable row level security'"),
  setting(
    `${ONCE} c.relkind in ('r', 'p') and c.relreplident in ('f', 'n')`,
    "'replica identity'",
    "case c.relreplident when 'f' then 'replica identity full' else 'replica identity nothing' end",
    "'replica identity default'",
  ),
  columnSetting("attnotnull", "'not null'", "'set not null'", "'drop not null'", {
    isOriginal: "exists (select from born where a.xmin in (made, renamed))",
  }),
  columnSetting("atthasdef and attgenerated = ''", "'default'", `'set default ' || ${DEFAULT}`, "'drop default'", {
    copied: `case when ${HAS_SEQUENCE} then 'never' else 'after hooks' end`,
  }),
  columnSetting(
    "attidentity <> ''",
    "'identity'",
    "case attidentity when 'a' then 'add generated always as identity' else 'add generated by default as identity' end",
    "'drop identity if exists'",
    { copied: "'never'" },
  ),
  columnSetting(
    "attstattarget >= 0",
    "'statistics target'",
    "'set statistics ' || attstattarget",
    "'set statistics -1'",
  ),
  columnSetting(
    "attcompression <> ''",
    "'compression'",
    "case attcompression when 'l' then 'set compression lz4' else 'set compression pglz' end",
    "'set compression default'",
  ),
  columnSetting(
    OWN_STORAGE,
    "'storage'",
    storage("attstorage"),
    storage("(select typstorage from pg_type where oid = atttypid)"),
  ),
  {
    kind: "case when indisunique then 'unique index' else 'index' end",
    ...{ name: "i.relname", comment: "obj_description(i.oid, 'pg_class')", copied: "'after hooks'" },
    definition: `substring(pg_get_indexdef(indexrelid) from '^(?:"[^"]*"|[^"])*? (USING .*)$')`,
    isOriginal: madeBy("pg_class", "i.oid"),
    sign: "c.relhasindex",
    from: `pg_index join pg_class i on i.oid = indexrelid where indrelid = c.oid and not i.relispartition
      and not exists (select from pg_constraint where conindid = indexrelid and conrelid = indrelid and contype <> 'f')`,
  },
  ...["contype not in ('n', 't', 'f')", "contype = 'f'"].map((types) =>
    named("constraint", "pg_constraint", {
      ...{ name: "conname", definition: "pg_get_constraintdef(oid)" },
      copied: "case confrelid when c.oid then 'after renaming' else 'after hooks' end",
      isOriginal: madeBy("pg_constraint", "x.oid", "made, renamed"),
      sign: anyIn("pg_constraint where conrelid = c.oid"),
      from: `pg_constraint x where conrelid = c.oid and coninhcount = 0 and ${types}`,
    }),
  ),
  indexSetting("indisreplident", "'replica identity'", "replica identity using index", "'replica identity default'"),
  indexSetting("indisclustered", "'clustering'", "cluster on", "'set without cluster'"),
  named("statistics", "pg_statistic_ext", {
    ...{ name: "stxname", comment: "null", copied: "'after hooks'", from: "pg_statistic_ext x where stxrelid = c.oid" },
    definition: "left(pg_get_statisticsobjdef(oid), -length(' FROM ' || c.oid::regclass))",
    undo: "format('drop statistics if exists %s.%I', stxnamespace::regnamespace, stxname)",
  }),
  named("trigger", "pg_trigger", { name: "tgname", definition: "pg_get_triggerdef(oid)", from: TRIGGERS }),
  firing("trigger", TRIGGERS, "tgname", "tgenabled"),
  named("rule", "pg_rewrite", { name: "rulename", definition: "rtrim(pg_get_ruledef(oid), ';')", from: RULES }),
  firing("rule", RULES, "rulename", "ev_enabled"),
  named("policy", "pg_policy", {
    ...{ name: "polname", from: "pg_policy x where polrelid = c.oid" },
    definition: `concat(format('create policy %I on %s as %s for %s to %s', polname, c.oid::regclass,
        case when polpermissive then 'permissive' else 'restrictive' end, ${COMMAND}, ${ROLES}),
      ' using (' || pg_get_expr(polqual, c.oid) || ')', ' with check (' || pg_get_expr(polwithcheck, c.oid) || ')')`,
  }),
  setting(
    `${ONCE} c.relforcerowsecurity`,
    "'forced row security'",
    "'force row level security'",
    "'no force row level security'",
    { copied: "'after renaming'" },
  ),
  setting(
    `${ONCE} pg_get_userbyid(c.relowner) <> current_user`,
    "'owner'",
    "'owner to ' || c.relowner::regrole",
    "'owner to current_user'",
    { copied: "'after renaming'" },
  ),
  {
    ...{ kind: "'membership'", name: "pubname", definition: "'publication'", copied: "'never'" },
    undo: "format('alter publication %I drop table %s', pubname, c.oid::regclass)",
    isOriginal: madeBy("pg_publication_rel", "x.oid"),
    sign: anyIn("pg_publication_rel where prrelid = c.oid"),
    from: "pg_publication_rel x join pg_publication p on p.oid = prpubid where prrelid = c.oid",
  },
  {
    ...{ kind: "'membership'", name: "inhparent::regclass", definition: "'parent'", copied: "'never'" },
    undo: `format(case when c.relispartition then 'alter table %2$s detach partition %1$s' else 'alter table %s no inherit %s' end,
      c.oid::regclass, inhparent::regclass)`,
    sign: anyIn("pg_inherits where inhrelid = c.oid"),
    from: "pg_inherits where inhrelid = c.oid",
  },
];

const SIGN_LIST = [...new Set(PARTS.map(({ sign }) => sign))];

function partSql({ from, isOriginal = "false", ...part }: Part, at: number): string {
  const fields = (["kind", "name", "definition", "undo", "column", "comment", "copied"] as const).map(
    (field) => `(${part[field] ?? "null"})::text as "${field}"`,
  );
  return `select ${at} as place, ${fields}, ${isOriginal} as "isOriginal" from ${from}`;
}

/** An array that says of each kind whether the relation may have one. */
export const SIGNS = `array[${SIGN_LIST}]`;

/** An array of the relation's attachments. Planning the query for every kind would take longer than building a small table. */
export function attachmentsSql(signs: readonly boolean[]): string | undefined {
  const parts = PARTS.filter(({ sign }) => signs[SIGN_LIST.indexOf(sign)]).map(partSql);
  if (parts.length === 0) return undefined;
  return `array(with born as (${BORN}) select to_jsonb(parts) - 'place' from (${parts.join("\nunion all ")}) as parts
    where definition is not null order by place, name, "column")`;
}
