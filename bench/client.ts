// The benchmark project's warehouse, through its bare driver and nothing of whorl's.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { EngineName } from "./generate.ts";

export interface Client {
  query(sql: string): Promise<unknown[][]>;
  /** Makes a table from a seed's file, in the engine's fastest plain way. */
  load(table: string, file: string): Promise<unknown>;
  close(): Promise<void>;
}

const SEED_COLUMNS = "(id integer, group_id integer, amount integer, status text, event_date date)";

export const FILES: Readonly<Record<EngineName, string | undefined>> = {
  duckdb: "bench.duckdb",
  sqlite: "bench.db",
  postgres: undefined,
};

function cellsOf(file: string): string[][] {
  return readFileSync(file, "utf8")
    .trimEnd()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
}

async function duckdb(path: string): Promise<Client> {
  const instance = await (await import("@duckdb/node-api")).DuckDBInstance.create(path);
  const connection = await instance.connect();
  const query = async (sql: string): Promise<unknown[][]> => (await connection.runAndReadAll(sql)).getRows();
  return {
    query,
    load: (table, file) =>
      query(`create table ${table} ${SEED_COLUMNS}; copy ${table} from '${file.replaceAll("'", "''")}' (header)`),
    async close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

async function sqlite(path: string): Promise<Client> {
  const database = new (await import("better-sqlite3")).default(path);
  // whorl's own durability, so that neither side waits for the disk more than the other.
  database.pragma("journal_mode = wal");
  database.pragma("synchronous = normal");
  return {
    async query(sql) {
      const statement = database.prepare<[], unknown[]>(sql);
      if (statement.reader) return statement.raw().all();
      statement.run();
      return [];
    },
    async load(table, file) {
      database.exec(`create table ${table} ${SEED_COLUMNS}`);
      const insert = database.prepare(`insert into ${table} values (?, ?, ?, ?, ?)`);
      database.transaction(() => {
        for (const cells of cellsOf(file)) insert.run(cells);
      })();
    },
    close: async () => void database.close(),
  };
}

/** It connects as the PG* variables say. */
async function postgres(): Promise<Client> {
  const client = new (await import("pg")).default.Client({ options: "-c search_path=bench" });
  await client.connect();
  return {
    query: async (text) => (await client.query({ text, rowMode: "array" })).rows,
    async load(table, file) {
      const rows = cellsOf(file);
      await client.query(`create table ${table} ${SEED_COLUMNS}`);
      const columns = [0, 1, 2, 3, 4].map((at) => rows.map((cells) => cells[at]));
      await client.query(
        `insert into ${table} select * from unnest($1::int[], $2::int[], $3::int[], $4::text[], $5::date[])`,
        columns,
      );
    },
    close: () => client.end(),
  };
}

export function connect(engine: EngineName, projectDir: string): Promise<Client> {
  return { duckdb, sqlite, postgres }[engine](join(projectDir, FILES[engine] ?? ""));
}
