// Who may use whorl's own tables.
import type { Relation } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { texts } from "../shared/rows.ts";
import type { Connection } from "./connection.ts";
import { localName } from "./names.ts";

const GRANTEE = "case grantee when 0 then 'public' else grantee::regrole::text end";

export async function grantLike(connection: Connection, table: Relation, model: Relation): Promise<void> {
  const grants = await texts(
    connection.ask,
    `select format('grant %s on %s to %s', privilege_type, ${postgres.literal(localName(table))}, ${GRANTEE})
     from pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
     where oid = to_regclass(${postgres.literal(localName(model))}) and grantee::regrole::text <> quote_ident(current_user)`,
  );
  if (grants.length > 0) await connection.send(grants.join("; "));
}

/** Default privileges are revoked. Row security without a policy then hides the rows from a later `grant … on all tables`. */
export async function makePrivate(connection: Connection, table: Relation): Promise<void> {
  const name = localName(table);
  const grantees = await texts(
    connection.ask,
    `select distinct ${GRANTEE}
     from pg_class, aclexplode(relacl) where oid = to_regclass(${postgres.literal(name)}) and grantee <> relowner`,
  );
  const revoking = grantees.length > 0 ? `revoke all on ${name} from ${grantees.join(", ")} cascade; ` : "";
  await connection.send(`${revoking}alter table ${name} enable row level security`);
}
