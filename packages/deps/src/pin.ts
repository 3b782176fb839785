// Settles the requirements on one package to exactly one version of it.

import { type JsonObject, placeText, WhorlError } from "@whorl/core";
import { fetchArchive } from "./archive.ts";
import { type DepsContext, localPath } from "./context.ts";
import { readPackageFolder } from "./declarations.ts";
import { type Checkout, checkOut, subfolder } from "./git.ts";
import { fetchReleases, pickRelease, type Releases } from "./hub.ts";
import { privateAddress } from "./private.ts";
import { type GitRequirement, type HubRequirement, identityOf, labelOf, type Requirement } from "./requirement.ts";

export interface Pin {
  readonly requirement: Requirement;
  /** The folder that it is installed as. */
  readonly name: string;
  /** A release or a commit. */
  readonly version?: string;
  readonly latest?: string;
  /** Its entry in package-lock.yml, but for the name. */
  readonly locked: JsonObject;
  readonly requirements: readonly Requirement[];
  /** The folder with its files. A hub package is not downloaded until this is called. */
  files(): Promise<string>;
}

/** Requirements with one identity, and so of one kind. */
export type PackageRequirements<R extends Requirement = Requirement> = readonly [R, ...R[]];

/** Fetches each thing once, however often a package is asked for. */
export class Pinner {
  private readonly context: DepsContext;
  private readonly releases = new Map<string, Releases>();
  private readonly checkouts = new Map<string, Checkout>();

  constructor(context: DepsContext) {
    this.context = context;
  }

  async pin(wanted: PackageRequirements): Promise<Pin> {
    const [first] = wanted;
    switch (first.kind) {
      case "package":
        return this.pinRelease(wanted as PackageRequirements<HubRequirement>);
      case "local":
        return this.pinFolder(first, localPath(first.address, this.context), {});
      case "tarball":
        return { ...this.pinFolder(first, await fetchArchive(first.address, this.context), {}), name: first.name };
      default:
        return this.pinCommit(wanted as PackageRequirements<GitRequirement>);
    }
  }

  private async pinRelease(wanted: PackageRequirements<HubRequirement>): Promise<Pin> {
    const [requirement] = wanted;
    const { address } = requirement;
    const releases = this.releases.get(address) ?? (await fetchReleases(address, this.context));
    this.releases.set(address, releases);
    const release = pickRelease(releases, wanted, this.context.dbtVersions);
    const { version, latest, requirements } = release;
    return {
      requirement,
      name: release.projectName,
      version,
      latest,
      locked: { package: address, version },
      requirements,
      files: () => fetchArchive(release.tarball, this.context),
    };
  }

  private async pinCommit(wanted: PackageRequirements<GitRequirement>): Promise<Pin> {
    const [first] = wanted;
    const { provider, subdirectory } = first;
    const pinned = wanted.filter((requirement) => requirement.revision);
    const revision = pinned[0]?.revision ?? "HEAD";
    if (pinned.some((requirement) => requirement.revision !== revision)) {
      const asked = pinned.map((requirement) => `${requirement.revision} (${placeText(requirement.place)})`);
      throw new WhorlError("NO_MATCHING_VERSION", `It is required at different revisions: ${asked.join(" and ")}.`);
    }
    const key = `${identityOf(first)} ${revision}`;
    let checkout = this.checkouts.get(key);
    if (!checkout) {
      const address = first.kind === "git" ? first.address : privateAddress(first.address, provider, this.context.env);
      checkout = await checkOut(address, revision, this.context);
      this.checkouts.set(key, checkout);
      if (/^(HEAD|main|master)$/.test(revision) && wanted.every((one) => one.rendered["warn-unpinned"] !== false)) {
        this.context.warn(
          "DepsUnpinned",
          `${labelOf(first)} follows ${revision}. Give a tag or a commit as its 'revision' to pin it.`,
        );
      }
    }
    const folder = subfolder(checkout.folder, subdirectory ?? "");
    const locked = { provider, revision: checkout.commit, subdirectory: first.written.subdirectory ?? undefined };
    return { ...this.pinFolder(first, folder, locked), version: checkout.commit };
  }

  private pinFolder(requirement: Requirement, folder: string, locked: JsonObject): Pin {
    const { kind, written } = requirement;
    const { name, requirements } = readPackageFolder(folder, labelOf(requirement), this.context);
    return { requirement, name, requirements, locked: { [kind]: written[kind], ...locked }, files: async () => folder };
  }
}
