// The views on a relation. PostgreSQL binds them to the relation itself, not to its name, so each must be pointed anew.
import { type BlockingView, type Relation, ViewInTheWay, type WhorlError } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { RELATION } from "../attachments/listing.ts";
import { MARK } from "../attachments/marks.ts";
import type { Connection } from "../connection.ts";
import { takeLocks } from "../locks.ts";
import { classAt } from "../lookups.ts";
import { localName } from "../names.ts";
import { reusable } from "../prepared.ts";

export interface Dependent {
  readonly oid: string;
  readonly relation: Relation;
  readonly materialized: boolean;
  readonly populated: boolean;
  readonly owner: string;
  /** Whether this user may change its query. */
  readonly ours: boolean;
  readonly options: string | null;
  /** The transaction that gave it its query. */
  readonly rule?: string;
  /** As in its mark. */
  readonly hookOf?: string | null;
  /** Empty unless it is locked. */
  readonly query: string;
  /** The oids of the relations that it names. */
  readonly reads: readonly string[];
  /** The columns that it reads of the relations at the root. */
  readonly columns: readonly string[];
}

/** SQL for what follows `from`: the view `r.ev_class` reads the relation `d.refobjid`. */
export const USES = `pg_depend d join pg_rewrite r on d.classid = 'pg_rewrite'::regclass and r.oid = d.objid
  and d.refclassid = 'pg_class'::regclass and r.ev_type = '1' and r.ev_class <> d.refobjid`;

function dependentsQuery(roots: string, locked: string): string {
  return `with recursive above (oid, depth) as (
      select unnest((select ${roots}::oid[])), 0
      union select ev_class, depth + 1 from above, lateral (select r.ev_class from ${USES} where d.refobjid = above.oid offset 0) as readers
      where depth < 1000
    )
    select json_build_object('oid', c.oid, 'materialized', relkind = 'm', 'populated', relispopulated, 'owner', relowner::regrole,
      'relation', ${RELATION}, 'hookOf', substring(${MARK} from '"hookOf":"([^"]+)"'),
      'rule', (select min(xmin::text) from pg_rewrite where ev_class = c.oid),
      'ours', pg_has_role(relowner, 'usage') and has_schema_privilege(relnamespace, 'create') and relpersistence <> 't',
      'options', array_to_string(reloptions, ', '), 'query', case when c.oid = any (${locked}::oid[]) then rtrim(pg_get_viewdef(c.oid), ';') else '' end,
      'reads', array(select distinct d.refobjid from ${USES} where r.ev_class = c.oid),
      'columns', array(select attname from ${USES} join pg_attribute on attrelid = d.refobjid and attnum = d.refobjsubid
        where r.ev_class = c.oid and d.refobjid = any (${roots}::oid[]))) as json
    from (select oid, max(depth) as depth from above where depth > 0 group by oid) as views, ${classAt("views.oid", "c")}
    order by depth, c.oid`;
}

/** Direct or not, each after all that it reads. `locked` are the oids of those whose query can be read safely. */
export function dependentsOf(
  connection: Connection,
  oids: readonly string[],
  locked: readonly string[] = [],
): Promise<Dependent[]> {
  return connection.askJson(reusable(dependentsQuery, `'{${oids}}'`, `'{${locked}}'`));
}

/** Takes the exclusive lock on a view alone. `lock table` would also take every table that it reads. */
export function lockingView({ relation, owner }: Pick<Dependent, "relation" | "owner">): string {
  return `alter table ${localName(relation)} owner to ${owner}`;
}

/**
 * Locks those that are ours, outermost first as readers do, and then runs the statements `andThen`, which take more locks.
 * Until then, another worker may change a view.
 */
export async function lockDependents(
  connection: Connection,
  oids: readonly string[],
  andThen: readonly string[],
): Promise<Dependent[]> {
  const locked: string[] = [];
  for (let more = andThen; ; more = []) {
    const views = await dependentsOf(connection, oids, locked);
    const open = views.filter((view) => view.ours && !locked.includes(view.oid)).reverse();
    if (open.length + more.length === 0) return views;
    await takeLocks(connection, [...open.map(lockingView), ...more]);
    locked.push(...open.map((view) => view.oid));
  }
}

export function redefinition({ relation, options }: Pick<Dependent, "relation" | "options">, query: string): string {
  return `create or replace view ${localName(relation)}${options ? ` with (${options})` : ""} as ${query}\n`;
}

export function blockingView({ relation, owner }: Dependent, columns: readonly string[]): BlockingView {
  return { kind: "blocked_by_view", view: `${relation.schema}.${relation.identifier}`, owner, columns };
}

/** `columns` are those in the way, where they are known. */
export function obstacle(
  view: Dependent,
  target: Relation,
  cause?: string,
  columns: readonly string[] = [],
): WhorlError {
  const name = `${view.materialized ? "materialized view" : "view"} ${localName(view.relation)}`;
  const reason = cause ?? `only its owner, ${view.owner}, can change it`;
  const hint = [
    "Nothing was changed. Keep the columns that the view reads, or change or drop the view.",
    "If it is a model, edit it and build the two together; if it needs other tables' changes too, `whorl build --atomic` publishes them all in one transaction.",
    "If its model was deleted, `whorl prune --yes` drops it.",
  ].join(" ");
  const message = `${localName(target)} cannot be replaced under the ${name}: ${reason}`;
  return new ViewInTheWay(message, { hint }, blockingView(view, columns));
}

export function renameTo(from: Relation, identifier: string): string {
  return `alter table ${localName(from)} rename to ${postgres.quote(identifier)}`;
}
