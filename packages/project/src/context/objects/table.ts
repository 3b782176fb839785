// A query's result as templates see it, which in dbt is an agate table.
import type { Cell, CellKind, Column, ResultSet } from "@whorl/core";
import {
  compare,
  Decimal,
  Dict,
  defineFunction,
  dumpJson,
  float,
  fromJson,
  getItem,
  int,
  loadJson,
  PyFunction,
  PyObject,
  PySet,
  parseTemporal,
  str,
  Tuple,
  toJson,
  type Value,
} from "@whorl/jinja";
import { fail, isAbsent, isOn, listOf } from "../data.ts";
import { NamedSequence } from "./named-sequence.ts";

interface Heading {
  readonly name: string;
  readonly kind: CellKind;
}

type Print = (text: string) => void;
type Row = readonly Value[];

const AGATE_TYPES: Partial<Record<CellKind, string>> = {
  boolean: "Boolean",
  integer: "Integer",
  float: "Number",
  decimal: "Number",
  date: "Date",
  timestamp: "DateTime",
  timestamptz: "DateTime",
};

const NESTED_TYPE = /\]$|^(struct|map|row|array)\b/i;

/** A repeated name gains `_2`. */
function headingsOf(columns: readonly Column[]): Heading[] {
  const counts = new Map<string, number>();
  return columns.map(({ name, kind }) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return { name: count === 1 ? name : `${name}_${count}`, kind };
  });
}

