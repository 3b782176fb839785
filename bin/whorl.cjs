#!/usr/bin/env node
require("../dist/whorl.cjs").start(__filename);
