// Bundles the CLI into dist/whorl.cjs.
import { hash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { build } from "esbuild";
import { bundling } from "./bundling.mjs";

const BUILD_MARK = "__whorl_build__";

const define = { ...bundling.define, WHORL_BUILD: JSON.stringify(BUILD_MARK) };
const { outputFiles } = await build({ ...bundling, define, write: false });

// Caches carry the hash of the code that wrote them, so that an upgrade reads none of the old ones.
for (const { path, text } of outputFiles) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text.replaceAll(BUILD_MARK, hash("sha1", text)));
}
