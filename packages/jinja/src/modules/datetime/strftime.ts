// Writes a date or time by a `%` format, as the C locale does on Linux.

import { own } from "../../values/function.ts";
import { dayOfYear, EPOCH, fieldsOf, floorDivide, isoCalendar, SECOND, wallOf, weekdayOf } from "./calendar.ts";
import type { Temporal } from "./temporal.ts";
import { offsetText } from "./zone.ts";

export const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);
export const WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");

const SHORTHANDS: Readonly<Record<string, string>> = {
  c: "%a %b %e %H:%M:%S %Y",
  D: "%m/%d/%y",
  F: "%Y-%m-%d",
  h: "%b",
  n: "\n",
  r: "%I:%M:%S %p",
  R: "%H:%M",
  t: "\t",
  T: "%H:%M:%S",
  x: "%m/%d/%y",
  X: "%H:%M:%S",
};

export function expandShorthands(format: string): string {
  return format.replace(/%(.)/g, (whole, letter: string) => own(SHORTHANDS, letter) ?? whole);
}

type Piece = string | readonly [value: number, width: number, fill?: string];

function piecesOf(value: Temporal): Record<string, Piece | (() => string)> {
  const { zone } = value;
  const wall = value.typeName === "time" ? value.wall + wallOf({ ...EPOCH, year: 1900 }) : value.wall;
  const { year, month, day, hour, minute, second, microsecond } = fieldsOf(wall);
  const [weekday, yearDay, iso] = [weekdayOf(wall), dayOfYear(wall), isoCalendar(wall)];
  const [monthName = "", dayName = ""] = [MONTHS[month - 1], WEEKDAYS[weekday]];
  return {
    "%": "%",
    a: dayName.slice(0, 3),
    A: dayName,
    b: monthName.slice(0, 3),
    B: monthName,
    C: [Math.floor(year / 100), 2],
    d: [day, 2],
    e: [day, 2, " "],
    f: [microsecond, 6],
    g: [iso.year % 100, 2],
    G: [iso.year, 4],
    H: [hour, 2],
    I: [hour % 12 || 12, 2],
    j: [yearDay, 3],
    k: [hour, 2, " "],
    l: [hour % 12 || 12, 2, " "],
    m: [month, 2],
    M: [minute, 2],
    p: hour < 12 ? "AM" : "PM",
    P: hour < 12 ? "am" : "pm",
    s: () => String(floorDivide(value.moment(), SECOND)),
    S: [second, 2],
    u: [weekday + 1, 1],
    U: [Math.floor((yearDay + 6 - ((weekday + 1) % 7)) / 7), 2],
    V: [iso.week, 2],
    w: [(weekday + 1) % 7, 1],
    W: [Math.floor((yearDay + 6 - weekday) / 7), 2],
    y: [year % 100, 2],
    Y: [year, 4],
    z: zone ? offsetText(zone.offset, "") : "",
    ":z": zone ? offsetText(zone.offset, ":") : "",
    Z: () => zone?.abbreviation() ?? "",
  };
}

/** A flag may follow the `%`: `-` for no padding, `_` for spaces, `0` for zeros and `^` for upper case. */
export function strftime(value: Temporal, format: string): string {
  const pieces = piecesOf(value);
  return expandShorthands(format).replace(/%([-_0^]?)(:z|.)/g, (whole, flag: string, letter: string) => {
    const found = own(pieces, letter) ?? whole;
    const piece = typeof found === "function" ? found() : found;
    if (typeof piece === "string") return flag === "^" ? piece.toUpperCase() : piece;
    const [number, width, fill = "0"] = piece;
    return String(number).padStart(flag === "-" ? 0 : width, flag === "_" ? " " : flag === "0" ? "0" : fill);
  });
}
