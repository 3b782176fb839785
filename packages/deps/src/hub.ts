// The package hub's client: what releases a package has, and which one fits.

import { isObject, type JsonObject, placeText, stringList, WhorlError } from "@whorl/core";
import type { DepsContext } from "./context.ts";
import { BadBody, download } from "./network.ts";
import { type HubRequirement, type Requirement, readRequirement } from "./requirement.ts";
import { isPrerelease, newestFirst, satisfies } from "./versions.ts";

const DEFAULT_HUB = "https://hub.getdbt.com/";

/** The hub's record of each version of a package. */
export type Releases = JsonObject;

export interface Release {
  readonly version: string;
  /** The newest version that could be installed if there were no bounds. */
  readonly latest: string;
  readonly projectName: string;
  readonly tarball: string;
  readonly requirements: readonly Requirement[];
}

export async function fetchReleases(name: string, context: DepsContext): Promise<Releases> {
  const hub = (context.env.DBT_PACKAGE_HUB_URL || DEFAULT_HUB).replace(/\/?$/, "/");
  const record = await download(`${hub}api/v1/${name}.json`, context, readRecord);
  if (!record) {
    throw new WhorlError("UNKNOWN_PACKAGE", "The hub has no package of this name.", {
      hint: "Check the spelling: most hub names have underscores where the repository has hyphens.",
    });
  }
  if (record.redirectnamespace || record.redirectname) {
    const moved = `${record.redirectnamespace || record.namespace}/${record.redirectname || record.name}`;
    context.warn("PackageRedirectDeprecation", `${name} is now ${moved}. Use that name to get its newer releases.`);
  }
  return record.versions;
}

function readRecord(body: Buffer): JsonObject & { readonly versions: Releases } {
  const record = parseJson(body);
  if (!isObject(record) || !isObject(record.versions)) throw badAnswer("a list of versions");
  const { versions } = record;
  const releases = Object.values(versions);
  if (releases.length > 0 && !releases.some((release) => isObject(release) && release.downloads))
    throw badAnswer("the downloads of its versions");
  return { ...record, versions };
}

function parseJson(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    throw badAnswer("JSON");
  }
}

function badAnswer(wanted: string): WhorlError {
  return new BadBody("BAD_HUB_ANSWER", `The hub's answer lacks ${wanted}.`, {
    hint: "If DBT_PACKAGE_HUB_URL is set, check that it is the address of a package hub.",
  });
}

/** The newest release that meets every requirement. */
export function pickRelease(
  releases: Releases,
  wanted: readonly HubRequirement[],
  dbtVersions?: readonly string[],
): Release {
  const bounds = wanted.flatMap((requirement) => requirement.bounds);
  const prerelease = wanted.some((requirement) => requirement.prerelease) || bounds.some(isPrerelease);
  const offered = newestFirst(Object.keys(releases)).filter((version) => prerelease || !isPrerelease(version));
  const usable = offered.filter(
    (version) => dbtVersions?.some((each) => satisfies(each, dbtBounds(releases, version))) ?? true,
  );
  const version = usable.find((candidate) => satisfies(candidate, bounds));
  if (version) return readRelease(releases, version, usable[0] ?? version, wanted[0]?.address ?? "");
  const barred = offered.find((candidate) => satisfies(candidate, bounds));
  const asked = wanted.map((requirement) => `${requirement.bounds.join(", ")} (${placeText(requirement.place)})`);
  throw new WhorlError("NO_MATCHING_VERSION", `No release fits ${asked.join(" and ")}.`, {
    hint: barred
      ? `${barred} fits, but requires dbt ${dbtBounds(releases, barred).join(", ")} and this run is ${dbtVersions?.join(" or ")}. --no-version-check installs it anyway.`
      : `The newest releases are: ${usable.slice(0, 8).join(", ") || "none"}.`,
  });
}

function dbtBounds(releases: Releases, version: string): string[] {
  const release = releases[version];
  return stringList(isObject(release) ? release.require_dbt_version : []).flatMap((bounds) => bounds.split(","));
}

function readRelease(releases: Releases, version: string, latest: string, name: string): Release {
  const release = releases[version];
  const { name: projectName, downloads, packages } = isObject(release) ? release : ({} as JsonObject);
  const tarball = isObject(downloads) ? downloads.tarball : undefined;
  if (typeof projectName !== "string" || typeof tarball !== "string" || !Array.isArray(packages)) {
    throw badAnswer(`the name, packages or download of version ${version}`);
  }
  const requirements = packages.map((entry) => readRequirement(entry, entry, { file: `${name}@${version}` }));
  return { version, latest, projectName, tarball, requirements };
}
