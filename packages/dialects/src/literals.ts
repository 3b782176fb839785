// Values as SQL text.
import type { Cell } from "@whorl/core";

export function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** The values that have no standard spelling. */
interface Spelling {
  readonly text: (text: string) => string;
  readonly bytes: (hex: string) => string;
  /** Infinities and NaN. */
  readonly nonFinite: (value: number) => string;
}

export function literals(spelling: Spelling): (value: Cell) => string {
  return (value) => {
    if (typeof value === "string") return spelling.text(value);
    if (value instanceof Uint8Array) return spelling.bytes(Buffer.from(value).toString("hex"));
    if (typeof value === "number" && !Number.isFinite(value)) return spelling.nonFinite(value);
    return String(value);
  };
}

/** For engines whose parser stops at a NUL: `nul` is an expression that gives one. */
export function textWithNul(nul: string): (text: string) => string {
  return (text) =>
    text.includes("\0") ? `(${text.split("\0").map(quoteText).join(` || ${nul} || `)})` : quoteText(text);
}
