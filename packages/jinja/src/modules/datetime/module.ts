// The `datetime` module: its classes and their class methods.

import { fail } from "../../error.ts";
import { attributeOf } from "../../values/access.ts";
import { bindArguments, call, defineFunction, Module, PyFunction, withAttributes } from "../../values/function.ts";
import { expectInt } from "../../values/number.ts";
import type { Value } from "../../values/object.ts";
import { expectString, repr } from "../../values/text.ts";
import { DAY, EPOCH, EPOCH_ORDINAL, floorDivide, fromIsoCalendar, SECOND, wallOf } from "./calendar.ts";
import { parseTemporal } from "./iso.ts";
import { TEMPORAL_METHODS, withFields } from "./methods.ts";
import { strptime } from "./strptime.ts";
import { expectTemporal, Temporal, type TemporalKind } from "./temporal.ts";
import { microsecondsIn, TimeDelta } from "./timedelta.ts";
import { type Clock, localZone, optionalZone, utcZone, Zone } from "./zone.ts";

/** An aware datetime, from milliseconds since 1970. */
export function utcDateTime(milliseconds: number): Value {
  return new Temporal("datetime", microsecondsIn(milliseconds, 1000n), utcZone());
}

function temporalClass(kind: TemporalKind, clock: Clock): PyFunction {
  const make = (wall: bigint, zone?: Zone): Temporal => new Temporal(kind, wall, zone, clock);
  const adopt = ({ wall, zone }: Temporal): Temporal => make(wall, zone);
  const atMoment = (moment: bigint, place?: Zone): Temporal => {
    const zone = (place ?? localZone(clock)).at(moment);
    return make(moment + zone.offset, place && zone);
  };
  const now = (): bigint => microsecondsIn(clock.now(), 1000n);
  const ofAll = [
    defineFunction("fromisoformat", ["text"], (text) =>
      adopt(parseTemporal(kind, expectString(text)) ?? fail(`${repr(text)} is not an ISO ${kind}`)),
    ),
    defineFunction("strptime", ["text", "format"], (text, format) =>
      adopt(strptime(expectString(text), expectString(format))),
    ),
  ];
  const ofDates = [
    defineFunction("today", [], () => atMoment(now())),
    defineFunction("fromtimestamp", ["timestamp", "tz?"], (seconds, zone) =>
      atMoment(microsecondsIn(seconds, SECOND), optionalZone(zone)),
    ),
    defineFunction("fromordinal", ["ordinal"], (ordinal) => make(BigInt(expectInt(ordinal) - EPOCH_ORDINAL) * DAY)),
    defineFunction("fromisocalendar", ["year", "week", "day"], (year, week, day) =>
      make(fromIsoCalendar(expectInt(year), expectInt(week), expectInt(day))),
    ),
  ];
  const ofDateTimes = [
    defineFunction("now", ["tz?"], (zone) => atMoment(now(), optionalZone(zone))),
    defineFunction("utcnow", [], () => make(now())),
    defineFunction("utcfromtimestamp", ["timestamp"], (seconds) => make(microsecondsIn(seconds, SECOND))),
    defineFunction("combine", ["date", "time", "tzinfo?"], (date, clockTime, zone) => {
      const time = expectTemporal(clockTime, "time");
      const midnight = floorDivide(expectTemporal(date, "date").wall, DAY) * DAY;
      return make(midnight + time.wall, zone === undefined ? time.zone : optionalZone(zone));
    }),
  ];
  const functions = [
    ...unboundMethods(kind),
    ...ofAll,
    ...(kind === "time" ? [] : ofDates),
    ...(kind === "datetime" ? ofDateTimes : []),
  ];
  const construct = new PyFunction(kind, (args, kwargs) =>
    withFields(make(0n), args, kwargs, kind, kind === "time" ? 0 : 3),
  );
  return withAttributes(construct, {
    ...Object.fromEntries(functions.map((member) => [member.name, member])),
    min: make(wallOf({ ...EPOCH, year: 1 })),
    max: make(wallOf({ ...EPOCH, year: 9999, month: 12, day: 31 }) + DAY - 1n),
    resolution: new TimeDelta(kind === "date" ? DAY : 1n),
  });
}

/** For calls such as `datetime.strftime(value, format)`. */
function unboundMethods(kind: TemporalKind): PyFunction[] {
  return Object.keys(TEMPORAL_METHODS[kind]).map(
    (name) =>
      new PyFunction(name, ([self = null, ...args], kwargs) =>
        call(attributeOf(expectTemporal(self, kind), name) ?? null, args, kwargs),
      ),
  );
}

function timedeltaClass(): PyFunction {
  const units = {
    days: DAY,
    seconds: SECOND,
    microseconds: 1n,
    milliseconds: 1000n,
    minutes: 60n * SECOND,
    hours: 3600n * SECOND,
    weeks: 7n * DAY,
  };
  const signature = Object.keys(units).map((name) => `${name}?`);
  const construct = new PyFunction("timedelta", (args, kwargs) => {
    const amounts: (Value | undefined)[] = bindArguments("timedelta", signature, args, kwargs);
    const parts = Object.values(units).map((unit, index) =>
      amounts[index] === undefined ? 0n : microsecondsIn(amounts[index], unit),
    );
    return new TimeDelta(parts.reduce((total, part) => total + part));
  });
  return withAttributes(construct, {
    min: new TimeDelta(-999_999_999n * DAY),
    max: new TimeDelta(1_000_000_000n * DAY - 1n),
    resolution: new TimeDelta(1n),
  });
}

export function datetimeModule(clock: Clock): Module {
  const timezone = defineFunction("timezone", ["offset"], (offset) =>
    offset instanceof TimeDelta ? new Zone(offset.total) : fail("timezone() needs a timedelta"),
  );
  return new Module("datetime", {
    date: temporalClass("date", clock),
    time: temporalClass("time", clock),
    datetime: temporalClass("datetime", clock),
    timedelta: timedeltaClass(),
    timezone: withAttributes(timezone, { utc: new Zone(0n) }),
  });
}
