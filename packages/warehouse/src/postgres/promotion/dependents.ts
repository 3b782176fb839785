// The views on a relation. PostgreSQL binds them to the relation itself, not to its name, so each must be pointed anew.
import { type Relation, WhorlError } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { trimStatement } from "@whorl/sql";
import type { ViewQueries } from "../../engine.ts";
import { type Ask, texts } from "../../shared/rows.ts";
import type { StatementError } from "../../statement-error.ts";
import type { Connection } from "../connection.ts";
import { isLockRefusal } from "../locks.ts";
import { besides, localName } from "../names.ts";
import { stateOf } from "../results.ts";
import { attach, isIndex, noteLoss } from "./attachments.ts";
import { attachmentsOf, bequestOf, outlinesOf } from "./outline.ts";

export interface Dependent {
  readonly oid: string;
  readonly relation: Relation;
  readonly materialized: boolean;
  readonly populated: boolean;
  readonly owner: string;
  /** Whether this user may change its query. */
  readonly ours: boolean;
  readonly options: string | null;
  /** Empty unless it is locked. */
  readonly query: string;
  /** The oids of the relations that it names. */
  readonly reads: readonly string[];
  /** The columns that it reads of the relation at the root. */
  readonly columns: readonly string[];
}

export const CHANGED_COLUMNS = "42P16";

const USES = `pg_depend d join pg_rewrite r on d.classid = 'pg_rewrite'::regclass and r.oid = d.objid
  and d.refclassid = 'pg_class'::regclass and r.ev_type = '1' and r.ev_class <> d.refobjid`;

/** Direct or not, each after all that it reads. `locked` are the oids of those whose query can be read safely. */
export async function dependentsOf(ask: Ask, oid: string, locked: readonly string[] = []): Promise<Dependent[]> {
  const rows = await texts(
    ask,
    `with recursive above (oid, depth) as (
       select ${oid}::oid, 0 union select r.ev_class, depth + 1 from above, ${USES} where d.refobjid = above.oid and depth < 1000
     )
     select json_build_object('oid', c.oid, 'materialized', relkind = 'm', 'populated', relispopulated, 'owner', relowner::regrole,
       'relation', json_build_object('database', current_database(), 'schema', nspname, 'identifier', relname),
       'ours', pg_has_role(relowner, 'usage') and has_schema_privilege(n.oid, 'create') and relpersistence <> 't',
       'options', array_to_string(reloptions, ', '), 'query', case when c.oid = any ('{${locked}}'::oid[]) then rtrim(pg_get_viewdef(c.oid), ';') else '' end,
       'reads', array(select distinct d.refobjid from ${USES} where r.ev_class = c.oid),
       'columns', array(select attname from ${USES} join pg_attribute on attrelid = d.refobjid and attnum = d.refobjsubid
         where r.ev_class = c.oid and d.refobjid = ${oid}))::text
     from (select oid, max(depth) as depth from above where depth > 0 group by oid) as views
     join pg_class c on c.oid = views.oid join pg_namespace n on n.oid = relnamespace order by depth, c.oid`,
  );
  return rows.map((json) => JSON.parse(json));
}

/** Locks those that are ours, outermost first as readers do. Until then, another worker may change one. */
export async function lockDependents(connection: Connection, oid: string): Promise<Dependent[]> {
  const locked: string[] = [];
  for (;;) {
    const views = await dependentsOf(connection.ask, oid, locked);
    const open = views.filter((view) => view.ours && !locked.includes(view.oid)).reverse();
    if (open.length === 0) return views;
    // `lock table` would also take every table that the view reads.
    await connection.send(
      open.map(({ relation, owner }) => `alter table ${localName(relation)} owner to ${owner}`).join(";\n"),
    );
    locked.push(...open.map((view) => view.oid));
  }
}

export function redefinition({ relation, options }: Pick<Dependent, "relation" | "options">, query: string): string {
  return `create or replace view ${localName(relation)}${options ? ` with (${options})` : ""} as ${query}`;
}

