// The versions of dbt that whorl answers to, and the check of `require-dbt-version` against them.
import { type Environment, WhorlError } from "@whorl/core";
import type { Entry } from "../files/entry.ts";

const NEWEST = "1.12.3";
/** Oldest first. Each stands for every release of its minor version. */
const DBT_VERSIONS = ["1.11.7", NEWEST] as const;
const KEY = "require-dbt-version";

type Versions = readonly [string, ...string[]];

/** Oldest first. `WHORL_DBT_VERSION` replaces them all. */
export function dbtVersions({ WHORL_DBT_VERSION: version }: Environment): Versions {
  if (!version) return DBT_VERSIONS;
  if (/^\d+\.\d+\.\d+$/.test(version)) return [version];
  throw new WhorlError("BAD_OPTION", `WHORL_DBT_VERSION must be a version such as ${NEWEST}, not '${version}'`);
}

function wantedBy(settings: Entry): string {
  return settings
    .texts(KEY)
    .flatMap((text) => text.split(","))
    .map((bound) => bound.trim())
    .join(" ");
}

/** Undefined where `wanted` is no range. */
function admitted(wanted: string, env: Environment): readonly string[] | undefined {
  const versions = dbtVersions(env);
  if (wanted === "") return versions;
  const Range = require("semver/classes/range.js") as typeof import("semver").Range;
  try {
    const range = new Range(wanted, { loose: true });
    if (env.WHORL_DBT_VERSION) return versions.filter((version) => range.test(version));
    return versions.filter((version) => range.intersects(new Range(version.replace(/\d+$/, "x"))));
  } catch {
    return undefined;
  }
}

/** What whorl acts as for this root project: the oldest version that it admits, so that no default changes unasked. */
export function dbtVersionFor(settings: Entry, env: Environment): string {
  return admitted(wantedBy(settings), env)?.[0] ?? dbtVersions(env)[0];
}

export function isSince112(version: string): boolean {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return major > 1 || (major === 1 && minor >= 12);
}

export function checkDbtVersion(settings: Entry, env: Environment): void {
  const wanted = wantedBy(settings);
  const versions =
    admitted(wanted, env) ??
    settings.fail(KEY, `'${wanted}' is not a range of versions`, `Write it as [">=1.8.0", "<2.0.0"].`);
  if (versions.length > 0) return;
  const message = `'${settings.text("name")}' requires dbt ${wanted}, and whorl acts as ${dbtVersions(env).join(" or ")}`;
  throw new WhorlError("DBT_VERSION", message, {
    place: settings.placeOf(KEY),
    hint: "To try it anyway, pass --no-version-check, or set WHORL_DBT_VERSION to a version in that range.",
  });
}
