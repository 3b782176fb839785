// Bundles the CLI into dist/whorl.cjs.
import { hash } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { bundling } from "./bundling.mjs";

const BUILD_MARK = "__whorl_build__";

const define = { ...bundling.define, WHORL_BUILD: JSON.stringify(BUILD_MARK) };
const [{ path, text }] = (await build({ ...bundling, define, write: false })).outputFiles;

// Caches carry the hash of the code that wrote them, so that an upgrade reads none of the old ones.
const id = hash("sha1", text);
const dist = dirname(path);
mkdirSync(dist, { recursive: true });
writeFileSync(`${path}.new`, `// ${id}\n${text.replaceAll(BUILD_MARK, id)}`);
renameSync(`${path}.new`, path);
for (const name of readdirSync(dist)) if (name.includes(".bytecode") && !name.startsWith(id)) rmSync(join(dist, name));
