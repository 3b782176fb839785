// Bundles the CLI into dist/whorl.cjs. The root package's dependencies stay outside the bundle.
import { hash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

const BUILD_MARK = "__whorl_build__";

const { outputFiles } = await build({
  write: false,
  entryPoints: { whorl: "packages/cli/src/index.ts" },
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20.19",
  external: Object.keys(dependencies),
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "__bundleUrl", WHORL_BUILD: JSON.stringify(BUILD_MARK) },
  banner: { js: '"use strict";const __bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
  logLevel: "warning",
});

// Caches carry the hash of the code that wrote them, so that an upgrade reads none of the old ones.
mkdirSync("dist", { recursive: true });
for (const { path, text } of outputFiles) writeFileSync(path, text.replaceAll(BUILD_MARK, hash("sha1", text)));
