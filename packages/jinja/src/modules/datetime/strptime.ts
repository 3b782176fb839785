// Reads a datetime by a `%` format.

import { fail } from "../../error.ts";
import { own } from "../../values/function.ts";
import { repr } from "../../values/text.ts";
import { DAY, EPOCH, fromIsoCalendar, wallOf, weekdayOf } from "./calendar.ts";
import { parseOffset } from "./iso.ts";
import { expandShorthands, MONTHS, WEEKDAYS } from "./strftime.ts";
import { Temporal } from "./temporal.ts";

const DAY_OF_MONTH = "3[01]|[12]\\d|0[1-9]|[1-9]| [1-9]";
const ONE_TO_TWELVE = "1[0-2]|0[1-9]|[1-9]";
const WEEK = "5[0-3]|[0-4]\\d|\\d";

const PATTERNS: Readonly<Record<string, string>> = {
  a: WEEKDAYS.map((name) => name.slice(0, 3)).join("|"),
  A: WEEKDAYS.join("|"),
  b: MONTHS.map((name) => name.slice(0, 3)).join("|"),
  B: MONTHS.join("|"),
  d: DAY_OF_MONTH,
  e: DAY_OF_MONTH,
  f: "\\d{1,6}",
  G: "\\d{4}",
  H: "2[0-3]|[01]\\d|\\d",
  I: ONE_TO_TWELVE,
  j: "36[0-6]|3[0-5]\\d|[0-2]\\d\\d|\\d\\d?",
  m: ONE_TO_TWELVE,
  M: "[0-5]\\d|\\d",
  p: "am|pm",
  S: "[0-5]\\d|\\d",
  u: "[1-7]",
  U: WEEK,
  V: WEEK,
  w: "[0-6]",
  W: WEEK,
  y: "\\d\\d",
  Y: "\\d{4}",
  z: "[-+]\\d\\d(?::?[0-5]\\d){1,2}|Z",
  Z: "utc|gmt",
};

/** The text that each directive matched, by its letter. */
type Found = Readonly<Record<string, string | undefined>>;

function match(text: string, format: string): Found {
  const seen = new Set<string>();
  const pattern = expandShorthands(format).replace(/%(.?)|\s+|[^\w\s]/gs, (whole, letter: string | undefined) => {
    if (letter === undefined) return whole.trim() ? `\\${whole}` : "\\s+";
    if (letter === "%") return "%";
    const part = own(PATTERNS, letter);
    if (!part || seen.has(letter))
      fail(`'${whole}' is ${part ? "repeated" : "not a directive"} in the format ${repr(format)}`);
    seen.add(letter);
    return `(?<${letter}>${part})`;
  });
  const found = new RegExp(`^${pattern}$`, "i").exec(text);
  return found ? (found.groups ?? {}) : fail(`time data ${repr(text)} does not match the format ${repr(format)}`);
}

function positionOf(names: readonly string[], start: string | undefined): number | undefined {
  return start === undefined
    ? undefined
    : names.findIndex((name) => name.toLowerCase().startsWith(start.toLowerCase()));
}

function dateOf(found: Found): bigint {
  const year = found.y ? Number(found.y) + (Number(found.y) < 69 ? 2000 : 1900) : Number(found.Y ?? 1900);
  const newYear = wallOf({ ...EPOCH, year });
  if (found.j) return newYear + BigInt(Number(found.j) - 1) * DAY;
  const numbered = found.u ?? found.w;
  const weekday = numbered ? (Number(numbered) + 6) % 7 : positionOf(WEEKDAYS, found.a ?? found.A);
  if (found.G || found.V) {
    if (!found.G || !found.V || weekday === undefined) fail("'%G' and '%V' need each other and a weekday");
    return fromIsoCalendar(Number(found.G), Number(found.V), weekday + 1);
  }
  const week = found.U ?? found.W;
  if (week && weekday !== undefined) {
    const shift = found.U ? 1 : 0;
    const firstWeekStart = (7 - ((weekdayOf(newYear) + shift) % 7)) % 7;
    return newYear + BigInt(firstWeekStart + (Number(week) - 1) * 7 + ((weekday + shift) % 7)) * DAY;
  }
  const month = found.m ? Number(found.m) : (positionOf(MONTHS, found.b ?? found.B) ?? 0) + 1;
  return wallOf({ ...EPOCH, year, month, day: Number(found.d ?? found.e ?? 1) });
}

export function strptime(text: string, format: string): Temporal {
  const found = match(text, format);
  const time = wallOf({
    ...EPOCH,
    hour: found.I ? (Number(found.I) % 12) + (found.p?.toLowerCase() === "pm" ? 12 : 0) : Number(found.H ?? 0),
    minute: Number(found.M ?? 0),
    second: Number(found.S ?? 0),
    microsecond: Number((found.f ?? "").padEnd(6, "0")),
  });
  return new Temporal("datetime", dateOf(found) + time, found.z ? parseOffset(found.z) : undefined);
}
