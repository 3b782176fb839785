// The Gregorian calendar, over a count of microseconds since 1970 as a wall clock shows them.

import { fail } from "../../error.ts";

export const SECOND = 1_000_000n;
export const DAY = 86_400n * SECOND;
/** The ordinal of 1970-01-01, where 0001-01-01 is 1. */
export const EPOCH_ORDINAL = 719_163;

export const FIELD_NAMES = ["year", "month", "day", "hour", "minute", "second", "microsecond"] as const;
export type Fields = Readonly<Record<(typeof FIELD_NAMES)[number], number>>;
export const EPOCH: Fields = { year: 1970, month: 1, day: 1, hour: 0, minute: 0, second: 0, microsecond: 0 };

/** A remainder with the sign of the divisor. */
export function modulo(value: bigint, unit: bigint): bigint {
  return ((value % unit) + unit) % unit;
}

export function floorDivide(value: bigint, unit: bigint): bigint {
  return (value - modulo(value, unit)) / unit;
}

export function pad(value: number, width = 2): string {
  return String(value).padStart(width, "0");
}

export function fieldsOf(wall: bigint): Fields {
  const date = new Date(Number(floorDivide(wall, 1000n)));
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    hour: date.getUTCHours(),
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
    microsecond: Number(modulo(wall, SECOND)),
  };
}

/** Fails if a field is out of range. */
export function wallOf(fields: Fields): bigint {
  const { year, month, day, hour, minute, second, microsecond } = fields;
  const within = (name: keyof Fields, lowest: number, highest: number): void => {
    if (!(fields[name] >= lowest && fields[name] <= highest)) fail(`the ${name} ${fields[name]} is out of range`);
  };
  within("year", 1, 9999);
  within("month", 1, 12);
  within("day", 1, new Date(new Date(0).setUTCFullYear(year, month, 0)).getUTCDate());
  within("hour", 0, 23);
  within("minute", 0, 59);
  within("second", 0, 59);
  within("microsecond", 0, 999_999);
  const milliseconds = new Date(0).setUTCFullYear(year, month - 1, day) + ((hour * 60 + minute) * 60 + second) * 1000;
  return BigInt(milliseconds) * 1000n + BigInt(microsecond);
}

export function daysOf(wall: bigint): number {
  return Number(floorDivide(wall, DAY));
}

/** Monday is 0. */
export function weekdayOf(wall: bigint): number {
  return Number(modulo(BigInt(daysOf(wall) + 3), 7n));
}

/** January 1 is 1. */
export function dayOfYear(wall: bigint): number {
  return daysOf(wall) - daysOf(wallOf({ ...EPOCH, year: fieldsOf(wall).year })) + 1;
}

/** A week belongs to the year of its Thursday. */
export function isoCalendar(wall: bigint): { year: number; week: number; weekday: number } {
  const thursday = wall + BigInt(3 - weekdayOf(wall)) * DAY;
  return { year: fieldsOf(thursday).year, week: Math.ceil(dayOfYear(thursday) / 7), weekday: weekdayOf(wall) + 1 };
}

export function fromIsoCalendar(year: number, week: number, weekday: number): bigint {
  const fourth = wallOf({ ...EPOCH, year, day: 4 });
  const wall = fourth + BigInt((week - 1) * 7 + weekday - 1 - weekdayOf(fourth)) * DAY;
  const found = isoCalendar(wall);
  return found.week === week && found.weekday === weekday ? wall : fail(`${year} has no week ${week}, day ${weekday}`);
}
