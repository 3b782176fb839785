// The cross-database macros on SQLite. All but `hash` are plain SQL, so that other programs can read the views.
// An array is JSON text.
import { isLimit, macrosFrom } from "../macros.ts";
import { dateadd, datediff, dateTrunc, lastDay, timestamp } from "./dates.ts";
import { cast } from "./types.ts";

/** U+FFFF is reserved for a program's inner use, so no text holds it, and JSON does not escape it. */
const MARK = "char(65535)";

function splitPart(text: string, delimiter: string, part: string): string {
  const parts = `'[' || replace(json_quote(replace(${text}, ${delimiter}, ${MARK})), ${MARK}, '","') || ']'`;
  const index = `case when (${part}) > 0 then (${part}) - 1 else '#-' || abs(${part}) end`;
  return `json_extract(${parts}, '$[' || ${index} || ']')`;
}

function listagg(value: string, delimiter: string, order: string, limit: string): string {
  const between = delimiter || "','";
  if (!isLimit(limit)) return `group_concat(${value}, ${between} ${order})`;
  const all = `(select json_group_array(${value} ${order}) as items)`;
  return `(select group_concat(item.value, ${between}) from ${all}, json_each(items) as item where item.key < ${limit})`;
}

const now = (): string => "current_timestamp";

export const macros = macrosFrom({
  array_append: (array, element) => `json_insert(${array}, '$[#]', ${element})`,
  array_concat: (first, second) =>
    `json(case when ${first} = '[]' then ${second} when ${second} = '[]' then ${first} ` +
    `else substr(${first}, 1, length(${first}) - 1) || ',' || substr(${second}, 2) end)`,
  array_construct: (items) => `json_array(${items})`,
  bool_or: (value) => `max(${value})`,
  cast,
  cast_bool_to_text: (value) => `(case when ${value} then 'true' when not (${value}) then 'false' end)`,
  current_timestamp: now,
  current_timestamp_backcompat: now,
  current_timestamp_in_utc_backcompat: now,
  date: (year, month, day) => `date(printf('%04d-%02d-%02d', ${year}, ${month}, ${day}))`,
  date_trunc: dateTrunc,
  dateadd,
  datediff,
  last_day: lastDay,
  listagg,
  position: (needle, text) => `instr(${text}, ${needle})`,
  right: (text, length) => `substr(${text}, -(${length}), ${length})`,
  safe_cast: cast,
  snapshot_get_time: () => "strftime('%Y-%m-%d %H:%M:%f', 'now')",
  snapshot_string_as_time: (text) => timestamp(`'${text}'`),
  split_part: splitPart,
  // A cast to `numeric` makes 1.0 an integer, which then divides as one; a cast to `timestamp` keeps only the year.
  type_numeric: () => "real",
  type_timestamp: () => "TEXT",
});
