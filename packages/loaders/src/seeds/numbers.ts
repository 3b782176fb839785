// Numbers as a seed may spell them. Digits stay text throughout, so none is ever rounded.

const PLAIN_INTEGER = /^(?:0|-?[1-9]\d*)$/;
/** dbt lets a currency sign or a percent sign stand beside a number, and commas group its thousands. */
const NUMBER = /^([+-]?)[$£€¥]?(\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?[$£€¥%]?$/i;
export const MAX_DIGITS = 38;

export interface Numeral {
  /** Without signs of currency, groups or leading zeros; a whole number has no point and no exponent. */
  readonly text: string;
  readonly whole: boolean;
}

/** `grouped` says whether a comma may separate thousands. */
export function numeralOf(cell: string, grouped: boolean): Numeral | undefined {
  if (PLAIN_INTEGER.test(cell)) return { text: cell, whole: true };
  const [, sign, written, fraction = "", exponent = "0"] = NUMBER.exec(cell) ?? [];
  if (written === undefined || written + fraction === "" || (!grouped && written.includes(","))) return undefined;
  const minus = sign === "-" ? "-" : "";
  const integer = written.replaceAll(",", "");
  const digits = integer + fraction;
  const point = Math.max(0, integer.length + Number(exponent));
  if (/[1-9]/.test(digits.slice(point)) || (exponent !== "0" && point > MAX_DIGITS)) {
    const text = `${minus}${integer || 0}.${fraction || 0}${exponent === "0" ? "" : `e${exponent}`}`;
    return { text, whole: false };
  }
  const magnitude = digits.slice(0, point).padEnd(point, "0").replace(/^0+/, "");
  return { text: magnitude === "" ? "0" : minus + magnitude, whole: true };
}

/** `NaN` and the infinities. They go to the engine as numbers, since an untyped one would keep their names as text. */
export function nonFiniteOf(cell: string): number | undefined {
  if (/^nan$/i.test(cell)) return Number.NaN;
  if (!/^[+-]?inf(?:inity)?$/i.test(cell)) return undefined;
  return cell.startsWith("-") ? -Infinity : Infinity;
}

/** The narrowest of 32, 64 and 128 bits that holds a whole numeral; infinite past 38 digits. */
export function bitsOf(text: string): number {
  if (text.length < 10) return 32;
  if (text.replace("-", "").length > MAX_DIGITS) return Infinity;
  const value = BigInt(text);
  return [32, 64].find((bits) => BigInt.asIntN(bits, value) === value) ?? 128;
}

/** Whether this is a whole numeral that a 64-bit float would change. */
export function isTooLongForFloat(text: string): boolean {
  if (text.length < 16 || !PLAIN_INTEGER.test(text)) return false;
  const float = Number(text);
  return String(float) !== text && !(Number.isFinite(float) && BigInt(float) === BigInt(text));
}

/** The digits after the point that a decimal type keeps; undefined where its name does not say. */
export function scaleOf(type: string): number | undefined {
  const match = /\(\s*\d+\s*(?:,\s*(\d+)\s*)?\)/.exec(type);
  return match ? Number(match[1] ?? 0) : undefined;
}

/** The digits after the point that a numeral needs. */
export function placesOf(text: string): number {
  const [, integer = "", fraction = "", exponent = "0"] = /^-?(\d*)\.?(\d*)(?:e([+-]?\d+))?$/i.exec(text) ?? [];
  const digits = (integer + fraction).replace(/0+$/, "");
  return digits === "" ? 0 : Math.max(0, digits.length - integer.length - Number(exponent));
}
