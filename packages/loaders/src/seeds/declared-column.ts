// A column whose type `column_types` gives. Nothing is inferred, so `0042` stays as it is in a text column.
import { type Cell, type Column, WhorlError } from "@whorl/core";
import {
  type ColumnReader,
  type ColumnReaderOptions,
  type ColumnSurvey,
  isNull,
  type Settled,
  textReader,
  valueReader,
} from "./column-reader.ts";
import { type DayOrder, localDateOf } from "./dates.ts";
import { nonFiniteOf, numeralOf } from "./numbers.ts";

const NUMBER = /^[+-]?(?:\d[\d_]*(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

export function booleanOf(cell: string): boolean | undefined {
  if (/^(?:true|t|yes|y|1)$/i.test(cell)) return true;
  return /^(?:false|f|no|n|0)$/i.test(cell) ? false : undefined;
}

export class DeclaredColumn implements ColumnSurvey {
  readonly #options: ColumnReaderOptions;
  readonly #column: Column;
  readonly #holdsDates: boolean;
  /** The orders of day and month that fit every date so far, the one that dbt would use first. */
  #orders: readonly DayOrder[];
  #ambiguous: { readonly cell: string; readonly line: number } | undefined;

  constructor(type: string, options: ColumnReaderOptions) {
    const kind = options.dialect.kindOf(type);
    this.#options = options;
    this.#column = { name: options.name, type, kind };
    this.#holdsDates = kind === "date" || kind === "timestamp" || kind === "timestamptz";
    this.#orders = options.copied ? ["day first", "month first"] : ["month first", "day first"];
  }

  see(raw: string, line: number): void {
    const cell = raw.trim();
    if (isNull(cell)) return;
    if (!this.#mayFit(cell)) {
      const { name, type } = this.#column;
      throw new WhorlError(
        "TYPE_CLASH",
        `The column '${name}' (${type} in column_types) cannot hold '${cell.slice(0, 60)}'`,
        {
          place: { file: this.#options.file, line },
          hint: "Write numbers as -1234.5 and dates as 2025-01-31, or change the column's type.",
        },
      );
    }
    if (!this.#holdsDates) return;
    const fitting = this.#orders.filter((order) => localDateOf(cell, order));
    if (fitting.length > 0) this.#orders = fitting;
    if (new Set(fitting.map((order) => localDateOf(cell, order))).size > 1) this.#ambiguous ??= { cell, line };
  }

  get settled(): Settled | undefined {
    return this.#column.kind === "text" ? "text" : undefined;
  }

  /** A typed engine knows more spellings of a date than whorl does. An untyped one would keep any of them as text. */
  #mayFit(cell: string): boolean {
    const { kind } = this.#column;
    if (kind === "integer") return numeralOf(cell, false)?.whole ?? NUMBER.test(cell);
    if (kind === "float" || kind === "decimal") return NUMBER.test(cell) || nonFiniteOf(cell) !== undefined;
    if (this.#options.dialect.traits.typed) return true;
    if (kind === "boolean") return booleanOf(cell) !== undefined;
    return !this.#holdsDates || /^\d{4}-\d\d-\d\d/.test(cell) || this.#orders.some((order) => localDateOf(cell, order));
  }

  conclude(): ColumnReader {
    const column = this.#column;
    if (this.#holdsDates) return this.#dates();
    if (column.kind === "boolean") return valueReader(column, booleanOf);
    if (column.kind === "integer") return valueReader(column, (cell): Cell | undefined => numeralOf(cell, false)?.text);
    if (column.kind === "text") return textReader(column, this.#options);
    return valueReader(column, (cell) => (column.kind === "float" ? nonFiniteOf(cell) : cell));
  }

  #dates(): ColumnReader {
    const [order = "month first", rival] = this.#orders;
    if (rival && this.#ambiguous) {
      const { cell, line } = this.#ambiguous;
      this.#options.warn(
        `'${cell}' in '${this.#column.name}' is read ${order}; write 2025-01-31 to leave no doubt`,
        line,
      );
    }
    return valueReader(this.#column, (cell) => localDateOf(cell, order));
  }
}
