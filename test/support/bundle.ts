// Behaviour tests run the bundles, so they are made first.
import { engines } from "./engines.ts";
import { bundleStaged } from "./staged/bundle.ts";

export async function setup() {
  await import("../../scripts/bundle.mjs");
  if (engines.includes("staged")) await bundleStaged();
}
