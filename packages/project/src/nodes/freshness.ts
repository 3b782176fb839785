// A source table's freshness settings, from the four places that give them: source and table, each with its `config`.
import type { Json, JsonObject } from "@whorl/core";
import { NO_FRESHNESS } from "../config/defaults.ts";
import type { Entry } from "../files/entry.ts";

const PERIODS = ["minute", "hour", "day"];

/** Holds only what is given, so that dbt_project.yml decides the rest. */
export function freshnessConfig(source: Entry, table: Entry): JsonObject {
  const places = [source, source.child("config"), table, table.child("config")];
  const freshness = places
    .filter((place) => place.has("freshness"))
    .reduce<JsonObject | null | undefined>(merged, undefined);
  return { ...(freshness !== undefined && { freshness }), ...(loadedAt(table) ?? loadedAt(source)) };
}

/** `null` turns off all that is inherited, or one threshold. */
function merged(inherited: JsonObject | null | undefined, place: Entry): JsonObject | null {
  if (place.get("freshness") === undefined) return null;
  const given = place.child("freshness");
  const base = inherited ?? NO_FRESHNESS;
  const threshold = (key: "warn_after" | "error_after"): Json | undefined =>
    given.has(key) ? (given.get(key) === undefined ? NO_FRESHNESS[key] : thresholdOf(given.child(key))) : base[key];
  const filter = given.text("filter") ?? base.filter;
  return { warn_after: threshold("warn_after"), error_after: threshold("error_after"), filter };
}

function thresholdOf(entry: Entry): JsonObject {
  const text = entry.text("count");
  if (text !== undefined && !/^\d+$/.test(text)) entry.fail("count", `'count' must be a whole number, not '${text}'`);
  return { count: text === undefined ? null : Number(text), period: entry.choice("period", PERIODS) ?? null };
}

/** A table that gives either the field or the query inherits neither. */
function loadedAt(entry: Entry): JsonObject | undefined {
  const config = entry.child("config");
  const keys = ["loaded_at_field", "loaded_at_query"];
  if (!keys.some((key) => entry.has(key) || config.has(key))) return undefined;
  const [loaded_at_field, loaded_at_query] = keys.map((key) => entry.text(key) ?? config.text(key) ?? null);
  if (loaded_at_field && loaded_at_query)
    entry.fail("loaded_at_query", "Give 'loaded_at_field' or 'loaded_at_query', not both");
  return { loaded_at_field, loaded_at_query };
}
