// Python's timedelta.

import { fail } from "../../error.ts";
import { Decimal } from "../../values/decimal.ts";
import { defineFunction } from "../../values/function.ts";
import { float, int, isInt } from "../../values/number.ts";
import { type Operator, PyObject, type Value } from "../../values/object.ts";
import { repr } from "../../values/text.ts";
import { DAY, daysOf, fieldsOf, floorDivide, modulo, pad, SECOND } from "./calendar.ts";

/** An amount of a unit, to the nearest microsecond. */
export function microsecondsIn(amount: Value, unit: bigint): bigint {
  const exact = Decimal.exact(amount) ?? fail(`expected a number, not ${repr(amount)}`);
  return new Decimal(exact.coefficient * unit, exact.exponent).rescale(0).coefficient;
}

export class TimeDelta extends PyObject {
  readonly typeName = "timedelta";
  readonly total: bigint;

  /** `total` is in microseconds. */
  constructor(total: bigint) {
    super();
    if (Math.abs(daysOf(total)) > 999_999_999) fail("the timedelta is out of range");
    this.total = total;
  }

  private parts(): { days: number; seconds: number; microseconds: number } {
    const rest = modulo(this.total, DAY);
    return { days: daysOf(this.total), seconds: Number(rest / SECOND), microseconds: Number(rest % SECOND) };
  }

  override getAttr(name: string): Value | undefined {
    if (name === "days" || name === "seconds" || name === "microseconds") return this.parts()[name];
    return name === "total_seconds" ? defineFunction(name, [], () => float(Number(this.total) / 1e6)) : undefined;
  }

  override operate(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    if (other instanceof TimeDelta) return this.withDelta(operator, other.total);
    const exact = Decimal.exact(other);
    if (!exact) return undefined;
    if (operator === "*") return new TimeDelta(microsecondsIn(exact, this.total));
    if (reflected || (operator !== "/" && operator !== "//")) return undefined;
    if (!exact.truthy()) fail("division by zero");
    if (operator === "/") return new TimeDelta(microsecondsIn(exact.operate("/", this.total, true) as Value, 1n));
    return isInt(other) ? new TimeDelta(floorDivide(this.total, BigInt(other))) : undefined;
  }

  private withDelta(operator: Operator, other: bigint): Value | undefined {
    if (operator === "+") return new TimeDelta(this.total + other);
    if (operator === "-") return new TimeDelta(this.total - other);
    if (operator === "*" || operator === "**") return undefined;
    if (other === 0n) fail("division by zero");
    if (operator === "/") return float(Number(this.total) / Number(other));
    return operator === "%" ? new TimeDelta(modulo(this.total, other)) : int(floorDivide(this.total, other));
  }

  override compare(other: Value): number | undefined {
    return other instanceof TimeDelta ? Number(this.total - other.total) : undefined;
  }

  override equals(other: Value): boolean {
    return this.compare(other) === 0;
  }

  override hashKey(): string {
    return String(this.total);
  }

  override truthy(): boolean {
    return this.total !== 0n;
  }

  override str(): string {
    const days = daysOf(this.total);
    const { hour, minute, second, microsecond } = fieldsOf(modulo(this.total, DAY));
    const clock = `${hour}:${pad(minute)}:${pad(second)}${microsecond ? `.${pad(microsecond, 6)}` : ""}`;
    return days ? `${days} day${Math.abs(days) === 1 ? "" : "s"}, ${clock}` : clock;
  }

  override repr(): string {
    const given = Object.entries(this.parts()).filter(([, amount]) => amount !== 0);
    return `datetime.timedelta(${given.map(([name, amount]) => `${name}=${amount}`).join(", ") || 0})`;
  }
}
