// The cross-database macros on DuckDB, with dbt-duckdb's results.
import { isLimit, lastDayBy, macrosFrom } from "../macros.ts";

function dateadd(part: string, count: string, from: string): string {
  return `(${from} + cast(${count} as bigint) * interval '1 ${part}')`;
}

function datediff(first: string, second: string, part: string): string {
  if (part !== "week") return `date_diff('${part}', cast(${first} as timestamp), cast(${second} as timestamp))`;
  // dbt counts the Sundays that are crossed.
  const sunday = (date: string): string => `cast(${date} as date) - cast(dayofweek(cast(${date} as date)) as integer)`;
  return `(date_diff('day', ${sunday(first)}, ${sunday(second)}) // 7)`;
}

export const macros = macrosFrom({
  any_value: (value) => `arbitrary(${value})`,
  dateadd,
  datediff,
  last_day: lastDayBy(dateadd),
  listagg: (value, delimiter, order, limit) =>
    isLimit(limit)
      ? `list_aggr(list_slice(list(${value} ${order}), 1, ${limit}), 'string_agg', ${delimiter || "','"})`
      : `string_agg(${value}, ${delimiter || "','"} ${order})`,
  split_part: (text, delimiter, part) => `list_extract(string_split(${text}, ${delimiter}), ${part})`,
});
