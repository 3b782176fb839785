// Runs a project's TypeScript or JavaScript script in a process of its own: `node script.cjs loader|task FILE CACHE`.
// Its arguments come as JSON on standard input. Rows and queries go out on descriptor 3, and answers come back on 4.
const { readFileSync, readSync, writeFileSync } = require("node:fs");
const { createJiti } = require("jiti");

const [role, file, fsCache] = process.argv.splice(2);
const [OUT, IN, CHUNK] = [3, 4, 64 * 1024];

function isInfinite(value) {
  return value === Infinity || value === -Infinity;
}

/** For what `JSON.stringify` refuses or spoils. A bigint keeps all its digits, and bytes become hex. */
function replacer(key, value) {
  if (this[key] instanceof Uint8Array) return Buffer.from(this[key]).toString("hex");
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  return typeof value === "bigint" || isInfinite(value) ? { "\0": `${value}` } : value;
}

/** A replacer is slow, so it is used only where the plain text shows a need. */
function lineOf(row) {
  try {
    const plain = JSON.stringify(row);
    const losesNumber = plain.includes("null") && Object.values(row).some(isInfinite);
    if (!losesNumber && !/[:,[]\{(?:\}|"0":|"type":"Buffer")/.test(plain)) return plain;
  } catch {}
  return JSON.stringify(row, replacer).replace(/\{"\\u0000":"(-?(?:\d+|Infinity))"\}/g, "$1");
}

/** The characters that a value adds to a block, roughly. Infinite for one that only `lineOf` writes rightly. */
function sizeOf(value) {
  if (typeof value === "string") return value.length + 3;
  return value === null || typeof value === "boolean" || Number.isFinite(value) ? 8 : Infinity;
}

/**
 * Writes rows as lines of JSON. Flat rows with the same keys share a line, a block: `*[[KEY, …], VALUE, VALUE, …]`.
 * That takes a third of the time to write and to read.
 */
class RowWriter {
  #text = "";
  #keys = [];
  #values = [];
  #blockSize = 0;

  add(row) {
    if (!this.#addToBlock(row)) {
      this.#endBlock();
      this.#text += `${lineOf(row)}\n`;
    }
    if (this.#text.length + this.#blockSize >= CHUNK) this.flush();
  }

  flush() {
    this.#endBlock();
    writeFileSync(OUT, this.#text);
    this.#text = "";
  }

  #addToBlock(row) {
    const keys = Object.keys(row);
    if (keys.length === 0 || row.toJSON !== undefined || "\0" in row) return false;
    if (keys.length !== this.#keys.length || keys.some((key, at) => key !== this.#keys[at])) {
      this.#endBlock();
      this.#keys = keys;
    }
    const before = this.#values.length;
    let size = 0;
    for (const given of Object.values(row)) {
      const value = given instanceof Date ? given.toJSON() : given;
      size += sizeOf(value);
      this.#values.push(value);
    }
    if (size < CHUNK) this.#blockSize += size;
    else this.#values.length = before;
    return size < CHUNK;
  }

  #endBlock() {
    if (this.#values.length === 0) return;
    this.#text += `*[${JSON.stringify(this.#keys)},${JSON.stringify(this.#values).slice(1)}\n`;
    [this.#values, this.#blockSize] = [[], 0];
  }
}

async function sendRows(rows) {
  if (typeof rows === "string" || !(rows?.[Symbol.iterator] || rows?.[Symbol.asyncIterator])) {
    throw "A loader must return its rows: an array, or any sync or async iterable of objects.";
  }
  const writer = new RowWriter();
  let count = 0;
  const send = (row) => {
    count++;
    if (typeof row !== "object" || row === null || row[Symbol.iterator] || row instanceof Promise) {
      throw `Row ${count} is not an object with a key for each column. To give a page of rows, write \`yield* page\`.`;
    }
    writer.add(row);
  };
  if (rows[Symbol.iterator]) for (const row of rows) send(row);
  else for await (const row of rows) send(row);
  writer.flush();
}

async function query(sql) {
  writeFileSync(OUT, `${JSON.stringify(String(sql))}\n`);
  const chunks = [];
  while (chunks.at(-1)?.at(-1) !== 10) {
    const chunk = Buffer.allocUnsafe(CHUNK);
    const size = readSync(IN, chunk);
    if (size === 0) throw "whorl has stopped.";
    chunks.push(chunk.subarray(0, size));
  }
  const { rows, error } = JSON.parse(Buffer.concat(chunks).toString());
  if (error !== undefined) throw new Error(error);
  return rows;
}

async function run() {
  const context = JSON.parse(readFileSync(0, "utf8"));
  const main = await createJiti(file, { fsCache }).import(file, { default: true });
  if (role === "task") return typeof main === "function" ? main({ ...context, query }) : undefined;
  if (typeof main !== "function") throw "A loader must export a function as its default: `export default () => rows`.";
  // Without this, a loader that stops half way would pass for one that has no more rows.
  const unfinished = (code) => {
    if (code !== 0) return;
    console.error("The loader stopped before its last row: it called process.exit, or awaits what never comes.");
    process.exitCode = 1;
  };
  process.on("exit", unfinished);
  try {
    await sendRows(await main(context));
  } finally {
    process.off("exit", unfinished);
  }
  await leave(0);
}

/** A connection that the script has left open must not keep the build waiting. */
async function leave(code) {
  for (const stream of [process.stdout, process.stderr]) await new Promise((done) => stream.write("", done));
  process.exit(code);
}

function fail(error) {
  const isHosts = (line) => /^\s+at .*(script\.cjs|node:internal|[\\/]jiti[\\/])/.test(line);
  const lines = (error instanceof Error ? error.stack : require("node:util").format(error)).split("\n");
  console.error(lines.filter((line) => !isHosts(line)).join("\n"));
  if (error?.cause) console.error(`Caused by ${error.cause}`);
  return leave(1);
}

run().catch(fail);
