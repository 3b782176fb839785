// Finds the relations whose indexes or comments are not as their configs ask.
import type { Hash, Relation, TableInfo } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import type { Declared } from "../engine.ts";
import { declaresComments, lacksComment, lacksIndex } from "../shared/drift.ts";
import { indexesOf } from "../shared/indexes.ts";
import { type Ask, texts } from "../shared/rows.ts";
import { tablesIn } from "./catalog.ts";

export async function driftedAmong(ask: Ask, all: readonly Declared[], hash: Hash): Promise<Declared[]> {
  const indexes = await texts(ask, "select index_name from duckdb_indexes()");
  const tables = new Map<string, TableInfo>();
  const schemas = new Map<string, Relation>();
  for (const { relation } of all.filter(declaresComments)) schemas.set(duckdb.schemaKey(relation), relation);
  for (const schema of schemas.values())
    for (const table of await tablesIn(ask, schema)) tables.set(duckdb.key(table.relation), table);
  return all.filter((declared) => {
    const key = duckdb.key(declared.relation);
    if (declared.kind === "table" && lacksIndex(indexesOf(declared.config, key, hash), indexes)) return true;
    const table = tables.get(key);
    const columns = table?.columns.map(({ name, comment }) => [name, comment ?? null] as const) ?? [];
    return table !== undefined && lacksComment(declared, { comment: table.comment ?? null, columns });
  });
}
