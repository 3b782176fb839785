// The statements that make a relation as dbt-trino's config describes it.
import { isObject, type JsonObject, type Relation, type RelationKind, WhorlError } from "@whorl/core";
import { trino } from "@whorl/dialects";

/** Each property's value is SQL. A staging table leaves the location to the published one. */
export function propertiesOf(config: JsonObject | undefined, staged: boolean): string {
  const { location, external_location, ...others } = isObject(config?.properties) ? config.properties : {};
  const [format, type] = [config?.file_format, config?.table_format].map((name) =>
    name ? trino.literal(String(name)) : undefined,
  );
  const given = Object.entries({ format, type, ...others, ...(!staged && { location, external_location }) }).filter(
    ([, value]) => value !== undefined,
  );
  return given.length > 0 ? ` with (${given.map(([name, value]) => `${name} = ${value}`).join(", ")})` : "";
}

/** The columns that the config partitions a Hive table by. They must be its last, in this order. */
export function partitionKeysOf(config: JsonObject | undefined): string[] {
  const list = isObject(config?.properties) ? String(config.properties.partitioned_by ?? "") : "";
  return [...list.matchAll(/'([^']+)'/g)].map(([, name = ""]) => name.toLowerCase());
}

export function viewStatements(
  relation: Relation,
  kind: RelationKind,
  query: string,
  config: JsonObject = {},
): string[] {
  const name = trino.name(relation);
  if (kind === "materialized_view") {
    // Nothing else in the catalog tells one refresh from another.
    const mark = `comment 'Built by whorl (${Math.random().toString(36).slice(2, 10)})'`;
    const grace = config.grace_period ? ` grace period ${config.grace_period}` : "";
    return [
      `create or replace materialized view ${name}${grace} ${mark}${propertiesOf(config, false)} as ${query}`,
      `refresh materialized view ${name}`,
    ];
  }
  const security = String(config.view_security ?? "definer").toLowerCase();
  if (security === "definer" || security === "invoker")
    return [`create or replace view ${name} security ${security} as ${query}`];
  throw new WhorlError("BAD_CONFIG", `view_security cannot be '${config.view_security}'`, {
    hint: "Use definer or invoker.",
  });
}
