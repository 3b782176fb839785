// Loads dist/whorl.cjs with the bytecode that the same command left last time. Node 20 has no such cache of its own.
const { existsSync, readFileSync, renameSync, writeFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { join } = require("node:path");
const { setFlagsFromString } = require("node:v8");
const { Script } = require("node:vm");

const DIST = join(__dirname, "../dist");
const BUNDLE = join(DIST, "whorl.cjs");

/**
 * How much of a function Node 20 runs before it optimizes it. A short build runs hundreds of functions a few thousand times
 * each, and ends before optimizing them pays. So the budget is raised at first.
 */
const BUDGETS = { usual: 67_584, raised: 1_000_000 };
const RAISED_FOR_MS = 1500;

function setBudget(budget) {
  if (process.versions.node.startsWith("20.")) setFlagsFromString(`--interrupt-budget=${budget}`);
}

function keep(script, file) {
  // Bytecode is taken only under the flags that it was made with.
  setBudget(BUDGETS.usual);
  try {
    writeFileSync(`${file}.${process.pid}`, script.createCachedData());
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // An install that this user may not write to only starts a little slower.
  }
}

exports.loadBundle = (args) => {
  // Bytecode holds only the functions that have run, and printing help runs few.
  const command = /^[a-z]+$/.test(args[0] ?? "") && !args.includes("--help") && !args.includes("-h") ? args[0] : "any";
  const bytes = readFileSync(BUNDLE);
  // V8 checks only the source's length, so the name holds the hash on the bundle's first line.
  const build = bytes.toString("latin1", "// ".length, bytes.indexOf("\n"));
  const file = join(DIST, `${build}-${process.version}-${command}.bytecode`);
  const cachedData = existsSync(file) ? readFileSync(file) : undefined;
  const wrapped = Buffer.concat([Buffer.from("(function (module, require, __filename) {"), bytes, Buffer.from("\n})")]);
  const script = new Script(wrapped.toString("latin1"), { filename: BUNDLE, cachedData });
  if (script.cachedDataRejected !== false) process.on("exit", (code) => code === 0 && keep(script, file));
  const loaded = {};
  script.runInThisContext()(loaded, createRequire(BUNDLE), BUNDLE);
  setBudget(BUDGETS.raised);
  setTimeout(setBudget, RAISED_FOR_MS, BUDGETS.usual).unref();
  return loaded.exports;
};
