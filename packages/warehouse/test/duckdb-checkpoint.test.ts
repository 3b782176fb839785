// The memory limit under which DuckDB's last checkpoint runs.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "../src/duckdb/database.ts";

test.each([
  { tablesWritten: 10, limit: "4GiB", after: /^4\.0 GiB$/ },
  { tablesWritten: 5000, limit: "4GiB", after: /^2\d\d\.\d MiB$/ },
  { tablesWritten: 5000, limit: "100MiB", after: /^100\.0 MiB$/ },
])("after $tablesWritten tables, a limit of $limit is $after", async ({ tablesWritten, limit, after }) => {
  const baseDir = mkdtempSync(join(tmpdir(), "whorl-checkpoint-"));
  const profile = { path: "a.duckdb", config_options: { threads: 2, memory_limit: limit } };
  const database = await openDatabase({ profile, baseDir, projectDir: baseDir, lockTimeout: 1 } as never);
  const connection = await database.connect();
  onTestFinished(() => {
    connection.closeSync();
    database.close();
    rmSync(baseDir, { recursive: true });
  });
  await connection.run("create table orders as select 1 as id");
  database.tablesWritten = tablesWritten;
  await database.checkpoint();
  const found = await connection.runAndReadAll(
    "select current_setting('memory_limit'), wal_size from pragma_database_size()",
  );
  expect(found.getRows()).toEqual([[expect.stringMatching(after), "0 bytes"]]);
});
