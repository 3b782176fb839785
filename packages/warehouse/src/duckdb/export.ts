// Writes a table to the file that an `external` model's config names.
import { mkdirSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { expandHome, type JsonObject, messageOf, type Relation, resolvePath, WhorlError } from "@whorl/core";
import { duckdb, externalFile } from "@whorl/dialects";
import type { EngineOptions, Exported, Exporter, WorkSession } from "../engine.ts";
import { isFile } from "./profile.ts";

function makeFolderFor(path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
  } catch (cause) {
    throw new WhorlError("UNWRITABLE_FILE", `Cannot write ${path}: ${messageOf(cause)}`, { cause });
  }
}

function fileFor({ baseDir, profile }: EngineOptions, identifier: string, config: JsonObject) {
  const { location, options, query, pattern } = externalFile(config, identifier, profile.external_root);
  const path = isFile(location) ? resolvePath(baseDir, location) : location;
  return {
    ...{ path, options, files: isFile(location) ? pattern(path) : undefined },
    // DuckDB looks for a relative path in the working folder first. Where that is right, the project's folder can be moved.
    query: query(baseDir === process.cwd() ? expandHome(location) : path),
  };
}

async function write(
  session: WorkSession,
  table: Relation,
  { path, options, query }: ReturnType<typeof fileFor>,
): Promise<Exported> {
  if (isAbsolute(path)) makeFolderFor(path);
  await session.run(`copy ${duckdb.name(table)} to ${duckdb.literal(path)} (${options})`);
  const { rows } = await session.query(`select count(*) from ${duckdb.name(table)}`);
  const rowsAffected = Number(rows[0]?.[0]);
  if (rowsAffected > 0) return { rowsAffected, query };
  // Without rows, a file does not tell its columns' types, and a folder of partitions holds no file at all.
  const columns = (await session.columns(table)).map(({ name, type }) => `null::${type} as ${duckdb.quote(name)}`);
  return { rowsAffected, query: `select ${columns.join(", ")} where false` };
}

export function exporterFor(options: EngineOptions): Exporter {
  return {
    placeOf: (identifier, config) => fileFor(options, identifier, config),
    write: (session, table, identifier, config) => write(session, table, fileFor(options, identifier, config)),
  };
}
