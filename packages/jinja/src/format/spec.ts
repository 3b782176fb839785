// Python's format specifications, such as `>10` and `,.2f`.

import { checkLimit, fail } from "../error.ts";
import { Decimal } from "../values/decimal.ts";
import { abs, floatRepr, isInt, numberOf } from "../values/number.ts";
import { PyObject, typeName, type Value } from "../values/object.ts";
import { codePoints, repeatText, sliceText, str } from "../values/text.ts";

export interface FormatSpec {
  readonly fill?: string;
  readonly align?: string;
  readonly sign?: string;
  readonly alternate?: boolean;
  readonly zero?: boolean;
  readonly width: number;
  readonly grouping?: string;
  readonly precision?: number;
  readonly type?: string;
}

const SPEC = /^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d+)?([,_])?(?:\.(\d+))?([bcdeEfFgGnosxX%])?$/su;
const RADIXES: Readonly<Record<string, number>> = { b: 2, o: 8, x: 16, X: 16, d: 10, n: 10 };

/** Python's `format(value, text)`. */
export function formatValue(value: Value, text: string): string {
  if (text === "") return str(value);
  const custom = value instanceof PyObject ? value.format?.(text) : undefined;
  if (custom !== undefined) return custom;
  const [, fill, align, sign, alternate, zero, width, grouping, precision, type] =
    SPEC.exec(text) ?? fail(`invalid format specifier '${text}'`);
  const spec: FormatSpec = {
    ...{ fill, align, sign, grouping, type },
    alternate: !!alternate,
    zero: !!zero,
    width: Number(width ?? 0),
    precision: precision === undefined ? undefined : Number(precision),
  };
  if (typeof value !== "string") return formatNumber(value, spec);
  return (type ?? "s") === "s" && !sign && !grouping ? formatText(value, spec) : unsupported(value, spec);
}

function unsupported(value: Value, spec: FormatSpec): never {
  return fail(`a value of type '${typeName(value)}' cannot take the format '${spec.type ?? "specifier"}'`);
}

export function formatText(text: string, spec: FormatSpec): string {
  const shown = spec.precision === undefined ? text : sliceText(text, 0, spec.precision);
  return pad("", shown, spec.width, spec.fill ?? (spec.zero ? "0" : " "), spec.align ?? "<");
}

function pad(prefix: string, text: string, width: number, fill: string, align: string): string {
  const room = Math.max(0, width - prefix.length - codePoints(text).length);
  if (align === "=") return prefix + repeatText(fill, room) + text;
  const before = align === "<" ? 0 : align === "^" ? Math.floor(room / 2) : room;
  return repeatText(fill, before) + prefix + text + repeatText(fill, room - before);
}

export function formatNumber(value: Value, spec: FormatSpec): string {
  const number = numberOf(value) ?? unsupported(value, spec);
  const type = spec.type ?? (isInt(value) ? "d" : "");
  const radix = type === "n" && !isInt(value) ? undefined : RADIXES[type];
  if (type === "s" || ((radix || type === "c") && !isInt(value))) unsupported(value, spec);
  if (type === "c") return formatText(String.fromCodePoint(number), { align: ">", ...spec });
  checkLimit("integer size in bits", spec.precision ?? 0);
  let prefix = number < 0 || Object.is(number, -0) ? "-" : (spec.sign ?? "").replace("-", "");
  if (radix && radix !== 10 && spec.alternate) prefix += `0${type}`;
  let text = radix
    ? abs(BigInt(value as bigint))
        .toString(radix)
        .padStart(spec.precision ?? 0, "0")
    : formatFraction(value, number, type.toLowerCase(), spec);
  if (/[XEFG]/.test(type)) text = text.toUpperCase();
  const fill = spec.fill ?? (spec.zero ? "0" : " ");
  const align = spec.align ?? (spec.zero ? "=" : ">");
  if (spec.grouping) {
    const width = fill === "0" && align === "=" ? spec.width - prefix.length : 0;
    text = group(text, spec.grouping, radix && radix !== 10 ? 4 : 3, width);
  }
  return pad(prefix, text, spec.width, fill, align);
}

/** Separates the leading digits in groups, adding zeros to reach `width`. */
function group(text: string, separator: string, size: number, width: number): string {
  const whole = (size === 4 ? text : /^\d*/.exec(text)?.[0]) ?? "";
  if (!whole) return text;
  const wanted = width - (text.length - whole.length);
  const digits = repeatText("0", wanted - Math.floor((wanted - 1) / (size + 1)) - whole.length) + whole;
  const groups: string[] = [];
  for (let end = digits.length; end > 0; end -= size) groups.push(digits.slice(Math.max(0, end - size), end));
  return groups.reverse().join(separator) + text.slice(whole.length);
}

/** The size of a number, rounded from its exact value. */
function formatFraction(value: Value, number: number, type: string, { precision, alternate }: FormatSpec): string {
  const isDecimal = value instanceof Decimal;
  if (type === "%") {
    const hundredfold = isDecimal ? new Decimal(value.coefficient, value.exponent + 2) : number * 100;
    return `${formatFraction(hundredfold, number * 100, "f", { precision, alternate, width: 0 })}%`;
  }
  const exact = Decimal.exact(value);
  if (!exact || (type === "" && precision === undefined)) {
    return isDecimal ? value.str().replace(/^-/, "") : floatRepr(Math.abs(number));
  }
  if (type === "e") return scientific(exact, precision ?? 6);
  if (type === "f") {
    if (isDecimal && precision === undefined) return exact.fixed();
    return exact.rescale(-(precision ?? 6)).fixed() + (alternate && precision === 0 ? "." : "");
  }
  const count = Math.max(1, precision ?? 6);
  const rounded = exact.significant(count);
  const { magnitude } = rounded;
  const shown = alternate ? rounded.rescale(magnitude - count + 1) : rounded.reduce();
  if (magnitude < -4 || magnitude >= (type === "" ? count - 1 : count))
    return scientific(shown, shown.digits.length - 1);
  return shown.fixed() + (shown.exponent < 0 ? "" : type === "" ? ".0" : alternate ? "." : "");
}

function scientific(exact: Decimal, places: number): string {
  const { digits, magnitude } = exact.significant(places + 1);
  const fraction = places > 0 ? `.${digits.slice(1).padEnd(places, "0")}` : "";
  return `${digits[0]}${fraction}e${magnitude < 0 ? "-" : "+"}${String(Math.abs(magnitude)).padStart(2, "0")}`;
}
