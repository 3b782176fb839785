// A hash of a script and of the project's files that it imports, however indirectly.
import { readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Hash } from "@whorl/core";
import { dataFile } from "../files/data-file.ts";
import { isPython } from "./child.ts";

const RELATIVE_PATH = /\b(?:from|import|require)\s*\(?\s*["'`](\.\.?(?:\/[^"'`\n]*)?)["'`]/g;
const ENDINGS = ["", ".ts", ".mts", ".cts", ".js", ".mjs", ".cjs", ".json", "/index.ts", "/index.js"];
const PYTHON_IMPORT = /(?:^\uFEFF?|[;:])[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import\b[ \t]*(\([^)]*\)|[^\n#;]*)/gm;

function nodeImports(file: string, text: string): string[] {
  return [...text.matchAll(RELATIVE_PATH)].flatMap(([, written = ""]) => {
    const path = resolve(dirname(file), written);
    return [...ENDINGS.map((ending) => path + ending), path.replace(/\.([cm]?)js$/, ".$1ts")];
  });
}

/** `roots` are the folders in which Python looks for a module. */
function pythonImports(file: string, text: string, roots: readonly string[]): string[] {
  return [...text.replaceAll("\\\n", " ").matchAll(PYTHON_IMPORT)].flatMap(([, dots = "", parent = "", names = ""]) => {
    const bases = dots ? [resolve(file, ...[...dots].map(() => ".."))] : roots;
    return (names.match(/[\w.*]+/g) ?? []).flatMap((name) => {
      const parts = `${parent}.${name}`.split(".").filter(Boolean);
      const modules = bases.flatMap((base) => parts.map((_, at) => join(base, ...parts.slice(0, at + 1))));
      return modules.flatMap((module) => [`${module}.py`, join(module, "__init__.py")]);
    });
  });
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export interface ScriptFiles {
  /** Of the script, and then of each file that it imports. */
  readonly texts: readonly string[];
  /** The script, and every path that one of the imports could mean, whether or not there is such a file. */
  readonly candidates: readonly string[];
}

export function scriptFiles(script: string, roots: readonly string[] = [dirname(script)]): ScriptFiles {
  const [files, candidates] = [new Set([script]), [script]];
  const texts: string[] = [];
  for (const file of files) {
    const text = readFileSync(file, "utf8").replaceAll("\r\n", "\n");
    texts.push(text);
    const imports = isPython(script) ? pythonImports(file, text, roots) : nodeImports(file, text);
    candidates.push(...imports);
    for (const imported of imports.filter(isFile)) files.add(imported);
  }
  return { texts, candidates };
}

export function scriptVersion(projectDir: string, script: string, hash: Hash, roots?: readonly string[]): string {
  const { texts } = scriptFiles(dataFile(projectDir, script).path, roots);
  return hash(texts.map((text) => hash(text)).join());
}
