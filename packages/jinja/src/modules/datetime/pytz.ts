// The `pytz` module, and the methods of its time zones.

import { fail } from "../../error.ts";
import { method, type PyMethod, type PyMethods } from "../../methods/method.ts";
import { truthy } from "../../values/compare.ts";
import { defineFunction, Module } from "../../values/function.ts";
import { expectInt } from "../../values/number.ts";
import type { Value } from "../../values/object.ts";
import { expectString } from "../../values/text.ts";
import { SECOND } from "./calendar.ts";
import { expectTemporal, type Temporal } from "./temporal.ts";
import { TimeDelta } from "./timedelta.ts";
import { placeZone, utcZone, Zone } from "./zone.ts";

function localize(zone: Zone, value: Value, daylight: Value = false): Temporal {
  const naive = expectTemporal(value, "datetime");
  if (naive.zone) fail("localize() needs a datetime without a time zone; use astimezone() on one that has");
  return naive.with("datetime", naive.wall, zone.forWall(naive.wall, daylight === null ? null : truthy(daylight)));
}

/** A method that describes the zone as it is at some wall time. */
function describe(read: (zone: Zone) => Value): PyMethod<Zone> {
  return method(["dt", "is_dst?"], (zone, value, daylight = null) => {
    if (value === null) return read(zone);
    const given = expectTemporal(value, "datetime");
    return read(given.zone ?? (localize(zone, given, daylight).zone as Zone));
  });
}

export const ZONE_METHODS: PyMethods<Zone> = {
  localize: method(["dt", "is_dst?"], localize),
  normalize: method(["dt"], (zone, value) => {
    const aware = expectTemporal(value, "datetime");
    return aware.zone ? aware.inZone(zone) : fail("normalize() needs a datetime with a time zone");
  }),
  utcoffset: describe((zone) => new TimeDelta(zone.offset)),
  dst: describe((zone) => new TimeDelta(zone.daylight())),
  tzname: describe((zone) => zone.abbreviation()),
};

export function pytzModule(): Module {
  const utc = utcZone();
  const members = new Map<string, Value>([
    ["utc", utc],
    ["UTC", utc],
    ["timezone", defineFunction("timezone", ["zone"], (id) => placeZone(expectString(id)))],
    [
      "FixedOffset",
      defineFunction("FixedOffset", ["offset"], (minutes) => new Zone(BigInt(expectInt(minutes) * 60) * SECOND)),
    ],
  ]);
  return new Module("pytz", (name) =>
    /^(all|common)_timezones(_set)?$/.test(name) ? [...Intl.supportedValuesOf("timeZone"), "UTC"] : members.get(name),
  );
}
