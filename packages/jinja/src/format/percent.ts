// Python's `text % values`.

import { checkLimit, fail } from "../error.ts";
import { Decimal } from "../values/decimal.ts";
import { expectInt, expectNumber, float, int } from "../values/number.ts";
import { PyObject, Undefined, type Value } from "../values/object.ts";
import { Tuple } from "../values/sequences.ts";
import { escapeCodePoint, repr, str } from "../values/text.ts";
import { type FormatSpec, formatNumber, formatText } from "./spec.ts";

const FIELD = /%(?:\(([^()]*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)/gs;

/** What `%s`, `%r` and `%a` do, and likewise `!s`, `!r` and `!a`. */
export function convert(value: Value, conversion: string): string {
  if (conversion === "s") return str(value);
  if (conversion === "r") return repr(value);
  return conversion === "a"
    ? repr(value).replace(/[^ -~]/gu, escapeCodePoint)
    : fail(`unknown conversion '${conversion}'`);
}

export function percentFormat(template: string, values: Value): string {
  const positional = values instanceof Tuple ? values.items : [values];
  const mapping = values instanceof PyObject && values.entries ? values : undefined;
  let used = 0;
  let size = 0;
  const take = (): Value =>
    used < positional.length ? (positional[used++] as Value) : fail("not enough arguments for the format string");
  const named = (key: string): Value => {
    const value = (mapping ?? fail("a format with names needs a mapping")).getItem?.(key);
    return value === undefined ? fail(`the format's mapping has no key ${repr(key)}`) : value;
  };
  const count = (text: string): number => (text === "*" ? expectInt(take()) : Number(text));
  const text = template.replace(
    FIELD,
    (whole, key: string | undefined, flags: string, wide: string, places: string | undefined, type: string) => {
      if (whole === "%%") return "%";
      const width = count(wide);
      const left = flags.includes("-") || width < 0;
      const spec: FormatSpec = {
        align: left ? "<" : undefined,
        sign: flags.includes("+") ? "+" : flags.includes(" ") ? " " : undefined,
        alternate: flags.includes("#"),
        zero: flags.includes("0") && !left,
        width: Math.abs(width),
        precision: places === undefined ? undefined : count(places),
      };
      if (!/[sradiuoxXeEfFgGc]/.test(type)) fail(`unsupported format '${whole}'; write '%%' for a percent sign`);
      const field = formatField(key === undefined ? take() : named(key), type, spec);
      size += field.length;
      checkLimit("text length", size);
      return field;
    },
  );
  // Python lets anything that has items, bar a tuple or a string, go unused.
  const mayGoUnused = mapping || Array.isArray(values) || values instanceof Undefined;
  return used < positional.length && !mayGoUnused ? fail("not all arguments were used by the format string") : text;
}

function formatField(value: Value, type: string, spec: FormatSpec): string {
  if ("sra".includes(type) || (type === "c" && typeof value === "string")) {
    return formatText(convert(value, type === "c" ? "s" : type), { ...spec, zero: false, align: spec.align ?? ">" });
  }
  const number = expectNumber(value);
  if ("oxXc".includes(type))
    return formatNumber(value, { ...spec, type, align: spec.align ?? (spec.zero ? "=" : ">") });
  if (!"diu".includes(type)) return formatNumber(float(number), { ...spec, type });
  const exact = Decimal.exact(value) ?? fail(`cannot convert ${repr(value)} to an integer`);
  return formatNumber(int(exact.truncate()), { ...spec, type: "d" });
}
