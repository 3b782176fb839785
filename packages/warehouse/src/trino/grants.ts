// Brings a Trino relation's grants into line with its config, or with another relation's.
import type { JsonObject, Relation } from "@whorl/core";
import { trino } from "@whorl/dialects";
import { grantsOf, surplusGrants } from "../shared/grants.ts";
import { type Ask, records } from "../shared/rows.ts";
import { errorNameOf } from "./results.ts";

type Grant = Record<"Grantor" | "Grantee" | "Grantee Type" | "Privilege" | "Grantable", string>;

function grantsOn(ask: Ask, relation: Relation): Promise<Grant[]> {
  return records(ask, `show grants on ${trino.name(relation)}`);
}

/** The statements that give `to` the grants of `from`, but for those that its owner has as such. */
export async function grantsLike(ask: Ask, from: Relation, to: Relation): Promise<string[]> {
  const all = await grantsOn(ask, from).catch((error: unknown) => {
    if (errorNameOf(error) === "NOT_SUPPORTED") return [];
    throw error;
  });
  const given = all.filter((row) => row.Grantor !== row.Grantee);
  return given.map((row) => {
    const option = row.Grantable === "YES" ? " with grant option" : "";
    return `grant ${row.Privilege} on ${trino.name(to)} to ${row["Grantee Type"]} ${trino.quote(row.Grantee)}${option}`;
  });
}

export async function grantStatements(ask: Ask, relation: Relation, config: JsonObject): Promise<string[]> {
  const wanted = grantsOf(config);
  if (wanted.size === 0) return [];
  const name = trino.name(relation);
  const held = (await grantsOn(ask, relation))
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
