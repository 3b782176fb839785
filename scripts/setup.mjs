// Makes a fresh clone ready to run, with only Node and npm: installs the workspace, builds the SQLite addon, bundles the CLI.
// `--prepare` is npm's pack and git-install step, which needs the bundle but not the addon.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
// Progress goes to standard error, because `npm pack` prints its file name on standard output.
const pnpm = (args) => execSync(`npx --yes ${packageManager} ${args}`, { stdio: ["ignore", 2, 2] });
const read = (path) => (existsSync(path) ? readFileSync(path, "utf8") : undefined);

if (read("pnpm-lock.yaml") !== read("node_modules/.pnpm/lock.yaml")) {
  pnpm("install --frozen-lockfile --ignore-scripts --config.confirmModulesPurge=false");
}
if (
  !process.argv.includes("--prepare") &&
  !existsSync("node_modules/better-sqlite3/build/Release/better_sqlite3.node")
) {
  pnpm("rebuild better-sqlite3");
}
await import("./bundle.mjs");
