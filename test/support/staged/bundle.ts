// A second bundle of the CLI, for tests only, in which the profile type `duckdb` opens the `staged` engine.
import { renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin } from "esbuild";
import { bundling } from "../../../scripts/bundling.mjs";
import { STAGED_BUNDLE } from "../engines.ts";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

const REPLACED = new Map([
  [here("../../../packages/warehouse/src/duckdb/engine.ts"), here("engine.ts")],
  [here("../../../packages/warehouse/src/files.ts"), here("files.ts")],
  [here("../../../packages/dialects/src/duckdb/traits.ts"), here("traits.ts")],
]);

const staged: Plugin = {
  name: "staged",
  setup({ onResolve }) {
    onResolve({ filter: /^\.\// }, ({ path, resolveDir }) => ({ path: REPLACED.get(join(resolveDir, path)) }));
  },
};

export async function bundleStaged() {
  const outfile = `${STAGED_BUNDLE}.${process.pid}`;
  // So that a test can also start it as a process.
  const footer = { js: "if (require.main === module) module.exports.start(__filename);" };
  await build({ ...bundling, outfile, footer, plugins: [staged, ...bundling.plugins] });
  renameSync(outfile, STAGED_BUNDLE);
}
