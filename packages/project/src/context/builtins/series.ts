// The built-in macros that count, as SQL or as lists: series of numbers, date spines and ranges of days.
import { andThen, call, type Eventually, getAttribute, numberOf, str, truthy, type Value } from "@whorl/jinja";
import { fail, optionalText } from "../data.ts";
import type { NodeContext } from "../node-context.ts";
import { execute } from "../statements.ts";
import { type Builtin, dispatched, plain } from "./builtin.ts";

const COMPACT_DATE = "%Y%m%d";
const MAX_DAYS = 100_000;

function bound(value: Value): number {
  const count = numberOf(value) ?? fail(`the upper bound must be a number, and '${str(value)}' is not`);
  return count > 0 ? count : fail("upper bound must be positive");
}

function series({ dialect }: NodeContext, upper: Value): string {
  if (dialect.traits.hasSeries) {
    return `select generated_number from generate_series(1, ${str(upper)}) as numbers (generated_number)`;
  }
  // The engine may limit both recursion and `sequence`, so numbers are put together from their digits.
  const count = Math.floor(bound(upper));
  const digits = Array.from({ length: 10 }, (_, digit) => `select ${digit} as digit`).join(" union all ");
  const places = [...String(count - 1)].map((_, place) => place);
  const sum = places.map((place) => `d${place}.digit * ${10 ** place}`).join(" + ");
  const tables = places.map((place) => `(${digits}) as d${place}`).join(" cross join ");
  return `select ${sum} + 1 as generated_number from ${tables} where ${sum} < ${count} order by 1`;
}

function intervals(context: NodeContext, start: Value, end: Value, part: Value): Eventually<Value> {
  if (!context.mode.execute) return 1;
  return andThen(context.callBuiltin("datediff", start, end, part), (difference) =>
    andThen(execute(context, `select ${str(difference)}`, true), ([, { cells }]) => cells[0]?.[0] ?? null),
  );
}

function spine(context: NodeContext, part: Value, start: Value, end: Value): Eventually<Value> {
  const counted = context.callBuiltin("get_intervals_between", start, end, part);
  const numbered = andThen(counted, (count) => context.callBuiltin("generate_series", count));
  const name = `date_${str(part)}`;
  return andThen(numbered, (numbers) =>
    andThen(
      context.callBuiltin("dateadd", part, "(generated_number - 1)", start),
      (date) => `select ${name} from (
  select ${str(date)} as ${name} from (${str(numbers)}) as steps
) as periods
where ${name} <= ${str(end)}`,
    ),
  );
}

/** Python's `datetime` never waits, so its results are at hand. */
function invoke(owner: Value, path: string, ...args: Value[]): Value {
  const callee = path.split(".").reduce((value, name) => getAttribute(value, name) ?? null, owner);
  return call(callee, args) as Value;
}

function modules(context: NodeContext): Value {
  return context.member("modules") ?? null;
}

function moment(context: NodeContext, text: Value, format: Value): Value {
  return invoke(modules(context), "datetime.datetime.strptime", str(text).trim(), format ?? COMPACT_DATE);
}

function days(context: NodeContext, start: Value, end: Value, given: Value, wanted: Value): Value {
  const [first = 0, last = 0] = [start, end ?? start].map((text) =>
    Number(invoke(moment(context, text, given), "toordinal")),
  );
  if (last < first) fail(`the range of days starts at ${str(start)}, after its end, ${str(end)}`);
  if (last - first >= MAX_DAYS) fail(`the range has over ${MAX_DAYS} days`);
  return Array.from({ length: last - first + 1 }, (_, at) => {
    const day = invoke(modules(context), "datetime.datetime.fromordinal", first + at);
    return wanted === null || truthy(wanted) ? invoke(day, "strftime", optionalText(wanted) ?? COMPACT_DATE) : day;
  });
}

export function seriesMacros(): Builtin[] {
  return [
    dispatched("get_powers_of_two", ["upper_bound"], (_, upper) => Math.max(1, Math.ceil(Math.log2(bound(upper))))),
    dispatched("generate_series", ["upper_bound"], series),
    dispatched("get_intervals_between", ["start_date", "end_date", "datepart"], intervals),
    dispatched("date_spine", ["datepart", "start_date", "end_date"], spine),
    plain("default_last_day", ["date", "datepart"], ({ dialect }, date, part) =>
      String(dialect.macros.last_day?.expand(str(date), str(part))),
    ),
    plain("convert_datetime", ["date_str", "date_fmt"], moment),
    plain("dates_in_range", ["start_date_str", "end_date_str", "in_fmt", "out_fmt"], days),
    plain("partition_range", ["raw_partition_date", "date_fmt"], (context, range, format) => {
      const [start = "", end = null, extra] = str(range).split(",");
      if (extra !== undefined) fail(`partition_range takes 'start' or 'start,end', and not '${str(range)}'`);
      return days(context, start, end, format, null);
    }),
    plain("py_current_timestring", [], (context) =>
      invoke(invoke(modules(context), "datetime.datetime.now"), "strftime", "%Y%m%d%H%M%S%f"),
    ),
  ];
}
