// Keeps a table's rows from every role but its owner.
import type { Relation } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { texts } from "../shared/rows.ts";
import type { Connection } from "./connection.ts";
import { localName } from "./names.ts";

/** Default privileges are revoked. Row security without a policy then hides the rows from a later `grant … on all tables`. */
export async function makePrivate(connection: Connection, table: Relation): Promise<void> {
  const name = localName(table);
  const grantees = await texts(
    connection.ask,
    `select distinct case grantee when 0 then 'public' else grantee::regrole::text end
     from pg_class, aclexplode(relacl) where oid = to_regclass(${postgres.literal(name)}) and grantee <> relowner`,
  );
  const revoking = grantees.length > 0 ? `revoke all on ${name} from ${grantees.join(", ")} cascade; ` : "";
  await connection.send(`${revoking}alter table ${name} enable row level security`);
}
