// For `plan`: the columns that a table which keeps its history will have, given those of its query.
import type { Column } from "@whorl/core";
import type { Shape } from "@whorl/dialects";
import type { Build } from "../build.ts";
import { reshapingOf, schemaChangeMode } from "./schema-change.ts";

/** Throws where `on_schema_change` allows no such query. A snapshot retypes more than this, where a new value needs it. */
export function shapeAfter(build: Build, before: readonly Column[], query: readonly Column[]): Shape {
  const mode = build.node.resource_type === "snapshot" ? "append_new_columns" : schemaChangeMode(build);
  return reshapingOf(build, mode, before, query);
}
