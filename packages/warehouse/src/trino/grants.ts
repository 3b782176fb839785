// Brings a Trino relation's grants into line with its config.
import type { JsonObject, Relation } from "@whorl/core";
import { trino } from "@whorl/dialects";
import { grantsOf, surplusGrants } from "../shared/grants.ts";
import { type Ask, records } from "../shared/rows.ts";

export async function grantStatements(ask: Ask, relation: Relation, config: JsonObject): Promise<string[]> {
  const wanted = grantsOf(config);
  if (wanted.size === 0) return [];
  const name = trino.name(relation);
  const shown = await records<"Grantee" | "Privilege" | "Grantable">(ask, `show grants on ${name}`);
  const held = shown
    .filter((row) => row.Grantable !== "YES")
    .map((row) => ({ grantee: row.Grantee, privilege: row.Privilege.toLowerCase() }));
  return [
    ...surplusGrants(wanted, held).map(
      ({ privilege, grantee }) => `revoke ${privilege} on ${name} from ${trino.quote(grantee)}`,
    ),
    ...[...wanted].flatMap(([privilege, grantees]) =>
      [...grantees].map((each) => `grant ${privilege} on ${name} to ${trino.quote(each)}`),
    ),
  ];
}
