// A project in a temporary folder, and the CLI run on it in this process.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import type { main as Main } from "../../packages/cli/src/index.ts";
import { loadHash } from "../../packages/core/src/index.ts";
import { openEngine } from "../../packages/warehouse/src/index.ts";
import { profileFor, relationOf, STAGED_BUNDLE, typeOf, withCondition } from "./engines.ts";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const require = createRequire(import.meta.url);

/** The bundle, which is what users run. vitest's global set-up has just made it. */
export const { main } = require("../../dist/whorl.cjs") as { main: typeof Main };

/** Path to text. An object is written as JSON, which is YAML too; null deletes the file. */
export type Files = Record<string, string | Uint8Array | object | null>;

export interface Options {
  engine?: string;
  files?: Files;
  /** A folder to copy first, relative to the repository. */
  from?: string;
  /** Merged into the generated dbt_project.yml. */
  config?: object;
  /** Merged into both outputs of the generated profile. */
  profile?: object;
  /** Another build of the CLI to run. */
  cli?: typeof main;
  /** The folder to make the project's own folder in. */
  parent?: string;
  /** Makes the output a terminal of this width. */
  columns?: number;
}

export type Rows = readonly (readonly unknown[])[];

/** A `parent` for tests that write very often: in memory, where the system has such a folder. */
export const FAST_FOLDER = existsSync("/dev/shm") ? "/dev/shm" : tmpdir();

function sorted(rows: Rows) {
  const text = (row: unknown) => JSON.stringify(row, (_key, cell) => (typeof cell === "bigint" ? String(cell) : cell));
  return [...rows].sort((a, b) => text(a).localeCompare(text(b), "en", { numeric: true }));
}

function sink(chunks: string[], all: string[], columns: number | undefined) {
  const stream = new Writable({
    write(chunk, _encoding, done) {
      chunks.push(String(chunk));
      all.push(String(chunk));
      done();
    },
  });
  return Object.assign(stream, { isTTY: columns !== undefined, columns });
}

