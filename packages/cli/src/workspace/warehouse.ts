// Opens the engine of a profile's output, or looks at its files.
import { existsSync } from "node:fs";
import { expandHome, type Host, loadHash, resolvePath } from "@whorl/core";
import type { Engine, EngineOptions, Session } from "@whorl/warehouse";
import type { Site } from "./site.ts";

export type WarehouseOptions = Omit<EngineOptions, "baseDir">;

/**
 * A database file lies in the project, unless only the working folder has one by that path: dbt would have put it there.
 * A job's step runs in a copy of the project, so WHORL_DATA_DIR names the folder instead.
 */
function located({ cwd, env }: Pick<Host, "cwd" | "env">, options: WarehouseOptions): EngineOptions {
  const { path } = options.profile;
  const holdsFile = (dir: string): boolean => typeof path === "string" && existsSync(resolvePath(dir, path));
  return {
    ...options,
    baseDir: expandHome(env.WHORL_DATA_DIR ?? "") || ([options.projectDir, cwd].find(holdsFile) ?? options.projectDir),
  };
}

export async function openWarehouse(
  type: string,
  host: Pick<Host, "cwd" | "env">,
  options: WarehouseOptions,
): Promise<Engine> {
  return (await import("@whorl/warehouse")).openEngine(type, located(host, options));
}

/** Lends one read-only session, for a command that loads no project. */
export async function withReader<T>(
  type: string,
  host: Pick<Host, "cwd" | "env">,
  options: Omit<WarehouseOptions, "readOnly" | "hash">,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const engine = await openWarehouse(type, host, { ...options, readOnly: true, hash: await loadHash() });
  try {
    const session = await engine.connect();
    return await work(session).finally(() => session.release());
  } finally {
    await engine.close();
  }
}

export async function warehouseStamp(site: Site): Promise<string | undefined> {
  const { fileStampOf } = await import("@whorl/warehouse");
  return fileStampOf(site.opened.target.type, located(site.context.host, site.warehouseOptions()));
}

/** Whether opening it takes long enough, and changes little enough, to be begun before the project proves sound. */
export async function opensAhead(site: Site): Promise<boolean> {
  const { opensInBackground } = await import("@whorl/warehouse");
  return opensInBackground(site.opened.target.type, located(site.context.host, site.warehouseOptions()));
}
