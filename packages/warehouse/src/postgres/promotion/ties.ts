// What would be lost if another table took a table's name, so that the table itself has to stay.
import { records, texts } from "../../shared/rows.ts";
import type { Attachment } from "../attachments/attachment.ts";
import { REFERENCES } from "../attachments/foreign-keys.ts";
import type { Connection } from "../connection.ts";
import { localName } from "../names.ts";
import { familyOf } from "../triggers.ts";
import type { Dependent } from "./dependents.ts";
import { lasting, type Replacement } from "./replacement.ts";

/** Anything but a view, a foreign key or one of its own attachments, such as a function that returns its rows. */
const OTHER_DEPENDENT = `select pg_describe_object(classid, objid, objsubid) from pg_depend d
  where refclassid = any ('{pg_class, pg_type}'::regclass[]) and refobjid = any (array[c.oid, c.reltype]) and deptype = 'n'
    and classid <> 'pg_constraint'::regclass
    and (classid <> 'pg_rewrite'::regclass or (select ev_type from pg_rewrite where oid = objid) <> '1')
    and (select count(*) from pg_depend o where o.classid = d.classid and o.objid = d.objid and o.refobjid = c.oid and o.deptype <> 'n') = 0
  limit 1`;

const TIE = `case when relkind = 'p' or (relhassubclass and exists (select from pg_inherits where inhparent = c.oid)) then 'has partitions'
  when exists (select from ${REFERENCES} and relhastriggers and confrelid = c.oid
    and not pg_has_role((select relowner from pg_class where oid = conrelid), 'usage')) then 'is referred to by another owner''s table'
  when exists (select from pg_seclabel where objoid = c.oid) then 'has a security label'
  else 'is used by the ' || (${OTHER_DEPENDENT}) end`;

/** SQL for what follows `from`: the publications that have the table or one of its partitions, by name or otherwise. */
export function publicationsOf(table: string): string {
  return `pg_publication_tables join pg_publication using (pubname)
    join pg_class member on member.relname = tablename and member.relnamespace::regnamespace::text = quote_ident(schemaname)
    where member.oid = any (array(${familyOf(table)}))`;
}

async function isPublished(connection: Connection, table: string): Promise<boolean> {
  return (await texts(connection.ask, `select pubname from ${publicationsOf(table)} limit 1`)).length > 0;
}

/** Says why, as in "is in a publication". `stranger` is another owner's view on it. */
export async function tieOf(replacement: Replacement, stranger: Dependent | undefined): Promise<string | undefined> {
  const { connection, target, staged, old } = replacement;
  if (stranger) return `is read by ${stranger.owner}'s view ${localName(stranger.relation)}`;
  if (!old.ours) return `belongs to ${old.owner}`;
  const [found] = await records<"tie" | "any_published">(
    connection.ask,
    `select ${TIE} as tie, exists (select from pg_publication) as any_published from pg_class c where c.oid = ${old.oid}`,
  );
  if (found?.tie) return found.tie;
  if (found?.any_published === "true" && (await isPublished(connection, localName(target))))
    return "is in a publication";
  const isLeft = ({ column }: Attachment): boolean =>
    column === null || staged.columns.some(({ name }) => name === column);
  const fixed = lasting(replacement).find((each) => each.copied === "never" && isLeft(each));
  return fixed && (fixed.column === null ? `belongs to ${fixed.name}` : `has a sequence for ${fixed.column}`);
}
