// Python's date, time and datetime.

import { fail } from "../../error.ts";
import { bindMethod } from "../../methods/method.ts";
import { own } from "../../values/function.ts";
import { type Operator, PyObject, typeName, type Value } from "../../values/object.ts";
import { DAY, daysOf, EPOCH_ORDINAL, FIELD_NAMES, type Fields, fieldsOf, floorDivide, modulo } from "./calendar.ts";
import { isoText } from "./iso.ts";
import { TEMPORAL_METHODS } from "./methods.ts";
import { strftime } from "./strftime.ts";
import { TimeDelta } from "./timedelta.ts";
import { type Clock, localZone, type Zone } from "./zone.ts";

export type TemporalKind = "date" | "time" | "datetime";

const LAST_ORDINAL = 3_652_059;

export function fieldNamesOf(kind: TemporalKind): (keyof Fields)[] {
  return FIELD_NAMES.slice(kind === "time" ? 3 : 0, kind === "date" ? 3 : undefined);
}

export class Temporal extends PyObject {
  readonly typeName: TemporalKind;
  /** Microseconds since 1970 on the wall clock. A date is at midnight, and a time is on the first day. */
  readonly wall: bigint;
  readonly zone: Zone | undefined;
  private readonly clock: Clock | undefined;

  constructor(kind: TemporalKind, wall: bigint, zone?: Zone, clock?: Clock) {
    super();
    const ordinal = daysOf(wall) + EPOCH_ORDINAL;
    if (ordinal < 1 || ordinal > LAST_ORDINAL) fail("the date is out of range");
    this.typeName = kind;
    this.wall = kind === "datetime" ? wall : kind === "time" ? modulo(wall, DAY) : floorDivide(wall, DAY) * DAY;
    this.zone = kind === "date" ? undefined : zone;
    this.clock = clock;
  }

  with(kind: TemporalKind, wall: bigint, zone?: Zone): Temporal {
    return new Temporal(kind, wall, zone, this.clock);
  }

  /** Microseconds since 1970 in UTC. Without a zone, the wall time is taken to be the machine's. */
  moment(): bigint {
    return this.wall - (this.zone ?? localZone(this.clock).forWall(this.wall, true)).offset;
  }

  inZone(place: Zone = localZone(this.clock)): Temporal {
    const moment = this.moment();
    const zone = place.at(moment);
    return this.with("datetime", moment + zone.offset, zone);
  }

  override getAttr(name: string): Value | undefined {
    if (fieldNamesOf(this.typeName).includes(name as keyof Fields)) return own(fieldsOf(this.wall), name);
    if (name === "tzinfo" && this.typeName !== "date") return this.zone ?? null;
    return bindMethod(TEMPORAL_METHODS[this.typeName], this, name);
  }

  private position(): bigint {
    return this.wall - (this.zone?.offset ?? 0n);
  }

  private since(other: Value): bigint | undefined {
    if (!(other instanceof Temporal) || other.typeName !== this.typeName) return undefined;
    if (!this.zone !== !other.zone) fail(`cannot mix a ${this.typeName} that has a time zone with one that has none`);
    return this.position() - other.position();
  }

  override operate(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    if (this.typeName === "time" || (operator !== "+" && (operator !== "-" || reflected))) return undefined;
    if (other instanceof TimeDelta) {
      const step = this.typeName === "date" ? floorDivide(other.total, DAY) * DAY : other.total;
      return this.with(this.typeName, operator === "+" ? this.wall + step : this.wall - step, this.zone);
    }
    const difference = operator === "-" ? this.since(other) : undefined;
    return difference === undefined ? undefined : new TimeDelta(difference);
  }

  override compare(other: Value): number | undefined {
    const difference = this.since(other);
    return difference === undefined ? undefined : Number(difference);
  }

  override equals(other: Value): boolean {
    return other instanceof Temporal && !this.zone === !other.zone && this.since(other) === 0n;
  }

  override hashKey(): string {
    return `${this.position()}${this.zone ? "Z" : ""}`;
  }

  override format(spec: string): string {
    return strftime(this, spec);
  }

  override str(): string {
    return isoText(this, " ");
  }

  override repr(): string {
    const fields = fieldsOf(this.wall);
    const hidden = fields.microsecond ? [] : fields.second ? ["microsecond"] : ["second", "microsecond"];
    const shown = fieldNamesOf(this.typeName).filter((name) => !hidden.includes(name));
    const zone = this.zone ? `, tzinfo=${this.zone.repr()}` : "";
    return `datetime.${this.typeName}(${shown.map((name) => fields[name]).join(", ")}${zone})`;
  }
}

/** A datetime is a date too. */
export function expectTemporal(value: Value, kind: TemporalKind): Temporal {
  if (value instanceof Temporal && value.typeName.startsWith(kind)) return value;
  return fail(`expected a ${kind}, not '${typeName(value)}'`);
}
