// A model's `time_spine`: which of its columns are the semantic layer's calendar.
import { didYouMean, type JsonObject } from "@whorl/core";
import type { Entry } from "../files/entry.ts";
import type { Columns } from "../nodes/columns.ts";
import type { Patch } from "../nodes/patches.ts";
import { GRANULARITIES } from "./fields.ts";

/** Of a versioned model, only the latest version is one. */
export function readTimeSpine({ entry, version, latest }: Patch, columns: Columns): JsonObject | null {
  if (!entry.get("time_spine") || String(version) !== String(latest)) return null;
  const spine = entry.child("time_spine");
  const columnAt = (owner: Entry, key: string): string => {
    const name = owner.required(key);
    if (Object.hasOwn(columns, name)) return name;
    const hint = didYouMean(name, Object.keys(columns)) ?? "List it under the model's 'columns'.";
    return owner.fail(key, `The time spine names the column '${name}', which the model does not describe`, hint);
  };
  const column = columnAt(spine, "standard_granularity_column");
  if (!GRANULARITIES.includes(String(columns[column]?.granularity))) {
    const message = `The time spine's column '${column}' needs a 'granularity'`;
    spine.fail("standard_granularity_column", message, `Give it one of ${GRANULARITIES.join(", ")}.`);
  }
  const custom = spine.children("custom_granularities").map((each) => {
    columnAt(each, each.get("column_name") ? "column_name" : "name");
    return { name: each.required("name"), column_name: each.text("column_name") ?? null };
  });
  return { standard_granularity_column: column, custom_granularities: custom };
}
