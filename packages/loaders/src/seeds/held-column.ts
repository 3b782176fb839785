// A column that the seed's table has already. As in dbt it keeps its type until a full refresh, so every cell must fit it.
import { type Cell, type CellKind, type Column, WhorlError } from "@whorl/core";
import {
  type ColumnReader,
  type ColumnReaderOptions,
  type ColumnSurvey,
  isNull,
  type Settled,
  timestampReader,
  valueReader,
} from "./column-reader.ts";
import { dateOf, type Moment, momentOf } from "./dates.ts";
import { booleanOf, DeclaredColumn } from "./declared-column.ts";
import { bitsOf, isTooLongForFloat, nonFiniteOf, numeralOf, placesOf, scaleOf } from "./numbers.ts";

const INFERRED_KINDS: readonly CellKind[] = ["integer", "decimal", "float", "boolean", "date", "timestamp"];

interface Sighting {
  readonly cell: string;
  readonly line: number;
}

/** The engines take more spellings than dbt infers a timestamp from: a date, and any ISO time after a space. */
function timestampOf(cell: string): Moment | undefined {
  return momentOf(dateOf(cell) ? `${cell} 00:00:00` : cell, "spaced") ?? momentOf(cell.replace(" ", "T"), "iso");
}

/** A date, or its midnight. */
function dayOf(cell: string): string | undefined {
  const moment = timestampOf(cell);
  return moment?.offset === 0 ? /^(.*) 00:00:00$/.exec(moment.text)?.[1] : undefined;
}

class HeldColumn implements ColumnSurvey {
  readonly #column: Column;
  readonly #options: ColumnReaderOptions;
  readonly #hint: string;
  /** For an integer column. The engine judges the sizes that whorl never gives one. */
  readonly #bits: number;
  #hasFraction = false;
  #tooLong: Sighting | undefined;
  #spelling: "spaced" | "iso" = "spaced";
  #offsetLine: number | undefined;

  constructor(column: Column, options: ColumnReaderOptions, hint: string) {
    this.#column = column;
    this.#options = options;
    this.#hint = hint;
    const isNarrow = options.dialect.traits.typed && !/big|huge/i.test(column.type);
    this.#bits = isNarrow ? 32 : /huge/i.test(column.type) ? 128 : 64;
  }

  see(raw: string, line: number): void {
    const cell = raw.trim();
    if (isNull(cell)) return;
    const value = this.#valueOf(cell);
    if (value === undefined) throw this.#misfit({ cell, line });
    if (this.#column.kind === "float") {
      this.#hasFraction ||= String(value).includes(".");
      if (isTooLongForFloat(String(value))) this.#tooLong ??= { cell, line };
    } else if (this.#column.kind === "timestamp") {
      if (cell.includes("T")) this.#spelling = "iso";
      if (timestampOf(cell)?.offset) this.#offsetLine ??= line;
    }
  }

  get settled(): Settled | undefined {
    const { kind, type } = this.#column;
    if (kind === "date" || kind === "boolean") return kind;
    if (kind === "timestamp") return this.#spelling;
    if (kind === "float") return this.#hasFraction ? kind : undefined;
    if (/^integer$/i.test(type)) return "int32";
    return /^bigint$/i.test(type) ? "int64" : undefined;
  }

  /** Undefined for a cell that the column cannot hold whole. */
  #valueOf(cell: string): Cell | undefined {
    const { kind, type } = this.#column;
    const { grouped, dialect } = this.#options;
    if (kind === "boolean") return booleanOf(cell);
    if (kind === "date") return dateOf(cell) ?? dayOf(cell);
    if (kind === "timestamp") return timestampOf(cell)?.text;
    const numeral = numeralOf(cell, grouped);
    if (kind === "float") return numeral?.text ?? nonFiniteOf(cell);
    if (!numeral) return undefined;
    if (kind === "integer") return numeral.whole && bitsOf(numeral.text) <= this.#bits ? numeral.text : undefined;
    const scale = dialect.traits.typed ? scaleOf(type) : undefined;
    return placesOf(numeral.text) <= (scale ?? Infinity) ? numeral.text : undefined;
  }

  #misfit({ cell, line }: Sighting): WhorlError {
    const { name, type } = this.#column;
    const text = `The column '${name}' (${type} in the table) cannot hold '${cell.slice(0, 60)}'`;
    return new WhorlError("SEED_CHANGED", text, { place: { file: this.#options.file, line }, hint: this.#hint });
  }

  conclude(): ColumnReader {
    // Among fractions, a new table would hold it as a float too.
    if (this.#tooLong && !this.#hasFraction) throw this.#misfit(this.#tooLong);
    if (this.#column.kind !== "timestamp") return valueReader(this.#column, (cell) => this.#valueOf(cell));
    return timestampReader(this.#column, timestampOf, this.#offsetLine, this.#options);
  }
}

/**
 * `hint` says what to do about a cell that does not fit. Undefined where the table does not tell the column's type, as
 * a copy on an untyped engine does not.
 */
export function heldColumn({ type }: Column, options: ColumnReaderOptions, hint: string): ColumnSurvey | undefined {
  const { name, dialect } = options;
  const kind = dialect.kindOf(type);
  if (INFERRED_KINDS.includes(kind)) return new HeldColumn({ name, type, kind }, options, hint);
  return kind === "other" && !dialect.traits.typed ? undefined : new DeclaredColumn(type, options);
}
