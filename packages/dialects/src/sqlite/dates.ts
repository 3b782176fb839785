// Date arithmetic on SQLite's ISO text, exact to the microsecond, where its own functions stop at the millisecond.
// A date stays a date, so that the result still compares equal to other dates.
import { unknownDatePart } from "../macros.ts";

const MONTHS: Readonly<Record<string, number>> = { year: 12, quarter: 3, month: 1 };
const DAYS: Readonly<Record<string, number>> = { week: 7, day: 1 };
const MICROSECONDS: Readonly<Record<string, number>> = {
  hour: 3_600_000_000,
  minute: 60_000_000,
  second: 1_000_000,
  millisecond: 1000,
  microsecond: 1,
};
/** Seconds from the year 0 to 1970. Counting from there keeps all numbers positive, so division rounds down. */
const EPOCH = 62_167_219_200;

function unit(part: string): string {
  return part.toLowerCase().replace(/s$/, "");
}

function fractionOf(time: string): string {
  return `(case substr(${time}, 20, 1) when '.' then cast(round(substr(${time}, 20, 7) * 1e6) as integer) else 0 end)`;
}

function fractionText(microseconds: string): string {
  return `rtrim(rtrim(printf('.%06d', ${microseconds}), '0'), '.')`;
}

function toMicroseconds(time: string): string {
  return `((strftime('%s', ${time}) + ${EPOCH}) * 1000000 + ${fractionOf(time)})`;
}

function fromMicroseconds(count: string): string {
  return `(datetime(${count} / 1000000 - ${EPOCH}, 'unixepoch') || ${fractionText(`${count} % 1000000`)})`;
}

/** `YYYY-MM-DD HH:MM:SS` in UTC, with a fraction only where there is one. */
export function timestamp(time: string): string {
  return `(datetime(${time}) || ${fractionText(fractionOf(time))})`;
}

export function dateadd(part: string, count: string, from: string): string {
  const name = unit(part);
  const times = (factor: number | undefined): string => `cast(${count} as integer) * ${factor}`;
  const day = `substr(${from}, 1, 10)`;
  const timeOfDay = `substr(${from}, 11)`;
  if (name in DAYS) return `(date(${day}, (${times(DAYS[name])}) || ' days') || ${timeOfDay})`;
  if (name in MONTHS) {
    // SQLite lets 31 January plus a month spill into March.
    const months = `(${times(MONTHS[name])}) || ' months'`;
    const monthEnd = `date(${day}, 'start of month', ${months}, '+1 month', '-1 day')`;
    return `(min(date(${day}, ${months}), ${monthEnd}) || ${timeOfDay})`;
  }
  if (!(name in MICROSECONDS)) throw unknownDatePart("dateadd", part);
  return fromMicroseconds(`(${toMicroseconds(from)} + ${times(MICROSECONDS[name])})`);
}

export function datediff(first: string, second: string, part: string): string {
  const name = unit(part);
  const period = (time: string): string => {
    const day = `cast(julianday(${time}) + 0.5 as integer)`;
    if (name === "day") return day;
    // Julian day 0 was a Monday, and dbt's weeks start on Sunday.
    if (name === "week") return `(${day} + 1) / 7`;
    if (name in MONTHS) return `(strftime('%Y', ${time}) * 12 + strftime('%m', ${time}) - 1) / ${MONTHS[name]}`;
    if (name in MICROSECONDS) return `${toMicroseconds(time)} / ${MICROSECONDS[name]}`;
    throw unknownDatePart("datediff", part);
  };
  return `(${period(second)} - ${period(first)})`;
}

export function dateTrunc(part: string, time: string): string {
  const name = unit(part);
  if (name === "year" || name === "month" || name === "day") return `date(${time}, 'start of ${name}')`;
  if (name === "week") return `date(${time}, '-6 days', 'weekday 1')`;
  if (name === "quarter") return `date(${time}, 'start of year', ((strftime('%m', ${time}) - 1) / 3 * 3) || ' months')`;
  if (name === "hour") return `strftime('%Y-%m-%d %H:00:00', ${time})`;
  if (name === "minute") return `strftime('%Y-%m-%d %H:%M:00', ${time})`;
  if (name === "second") return `datetime(${time})`;
  const size = MICROSECONDS[name];
  if (!size) throw unknownDatePart("date_trunc", part);
  return `(datetime(${time}) || ${fractionText(`${fractionOf(time)} / ${size} * ${size}`)})`;
}

export function lastDay(time: string, part: string): string {
  const name = unit(part);
  if (!(name in DAYS || name in MONTHS)) throw unknownDatePart("last_day", part);
  const length = name in DAYS ? `${DAYS[name]} days` : `${MONTHS[name]} months`;
  return `date(${dateTrunc(name, time)}, '+${length}', '-1 day')`;
}