/** The profile has the targets `dev` (the default) and `prod`: two schemas of one warehouse. */
export function project({
  engine = "duckdb",
  files = {},
  from,
  config,
  profile,
  cli,
  columns,
  parent = tmpdir(),
}: Options = {}) {
  const type = typeOf(engine);
  const runCli: typeof main = cli ?? (engine === "staged" ? require(STAGED_BUNDLE).main : main);
  const dir = realpathSync(mkdtempSync(join(parent, "whorl-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  // A server is shared among tests, so there each project has its own schemas.
  const suffix = type === "sqlite" || type === "duckdb" ? "" : `_${dir.slice(-6).toLowerCase()}${process.pid}`;
  const schemas = { dev: suffix ? `dev${suffix}` : "main", prod: `prod${suffix}` };
  const outputs = {
    dev: { ...profileFor(engine, dir, schemas.dev), ...profile },
    prod: { ...profileFor(engine, dir, schemas.prod), ...profile },
  };

  function write(changes: Files) {
    for (const [path, content] of Object.entries(changes)) {
      const file = join(dir, path);
      mkdirSync(dirname(file), { recursive: true });
      if (content === null) rmSync(file, { recursive: true, force: true });
      else if (typeof content === "string" || content instanceof Uint8Array) writeFileSync(file, content);
      else writeFileSync(file, JSON.stringify(content, null, 1));
    }
  }
  const read = (path: string) => readFileSync(join(dir, path), "utf8");

  if (from)
    cpSync(join(root, from), dir, {
      recursive: true,
      filter: (path) => !/(target|logs|\.db|\.duckdb|\.sqlite)$/.test(path),
    });
  else write({ "dbt_project.yml": { name: "shop", profile: "shop", ...config } });
  const profileName = /profile"?:\s*["']?(\w+)/.exec(read("dbt_project.yml"))?.[1] ?? "shop";
  write({ "profiles.yml": { [profileName]: { target: "dev", outputs } }, ...files });

  /** A string is split on spaces. `results` is run_results.json by node name, when this command wrote one. */
  async function run(args: string | string[], env: Record<string, string> = {}, signal = new AbortController().signal) {
    const resultsFile = join(dir, "target/run_results.json");
    const stored = () => (existsSync(resultsFile) ? readFileSync(resultsFile, "utf8") : undefined);
    const before = stored();
    const [out, err, all]: string[][] = [[], [], []];
    const code = await runCli(typeof args === "string" ? args.split(" ") : args, {
      cwd: dir,
      env: { PATH: process.env.PATH, HOME: dir, WHORL_HOME: join(dir, ".whorl"), ...env },
      stdout: sink(out, all, columns),
      stderr: sink(err, all, columns),
      self: [process.execPath, join(root, "bin/whorl.cjs")],
      signal,
    });
    const after = stored();
    const list = after === undefined || after === before ? [] : JSON.parse(after).results;
    const nameOf = (id: string) =>
      id
        .replace(/^(test\..*)\.[0-9a-f]{10}$/, "$1")
        .split(".")
        .slice(2)
        .join(".");
    const results = Object.fromEntries(list.map((result) => [nameOf(result.unique_id), result]));
    /** Each node's status, or its code where that is UNCHANGED or WITHHELD. */
    const outcomes: Record<string, string> = {};
    for (const [name, { status, adapter_response }] of Object.entries(results)) {
      outcomes[name] = /^(UNCHANGED|WITHHELD)$/.test(adapter_response?.code) ? adapter_response.code : status;
    }
    /** The names of what ran, in order. */
    const ran = Object.keys(outcomes)
      .filter((name) => !/^(UNCHANGED|skipped|no-op)$/.test(outcomes[name]))
      .sort();
    return { code, stdout: out.join(""), stderr: err.join(""), output: all.join(""), results, outcomes, ran };
  }

  /** Like `run`, but throws with the output unless the command succeeds. */
  async function ok(args: string | string[], env: Record<string, string> = {}) {
    const result = await run(args, env);
    if (result.code !== 0) throw new Error(`whorl ${args} exited with ${result.code}:\n${result.output}`);
    return result;
  }

  /** Opens the warehouse for some statements. `@orders` names that relation in dev, `@prod.orders` in prod. */
  async function connected<T>(work: (query: (statement: string) => Promise<Rows>) => Promise<T>) {
    const warehouse = await openEngine(type, {
      profile: outputs.dev,
      baseDir: dir,
      projectDir: dir,
      readOnly: false,
      lockTimeout: 10,
      hash: await loadHash(),
      emit: () => {},
      signal: new AbortController().signal,
    });
    try {
      const session = await warehouse.connect();
      const at = (target: "dev" | "prod", name: string) =>
        relationOf(engine, { ...outputs.dev, schema: schemas[target] }, name);
      const { database, schema } = at("dev", "");
      try {
        return await work(async (statement) => {
          if (/^create /i.test(statement)) await session.createSchema({ database, schema });
          const text = statement.replace(/(?<![\w'])@(prod\.)?(\w+)/g, (_match, prod, identifier) =>
            warehouse.dialect.name(at(prod ? "prod" : "dev", identifier)),
          );
          return (await session.query(withCondition(engine, text))).rows;
        });
      } finally {
        await session.release();
      }
    } finally {
      await warehouse.close();
    }
  }

  /** Runs statements, and gives the last one's rows. */
  const sql = (...statements: string[]) =>
    connected(async (query) => {
      let rows: Rows = [];
      for (const statement of statements) rows = await query(statement);
      return rows;
    });

  /** Every row of a relation, sorted. */
  const rows = async (name: string) => sorted(await sql(`select * from @${name}`));

  /** The same for several relations, with null for one that cannot be read. */
  const contents = (names: readonly string[]) =>
    connected(async (query) => {
      const all: Record<string, Rows | null> = {};
      for (const name of names) all[name] = await query(`select * from @${name}`).then(sorted, () => null);
      return all;
    });

  return { dir, engine, cli: runCli, schemas, outputs, write, read, run, ok, sql, rows, contents };
}

export type Project = ReturnType<typeof project>;
