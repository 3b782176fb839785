// The two floors, each a whole process started in the project's folder: `floor sql ENGINE STEPS.json` and `floor noop ENGINE`.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Client, connect } from "./client.ts";
import type { EngineName } from "./generate.ts";

export type Step = string | { readonly table: string; readonly file: string };

async function sendAll(client: Client, file: string): Promise<void> {
  for (const step of JSON.parse(readFileSync(file, "utf8")) as Step[]) {
    await (typeof step === "string" ? client.query(step) : client.load(step.table, step.file));
  }
}

async function doNothing(client: Client, engine: EngineName): Promise<void> {
  for (const file of ["dbt_project.yml", "profiles.yml"]) readFileSync(file);
  for (const folder of ["macros", "models", "seeds"]) {
    for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true }))
      if (entry.isFile()) readFileSync(join(entry.parentPath, entry.name));
  }
  await client.query(
    engine === "sqlite" ? "select name from sqlite_schema" : "select table_name from information_schema.tables",
  );
}

async function main(floor: string, engine: EngineName, steps: string): Promise<void> {
  const client = await connect(engine, ".");
  await (floor === "sql" ? sendAll(client, steps) : doNothing(client, engine));
  await client.close();
}

void main(...(process.argv.slice(2) as [string, EngineName, string]));
