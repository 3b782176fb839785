// A project in a temporary folder, loaded without the CLI.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describeError, loadHash, type ProjectOptions, placeText, type Warning, WhorlError } from "@whorl/core";
import { onTestFinished } from "vitest";
import { loadProject } from "../src/index.ts";

/** Path to text. An object is written as JSON, which is YAML too; null deletes the file. */
export type Files = Record<string, string | Uint8Array | object | null>;
export type Options = Partial<ProjectOptions> & { env?: Record<string, string> };

export const HEAD = "name: shop\nprofile: shop\n";
const PROFILES = `shop:
  target: dev
  outputs:
    dev: {type: duckdb, path: wh.duckdb}
    prod: {type: duckdb, path: wh.duckdb, schema: prod}
`;
const hash = await loadHash();

export function folder(files: Files = {}) {
  const dir = mkdtempSync(join(tmpdir(), "whorl-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));

  function write(changes: Files) {
    for (const [path, content] of Object.entries(changes)) {
      const file = join(dir, path);
      mkdirSync(dirname(file), { recursive: true });
      if (content === null) rmSync(file, { recursive: true, force: true });
      else
        writeFileSync(
          file,
          typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
        );
    }
  }
  write({ "dbt_project.yml": HEAD, "profiles.yml": PROFILES, ...files });

  function load({ env = {}, ...options }: Options = {}) {
    const given: Warning[] = [];
    const emit = (event) => event.kind === "warning" && given.push(event);
    const loaded = loadProject({ command: "parse", projectDir: dir, cache: true, ...options }, { env, hash, emit });
    loaded.cache.save();
    const nodes = [...loaded.project.nodes.values()];
    const warnings = given.map(({ place, text }) => (place ? `${placeText(place)}: ${text}` : text));
    return { ...loaded, given, warnings, named: Object.fromEntries(nodes.map((node) => [node.name, node])) };
  }

  /** Each error's place, cause and hint, sorted. */
  function errors(options: Options = {}): string[] {
    try {
      load(options);
      return [];
    } catch (error) {
      if (!(error instanceof WhorlError || error instanceof AggregateError)) throw error;
      return (error instanceof AggregateError ? error.errors : [error]).map(describeError).sort();
    }
  }

  return { dir, write, load, errors };
}
