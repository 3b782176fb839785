// The version of dbt that whorl answers to, and the check of `require-dbt-version` against it.
import { type Environment, WhorlError } from "@whorl/core";
import type { Entry } from "../files/entry.ts";

const DBT_VERSION = "1.11.7";
const KEY = "require-dbt-version";

export function dbtVersion(env: Environment): string {
  const version = env.WHORL_DBT_VERSION || DBT_VERSION;
  if (/^\d+\.\d+\.\d+$/.test(version)) return version;
  throw new WhorlError("BAD_OPTION", `WHORL_DBT_VERSION must be a version such as ${DBT_VERSION}, not '${version}'`);
}

export function checkDbtVersion(settings: Entry, version: string): void {
  const bounds = settings.texts(KEY).flatMap((text) => text.split(","));
  if (bounds.length === 0) return;
  const Range = require("semver/classes/range.js") as typeof import("semver").Range;
  const wanted = bounds.map((bound) => bound.trim()).join(" ");
  let range: InstanceType<typeof Range>;
  try {
    range = new Range(wanted, { loose: true });
  } catch {
    settings.fail(KEY, `'${wanted}' is not a range of versions`, `Write it as [">=1.8.0", "<2.0.0"].`);
  }
  if (range.test(version)) return;
  throw new WhorlError(
    "DBT_VERSION",
    `'${settings.text("name")}' requires dbt ${wanted}, and whorl acts as ${version}`,
    {
      place: settings.placeOf(KEY),
      hint: "To try it anyway, pass --no-version-check, or set WHORL_DBT_VERSION to a version in that range.",
    },
  );
}
