// dbt-duckdb's config for the layout of a DuckLake table, which whorl cannot apply. Outside a lake it means nothing.
import { type JsonObject, type Relation, WhorlError } from "@whorl/core";
import { isDucklake } from "@whorl/dialects";

const LAYOUT = ["partitioned_by", "partition_by", "sorted_by", "sort_by"];

export function refuseLakeLayout(profile: JsonObject, { database }: Relation, config: JsonObject): void {
  const key = LAYOUT.find((each) => config[each]);
  if (key === undefined || !isDucklake(profile, database)) return;
  throw new WhorlError("UNSUPPORTED", `whorl cannot apply \`${key}\` to a table of the DuckLake ${database}`, {
    hint: `Remove it. A post-hook can set it for later writes: alter table {{ this }} set ${key.startsWith("sort") ? "sorted" : "partitioned"} by (…)`,
  });
}
