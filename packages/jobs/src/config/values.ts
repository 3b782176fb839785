// Checks of the small values that flags, jobs.yml and env.yml share. Each gives its value back.

import { type Place, WhorlError } from "@whorl/core";

export function refuse(message: string, hint?: string): never {
  throw new WhorlError("INVALID_SETTING", message, { hint });
}

/** Gives a user's fault a place, unless it has one. */
export function withPlace(error: unknown, place: Place): unknown {
  if (!(error instanceof WhorlError) || error.place) return error;
  return new WhorlError(error.code, error.message, { place, hint: error.hint });
}

/** A name becomes a folder. */
export function checkName(name: string): string {
  if (/^\w([\w.-]{0,98}\w)?$/.test(name)) return name;
  return refuse(
    `'${name}' cannot be a name.`,
    "Use up to 100 letters, digits and underscores, with dots or hyphens between.",
  );
}

export function checkVariableName(name: string): string {
  if (/^DBT_[A-Z0-9_]+$/.test(name)) return name;
  const fixed = `DBT_${name.toUpperCase().replace(/^DBT_/, "").replace(/\W/g, "_")}`;
  return refuse(`The variable '${name}' must be upper case and start with DBT_.`, `Name it ${fixed}.`);
}

/** Gives all three parts: 1.9 is 1.9.0. */
export function checkDbtVersion(version: string): string {
  if (/^\d+\.\d+$/.test(version)) return `${version}.0`;
  if (/^\d+\.\d+\.\d+$/.test(version)) return version;
  return refuse(`'${version}' is not a dbt version.`, "Write it as 1.11 or 1.9.4.");
}

export function checkHosts(hosts: readonly string[]): readonly string[] {
  const bad = hosts.find((host) => !/^((\*\.)?[\w.-]+|\[[\da-f:]+\])(:\d+)?$/i.test(host));
  if (bad === undefined) return hosts;
  return refuse(`'${bad}' is not a host.`, "Write it as example.com, example.com:8443 or *.example.com.");
}

const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
];

/** Milliseconds in `6 hours`, `90m` or `1.5h`. */
export function readDuration(text: string): number {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?) *([a-z]+)$/.exec(text.trim().toLowerCase()) ?? [];
  const milliseconds = Math.round(Number(count) * (UNITS.find(([names]) => names.test(unit))?.[1] ?? 0));
  if (milliseconds >= 1000 && milliseconds <= 366 * 86_400_000) return milliseconds;
  return refuse(
    `'${text}' is not a length of time from a second to a year.`,
    "Give a number and a unit (seconds, minutes, hours or days), as in '6 hours'.",
  );
}
