// An open DuckDB database: what its sessions share.
import { mkdirSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { messageOf, WhorlError } from "@whorl/core";
import type { EngineOptions } from "../engine.ts";
import { type Ask, texts } from "../shared/rows.ts";
import { Held, waitForLock } from "../shared/waiting.ts";
import { FileSearch, usualSearchPath } from "./file-search.ts";
import type { Reference } from "./foreign-keys.ts";
import { type DuckdbProfile, readProfile } from "./profile.ts";
import { resultOf } from "./results.ts";
import { Routines } from "./routines.ts";
import { GlobalSettings } from "./settings.ts";

/**
 * A checkpoint keeps each block that it writes in memory, and the smallest table takes one of 256 KB. Under a limit it uses
 * the same memory again. This one leaves it all that is in use, and the 125 MB for each thread that DuckDB asks for.
 */
const HOLD_MEMORY = `set variable _whorl_memory = (
    select least(
      sum(memory_usage_bytes) + 125000000 * current_setting('threads'),
      parse_formatted_bytes(current_setting('memory_limit'))
    ) || ' bytes' from duckdb_memory());
  set memory_limit = getvariable('_whorl_memory');`;
/** The blocks of fewer would not reach that limit. */
const MANY_TABLES = 1000;

export class Database {
  routines = new Routines();
  readonly settings: GlobalSettings;
  /** The keys of the relations that have a user's comment, which whorl's mark must not replace. */
  readonly commented = new Set<string>();
  /** Whether some table may have a collation; undefined until it matters. */
  collated: boolean | undefined;
  /** Whether all that is attached is locked by this process. */
  isPrivate: boolean;
  /** Its foreign keys, as last read. Undefined until they matter, and once a statement may have added one. */
  references: Promise<readonly Reference[]> | undefined;
  tablesWritten = 0;
  /** Undefined where the search path never changes: there is one folder, or the profile has set its own. */
  fileSearch: FileSearch | undefined;
  #writer: Promise<void> = Promise.resolve();
  #turn: Promise<unknown> = Promise.resolve();
  readonly #instance: DuckDBInstance;
  readonly #own: DuckDBConnection;
  readonly #profile: DuckdbProfile;

  constructor(instance: DuckDBInstance, own: DuckDBConnection, profile: DuckdbProfile) {
    this.#instance = instance;
    this.#own = own;
    this.#profile = profile;
    this.isPrivate = !profile.attachesServer;
    this.settings = new GlobalSettings(async (sql) => resultOf(await own.run(sql), true));
  }

  async connect(): Promise<DuckDBConnection> {
    const connection = await this.#instance.connect();
    // The first run of these was checked. Some that hold for the whole database cannot be set a second time.
    for (const sql of this.#profile.settings) await connection.run(sql).catch(() => {});
    return connection;
  }

  /** For statements that conflict when two sessions run them at once. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(work, work);
    this.#turn = result;
    return result;
  }

  /** Waits for those who asked before, and gives the function that lets the next one in. */
  async writeAlone(): Promise<() => void> {
    const before = this.#writer;
    let leave = (): void => {};
    this.#writer = new Promise((resolve) => {
      leave = resolve;
    });
    await before;
    return leave;
  }

  /** Does in DuckDB's threads what `close` would do in this one. If it cannot, the log keeps all that was committed. */
  async checkpoint(): Promise<void> {
    if (!this.#profile.checkpoints) return;
    await this.#own.run(`${this.tablesWritten >= MANY_TABLES ? HOLD_MEMORY : ""} checkpoint`).catch(() => {});
  }

  close(): void {
    this.#own.closeSync();
    this.#instance.closeSync();
  }
}

/** Waits while another process has the file. `key` is the part of the profile that is at work. */
function patiently<T>(path: string, key: string, options: EngineOptions, work: () => Promise<T>): Promise<T> {
  return waitForLock(key === "attach" ? "an attached database" : path, options, async () => {
    try {
      return await work();
    } catch (error) {
      // A parser's excerpt of the statement could show a secret.
      const message = messageOf(error).replace(/\s*^LINE \d+:.*/ms, "");
      const [, program, id] =
        /(?:lock is held in|already open in)\s+(?:.*[\\/])?(.*?) ?\(PID (\d+)\)/.exec(message) ?? [];
      if (id) return new Held(`${program || "another program"} (process ${id})`);
      if (/Could not set lock on file|used by another process/.test(message)) return new Held("another program");
      throw new WhorlError("CONNECTION_FAILED", `cannot open the DuckDB database ${path}: ${message}`, {
        hint: `Check the target's \`${key}\` in profiles.yml.`,
      });
    }
  });
}

export async function openDatabase(options: EngineOptions): Promise<Database> {
  const profile = readProfile(options);
  const { path, config, setup } = profile;
  const instance = await patiently(path, "path", options, () => {
    if (isAbsolute(path)) mkdirSync(dirname(path), { recursive: true });
    return DuckDBInstance.create(path, config);
  });
  const own = await instance.connect();
  const database = new Database(instance, own, profile);
  try {
    for (const { key, sql } of setup) await patiently(path, key, options, () => own.run(sql));
    const { projectDir, cwd = projectDir } = options;
    const ask: Ask = async (sql) => resultOf(await own.run(sql), true);
    const [searchPath] = cwd === projectDir ? [] : await texts(ask, "select current_setting('file_search_path')");
    if (searchPath === usualSearchPath(options)) database.fileSearch = new FileSearch({ ...options, cwd }, ask);
    await database.fileSearch?.listViews();
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}
