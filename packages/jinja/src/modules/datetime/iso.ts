// Dates and times to and from ISO 8601 text.

import { fail, TemplateError } from "../../error.ts";
import { own } from "../../values/function.ts";
import { EPOCH, fieldsOf, pad, SECOND, wallOf } from "./calendar.ts";
import { Temporal, type TemporalKind } from "./temporal.ts";
import { offsetText, Zone } from "./zone.ts";

const DATE = /^(\d{4})-?(\d\d)-?(\d\d)(?:.(.+))?$/;
const TIME = /^(\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)? ?(Z|[-+]\d\d(?::?\d\d){0,2})?$/;
/** How much of `HH:MM:SS.ffffff` each precision keeps. */
const LENGTHS = { hours: 2, minutes: 5, seconds: 8, milliseconds: 12, microseconds: 15 };

export function isoText({ typeName, wall, zone }: Temporal, separator: string, precision = "auto"): string {
  const { year, month, day, hour, minute, second, microsecond } = fieldsOf(wall);
  const date = `${pad(year, 4)}-${pad(month)}-${pad(day)}`;
  if (typeName === "date") return date;
  const wanted = precision !== "auto" ? precision : microsecond ? "microseconds" : "seconds";
  const length = own(LENGTHS, wanted) ?? fail(`unknown timespec '${wanted}'`);
  const time = `${pad(hour)}:${pad(minute)}:${pad(second)}.${pad(microsecond, 6)}`.slice(0, length);
  return (typeName === "time" ? "" : date + separator) + time + (zone ? offsetText(zone.offset, ":") : "");
}

/** `Z`, `+01`, `-0330` or `+05:30`. */
export function parseOffset(text: string): Zone {
  const [hours = 0, minutes = 0, seconds = 0] = (text.match(/\d\d/g) ?? []).map(Number);
  return new Zone(BigInt((hours * 60 + minutes) * 60 + seconds) * (text.startsWith("-") ? -SECOND : SECOND));
}

/** A date, time or datetime (aware if the text has an offset) from ISO text; `undefined` if the text is not one. */
export function parseTemporal(kind: TemporalKind, text: string): Temporal | undefined {
  const date = DATE.exec(kind === "time" ? `19700101T${text}` : text);
  const time = TIME.exec(date?.[4] ?? "00");
  if (!date || !time || (kind === "date" && date[4])) return undefined;
  const [, year = EPOCH.year, month = 1, day = 1] = date.map(Number);
  const [, hour = 0, minute = 0, second = 0] = time.map((part) => Number(part ?? 0));
  const microsecond = Number((time[4] ?? "").padEnd(6, "0").slice(0, 6));
  try {
    const wall = wallOf({ year, month, day, hour, minute, second, microsecond });
    return new Temporal(kind, wall, time[5] ? parseOffset(time[5]) : undefined);
  } catch (error) {
    if (error instanceof TemplateError) return undefined;
    throw error;
  }
}
