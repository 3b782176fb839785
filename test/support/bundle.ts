// Behaviour tests run the bundle, so it is made first.
export async function setup() {
  await import("../../scripts/bundle.mjs");
}
