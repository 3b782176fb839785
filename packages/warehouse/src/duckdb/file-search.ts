// Where SQL finds a file by a relative path: in the working folder, as in dbt, and else in the project's.
// For a pattern DuckDB reads the matches in every folder of its search path, so each statement is given the one folder that it needs.
import { isAbsolute, join } from "node:path";
import { WhorlError } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import { effectsOf, inspectQuery, lowerAscii } from "@whorl/sql";
import type { EngineOptions } from "../engine.ts";
import { type Ask, records, texts } from "../shared/rows.ts";
import { pathLiteral } from "./insert.ts";

const MAY_READ_FILES = /\b(?:read_\w+|glob|\w+_scan)\s*\(|\.\w{2,7}['"]/i;
const VIEWS = "select view_name as name, sql from duckdb_views() where not internal";

function relativePathsIn(sql: string): string[] {
  const reads = MAY_READ_FILES.test(sql) ? inspectQuery(sql, duckdb.syntax).unknowns : [];
  return reads.flatMap(({ paths = [] }) => paths).filter((path) => !isAbsolute(path) && !path.startsWith("~"));
}

/** With no search path DuckDB looks in the process's folder, and gives a file's name as it was written. */
function searchPathOf(folder: string): string {
  return folder === process.cwd() ? "" : folder;
}

/** For a statement whose paths are computed, or lie some in each folder. */
export function usualSearchPath({ projectDir, cwd = projectDir }: EngineOptions): string {
  return cwd === projectDir ? searchPathOf(cwd) : `${cwd},${projectDir}`;
}

/** It is needed only where the two folders differ. */
export class FileSearch {
  /** By name, the statements of the views that read files by a relative path, or read such a view. */
  readonly #views = new Map<string, string>();

  constructor(
    private readonly options: EngineOptions & { readonly cwd: string },
    private readonly ask: Ask,
  ) {}

  /** Call it once the databases are attached. */
  async listViews(): Promise<void> {
    const views = await records<"name" | "sql">(this.ask, VIEWS);
    for (let known = -1; known < this.#views.size; ) {
      known = this.#views.size;
      for (const { name, sql } of views) this.#noteView(name, sql);
    }
  }

  /** Views of one name in several schemas count as one. */
  #noteView(name: string, sql: string): void {
    const known = this.#views.get(lowerAscii(name)) ?? "";
    if (!known.includes(sql) && this.#pathsOf(sql).length > 0) this.#views.set(lowerAscii(name), `${known}\n${sql};`);
  }

  #pathsOf(sql: string): string[] {
    const reached = new Set([sql]);
    for (const text of this.#views.size > 0 ? reached : [])
      for (const name of inspectQuery(text, duckdb.syntax).tables) {
        const view = this.#views.get(lowerAscii(name.at(-1)?.text ?? ""));
        if (view) reached.add(view);
      }
    return [...reached].flatMap(relativePathsIn);
  }

  /** A path may also name a folder of files. If the folder cannot be listed, the statement will say why. */
  async #holds(folder: string, path: string): Promise<boolean> {
    const prefix = pathLiteral(join(folder, "/"));
    const patterns = [path, ...(path.includes("*") ? [] : [`${path}/**`])].map(
      (each) => `${prefix} || ${duckdb.literal(each)}`,
    );
    return (await texts(this.ask, `from glob([${patterns.join(", ")}]) limit 1`).catch(() => [])).length > 0;
  }

  /** The search path for a statement that is about to run. */
  async pathFor(sql: string): Promise<string> {
    const { cwd, projectDir } = this.options;
    const [effect] = /\bcreate\s+(\w+\s+){0,3}view\b/i.test(sql) ? effectsOf(sql, duckdb.syntax) : [];
    if (effect?.kind === "write") this.#noteView(effect.target.at(-1)?.text ?? "", sql);
    const [here, inProject] = [[] as string[], [] as string[]];
    for (const path of new Set(this.#pathsOf(sql))) {
      if (await this.#holds(cwd, path)) here.push(path);
      else if (await this.#holds(projectDir, path)) inProject.push(path);
    }
    if (here.length > 0 !== inProject.length > 0) return searchPathOf(here.length > 0 ? cwd : projectDir);
    for (const path of here) {
      if (!(await this.#holds(projectDir, path))) continue;
      const message = `'${path}' is in both the working folder and the project's, and '${inProject[0]}' only in the project's`;
      throw new WhorlError("AMBIGUOUS_PATH", message, {
        hint: "Run whorl in the project's folder, or use absolute paths.",
      });
    }
    return usualSearchPath(this.options);
  }
}
