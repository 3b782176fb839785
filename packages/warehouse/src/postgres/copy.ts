// Rows in and out by COPY.
import { createReadStream, createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Cell } from "@whorl/core";
import { from as copyFrom, to as copyTo } from "pg-copy-streams";
import type { RowBatches } from "../engine.ts";
import type { Connection } from "./connection.ts";

const ESCAPES: Readonly<Record<string, string>> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r" };
const FILE_CHUNK_BYTES = 2 ** 20;
const SPECIAL = /[\\\t\n\r]/;

function field(cell: Cell): string {
  if (typeof cell === "string")
    return SPECIAL.test(cell) ? cell.replace(/[\\\t\n\r]/g, (each) => ESCAPES[each] ?? each) : cell;
  if (cell === null) return "\\N";
  return cell instanceof Uint8Array ? `\\\\x${Buffer.from(cell).toString("hex")}` : String(cell);
}

/** `sql` is a `copy … from stdin`. */
export function copyRows(connection: Connection, sql: string, batches: RowBatches): Promise<number> {
  async function* chunks(): AsyncGenerator<string> {
    for await (const rows of batches) {
      let chunk = "";
      for (const row of rows) chunk += `${row.map(field).join("\t")}\n`;
      if (chunk) yield chunk;
    }
  }
  return send(connection, sql, chunks);
}

export function copyFile(connection: Connection, sql: string, path: string): Promise<number> {
  return send(connection, sql, () => createReadStream(path, { highWaterMark: FILE_CHUNK_BYTES }));
}

function send(connection: Connection, sql: string, chunks: () => AsyncIterable<string | Buffer>): Promise<number> {
  return connection.use(sql, async (client) => {
    const stream = client.query(copyFrom(sql));
    await pipeline(chunks(), stream, { signal: connection.server.options.signal });
    return stream.rowCount;
  });
}

/** Empties a table with `emptying`, and has the server read its rows back with the option `freeze`. */
export async function copyOutAndIn(connection: Connection, table: string, emptying: string): Promise<void> {
  const dir = await mkdtemp(join(tmpdir(), "whorl-"));
  const file = join(dir, "rows");
  const [reading, writing] = [`copy ${table} to stdout`, `copy ${table} from stdin (freeze)`];
  try {
    await connection.use(reading, (client) => pipeline(client.query(copyTo(reading)), createWriteStream(file)));
    await connection.send(emptying);
    await copyFile(connection, writing, file);
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
