// DuckDB for Python models. Only one process can have a database's file, and only this one sees rows that are not committed.
// So a model gets an empty database in its own process, copies of what it reads, and no way to write the warehouse.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { resolvePath } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import { trimStatement } from "@whorl/sql";
import type { EngineOptions, WorkSession } from "../../engine.ts";
import type { PythonBridge, PythonLink, RowsOf } from "../../python-bridge.ts";
import { profileForPython } from "../profile.ts";
import { Mirror } from "./mirror.ts";
import { parcelOf } from "./parcels.ts";

export class DuckdbForPython implements PythonBridge {
  readonly host = "duckdb_model.py";
  /** It holds the models' results until the engine closes, since a rollback has them written again. */
  #folder: string | undefined;
  #files = 0;

  constructor(private readonly options: EngineOptions) {}

  get cwd(): string {
    return this.options.cwd ?? this.options.projectDir;
  }

  get modulePaths(): readonly string[] {
    const written = [this.options.profile.module_paths ?? []].flat().map(String);
    const bases = [this.cwd, this.options.projectDir];
    return [...new Set(written.flatMap((path) => bases.map((base) => resolvePath(base, path))))];
  }

  async link(session: WorkSession, rowsOf: RowsOf): Promise<PythonLink> {
    this.#folder ??= mkdtempSync(join(tmpdir(), "whorl-python-"));
    const folder = this.#folder;
    const inputs = mkdtempSync(join(folder, "inputs-"));
    const fileIn = (parent: string): string => join(parent, `${this.#files++}.parquet`);
    const copies = new Map<string, string>();
    const copy = async (sql: string): Promise<string> => {
      const known = copies.get(sql);
      if (known) return known;
      const rows = `(${trimStatement(sql, duckdb.syntax)}\n)`;
      const { pack, unpack } = parcelOf(rows, await session.describe(sql), fileIn(inputs));
      await session.run(pack);
      copies.set(sql, unpack);
      return unpack;
    };
    const ambient = await session.ambient();
    const mirror = new Mirror(session, ambient, (sql, relation) => copy(rowsOf(relation) ?? sql));
    const { config, setup, settings: own } = profileForPython(this.options);
    const { database = "", search_path: path, ...settings } = ambient.settings;
    return {
      setup: {
        options: { temp_directory: join(inputs, "spill"), ...config },
        once: [...setup, ...(await mirror.outline()).map((sql) => ({ key: "path", sql }))],
        // What hooks have set comes last. Python's DuckDB may be a release that lacks one of these.
        each: [
          `use ${duckdb.quote(database)}`,
          ...own,
          ...Object.entries({ ...settings, search_path: path })
            .filter(([, value]) => value)
            .map(([name, value = ""]) => `set ${name} = ${duckdb.literal(value)}`),
        ],
      },
      copy,
      prepare: (sql) => mirror.prepare(sql),
      collect: (name, columns) => parcelOf(duckdb.quote(name), columns, fileIn(folder)),
      close: () => rmSync(inputs, { recursive: true, force: true }),
    };
  }

  close(): void {
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
  }
}
