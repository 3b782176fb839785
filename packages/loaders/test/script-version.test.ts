// A module that a script imports is part of its version, however the statement is laid out.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scriptFiles } from "../src/index.ts";

test.each([
  "\uFEFFimport helper",
  "import os; import helper",
  "try: from helper import STEP\nexcept ImportError: pass",
  "import os, \\\r\n  helper",
  "from helper \\\n  import STEP",
  "from helper import(STEP)",
])("the import in %j is followed", (code) => {
  const dir = mkdtempSync(join(tmpdir(), "whorl-imports-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFileSync(join(dir, "script.py"), code);
  writeFileSync(join(dir, "helper.py"), "STEP = 1");
  expect(scriptFiles(join(dir, "script.py")).texts).toContain("STEP = 1");
});
