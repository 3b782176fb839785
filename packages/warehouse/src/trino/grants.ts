// Brings a Trino relation's grants into line with its config, or with another relation's.
import type { JsonObject, Relation } from "@whorl/core";
import { trino } from "@whorl/dialects";
import type { Declared } from "../engine.ts";
import { grantsOf, lacksGrant, surplusGrants } from "../shared/grants.ts";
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

const ALL_PRIVILEGES = ["select", "insert", "update", "delete"];

/** One statement for each schema in which a config has grants. `placed` gives a relation its catalog. */
export async function withDriftedGrants(
  ask: Ask,
  declared: readonly Declared[],
  placed: (relation: Relation) => Relation,
): Promise<Declared[]> {
  const bySchema = new Map<string, Record<"name" | "grantee" | "privilege" | "is_grantable", string>[]>();
  const drifted: Declared[] = [];
  for (const each of declared) {
    const lowered = [...grantsOf(each.config)].map(
      ([privilege, names]) => [privilege, names.map((name) => name.toLowerCase())] as const,
    );
    if (lowered.length === 0) continue;
    const relation = placed(each.relation);
    const privileges = trino.name({
      database: relation.database,
      schema: "information_schema",
      identifier: "table_privileges",
    });
    const listing = `select table_name as name, lower(grantee) as grantee, lower(privilege_type) as privilege, is_grantable
      from ${privileges} where table_schema = ${trino.literal(relation.schema.toLowerCase())}`;
    const rows = bySchema.get(listing) ?? (await records(ask, listing));
    bySchema.set(listing, rows);
    const held = rows.filter(({ name }) => name === relation.identifier.toLowerCase());
    const revocable = held.filter((row) => row.is_grantable !== "YES");
    const wanted = new Map(lowered);
    if (surplusGrants(wanted, revocable).length > 0 || lacksGrant(wanted, held, ALL_PRIVILEGES)) drifted.push(each);
  }
  return drifted;
}
