#!/usr/bin/env node
// Each running DuckDB statement takes one of these threads, and Node has four.
process.env.UV_THREADPOOL_SIZE ??= "16";
require("./load-bundle.cjs").loadBundle(process.argv.slice(2)).start(__filename);
