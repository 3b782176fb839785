// For `plan`: the columns that a table which keeps its history will have, given those of its query.
import type { Column } from "@whorl/core";
import { findColumn, type Shape } from "@whorl/dialects";
import type { Build } from "../build.ts";
import { reshapingOf, schemaChangeMode } from "./schema-change.ts";

/** Some catalogs store every time with one precision, whatever the query's, so only a build can tell that it changes. */
function asStored(held: readonly Column[], column: Column): Column {
  const bare = ({ type }: Column): string => type.replace(/\(\d+\)/, "");
  const own = findColumn(held, column.name);
  const isTime = /^time/i.test(column.type);
  return own && isTime && bare(own) === bare(column) ? { ...column, type: own.type } : column;
}

/** Throws where `on_schema_change` allows no such query. A snapshot retypes more than this, where a new value needs it. */
export function shapeAfter(build: Build, before: readonly Column[], query: readonly Column[]): Shape {
  const mode = build.node.resource_type === "snapshot" ? "append_new_columns" : schemaChangeMode(build);
  return reshapingOf(
    build,
    mode,
    before,
    query.map((column) => asStored(before, column)),
  );
}
