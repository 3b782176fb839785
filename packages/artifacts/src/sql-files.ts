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
export function sqlPath(node: Node, { snapshotFolders }: ArtifactContext): string {
  const { package_name, original_file_path: file, path } = node;
  const shared =
    (snapshotFolders && node.resource_type === "snapshot") ||
    /\.ya?ml$/.test(file) ||
    posix.basename(path) !== posix.basename(file);
  // A model path may lie outside the project; its SQL must still land inside the folder.
  return `${package_name}/${shared ? `${file}/${pathInFile(node)}` : file}`.replaceAll("../", "");
}

const SECTION = "sql-files";
/** The entry that is part of every file's digest, so that a new value outdates them all. */
const GENERATION = "";

export function forgetSqlFiles(cache: Cache): void {
  cache.set(SECTION, GENERATION, crypto.randomUUID());
}

/** One version of dbt leaves a file where the other has a snapshot's folder. */
function clearOtherLayout(origin: ArtifactContext, snapshot: Node): void {
  for (const kind of ["compiled", "run"]) {
    const path = join(origin.dir, kind, sqlPath(snapshot, origin));
    if (statSync(dirname(path), { throwIfNoEntry: false })?.isFile()) rmSync(dirname(path));
    else if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) rmSync(path, { recursive: true });
  }
}

/** An unchanged node's file is written only if its text differs from what was last written. */
export function writeSqlFiles(origin: ArtifactContext, results: readonly NodeResult[], cache: Cache, hash: Hash): void {
  const { dir, dataMask } = origin;
  if (!existsSync(join(dir, "compiled"))) forgetSqlFiles(cache);
  const generation = cache.get<string>(SECTION, GENERATION);
  const folders = new Set<string>();
  const put = (kind: string, node: Node, text: string): void => {
    const path = join(dir, kind, sqlPath(node, origin));
    if (node.resource_type === "snapshot") clearOtherLayout(origin, node);
    if (!folders.has(dirname(path))) mkdirSync(dirname(path), { recursive: true });
    folders.add(dirname(path));
    writeFileSync(path, dataMask.text(text));
  };
  for (const { node, code, compiled, executed } of results) {
    if (executed?.length) put("run", node, executed.map((statement) => `${statement.trim()}\n;\n`).join("\n"));
    if (compiled === undefined) continue;
    const digest = hash(generation + sqlPath(node, origin) + compiled);
    if (code === UNCHANGED && cache.get(SECTION, node.unique_id) === digest) continue;
    // A full disk may leave half of the file, which must then be written again.
    if (cache.get(SECTION, node.unique_id) === digest) cache.set(SECTION, node.unique_id, "");
    put("compiled", node, compiled);
    cache.set(SECTION, node.unique_id, digest);
  }
}
