// An engine that copies seeds takes 'these' for a file's quotes when it has no others, and projects rely on that.
import type { Warn } from "../files/csv-table.ts";
import { type DataFile, textOf } from "../files/data-file.ts";
import type { ColumnReader } from "./column-reader.ts";

function isQuoted(cell: string): boolean {
  return cell.length > 1 && cell.endsWith("'") && !cell.slice(1, -1).replaceAll("''", "").includes("'");
}

function unquoted(cell: string): string {
  return cell.startsWith("'") ? cell.slice(1, -1).replaceAll("''", "'") : cell;
}

export class SingleQuotes {
  readonly #source: DataFile;
  #firstLine: number | undefined;
  #isConsistent = true;

  constructor(source: DataFile) {
    this.#source = source;
  }

  see(cells: readonly string[], line: number): void {
    for (const cell of cells) {
      if (!cell.startsWith("'")) continue;
      this.#firstLine ??= line;
      this.#isConsistent &&= isQuoted(cell);
    }
  }

  /** Once every row has been seen: whether the file quotes its fields so. */
  areUsed(): boolean {
    if (this.#firstLine === undefined || !this.#isConsistent) return false;
    for (const text of textOf(this.#source)) if (text.includes('"')) return false;
    return true;
  }

  /** The readers, made to take such quotes off. */
  around(readers: readonly ColumnReader[], warn: Warn): readonly ColumnReader[] {
    if (!this.areUsed()) return readers;
    warn("Single quotes around a field are taken off, as dbt does on this engine; set `fast: false` to keep them", {
      file: this.#source.file,
      line: this.#firstLine,
    });
    return readers.map((reader) => ({ column: reader.column, read: (cell) => reader.read(unquoted(cell)) }));
  }
}