/** Has a view read nothing, and keep its columns, until it is pointed anew. */
export async function detach(connection: Connection, view: Dependent): Promise<void> {
  const [outline] = await outlinesOf(connection.ask, view.relation);
  const nulls = outline?.columns.map(({ name, type }) => `null::${type} as ${postgres.quote(name)}`);
  await connection.send(redefinition(view, `select ${nulls}`));
}

export function obstacle(view: Dependent, target: Relation, cause?: string): WhorlError {
  const name = `${view.materialized ? "materialized view" : "view"} ${localName(view.relation)}`;
  const reason = cause ?? `only its owner, ${view.owner}, can change it`;
  return new WhorlError("DEPENDENT_VIEW", `${localName(target)} cannot be replaced under the ${name}: ${reason}`, {
    hint: "Nothing was changed. Keep the columns that the view reads, or change or drop the view. If it is a model, edit it and build the two together.",
  });
}

export function renameTo(from: Relation, identifier: string): string {
  return `alter table ${localName(from)} rename to ${postgres.quote(identifier)}`;
}

export class Repointing {
  readonly #connection: Connection;
  readonly #target: Relation;
  readonly #alternatives: ViewQueries;
  /** The oids of the relations that are on their way out. */
  readonly #retired = new Set<string>();
  readonly #drops: string[] = [];
  readonly #afterwards: (() => Promise<void>)[] = [];

  constructor(connection: Connection, target: Relation, alternatives: ViewQueries) {
    this.#connection = connection;
    this.#target = target;
    this.#alternatives = alternatives;
  }

  /** `views` were read before anything was renamed, so their queries name what now stands in its place. */
  async run(views: readonly Dependent[], isAffected: (view: Dependent) => boolean): Promise<void> {
    for (const view of views) {
      if (!isAffected(view) && !view.reads.some((oid) => this.#retired.has(oid))) continue;
      if (!view.ours) throw obstacle(view, this.#target);
      await this.#repoint(view);
    }
    await this.#connection.run(...this.#drops);
    for (const step of this.#afterwards) await step();
  }

  async #repoint(view: Dependent): Promise<void> {
    const refusal = await this.#define(view, view.query);
    if (!refusal) return;
    for await (const query of this.#alternatives(view.relation)) {
      if (!(await this.#define(view, trimStatement(query, postgres.syntax)))) return;
    }
    throw obstacle(view, this.#target, refusal.message.split("\n")[0]);
  }

  async #define(view: Dependent, query: string): Promise<StatementError | undefined> {
    const connection = this.#connection;
    let refusal = view.materialized
      ? undefined
      : await connection.attempt(() => connection.run(redefinition(view, query)));
    if (view.materialized || stateOf(refusal) === CHANGED_COLUMNS) {
      refusal = await connection.attempt(() => this.#recreate(view, query));
    }
    if (refusal && isLockRefusal(refusal)) throw refusal;
    return refusal ?? undefined;
  }

  async #recreate({ oid, relation, materialized, populated }: Dependent, query: string): Promise<void> {
    const connection = this.#connection;
    const [name, aside, kind] = [localName(relation), besides(relation), materialized ? "materialized view" : "view"];
    const attachments = await attachmentsOf(connection.ask, oid);
    await connection.run(
      renameTo(relation, aside.identifier),
      `create ${kind} ${name} as ${query}${materialized ? "\nwith no data" : ""}`,
    );
    await connection.run(...(await bequestOf(connection.ask, oid, name)));
    // A refresh runs with the rights of the owner, which it has by now.
    if (materialized && populated) await connection.run(`refresh materialized view ${name}`, `analyze ${name}`);
    this.#retired.add(oid);
    this.#drops.unshift(`drop ${kind} ${localName(aside)}`);
    this.#afterwards.push(async () => {
      for (const each of attachments) {
        if (!(await attach(connection, each, relation)) && isIndex(each)) noteLoss(connection, each, relation);
      }
    });
  }
}
