// catalog.json: the columns and comments that the warehouse holds for each node.
import { join } from "node:path";
import type { JsonObject, Mask, TableInfo } from "@whorl/core";
import { type ArtifactFormat, replaceFile } from "./files.ts";
import { type ArtifactContext, metadataOf } from "./metadata.ts";

const FORMAT: ArtifactFormat = {
  file: "catalog.json",
  schema: "catalog",
  oldest: 1,
  newest: 1,
  writtenBy: "whorl docs generate",
};

const TYPES = {
  table: "BASE TABLE",
  view: "VIEW",
  materialized_view: "MATERIALIZED VIEW",
  function: "FUNCTION",
} as const;
const NO_STATS = {
  has_stats: {
    id: "has_stats",
    label: "Has Stats?",
    value: false,
    include: false,
    description: "Whether any statistics follow",
  },
};

function tableEntry(id: string, { relation, kind, comment, owner, columns }: TableInfo, mask: Mask): JsonObject {
  const shown = (text: string | undefined): string | null => (text ? mask(text) : null);
  const { database, schema, identifier: name } = relation;
  return {
    metadata: { type: TYPES[kind], schema, name, database, comment: shown(comment), owner: owner ?? null },
    columns: Object.fromEntries(
      columns.map(({ name, type, comment }, at) => [name, { type, index: at + 1, name, comment: shown(comment) }]),
    ),
    stats: NO_STATS,
    unique_id: id,
  };
}

/** `tables` is by unique id, and `errors` says what could not be read. */
export function writeCatalog(
  origin: ArtifactContext,
  tables: ReadonlyMap<string, TableInfo>,
  errors: readonly string[],
): void {
  const section = (sources: boolean): JsonObject =>
    Object.fromEntries(
      [...tables]
        .filter(([id]) => id.startsWith("source.") === sources)
        .map(([id, table]) => [id, tableEntry(id, table, origin.dataMask.text)]),
    );
  const artifact = {
    metadata: metadataOf(FORMAT, origin),
    nodes: section(false),
    sources: section(true),
    errors: errors.length > 0 ? errors.map(origin.mask) : null,
  };
  replaceFile(join(origin.dir, FORMAT.file), JSON.stringify(artifact));
}
