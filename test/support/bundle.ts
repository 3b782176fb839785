// Behaviour tests run the bundles, so they are made first.
import { engines, typeOf } from "./engines.ts";
import { bundleStaged } from "./staged/bundle.ts";

export async function setup() {
  await import("../../scripts/bundle.mjs");
  if (engines.map(typeOf).includes("duckdb")) await bundleStaged();
}
