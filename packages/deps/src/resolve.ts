// Walks from a project's requirements to every package that it needs.

import { createMask, WhorlError } from "@whorl/core";
import type { DepsContext } from "./context.ts";
import { type PackageRequirements, type Pin, Pinner } from "./pin.ts";
import { identityOf, labelOf, type Requirement } from "./requirement.ts";

const MAX_PACKAGES = 500;

/**
 * Goes level by level and never takes a requirement back, as dbt does, so that both write the same lock file.
 * Each version of a package is expanded once, which ends cycles.
 */
export async function resolveAll(roots: readonly Requirement[], context: DepsContext): Promise<Pin[]> {
  const pinner = new Pinner(context);
  const wanted = new Map<string, PackageRequirements>();
  const pins = new Map<string, Pin>();
  const expanded = new Set<string>();
  for (let level = roots; level.length > 0; ) {
    const next: Requirement[] = [];
    const touched = new Map<string, PackageRequirements>();
    for (const requirement of level) {
      const identity = identityOf(requirement);
      const known = wanted.get(identity);
      const all: PackageRequirements = known ? [...known, requirement] : [requirement];
      wanted.set(identity, all);
      touched.set(identity, all);
    }
    if (wanted.size > MAX_PACKAGES) {
      throw new WhorlError("INVALID_PACKAGES", `The project needs over the limit of ${MAX_PACKAGES} packages.`);
    }
    for (const [identity, all] of touched) {
      const pin = await withPackageInErrors(all[0], context, () => pinner.pin(all));
      pins.set(identity, pin);
      if (!expanded.has(`${identity} ${pin.version}`)) next.push(...pin.requirements);
      expanded.add(`${identity} ${pin.version}`);
    }
    level = next;
  }
  return [...pins.values()];
}

/** A lock file lists every package, so nothing is followed further. */
export async function resolveLocked(locked: readonly Requirement[], context: DepsContext): Promise<Pin[]> {
  const pinner = new Pinner(context);
  const pins: Pin[] = [];
  for (const requirement of locked)
    pins.push(await withPackageInErrors(requirement, context, () => pinner.pin([requirement])));
  return pins;
}

/** Gives a failure the package's name and the line that asked for it. */
export async function withPackageInErrors<T>(
  requirement: Requirement,
  context: DepsContext,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof WhorlError) || error.place) throw error;
    const message = createMask(context.env)(`${labelOf(requirement)}: ${error.message}`);
    throw new WhorlError(error.code, message, { place: requirement.place, hint: error.hint });
  }
}

/** A name becomes a folder, so it must be a plain one, and distinct even where the disk ignores case. */
export function checkNames(pins: readonly Pin[], projectName: string): void {
  const owners = new Map([[projectName.toLowerCase(), "the project itself"]]);
  for (const { name, requirement } of pins) {
    const { place } = requirement;
    const label = labelOf(requirement);
    if (!/^[\p{L}\w][\p{L}\w. -]*$/u.test(name)) {
      throw new WhorlError("INVALID_PACKAGES", `${label} is named '${name}', which cannot be a folder.`, { place });
    }
    const owner = owners.get(name.toLowerCase());
    if (owner) {
      throw new WhorlError("DUPLICATE_PACKAGE", `${label} and ${owner} are both named '${name}'.`, {
        place,
        hint: "Keep one of them. A package must come from the same source wherever it is required.",
      });
    }
    owners.set(name.toLowerCase(), label);
  }
}
