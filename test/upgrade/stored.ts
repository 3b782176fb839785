// Puts back what the first release stored. scripts/record-stored-state.mjs recorded it in format-1/.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { open } from "../engines/warehouse.ts";
import { typeOf } from "../support/engines.ts";
import { project, root } from "../support/project.ts";

const FOLDER = "test/upgrade/format-1";
/** What the recorded builds ran with. */
export const ENV = { SALT: "salt-of-today", PEPPER: "pepper-of-today", DBT_ENV_SECRET_PORT: "5432" };
export const VALUES = /(salt|pepper)-of-/i;

export const recorded = (file: string) => readFileSync(join(root, FOLDER, file), "utf8");
export const statementsOf = (file: string) => recorded(file).split(";\n").slice(0, -1);

/** The shop and its warehouse. Its hashes hold the schema's name, so on a server the tests must take turns. */
export async function storedShop(name: string) {
  const engine = typeOf(name);
  const profile = { schema: "stored", ...(engine === "duckdb" && { settings: { TimeZone: "UTC" } }) };
  const p = project({ engine: name, from: `${FOLDER}/shop`, profile });
  const at = (table: string) => (engine === "sqlite" ? `"stored.${table}"` : `stored.${table}`);
  const state = at("_whorl_fingerprints");
  const { session, close } = await open(engine, { dir: p.dir, profile });
  const schema = { database: "warehouse", schema: "stored" };
  if (engine === "postgres") await session.run("drop schema if exists stored cascade");
  // The updates below must leave no copy of a row in the file, where a test would find it.
  if (engine === "sqlite") await session.query("pragma secure_delete = on");
  await session.createSchema(schema);
  for (const statement of statementsOf(`${engine}.sql`)) await session.run(statement);
  // A stamp may hold a relation's oid or its place in the file, which no dump keeps.
  for (const { relation, kind } of engine === "duckdb" ? [] : await session.catalog([schema])) {
    const own = `relation = '${relation.identifier}'`;
    const [[body] = []] = (await session.query(`select body from ${state} where ${own} order by seq desc`)).rows;
    if (body === undefined) continue;
    await session.begin();
    const { stamp } = await session.seal(relation, kind, { checksum: false, commented: false });
    await session.run(
      `update ${state} set body = replace(body, '${JSON.parse(String(body)).stamp}', '${stamp}') where ${own}`,
    );
    await session.commit();
  }
  await close();
  const rows = (table: string, columns = "*") => p.sql(`select ${columns} from ${at(table)} order by 1`);
  const stateText = async () => String(await p.sql(`select * from ${state} order by relation, seq`));
  return { ...p, at, state, rows, stateText };
}

/** A project with a failed run in target/, and a WHORL_HOME with a deployed project and three runs. */
export function storedHome() {
  const p = project({ engine: "sqlite", from: `${FOLDER}/nightly` });
  const here = (text: string) => text.replaceAll("<project>", p.dir.replaceAll("\\", "/"));
  p.write(JSON.parse(here(recorded("files.json"))));
  const database = new Database(join(p.dir, ".whorl/whorl.db"));
  database.exec(here(recorded("whorl.db.sql"))).close();
  return p;
}
