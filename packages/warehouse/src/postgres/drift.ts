// Finds, in one round trip, the relations whose grants, indexes or comments are not as their configs ask.
import { postgres } from "@whorl/dialects";
import type { Declared } from "../engine.ts";
import { type Comments, declaresComments, lacksComment, lacksIndex } from "../shared/drift.ts";
import { type Grant, lacksGrant, surplusGrants } from "../shared/grants.ts";
import { records } from "../shared/rows.ts";
import type { Connection } from "./connection.ts";
import { onConfigurationChange, wantedGrants, wantedIndexes } from "./grants-and-indexes.ts";
import { localName } from "./names.ts";

interface Held extends Comments {
  /** `isRevocable` is false for the owner's own rights, and for a grant that someone else has passed on. */
  readonly grants: readonly (Grant & { readonly isRevocable: boolean })[];
  readonly indexes: readonly string[];
  /** What `all` stands for on this server. */
  readonly all: readonly string[];
}

const HELD = `json_build_object(
  'grants', array(select json_build_object('privilege', lower(privilege_type), 'isRevocable', grantee <> relowner and grantor = relowner,
      'grantee', case grantee when 0 then 'public' else pg_get_userbyid(grantee) end)
    from aclexplode(coalesce(relacl, acldefault('r', relowner)))),
  'all', array(select lower(privilege_type) from aclexplode(acldefault('r', relowner))),
  'indexes', array(select i.relname from pg_index join pg_class as i on i.oid = indexrelid where indrelid = c.oid),
  'comment', obj_description(c.oid, 'pg_class'),
  'columns', array(select json_build_array(attname, col_description(c.oid, attnum)) from pg_attribute
    where is_described and attrelid = c.oid and attnum > 0 and not attisdropped))`;

function hasDrifted(connection: Connection, declared: Declared, held: Held): boolean {
  const { relation, kind, config } = declared;
  const grants = wantedGrants(config);
  const revocable = held.grants.filter(({ isRevocable }) => isRevocable);
  const keepsIndexes = kind === "materialized_view" && onConfigurationChange(connection, config) !== "apply";
  return (
    surplusGrants(grants, revocable).length > 0 ||
    lacksGrant(grants, held.grants, held.all) ||
    (kind !== "view" && !keepsIndexes && lacksIndex(wantedIndexes(connection, relation, config), held.indexes)) ||
    lacksComment(declared, held)
  );
}

export async function driftedAmong(connection: Connection, all: readonly Declared[]): Promise<Declared[]> {
  const wanted = all.map(
    (each, at) => `(${at}, ${postgres.literal(localName(each.relation))}, ${declaresComments(each)})`,
  );
  const rows = await records<"at" | "held">(
    connection.ask,
    `select at, ${HELD}::text as held from (values ${wanted}) as wanted (at, name, is_described)
     join pg_namespace as n on n.nspname = (parse_ident(name))[1]
     join pg_class as c on c.relnamespace = n.oid and c.relname = (parse_ident(name))[2]::name`,
  );
  return rows.flatMap(({ at, held }) => {
    const declared = all[Number(at)];
    return declared && hasDrifted(connection, declared, JSON.parse(held)) ? declared : [];
  });
}
