// The variables that a package's nodes see.
import { isObject } from "@whorl/core";
import type { Setup, Vars } from "./setup.ts";

/** Weakest first: the package's own, then the root project's; in each, those scoped to the package win. */
export function varsFor(setup: Pick<Setup, "packageVars" | "projectName">, packageName: string): Vars {
  const layers = [packageName, setup.projectName].flatMap((owner) => {
    const vars = setup.packageVars.get(owner) ?? {};
    const scoped = Object.hasOwn(vars, packageName) ? vars[packageName] : undefined;
    return isObject(scoped) ? [vars, scoped] : [vars];
  });
  return Object.fromEntries(layers.flatMap((layer) => Object.entries(layer)));
}
