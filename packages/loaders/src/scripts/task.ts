// Runs a task's or an asset's script, and answers its queries.
import { createInterface } from "node:readline";
import { type Cell, type ResultSet, WhorlError } from "@whorl/core";
import { type Launch, launch } from "./child.ts";

type Ask = (sql: string) => Promise<ResultSet>;

/** What JSON cannot hold exactly goes as text. */
function jsonOf(cell: Cell = null): Cell {
  if (cell instanceof Uint8Array) return Buffer.from(cell).toString("hex");
  return typeof cell === "bigint" || (typeof cell === "number" && !Number.isFinite(cell)) ? String(cell) : cell;
}

async function answer(ask: Ask, sql: string): Promise<string> {
  try {
    const { columns, rows } = await ask(sql);
    const named = rows.map((row) => Object.fromEntries(columns.map(({ name }, at) => [name, jsonOf(row[at])])));
    return JSON.stringify({ rows: named });
  } catch (error) {
    if (!(error instanceof WhorlError)) throw error;
    return JSON.stringify({ error: error.message });
  }
}

export async function runTask(how: Launch, ask: Ask): Promise<void> {
  const child = launch("task", how);
  const requests = createInterface({ input: child.output });
  const close = (): void => requests.close();
  child.finished.then(close, close);
  try {
    for await (const request of requests) child.answers.write(`${await answer(ask, JSON.parse(request))}\n`);
    await child.finished;
  } finally {
    child.stop();
  }
}
