// Trino has no bulk path, so rows go as literals: all as text, with one cast for each column.
import type { Cell, Column } from "@whorl/core";
import { trino } from "@whorl/dialects";
import type { RowBatches } from "../engine.ts";

/** The server's usual limit on a statement is a million characters. */
const STATEMENT_LENGTH = 700_000;

function literalOf(cell: Cell, { kind }: Column): string {
  if (cell === null) return "null";
  if (kind === "binary")
    return trino.literal(Buffer.from(cell instanceof Uint8Array ? cell : String(cell)).toString("hex"));
  const isTime = kind === "timestamp" || kind === "timestamptz";
  return trino.literal(isTime ? String(cell).replace(/(?<=\d)T(?=\d)/, " ") : String(cell));
}

export function insertHead(table: string, columns: readonly Column[]): string {
  // A cast to varchar(n) would cut longer text short, where the insert refuses it.
  const values = columns.map(({ type, kind }, at) =>
    kind === "binary" ? `from_hex(c${at})` : `cast(c${at} as ${kind === "text" ? "varchar" : type})`,
  );
  return `insert into ${table} (${columns.map(({ name }) => trino.quote(name)).join(", ")}) select ${values.join(", ")} from`;
}

/** What follows the head, for each statement. */
export async function* valueLists(columns: readonly Column[], batches: RowBatches): AsyncGenerator<string> {
  const wrap = (rows: string[]): string => `(values ${rows.splice(0)}) as given (${columns.map((_, at) => `c${at}`)})`;
  const rows: string[] = [];
  let length = 0;
  for await (const batch of batches) {
    for (const cells of batch) {
      const row = `(${columns.map((column, at) => literalOf(cells[at] ?? null, column))})`;
      if (length + row.length > STATEMENT_LENGTH && rows.length > 0) {
        yield wrap(rows);
        length = 0;
      }
      rows.push(row);
      length += row.length + 1;
    }
  }
  if (rows.length > 0) yield wrap(rows);
}
