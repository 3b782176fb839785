// dbt's version bounds: an optional comparison, then a full semantic version.

import semver from "semver";

/** Loose, because dbt takes a prerelease without its hyphen: 1.0.0rc1. */
const OPTIONS = { loose: true, includePrerelease: true } as const;
const COMPARISON = /^(>=|<=|>|<|=)?\s*/;

function versionOf(bound: string): semver.SemVer | null {
  return semver.parse(bound.replace(COMPARISON, ""), OPTIONS);
}

export function isBound(text: string): boolean {
  return versionOf(text) !== null;
}

export function isPrerelease(bound: string): boolean {
  return (versionOf(bound)?.prerelease.length ?? 0) > 0;
}

/** As in dbt, `<2.0.0` also keeps out the prereleases of 2.0.0. */
export function satisfies(version: string, bounds: readonly string[]): boolean {
  const range = bounds.map((bound) => (/^<\s*[\d.]+$/.test(bound) ? `${bound}-0` : bound)).join(" ");
  return semver.satisfies(version, range, OPTIONS);
}

export function newestFirst(versions: readonly string[]): string[] {
  return versions.filter(isBound).sort((a, b) => semver.rcompare(a, b, OPTIONS));
}
