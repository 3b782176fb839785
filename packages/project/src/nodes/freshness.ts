// A source table's freshness settings, from the four places that give them: source and table, each with its `config`.
import { isObject, type Json, type JsonObject } from "@whorl/core";
import { NO_FRESHNESS } from "../config/defaults.ts";
import type { Entry } from "../files/entry.ts";

const PERIODS = ["minute", "hour", "day"];

/** Holds only what is given, so that dbt_project.yml decides the rest. */
export function freshnessConfig(source: Entry, table: Entry): JsonObject {
  const places = [source, source.child("config"), table, table.child("config")];
  const freshness = places
    .filter((place) => place.has("freshness"))
    .reduce<JsonObject | null | undefined>(merged, undefined);
  const isGiven = freshness === null || (freshness !== undefined && hasThreshold(freshness));
  return { ...(isGiven && { freshness }), ...(loadedAt(table) ?? loadedAt(source)) };
}

function isComplete(threshold: Json | undefined): boolean {
  return isObject(threshold) && threshold.count !== null && threshold.period !== null;
}

function hasThreshold({ warn_after, error_after }: JsonObject): boolean {
  return isComplete(warn_after) || isComplete(error_after);
}

/** `null` turns off all that is inherited, or one threshold. A threshold without its count or period, such as `{}`, inherits. */
function merged(inherited: JsonObject | null | undefined, place: Entry): JsonObject | null {
  if (place.get("freshness") === undefined) return null;
  const given = place.child("freshness");
  const base = inherited ?? NO_FRESHNESS;
  const threshold = (key: "warn_after" | "error_after"): Json | undefined => {
    if (given.has(key) && given.get(key) === undefined) return null;
    const own = thresholdOf(given.child(key));
    return isComplete(own) ? own : base[key];
  };
  const filter = given.text("filter") ?? base.filter;
  const freshness = { warn_after: threshold("warn_after"), error_after: threshold("error_after"), filter };
  return inherited === null && !hasThreshold(freshness) ? null : freshness;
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