/** As in agate, every fractional number is a decimal, and a list or a struct is its JSON as Python writes it. */
function cellValue(cell: Cell, { kind, type }: Column): Value {
  if (typeof cell === "bigint") return int(cell);
  if (cell instanceof Uint8Array) return Buffer.from(cell).toString("hex");
  if (typeof cell === "number") {
    if (kind === "boolean") return cell !== 0;
    return kind === "float" || !Number.isInteger(cell) ? (Decimal.parse(str(float(cell))) ?? cell) : cell;
  }
  if (typeof cell !== "string") return cell;
  if (kind === "decimal") return Decimal.parse(cell) ?? cell;
  if (kind === "date") return parseTemporal(kind, cell) ?? cell;
  if (NESTED_TYPE.test(type) && /^[[{]/.test(cell)) return dumpJson(loadJson(cell));
  return kind === "timestamp" || kind === "timestamptz" ? (parseTemporal("datetime", cell) ?? cell) : cell;
}

class DataType extends PyObject {
  readonly typeName: string;

  constructor(kind: CellKind) {
    super();
    this.typeName = AGATE_TYPES[kind] ?? "Text";
  }

  private jsonify(value: Value): Value {
    if (value === null || this.typeName === "Boolean" || this.typeName === "Integer") return value;
    if (this.typeName === "Number") return float(Number(str(value)));
    return this.typeName === "DateTime" ? str(value).replace(" ", "T") : str(value);
  }

  override getAttr(name: string): Value | undefined {
    return name === "jsonify" ? defineFunction(name, ["d"], (value) => this.jsonify(value)) : undefined;
  }

  override repr(): string {
    return `<agate.data_types.${this.typeName} object>`;
  }
}

class TableColumn extends NamedSequence {
  private readonly heading: Heading;
  private readonly index: number;

  constructor(heading: Heading, index: number, values: readonly Value[]) {
    super("Column", values);
    this.heading = heading;
    this.index = index;
  }

  override getAttr(name: string): Value | undefined {
    if (name === "name") return this.heading.name;
    if (name === "index") return this.index;
    if (name === "data_type") return new DataType(this.heading.kind);
    if (!/^values_(distinct|(without_nulls_)?sorted|without_nulls)$/.test(name)) return super.getAttr(name);
    return defineFunction(name, [], () => {
      if (name === "values_distinct") return new Tuple(new PySet(this.items).iterate());
      const kept = this.items.filter((item) => item !== null || !name.includes("without_nulls"));
      return new Tuple(name.endsWith("sorted") ? kept.sort(nullsLast) : kept);
    });
  }
}

function nullsLast(left: Value, right: Value): number {
  return left === null || right === null ? Number(left === null) - Number(right === null) : compare(left, right);
}

export class TableValue extends PyObject {
  readonly typeName = "Table";
  readonly headings: readonly Heading[];
  readonly cells: readonly Row[];
  private readonly print: Print;
  private madeRows: NamedSequence | undefined;
  private madeColumns: NamedSequence | undefined;

  constructor(headings: readonly Heading[], cells: readonly Row[], print: Print) {
    super();
    this.headings = headings;
    this.cells = cells;
    this.print = print;
  }

  static of({ columns, rows }: Pick<ResultSet, "columns" | "rows">, print: Print): TableValue {
    const cells = rows.map((row) => columns.map((column, at) => cellValue(row[at] ?? null, column)));
    return new TableValue(headingsOf(columns), cells, print);
  }

  private get names(): string[] {
    return this.headings.map(({ name }) => name);
  }

  private get rows(): NamedSequence {
    const { names } = this;
    this.madeRows ??= new NamedSequence(
      "MappedSequence",
      this.cells.map((row) => new NamedSequence("Row", row, names)),
    );
    return this.madeRows;
  }

  private get columns(): NamedSequence {
    const valuesAt = (at: number): Value[] => this.cells.map((row) => row[at] ?? null);
    const make = (): Value[] => this.headings.map((heading, at) => new TableColumn(heading, at, valuesAt(at)));
    this.madeColumns ??= new NamedSequence("MappedSequence", make(), this.names);
    return this.madeColumns;
  }

  private positions(key: Value | undefined): number[] {
    return (typeof key === "number" ? [key] : listOf(key)).map((each) => {
      const at = typeof each === "number" ? each : this.names.indexOf(str(each));
      return this.headings[at] ? at : fail(`the result has no column '${str(each)}', only ${this.names.join(", ")}`);
    });
  }

  private withRows(cells: readonly Row[]): TableValue {
    return new TableValue(this.headings, cells, this.print);
  }

  private select(positions: readonly number[]): TableValue {
    const pick = <T>(items: readonly T[]): T[] => positions.map((at) => items[at] as T);
    return new TableValue(pick(this.headings), this.cells.map(pick), this.print);
  }

  private rename(names: Value | undefined): TableValue {
    const headings = this.headings.map(({ name, kind }, at) => {
      const given = isAbsent(names) ? undefined : getItem(names, names instanceof Dict ? name : at);
      return { name: typeof given === "string" ? given : name, kind };
    });
    return new TableValue(headings, this.cells, this.print);
  }

  private keyOf(key: Value | undefined): (row: Row) => Value[] {
    const positions = isAbsent(key) ? [...this.headings.keys()] : this.positions(key);
    return (row) => positions.map((at) => row[at] ?? null);
  }

  private groupBy(key: Value | undefined): Map<Value, Row[]> {
    const [keyOf, seen, groups] = [this.keyOf(key), new Dict(), new Map<Value, Row[]>()];
    for (const row of this.cells) {
      const parts = keyOf(row);
      const identity = parts.length === 1 ? (parts[0] as Value) : new Tuple(parts);
      if (!seen.has(identity)) {
        seen.set(identity, identity);
        groups.set(identity, []);
      }
      groups.get(seen.get(identity) ?? null)?.push(row);
    }
    return groups;
  }

  private orderBy(key: Value, reverse: boolean): TableValue {
    const keyOf = this.keyOf(key);
    const order = (a: Row, b: Row): number => {
      const right = keyOf(b);
      return keyOf(a).reduce<number>((found, item, at) => found || nullsLast(item, right[at] ?? null), 0);
    };
    return this.withRows(this.cells.toSorted((a, b) => (reverse ? order(b, a) : order(a, b))));
  }

  private text(format: string, limit: Value | undefined): string {
    if (format === "print_json") {
      return dumpJson(this.cells.map((row) => new Dict(this.names.map((name, at) => [name, plain(row[at] ?? null)]))));
    }
    const shown = typeof limit === "number" ? this.cells.slice(0, limit) : this.cells;
    const lines = [this.names, ...shown.map((row) => row.map((cell) => (cell === null ? "" : str(cell))))];
    if (format === "print_csv") {
      const field = (text: string): string => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
      return lines.map((line) => line.map(field).join(",")).join("\n");
    }
    const widths = this.names.map((_, at) => lines.reduce((most, line) => Math.max(most, line[at]?.length ?? 0), 0));
    lines.splice(
      1,
      0,
      widths.map((width) => "-".repeat(width)),
    );
    if (shown.length < this.cells.length) lines.push(widths.map(() => "..."));
    return lines.map((line) => `| ${line.map((text, at) => text.padEnd(widths[at] ?? 0)).join(" | ")} |`).join("\n");
  }

  override getAttr(name: string): Value | undefined {
    switch (name) {
      case "rows":
        return this.rows;
      case "columns":
        return this.columns;
      case "column_names":
        return new Tuple(this.names);
      case "column_types":
        return new Tuple(this.headings.map(({ kind }) => new DataType(kind)));
      case "row_names":
        return null;
      case "rename":
        return new PyFunction(name, ([names], kwargs) => this.rename(names ?? kwargs.get("column_names")));
      case "select":
        return defineFunction(name, ["key"], (key) => this.select(this.positions(key)));
      case "exclude":
        return defineFunction(name, ["key"], (key) =>
          this.select([...this.headings.keys()].filter((at) => !listOf(key).includes(this.names[at] ?? ""))),
        );
      case "limit":
        return defineFunction(name, ["start_or_stop", "stop?"], (first, stop) =>
          this.withRows(this.cells.slice(isAbsent(stop) ? 0 : Number(first), Number(isAbsent(stop) ? first : stop))),
        );
      case "order_by":
        return defineFunction(name, ["key", "reverse?"], (key, reverse) => this.orderBy(key, isOn(reverse)));
      case "distinct":
        return defineFunction(name, ["key?"], (key) =>
          this.withRows([...this.groupBy(key).values()].map((rows) => rows[0] ?? [])),
        );
      case "group_by":
        return defineFunction(name, ["key"], (key) => {
          const groups = this.groupBy(key);
          const tables = [...groups.values()].map((rows) => this.withRows(rows));
          return new NamedSequence("TableSet", tables, [...groups.keys()]);
        });
      case "print_table":
      case "print_csv":
      case "print_json":
        return new PyFunction(name, ([first = 20], kwargs) => {
          const limit = kwargs.has("max_rows") ? kwargs.get("max_rows") : first;
          this.print(this.text(name, name === "print_table" ? limit : null));
          return null;
        });
      default:
        return undefined;
    }
  }

  override getItem(key: Value): Value | undefined {
    return this.rows.getItem(key);
  }

  override iterate(): readonly Value[] {
    return this.rows.items;
  }

  override length(): number {
    return this.cells.length;
  }
}

function plain(cell: Value): Value {
  return fromJson(toJson(cell));
}
