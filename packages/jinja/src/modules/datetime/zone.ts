// Time zones. As in pytz, a tzinfo is one fixed offset, and a place gives the tzinfo for each moment.

import { fail } from "../../error.ts";
import { bindMethod } from "../../methods/method.ts";
import { PyObject, typeName, type Value } from "../../values/object.ts";
import { repr } from "../../values/text.ts";
import { DAY, EPOCH, fieldsOf, floorDivide, pad, SECOND, wallOf } from "./calendar.ts";
import { ZONE_METHODS } from "./pytz.ts";
import { TimeDelta } from "./timedelta.ts";

export interface Clock {
  /** Milliseconds since 1970. Asked whenever a template reads the time, or the machine's time zone. */
  now(): number;
}

const MINUTE = 60n * SECOND;
/** Each knows the abbreviations of its own part of the world. */
const LOCALES = ["en-US", "en-GB", "en-AU", "en-IN", "en-ZA", "en-CA", "en-HK", "ja-JP"];

/** `+01:00`. */
export function offsetText(offset: bigint, separator: string): string {
  const { hour, minute, second } = fieldsOf(offset < 0n ? -offset : offset);
  return (
    (offset < 0n ? "-" : "+") + [hour, minute, ...(second ? [second] : [])].map((part) => pad(part)).join(separator)
  );
}

export class Zone extends PyObject {
  readonly typeName = "tzinfo";
  /** Microseconds ahead of UTC. */
  readonly offset: bigint;
  /** The name in the tz database, if it has one. */
  readonly id: string | undefined;

  constructor(offset: bigint, id?: string) {
    super();
    this.offset = offset > -DAY && offset < DAY ? offset : fail("a time zone's offset must be less than a day");
    this.id = id;
  }

  /** The tzinfo that holds at a moment in UTC. */
  at(_moment: bigint): Zone {
    return this;
  }

  /** The tzinfo for a wall time. Where the clocks change there are two: `daylight` picks one, and null refuses. */
  forWall(wall: bigint, daylight: boolean | null): Zone {
    const options = [this.at(wall - DAY), this.at(wall + DAY)].sort((a, b) => Number(a.offset - b.offset));
    const [lower, higher] = options as [Zone, Zone];
    const valid = options.filter(({ offset }) => this.at(wall - offset).offset === offset);
    if (valid.length === 1 || lower.offset === higher.offset) return valid[0] ?? lower;
    if (daylight === null) fail(`that time is ${valid.length > 0 ? "ambiguous" : "skipped"} in ${this.id}`);
    return daylight ? higher : lower;
  }

  /** How much of the offset is daylight saving. */
  daylight(): bigint {
    return 0n;
  }

  abbreviation(): string {
    return this.offset === 0n ? "UTC" : `UTC${offsetText(this.offset, ":")}`;
  }

  override getAttr(name: string): Value | undefined {
    return name === "zone" ? this.id : bindMethod(ZONE_METHODS, this, name);
  }

  override equals(other: Value): boolean {
    return other instanceof Zone && other.id === this.id && other.offset === this.offset;
  }

  override str(): string {
    return this.id ?? this.abbreviation();
  }

  override repr(): string {
    if (this.id) return `<${this.id}>`;
    return this.offset === 0n ? "datetime.timezone.utc" : `datetime.timezone(${new TimeDelta(this.offset).repr()})`;
  }
}

/** A place's tzinfo at one moment. */
class PlaceZone extends Zone {
  private readonly formatter: Intl.DateTimeFormat;
  private readonly moment: bigint;

  constructor(formatter: Intl.DateTimeFormat, id: string, moment: bigint) {
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /([-+−])(\d+):(\d+)(?::(\d+))?/.exec(zoneName(formatter, moment)) ?? [];
    const size = BigInt(Number(hours) * 60 + Number(minutes) + Math.round(Number(seconds) / 60)) * MINUTE;
    super(sign === "+" ? size : -size, id);
    this.formatter = formatter;
    this.moment = moment;
  }

  override at(moment: bigint): Zone {
    return new PlaceZone(this.formatter, this.id as string, moment);
  }

  override daylight(): bigint {
    const { year } = fieldsOf(this.moment);
    const offsets = [1, 7].map((month) => Number(this.at(wallOf({ ...EPOCH, year, month })).offset));
    return BigInt(Math.max(0, Number(this.offset) - Math.min(...offsets)));
  }

  override abbreviation(): string {
    if (fieldsOf(this.moment).year <= 1800) return "LMT";
    for (const locale of LOCALES) {
      const name = zoneName(new Intl.DateTimeFormat(locale, { timeZone: this.id, timeZoneName: "short" }), this.moment);
      if (/^[A-Z]+$/.test(name)) return name;
    }
    return offsetText(this.offset, "").replace(/00$/, "");
  }

  override repr(): string {
    const offset = `${this.offset < 0n ? "" : "+"}${new TimeDelta(this.offset).str()}`;
    return `<DstTzInfo '${this.id}' ${this.abbreviation()}${offset} ${this.daylight() ? "DST" : "STD"}>`;
  }
}

function zoneName(formatter: Intl.DateTimeFormat, moment: bigint): string {
  return (
    formatter.formatToParts(Number(floorDivide(moment, 1000n))).find(({ type }) => type === "timeZoneName")?.value ?? ""
  );
}

export function utcZone(): Zone {
  return new Zone(0n, "UTC");
}

/** As in pytz, until it is localized a place has its earliest offset, the local mean time. */
export function placeZone(id: string): Zone {
  if (id.toUpperCase() === "UTC") return utcZone();
  let formatter: Intl.DateTimeFormat;
  try {
    formatter = new Intl.DateTimeFormat("en-US", { timeZone: id, timeZoneName: "longOffset" });
  } catch {
    return fail(`unknown time zone ${repr(id)}`);
  }
  // An alias such as US/Eastern keeps its own name; only letter case is put right.
  const { timeZone } = formatter.resolvedOptions();
  const name = timeZone.toLowerCase() === id.toLowerCase() ? timeZone : id;
  return new PlaceZone(formatter, name, wallOf({ ...EPOCH, year: 1800 }));
}

class MachineZone extends Zone {
  override at(moment: bigint): Zone {
    return new Zone(BigInt(Math.round(-new Date(Number(moment / 1000n)).getTimezoneOffset())) * MINUTE);
  }
}

/** It differs from one run to another as the time does, so reading it counts as reading the clock. */
export function localZone(clock: Clock | undefined): Zone {
  clock?.now();
  return new MachineZone(0n);
}

export function optionalZone(value: Value = null): Zone | undefined {
  if (value === null) return undefined;
  return value instanceof Zone ? value : fail(`expected a time zone or None, not '${typeName(value)}'`);
}
