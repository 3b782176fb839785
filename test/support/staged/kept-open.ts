// Lets a test keep a database of the `staged` engine open between commands, as a server would. Opening one costs more than a small build.
import { writeFileSync } from "node:fs";
import { DuckDBInstance } from "@duckdb/node-api";

/** By path. The tests and the bundle each have a copy of this module and of the driver, so it is kept on the process. */
const KEY = Symbol.for("whorl:test:kept-databases");
if (!Reflect.has(process, KEY)) Reflect.set(process, KEY, new Map());
const kept: Map<string, DuckDBInstance> = Reflect.get(process, KEY);

const create = DuckDBInstance.create;

/** From now on, opening a database that is kept gives a handle on it, and closing that handle does nothing. */
export function useKeptDatabases(): void {
  DuckDBInstance.create = async (path, config) => {
    const instance = kept.get(path ?? "");
    if (!instance) return create(path, config);
    const handle = new DuckDBInstance(Reflect.get(instance, "db"));
    async function connect() {
      const connection = await DuckDBInstance.prototype.connect.call(handle);
      await connection.run("use warehouse");
      const run = connection.run.bind(connection);
      // The driver ends each command with a checkpoint, which is for a file that is about to be closed.
      return Object.assign(connection, {
        run: (sql, ...rest) => run(sql === "checkpoint" ? "select 1" : sql, ...rest),
      });
    }
    return Object.assign(handle, { connect, closeSync() {} });
  };
}

/** Stands an empty database in memory for the file, in this process. Gives the function that discards it. */
export async function keepOpen(path: string): Promise<() => void> {
  useKeptDatabases();
  const instance = await create(":memory:", { threads: "1" });
  const connection = await instance.connect();
  await connection.run("attach ':memory:' as warehouse");
  connection.closeSync();
  kept.set(path, instance);
  // A command that only reads opens no database whose file is missing.
  writeFileSync(path, "");
  return () => {
    kept.delete(path);
    instance.closeSync();
  };
}
