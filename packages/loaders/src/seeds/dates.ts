// Dates and times as a seed may spell them.

const DATE = /^(\d{4})-(\d\d?)-(\d\d?)$/;
const SPACED = /^(\d{4})-(\d\d?)-(\d\d?) +(\d\d?):(\d\d?):(\d\d?)$/;
const ISO = /^(\d{4})-?(\d\d)-?(\d\d)T(\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)?(?:Z|([+-])(\d\d):?(\d\d)?)?$/;
/** Day and month in either order, then the year, then perhaps a time. */
const LOCAL = /^(\d\d?)[/.-](\d\d?)[/.-](\d{4})( .*)?$/;

export type DayOrder = "day first" | "month first";

export interface Moment {
  /** `2025-01-02 03:04:05.678`, as the clock read. */
  readonly text: string;
  /** Minutes ahead of UTC. */
  readonly offset: number;
}

function two(digits: string | undefined): string {
  return (digits ?? "").padStart(2, "0");
}

function calendarDate(year = "", month = "", day = ""): string | undefined {
  const leap = Number(year) % 4 === 0 && (Number(year) % 100 !== 0 || Number(year) % 400 === 0);
  const days = [31, leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][Number(month) - 1] ?? 0;
  return Number(year) > 0 && Number(day) >= 1 && Number(day) <= days ? `${year}-${two(month)}-${two(day)}` : undefined;
}

export function dateOf(cell: string): string | undefined {
  const match = DATE.exec(cell);
  return match ? calendarDate(match[1], match[2], match[3]) : undefined;
}

/** dbt knows two spellings: with a space, to the second; and ISO 8601's, with a `T`. */
export function momentOf(cell: string, spelling: "spaced" | "iso"): Moment | undefined {
  const match = (spelling === "iso" ? ISO : SPACED).exec(cell);
  if (!match) return undefined;
  const [, year, month, day, hour, minute = "0", second = "0", fraction, sign, hours = "0", minutes = "0"] = match;
  const date = calendarDate(year, month, day);
  if (!date || Number(hour) > 23 || Number(minute) > 59 || Number(second) > 59) return undefined;
  const micros = fraction?.slice(0, 6).replace(/0+$/, "");
  return {
    text: `${date} ${two(hour)}:${two(minute)}:${two(second)}${micros ? `.${micros}` : ""}`,
    offset: (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)),
  };
}

export function inUtc({ text, offset }: Moment): string {
  if (offset === 0) return text;
  const instant = new Date(Date.parse(`${text.slice(0, 19).replace(" ", "T")}Z`) - offset * 60_000);
  return instant.toISOString().slice(0, 19).replace("T", " ") + text.slice(19);
}

/** `31/01/2025 08:00` with its date in ISO order; undefined where it is no date in that order. */
export function localDateOf(cell: string, order: DayOrder): string | undefined {
  const [, first, second, year, time = ""] = LOCAL.exec(cell) ?? [];
  const date = order === "day first" ? calendarDate(year, second, first) : calendarDate(year, first, second);
  return date && date + time;
}
