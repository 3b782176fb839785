// Records what a release stores, as text, for the tests in test/upgrade.
//
//   node scripts/record-stored-state.mjs BUILT_CHECKOUT test/upgrade/format-1
//
// It runs that checkout's whorl on the folder's two projects. PostgreSQL is recorded too where WHORL_TEST_SERVERS is set.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import Database from "better-sqlite3";
import pg from "pg";

const [checkout, folder] = process.argv.slice(2).map((path) => resolve(path));
const SCHEMA = "stored";
/** The second secret is in a loader's cursor. */
const ENV = { SALT: "salt-of-today", PEPPER: "pepper-of-today", DBT_ENV_SECRET_PORT: "5432" };

function copyOf(name) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "whorl-")));
  cpSync(join(folder, name), dir, { recursive: true });
  process.on("exit", () => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

function whorl(dir, args, env = {}, exit = 0) {
  const options = {
    cwd: dir,
    encoding: "utf8",
    env: { PATH: process.env.PATH, WHORL_HOME: join(dir, ".whorl"), ...env },
  };
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(checkout, "bin/whorl.cjs"), ...args], options);
  if (status !== exit) throw new Error(`whorl ${args.join(" ")} exited with ${status}:\n${stdout}${stderr}`);
}

function sqlite(path) {
  return {
    profile: { type: "sqlite", path },
    name: (table) => `"${SCHEMA}.${table}"`,
    async query(sql) {
      const db = new Database(path);
      const statement = db.prepare(sql);
      const rows = statement.reader ? statement.raw().all() : statement.run() && [];
      db.close();
      return rows;
    },
    relations: `select '"' || name || '"', type = 'table', sql from sqlite_master where name not like 'sqlite%' order by type <> 'table', rowid`,
  };
}

function duckdb(path) {
  return {
    profile: { type: "duckdb", path, settings: { TimeZone: "UTC" } },
    schema: `create schema ${SCHEMA}`,
    name: (table) => `${SCHEMA}.${table}`,
    async query(sql) {
      const instance = await DuckDBInstance.create(path);
      const connection = await instance.connect();
      const rows = (await connection.runAndReadAll(sql)).getRows();
      connection.closeSync();
      instance.closeSync();
      return rows;
    },
    relations: `select name, kind = 'table', rtrim(sql, ';' || chr(10)) || coalesce(e';\\ncomment on ' || kind || ' ' || name || ' is ''' || comment || '''', '')
      from (select '${SCHEMA}.' || table_name as name, 'table' as kind, sql, comment from duckdb_tables()
        union all select '${SCHEMA}.' || view_name, 'view', sql, comment from duckdb_views() where not internal) order by kind, name`,
  };
}

function postgres({ host, password, postgres: { port } }) {
  const server = { host, port, user: "whorl", password, database: "warehouse" };
  return {
    profile: { type: "postgres", ...server, sslmode: "disable" },
    schema: `drop schema if exists ${SCHEMA} cascade; create schema ${SCHEMA}`,
    name: (table) => `${SCHEMA}.${table}`,
    async query(sql) {
      const raw = (oid) => (oid === pg.types.builtins.TIMESTAMP ? String : pg.types.getTypeParser(oid));
      const client = new pg.Client({ ...server, types: { getTypeParser: raw } });
      await client.connect();
      return (await client.query({ text: sql, rowMode: "array" }).finally(() => client.end())).rows;
    },
    relations: `select oid::regclass::text, relkind = 'r', case relkind
        when 'v' then format('create view %s as %s', oid::regclass, rtrim(pg_get_viewdef(oid), ';'))
        else format('create table %s (%s)', oid::regclass, (select string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' order by attnum)
          from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped)) end
      from pg_class c where relnamespace = '${SCHEMA}'::regnamespace and relkind in ('r', 'v') order by relkind, relname`,
  };
}

function literal(cell) {
  return cell === null || typeof cell === "number" || typeof cell === "bigint"
    ? String(cell)
    : `'${String(cell).replaceAll("'", "''")}'`;
}

async function dump(engine) {
  let text = "";
  for (const [name, isTable, definition] of await engine.query(engine.relations)) {
    text += `${definition};\n`;
    const rows = isTable ? await engine.query(`select * from ${name}`) : [];
    if (rows.length > 0)
      text += `insert into ${name} values\n${rows.map((row) => `(${row.map(literal).join(", ")})`).join(",\n")};\n`;
  }
  return text;
}

async function recordWarehouse(open) {
  const dir = copyOf("shop");
  const engine = open(dir);
  const outputs = { dev: { ...engine.profile, schema: SCHEMA } };
  writeFileSync(join(dir, "profiles.yml"), JSON.stringify({ shop: { target: "dev", outputs } }));
  if (engine.schema) await engine.query(engine.schema);
  await engine.query(
    `create table ${engine.name("sales")} as select 1 as id, 10 as amount union all select 2, 20 union all select 3, 30`,
  );
  whorl(dir, ["build", "-s", "+hashed"], { ...ENV, PEPPER: "pepper-of-old" });
  whorl(dir, ["load"], ENV);
  for (const _ of [1, 2]) whorl(dir, ["build", "--no-load"], ENV);
  writeFileSync(join(folder, `${engine.profile.type}.sql`), await dump(engine));
}

async function recordHome() {
  const dir = copyOf("nightly");
  const home = join(dir, ".whorl");
  whorl(dir, ["project", "deploy", "shipped", "--args", "run -s aside"]);
  whorl(dir, ["execute", "shipped"]);
  whorl(dir, ["job", "run", "checking"]);
  whorl(dir, ["job", "run", "building"], {}, 1);
  whorl(dir, ["run", "--vars", "{rate: 1.5}"], {}, 1);
  const portable = (text) => text.replaceAll(dir, "<project>");
  const database = sqlite(join(home, "whorl.db"));
  const [[version]] = await database.query("pragma user_version");
  writeFileSync(join(folder, "whorl.db.sql"), portable(`pragma user_version = ${version};\n${await dump(database)}`));
  // Manifests, caches and logs are left out: they are large, and whorl does not read them back from there.
  const kept = readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(dir, join(entry.parentPath, entry.name)))
    .filter((path) => /^(\.whorl\/(projects|runs\/\d+\/steps)\/|target\/(run_results|whorl_runs)\.json)/.test(path))
    .filter((path) => !/^\.whorl\/projects\/.*\/(target|logs)\//.test(path));
  const files = kept.sort().map((path) => [path, portable(readFileSync(join(dir, path), "utf8"))]);
  writeFileSync(join(folder, "files.json"), `${JSON.stringify(Object.fromEntries(files), null, 2)}\n`);
}

await recordWarehouse((dir) => sqlite(join(dir, "warehouse.sqlite")));
await recordWarehouse((dir) => duckdb(join(dir, "warehouse.duckdb")));
const servers = process.env.WHORL_TEST_SERVERS;
if (servers) await recordWarehouse(() => postgres(JSON.parse(readFileSync(servers, "utf8"))));
await recordHome();
