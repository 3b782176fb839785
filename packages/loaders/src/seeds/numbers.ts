// Numbers as a seed may spell them. Digits stay text throughout, so none is ever rounded.

const PLAIN_INTEGER = /^(?:0|-?[1-9]\d*)$/;
/** dbt lets a currency sign or a percent sign stand beside a number, and commas group its thousands. */
const NUMBER = /^([+-]?)[$£€¥]?(\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?[$£€¥%]?$/i;
const MAX_DIGITS = 38;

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

/** `NaN` and the infinities, as the engines spell them. */
export function nonFiniteOf(cell: string): string | undefined {
  if (/^nan$/i.test(cell)) return "NaN";
  return /^[+-]?inf(?:inity)?$/i.test(cell) ? `${cell.startsWith("-") ? "-" : ""}Infinity` : undefined;
}

/** The narrowest of 32, 64 and 128 bits that holds a whole numeral; infinite past 38 digits. */
export function bitsOf(text: string): number {
  if (text.length < 10) return 32;
  if (text.replace("-", "").length > MAX_DIGITS) return Infinity;
  const value = BigInt(text);
  return [32, 64].find((bits) => BigInt.asIntN(bits, value) === value) ?? 128;
}
