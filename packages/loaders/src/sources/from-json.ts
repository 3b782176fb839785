// A managed source's rows from JSON: a file's, or a loader script's. They are read twice, first for their types.
import type { DataFile } from "../files/data-file.ts";
import { jsonFileRecords } from "../files/json-file.ts";
import { type JsonRecord, jsonRecords, type LineSource } from "../files/json-lines.ts";
import { Spool } from "../files/spool.ts";
import { type Child, isPython, type Launch, launch } from "../scripts/child.ts";
import type { RowBatch } from "../table.ts";
import { Highest } from "./cursor.ts";
import type { ReadOptions, SourceRows } from "./reading.ts";
import { LoadedColumns } from "./shape.ts";

interface Records {
  readonly origin: LineSource;
  readonly first: AsyncIterable<JsonRecord[]>;
  readonly again: () => AsyncIterable<JsonRecord[]>;
}

/** Gives the positions of a row's keys. Most rows have the keys of the row before. */
function placing(shape: LoadedColumns): (record: JsonRecord) => readonly number[] {
  let [known, positions]: [readonly string[], number[]] = [[], []];
  return ({ names, line }) => {
    if (names === known) return positions;
    if (names.length !== known.length || names.some((name, at) => name !== known[at])) {
      positions = shape.positionsOf(names, line);
    }
    known = names;
    return positions;
  };
}

async function read({ origin, first, again }: Records, options: ReadOptions, cursor?: string): Promise<SourceRows> {
  const { expected, warn, tick } = options;
  const { file, isScript } = origin;
  const shape = new LoadedColumns(expected, {
    origin,
    warn: (text, line) => (isScript ? warn(`Row ${line}: ${text}`, { file }) : warn(text, { file, line })),
  });
  const positionsOf = placing(shape);
  const highest = new Highest();
  let count = 0;
  for await (const records of first) {
    for (const record of records) {
      const { values, line } = record;
      const positions = positionsOf(record);
      positions.forEach((position, at) => {
        shape.columns[position]?.see(values[at], line);
      });
      if (cursor !== undefined) highest.see(values[positions.indexOf(shape.find(cursor) ?? -1)]);
    }
    count += records.length;
    await tick(count);
  }

  const readers = shape.conclude();
  async function* batches(): AsyncGenerator<RowBatch> {
    for await (const records of again()) {
      yield records.map((record) => {
        const { values } = record;
        const positions = positionsOf(record);
        const cells = Array(readers.length).fill(null);
        positions.forEach((position, at) => {
          cells[position] = readers[position]?.read(values[at]) ?? null;
        });
        return cells;
      });
    }
  }
  return {
    columns: readers.map(({ column }) => column),
    untyped: readers.flatMap(({ column, isUntyped }) => (isUntyped ? column.name : [])),
    batches: batches(),
    greatest: highest.value,
  };
}

export function readJsonFile(source: DataFile, options: ReadOptions): Promise<SourceRows> {
  const records = (): AsyncIterable<JsonRecord[]> => jsonFileRecords(source);
  return read({ origin: { file: source.file }, first: records(), again: records }, options);
}

/** A script's failure comes before the half line that it may have left. */
async function* outputOf({ output, finished }: Child): AsyncGenerator<string> {
  yield* output.setEncoding("utf8");
  await finished;
}

interface LoaderOptions extends ReadOptions {
  readonly cursor: string | undefined;
}

/** Runs the loader to its end, and only then calls `write`. */
export async function readLoader<T>(
  how: Launch,
  options: LoaderOptions,
  write: (reading: SourceRows) => Promise<T>,
): Promise<T> {
  const spool = new Spool(how.workDir);
  try {
    const child = launch("loader", how);
    const origin = { file: how.script, isScript: true, hasBlocks: !isPython(how.script) };
    const first = jsonRecords(spool.keep(outputOf(child)), origin);
    const records = { origin, first, again: () => jsonRecords(spool.text(), origin) };
    return await write(await read(records, options, options.cursor).finally(child.stop));
  } finally {
    spool.close();
  }
}
