// How the CLI is bundled. The root package's dependencies stay outside the bundle.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { esbuildPlugin } from "./browser-code.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const { dependencies } = JSON.parse(readFileSync(`${root}package.json`, "utf8"));

export const bundling = {
  absWorkingDir: root,
  entryPoints: ["packages/cli/src/index.ts"],
  outfile: "dist/whorl.cjs",
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20.19",
  external: Object.keys(dependencies),
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "__bundleUrl" },
  banner: { js: '"use strict";const __bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
  plugins: [esbuildPlugin],
  logLevel: "warning",
};
