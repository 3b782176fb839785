// A project in a PostgreSQL database of its own, where no other test's connection holds unreported counts.
import { randomBytes } from "node:crypto";
import { Client } from "pg";
import { onTestFinished } from "vitest";
import { until } from "../engines/clients.ts";
import { servers } from "../support/engines.ts";
import { type Files, project } from "../support/project.ts";

/** Enough rows to make a table of an id and `PAD` larger than those that whorl scans without a second thought. */
export const LARGE = 10_000;
export const PAD = "repeat('x', 1000) as pad";

export const sources = (...tables: (string | object)[]) => ({
  sources: [{ name: "raw", tables: tables.map((each) => (typeof each === "string" ? { name: each } : each)) }],
});

async function connect(database: string, user: string) {
  const { host, password, postgres } = servers();
  const client = new Client({ host, port: postgres.port, user, password, database });
  client.on("error", () => {});
  await client.connect();
  const query = async (text: string) => [await client.query({ text, rowMode: "array" })].flat().at(-1)?.rows ?? [];
  return Object.assign(query, { end: () => client.end() });
}

/** Models are in the schema `main`, and sources in `raw`. */
export async function ownDatabase(files: Files, setup = "select") {
  const database = `own_${randomBytes(6).toString("hex")}`;
  const server = await connect("postgres", "admin");
  await server(`create database ${database} owner whorl`);
  onTestFinished(async () => {
    await server(`drop database ${database} with (force)`);
    await server.end();
  });
  const p = project({ engine: "postgres", files, profile: { database, schema: "main" } });

  /** A connection that stays open, and so reports its counts late. */
  const open = (user = "whorl") => connect(database, user);
  /** On a connection of its own, whose counts are reported as it ends. */
  async function sql(text: string, user = "whorl") {
    const client = await open(user);
    return client(text).finally(client.end);
  }
  const waitFor = (condition: string) =>
    until(
      async () => (await server(`select from pg_stat_activity where datname = '${database}' and ${condition}`)).length,
    );

  /** How often `work` scans the table. */
  async function scansOf(table: string, work: () => Promise<unknown>) {
    const count = async () => Number(await sql(`select pg_stat_get_numscans('${table}'::regclass)`));
    const before = await count();
    await work();
    return (await count()) - before;
  }

  await sql(`create schema raw; ${setup}`);
  return { p, open, sql, waitFor, scansOf };
}
