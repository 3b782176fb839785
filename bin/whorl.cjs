#!/usr/bin/env node
// Each running DuckDB statement takes one of these threads, and Node has four.
process.env.UV_THREADPOOL_SIZE ??= "16";
// Loading a project fills V8's young generation many times over, unless it grows to its full size at once.
require("node:v8").setFlagsFromString("--semi-space-growth-factor=16");
require("./load-bundle.cjs").loadBundle(process.argv.slice(2)).start(__filename);
