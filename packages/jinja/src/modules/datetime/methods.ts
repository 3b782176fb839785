// The methods of dates, times and datetimes.

import { method, type PyMethod, type PyMethods } from "../../methods/method.ts";
import { bindArguments, own } from "../../values/function.ts";
import { expectInt, float } from "../../values/number.ts";
import type { Kwargs, Value } from "../../values/object.ts";
import { Tuple } from "../../values/sequences.ts";
import { expectString } from "../../values/text.ts";
import { dayOfYear, daysOf, EPOCH_ORDINAL, type Fields, fieldsOf, isoCalendar, wallOf, weekdayOf } from "./calendar.ts";
import { isoText } from "./iso.ts";
import { strftime } from "./strftime.ts";
import { fieldNamesOf, type Temporal, type TemporalKind } from "./temporal.ts";
import { TimeDelta } from "./timedelta.ts";
import { optionalZone } from "./zone.ts";

class NamedTuple extends Tuple {
  private readonly fields: Readonly<Record<string, number>>;

  constructor(fields: Readonly<Record<string, number>>) {
    super(Object.values(fields));
    this.fields = fields;
  }

  override getAttr(name: string): Value | undefined {
    return own(this.fields, name);
  }
}

/** `base` with the fields that a call gives. The first `required` of them must be given. */
export function withFields(
  base: Temporal,
  args: readonly Value[],
  kwargs: Kwargs,
  name: string,
  required = 0,
): Temporal {
  const names = fieldNamesOf(base.typeName);
  const signature = names.map((field, index) => (index < required ? field : `${field}?`));
  if (base.typeName !== "date") signature.push("tzinfo?");
  const given: (Value | undefined)[] = bindArguments(name, signature, args, kwargs);
  const fields: Record<keyof Fields, number> = { ...fieldsOf(base.wall) };
  for (const [index, field] of names.entries()) if (given[index] !== undefined) fields[field] = expectInt(given[index]);
  const zone = given[names.length];
  return base.with(base.typeName, wallOf(fields), zone === undefined ? base.zone : optionalZone(zone));
}

function timeTuple({ wall, zone }: Temporal): Value {
  const { year, month, day, hour, minute, second } = fieldsOf(wall);
  return new NamedTuple({
    ...{ tm_year: year, tm_mon: month, tm_mday: day, tm_hour: hour, tm_min: minute, tm_sec: second },
    ...{ tm_wday: weekdayOf(wall), tm_yday: dayOfYear(wall), tm_isdst: zone ? Number(zone.daylight() > 0n) : -1 },
  });
}

const replace: PyMethod<Temporal> = (self, args, kwargs, name) => withFields(self, args, kwargs, name);
const formatted: PyMethod<Temporal> = method(["format"], (self, format) => strftime(self, expectString(format)));

const DATE_METHODS: PyMethods<Temporal> = {
  replace,
  strftime: formatted,
  isoformat: method([], (self) => isoText(self, "T")),
  ctime: method([], (self) => strftime(self, "%c")),
  weekday: method([], ({ wall }) => weekdayOf(wall)),
  isoweekday: method([], ({ wall }) => weekdayOf(wall) + 1),
  isocalendar: method([], ({ wall }) => new NamedTuple(isoCalendar(wall))),
  toordinal: method([], ({ wall }) => daysOf(wall) + EPOCH_ORDINAL),
  timetuple: method([], timeTuple),
};

const TIME_METHODS: PyMethods<Temporal> = {
  replace,
  strftime: formatted,
  isoformat: method(["timespec?"], (self, precision = "auto") => isoText(self, "T", expectString(precision))),
  utcoffset: method([], ({ zone }) => zone && new TimeDelta(zone.offset)),
  dst: method([], ({ zone }) => zone && new TimeDelta(zone.daylight())),
  tzname: method([], ({ zone }) => zone?.abbreviation()),
};

export const TEMPORAL_METHODS: Readonly<Record<TemporalKind, PyMethods<Temporal>>> = {
  date: DATE_METHODS,
  time: TIME_METHODS,
  datetime: {
    ...DATE_METHODS,
    ...TIME_METHODS,
    isoformat: method(["sep?", "timespec?"], (self, separator = "T", precision = "auto") =>
      isoText(self, expectString(separator), expectString(precision)),
    ),
    date: method([], (self) => self.with("date", self.wall)),
    time: method([], (self) => self.with("time", self.wall)),
    timetz: method([], (self) => self.with("time", self.wall, self.zone)),
    timestamp: method([], (self) => float(Number(self.moment()) / 1e6)),
    astimezone: method(["tz?"], (self, zone) => self.inZone(optionalZone(zone))),
  },
};
