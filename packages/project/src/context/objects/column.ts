// A column as templates see it: what `adapter.get_columns_in_relation` and `api.Column` give.

import type { Dialect } from "@whorl/dialects";
import { defineFunction, getAttribute, numberOf, PyObject, str, type Value } from "@whorl/jinja";
import { Tokens } from "@whorl/sql";
import { fail, isAbsent, own } from "../data.ts";

interface Size {
  readonly characters: number | null;
  readonly precision: number | null;
  readonly scale: number | null;
}

const UNSIZED: Size = { characters: null, precision: null, scale: null };
const DEFAULT_STRING_SIZE = 256;
const PLAIN_TEXT = /^(text|varchar|character|character varying)$/i;
const SIZED_TYPE = /^(varchar|character varying|character|char|numeric|decimal) ?\((\d+)(?:, ?(\d+))?\)$/i;

export class ColumnValue extends PyObject {
  readonly typeName = "Column";
  readonly name: string;
  private readonly dialect: Dialect;
  private readonly dtype: string;
  private readonly size: Size;

  constructor(dialect: Dialect, name: string, dtype: string, size = UNSIZED) {
    super();
    this.dialect = dialect;
    this.name = name;
    this.dtype = dtype;
    this.size = size;
  }

  /** A column of the warehouse. Most adapters take a type's size out of `dtype`. */
  static described(dialect: Dialect, name: string, type: string): ColumnValue {
    return dialect.columnTypes.keepsSize
      ? new ColumnValue(dialect, name, type)
      : ColumnValue.sized(dialect, name, type);
  }

  static sized(dialect: Dialect, name: string, type: string): ColumnValue {
    const [, dtype, first, second] = SIZED_TYPE.exec(type) ?? [];
    if (dtype === undefined) return new ColumnValue(dialect, name, type);
    const size =
      dialect.kindOf(dtype) === "text"
        ? { ...UNSIZED, characters: Number(first) }
        : { ...UNSIZED, precision: Number(first), scale: Number(second ?? 0) };
    return new ColumnValue(dialect, name, dtype, size);
  }

  get dataType(): string {
    const { characters, precision, scale } = this.size;
    if (this.dialect.columnTypes.keepsSize && PLAIN_TEXT.test(this.dtype))
      return `character varying(${this.stringSize()})`;
    if (characters !== null) return `${this.dtype}(${characters})`;
    return numericType(this.dtype, precision, scale);
  }

  private isOfKind(...kinds: readonly string[]): boolean {
    const kind = this.dialect.kindOf(this.dtype);
    // A decimal whose `dtype` keeps its size is not numeric in dbt, and packages choose which columns to round by that.
    return kinds.includes(kind) && !(kind === "decimal" && this.dtype.includes("("));
  }

  /** The members of a struct. */
  private fields(prefix = ""): ColumnValue[] {
    if (!/^(?:struct|row) ?\(.*\)$/is.test(this.dtype)) return [];
    const tokens = new Tokens(this.dtype, this.dialect.syntax);
    return tokens.argumentStarts(1).map((start, at, starts) => {
      const type = tokens.text(start + 1, (starts[at + 1] ?? tokens.list.length) - 1);
      return ColumnValue.described(this.dialect, prefix + tokens.part(start).text, type);
    });
  }

  private flatten(): ColumnValue[] {
    const fields = this.fields(`${this.name}.`);
    return fields.length === 0 ? [this] : fields.flatMap((field) => field.flatten());
  }

  private stringSize(): number {
    if (!this.isOfKind("text")) fail(`string_size() was called on ${this.name}, which is not text`);
    return this.size.characters ?? DEFAULT_STRING_SIZE;
  }

  canExpandTo(other: Value): boolean {
    const bothText = other instanceof ColumnValue && this.isOfKind("text") && other.isOfKind("text");
    return bothText && other.stringSize() > this.stringSize();
  }

  override getAttr(name: string): Value | undefined {
    const kinds = own(KIND_TESTS, name);
    if (kinds) return defineFunction(name, [], () => this.isOfKind(...kinds));
    switch (name) {
      case "name":
      case "column":
        return this.name;
      case "dtype":
        return this.dtype;
      case "data_type":
        return this.dataType;
      case "quoted":
        return this.dialect.quote(this.name);
      case "char_size":
        return this.size.characters;
      case "numeric_precision":
        return this.size.precision;
      case "numeric_scale":
        return this.size.scale;
      case "string_size":
        return defineFunction(name, [], () => this.stringSize());
      case "is_struct":
        return defineFunction(name, [], () => /^(struct|row)\b/i.test(this.dtype));
      case "flatten":
        return defineFunction(name, [], () => this.flatten());
      case "fields":
        return this.fields();
      case "can_expand_to":
        return defineFunction(name, ["other_column"], (other) => this.canExpandTo(other));
      case "literal":
        return defineFunction(name, ["value"], (value) => this.dialect.cast(str(value), this.dataType));
      default:
        return getAttribute(columnClass(this.dialect), name);
    }
  }

  override equals(other: Value): boolean {
    return other instanceof ColumnValue && other.repr() === this.repr();
  }

  override repr(): string {
    return `<Column ${this.name} (${this.dataType})>`;
  }
}

const KIND_TESTS: Readonly<Record<string, readonly string[]>> = {
  is_string: ["text"],
  is_integer: ["integer"],
  is_float: ["float"],
  is_numeric: ["decimal"],
  is_number: ["integer", "float", "decimal"],
};

function numericType(dtype: string, precision: number | null, scale: number | null): string {
  return precision === null || scale === null ? dtype : `${dtype}(${precision},${scale})`;
}

function sizeOf(value: Value | undefined): number | null {
  return isAbsent(value) ? null : (numberOf(value) ?? Number(str(value)));
}

/** dbt's engine-neutral names for types. */
function translateType(dialect: Dialect, type: string): string {
  return own(dialect.columnTypes.labels, type.toUpperCase()) ?? type;
}

/** `api.Column`. */
export function columnClass(dialect: Dialect): Value {
  const construct = defineFunction(
    "Column",
    ["column", "dtype", "char_size?", "numeric_precision?", "numeric_scale?"],
    (name, dtype, characters, precision, scale) =>
      new ColumnValue(dialect, str(name), str(dtype), {
        characters: sizeOf(characters),
        precision: sizeOf(precision),
        scale: sizeOf(scale),
      }),
  );
  const methods = [
    defineFunction("translate_type", ["dtype"], (type) => translateType(dialect, str(type))),
    defineFunction("string_type", ["size"], (size) => `character varying(${str(size)})`),
    defineFunction("numeric_type", ["dtype", "precision", "scale"], (dtype, precision, scale) =>
      numericType(str(dtype), sizeOf(precision), sizeOf(scale)),
    ),
    defineFunction(
      "create",
      ["name", "label_or_dtype"],
      (name, type) => new ColumnValue(dialect, str(name), translateType(dialect, str(type))),
    ),
    defineFunction("from_description", ["name", "raw_data_type"], (name, type) =>
      ColumnValue.sized(dialect, str(name), str(type)),
    ),
  ];
  construct.getAttr = (name) => methods.find((method) => method.name === name);
  return construct;
}
