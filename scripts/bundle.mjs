// Bundles the CLI and the library into dist/whorl.cjs, and writes the library's entry point and types beside it.
import { hash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { bundling } from "./bundling.mjs";
import { withoutLeadingSpreads } from "./leading-spreads.mjs";

const BUILD_MARK = "__whorl_build__";

const define = { ...bundling.define, WHORL_BUILD: JSON.stringify(BUILD_MARK) };
const [{ path, text: bundled }] = (await build({ ...bundling, define, write: false })).outputFiles;
// esbuild leaves other characters in regular expressions. Without them the file is read with no decoding, in half the memory.
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
const text = withoutLeadingSpreads(bundled).replace(/[\u0080-\uffff]/g, escaped);

// Caches carry the hash of the code that wrote them, so that an upgrade reads none of the old ones.
const id = hash("sha1", text);
const dist = dirname(path);
mkdirSync(dist, { recursive: true });
const draft = `${path}.${process.pid}`;
writeFileSync(draft, `// ${id}\n${text.replaceAll(BUILD_MARK, id)}`);
renameSync(draft, path);
for (const name of readdirSync(dist))
  if (name.includes(".bytecode") && !name.startsWith(id)) rmSync(join(dist, name), { force: true });

// Node finds the names of such assignments without running the file, so it serves `import` as well as `require`.
const names = ["openProject", "WhorlError"].map((name) => `exports.${name} = bundle.${name};\n`);
writeFileSync(join(dist, "library.cjs"), `const bundle = require("./whorl.cjs");\n${names.join("")}`);
copyFileSync(join(bundling.absWorkingDir, "packages/workspace/src/library/api.ts"), join(dist, "library.d.cts"));
