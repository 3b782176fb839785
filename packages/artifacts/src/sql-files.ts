// target/compiled and target/run: each node's SQL as rendered, and the statements that ran.
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { type Cache, type Hash, type Node, type NodeResult, UNCHANGED } from "@whorl/core";
import type { ArtifactContext } from "./metadata.ts";

const LONGEST_NAME = 200;

/** Where a node that shares its file lies, within the folder that has the file's name. */
function pathInFile(node: Node): string {
  const safe = (name: string): string => name.replace(/[\\/:*?"<>|]/g, "_").slice(-LONGEST_NAME);
  const { resource_type: type, path, name } = node;
  if (type === "unit_test") {
    const suffix = "version" in node && node.version !== null ? `_v${node.version}` : "";
    return posix.join(posix.dirname(node.original_file_path), safe(`${name}${suffix}.sql`));
  }
  if (type === "test") return safe(path);
  if (type === "snapshot") return safe(`${name}.sql`);
  return posix.join(posix.dirname(path), safe(path.endsWith(".sql") ? posix.basename(path) : `${name}.sql`));
}

/** As dbt lays them out: a node that may share its file with others gets a folder of that file's name. */
export function sqlPath(node: Node): string {
  const { package_name, original_file_path: file, path } = node;
  const shared =
    node.resource_type === "snapshot" || /\.ya?ml$/.test(file) || posix.basename(path) !== posix.basename(file);
  // A model path may lie outside the project; its SQL must still land inside the folder.
  return `${package_name}/${shared ? `${file}/${pathInFile(node)}` : file}`.replaceAll("../", "");
}

const SECTION = "sql-files";
/** The entry that is part of every file's digest, so that a new value outdates them all. */
const GENERATION = "";

export function forgetSqlFiles(cache: Cache): void {
  cache.set(SECTION, GENERATION, crypto.randomUUID());
}

/** dbt 1.11 leaves a file where a snapshot's folder belongs. */
function makeFolder(path: string): void {
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) rmSync(path);
  mkdirSync(path, { recursive: true });
}

/** An unchanged node's file is written only if its text differs from what was last written. */
export function writeSqlFiles(
  { dir, dataMask }: ArtifactContext,
  results: readonly NodeResult[],
  cache: Cache,
  hash: Hash,
): void {
  if (!existsSync(join(dir, "compiled"))) forgetSqlFiles(cache);
  const generation = cache.get<string>(SECTION, GENERATION);
  const folders = new Set<string>();
  const put = (kind: string, node: Node, text: string): void => {
    const path = join(dir, kind, sqlPath(node));
    if (!folders.has(dirname(path))) makeFolder(dirname(path));
    folders.add(dirname(path));
    writeFileSync(path, dataMask.text(text));
  };
  for (const { node, code, compiled, executed } of results) {
    if (executed?.length) put("run", node, executed.map((statement) => `${statement.trim()}\n;\n`).join("\n"));
    if (compiled === undefined) continue;
    const digest = hash(generation + node.original_file_path + compiled);
    if (code === UNCHANGED && cache.get(SECTION, node.unique_id) === digest) continue;
    put("compiled", node, compiled);
    cache.set(SECTION, node.unique_id, digest);
  }
}
