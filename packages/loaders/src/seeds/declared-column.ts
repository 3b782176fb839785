// A column whose type `column_types` gives. Nothing is inferred, so `0042` stays as it is in a text column.
import type { Cell, Column } from "@whorl/core";
import {
  type ColumnReader,
  type ColumnSurvey,
  isNull,
  type SurveyOptions,
  textReader,
  valueReader,
} from "./column-reader.ts";
import { type DayOrder, localDateOf } from "./dates.ts";
import { numeralOf } from "./numbers.ts";

export function booleanOf(cell: string): boolean | undefined {
  if (/^(?:true|t|yes|y|1)$/i.test(cell)) return true;
  return /^(?:false|f|no|n|0)$/i.test(cell) ? false : undefined;
}

export class DeclaredColumn implements ColumnSurvey {
  readonly #options: SurveyOptions;
  readonly #column: Column;
  readonly #holdsDates: boolean;
  /** The orders of day and month that fit every date so far, the one that dbt would use first. */
  #orders: readonly DayOrder[];
  #ambiguous: { readonly cell: string; readonly line: number } | undefined;

  constructor(type: string, options: SurveyOptions) {
    const kind = options.dialect.kindOf(type);
    this.#options = options;
    this.#column = { name: options.name, type, kind };
    this.#holdsDates = kind === "date" || kind === "timestamp" || kind === "timestamptz";
    this.#orders = options.copied ? ["day first", "month first"] : ["month first", "day first"];
  }

  see(raw: string, line: number): void {
    const cell = raw.trim();
    if (!this.#holdsDates || isNull(cell)) return;
    const fitting = this.#orders.filter((order) => localDateOf(cell, order));
    if (fitting.length > 0) this.#orders = fitting;
    if (new Set(fitting.map((order) => localDateOf(cell, order))).size > 1) this.#ambiguous ??= { cell, line };
  }

  conclude(): ColumnReader {
    const column = this.#column;
    if (this.#holdsDates) return this.#dates();
    if (column.kind === "boolean") return valueReader(column, booleanOf);
    if (column.kind === "integer") return valueReader(column, (cell): Cell | undefined => numeralOf(cell, false)?.text);
    if (column.kind === "text") return textReader(column, this.#options);
    return valueReader(column, (cell) => cell);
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
