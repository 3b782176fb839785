// WHORL_HOME: one database of run history, and the folders of deployed projects and of runs.

import { createHash } from "node:crypto";
import { mkdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Host, messageOf, resolvePath, WhorlError } from "@whorl/core";
import Database from "better-sqlite3";
import { Kysely, SqliteDialect } from "kysely";
import { createTables, FORMAT_VERSION, type Tables } from "./tables.ts";

function nameFor(key: string): string {
  return createHash("sha1").update(key).digest("hex");
}

export class Store {
  readonly home: string;
  readonly db: Kysely<Tables>;

  constructor(home: string, db: Kysely<Tables>) {
    this.home = home;
    this.db = db;
  }

  /** What is kept of a run: `target/`, `logs/`, `steps/` and the archive. */
  runFolder(id: number): string {
    return join(this.home, "runs", String(id));
  }

  /** All that is removed when a run ends. */
  workFolder(token: string): string {
    return join(this.home, "work", token);
  }

  /** A run's copy of its project lies below this as the original does below the disk's root, so `../` stays inside. */
  copyRoot(token: string): string {
    return join(this.workFolder(token), "copy");
  }

  /** The file that lists what runs have written into `folder`. */
  keptList(folder: string): string {
    return join(this.home, "kept", `${nameFor(folder)}.json`);
  }

  /** For the files of a run that could not be put where they belong. It outlives the run's record. */
  spareFolder(id: number): string {
    return join(this.home, "kept", `run-${id}`);
  }

  projectFolder(name: string, version?: number): string {
    return join(this.home, "projects", name, version === undefined ? "" : `v${version}`);
  }

  lockFile(kind: "run" | "job" | "project" | "folder" | "server", key: string): string {
    return join(this.home, "locks", `${kind}-${nameFor(key)}`);
  }

  close(): Promise<void> {
    return this.db.destroy();
  }
}

export async function openStore({ env, cwd }: Pick<Host, "env" | "cwd">): Promise<Store> {
  const home = resolvePath(cwd, env.WHORL_HOME || join(env.HOME || homedir(), ".whorl"));
  let database: Database.Database | undefined;
  try {
    // Private, since a copy of a project's profiles.yml may hold a password, and whoever made the home may have left it open.
    for (const folder of ["locks", "projects", "work"]) mkdirSync(join(home, folder), { recursive: true, mode: 0o700 });
    database = new Database(join(home, "whorl.db"), { timeout: 30_000 });
    const version = Number(database.pragma("user_version", { simple: true }));
    if (version > FORMAT_VERSION) {
      throw new Error(`a newer whorl wrote it, in format ${version}, and this one reads format ${FORMAT_VERSION}`);
    }
    const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database }) });
    if (version < FORMAT_VERSION) {
      await createTables(db);
      database.pragma(`user_version = ${FORMAT_VERSION}`);
    }
    return new Store(realpathSync(home), db);
  } catch (error) {
    database?.close();
    throw new WhorlError("BAD_HOME", `The run history in ${home} cannot be opened: ${messageOf(error)}.`, {
      hint: "WHORL_HOME chooses another folder.",
      cause: error,
    });
  }
}
