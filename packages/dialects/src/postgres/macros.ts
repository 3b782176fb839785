// The cross-database macros on PostgreSQL, with dbt-postgres's results.
import { isLimit, lastDayBy, macrosFrom, unknownDatePart } from "../macros.ts";

function dateadd(part: string, count: string, from: string): string {
  const step = part.toLowerCase() === "quarter" ? "3 month" : `1 ${part}`;
  return `(${from} + (${count}) * interval '${step}')`;
}

/** Each part as a multiple of a coarser one, plus the difference in its own field. */
const FINER: Readonly<Record<string, readonly [coarser: string, factor: number]>> = {
  quarter: ["year", 4],
  month: ["year", 12],
  hour: ["day", 24],
  minute: ["hour", 60],
  second: ["minute", 60],
  millisecond: ["minute", 60_000],
  microsecond: ["minute", 60_000_000],
};

function datediff(first: string, second: string, part: string): string {
  const field = (name: string, date: string): string => `floor(date_part('${name}', cast(${date} as timestamp)))`;
  const change = (name: string): string => `(${field(name, second)} - ${field(name, first)})`;
  if (part === "year") return change(part);
  if (part === "day") return `(cast(${second} as date) - cast(${first} as date))`;
  if (part === "week") return `((${datediff(first, second, "day")} - cast(${change("dow")} as integer)) / 7)`;
  const finer = FINER[part];
  if (!finer) throw unknownDatePart("datediff", part);
  return `(${change(part)} + ${datediff(first, second, finer[0])} * cast(${finer[1]} as double precision))`;
}

export const macros = macrosFrom({
  current_timestamp_in_utc_backcompat: () => "timezone('utc', current_timestamp)",
  dateadd,
  datediff: (first, second, part) => datediff(first, second, part.toLowerCase()),
  last_day: lastDayBy(dateadd),
  listagg: (value, delimiter, order, limit) =>
    isLimit(limit)
      ? `array_to_string((array_agg(${value} ${order}))[:${limit}], ${delimiter || "','"})`
      : `string_agg(${value}, ${delimiter || "','"} ${order})`,
  split_part: (text, delimiter, part) => `split_part(${text}, ${delimiter}, ${part})`,
});
