// Finds the files of a run's imports, and puts them under `imports/`.

import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { resolvePath, WhorlError } from "@whorl/core";
import type { Import } from "../config/imports.ts";
import { findDeployment } from "../store/projects.ts";
import { getRun, listRuns, type RecordedRun } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { ARCHIVE, unpackArchive } from "./archive.ts";
import { copyFolder } from "./copy.ts";

export interface Mount {
  readonly alias: string;
  readonly path: string;
  readonly zipped?: boolean;
  /** What it is, for the log. */
  readonly origin: string;
}

function bad(message: string, hint?: string): never {
  throw new WhorlError("BAD_IMPORT", message, { hint });
}

export async function findMounts(imports: readonly Import[], baseDir: string, store: Store): Promise<Mount[]> {
  const mounts: Mount[] = [];
  for (const wanted of imports) {
    const found = await (wanted.kind === "files"
      ? findFiles(wanted.source, baseDir, store)
      : findRun(wanted, baseDir, store));
    const alias = wanted.alias ?? found.alias.toLowerCase().replace(/[^\p{L}\p{N}-]/gu, "_");
    if (mounts.some((mount) => mount.alias.toLowerCase() === alias.toLowerCase())) {
      bad(`Two imports would both be imports/${alias}.`, "Give one another name, as SOURCE=ALIAS.");
    }
    mounts.push({ ...found, alias });
  }
  return mounts;
}

export function mount({ alias, path, zipped }: Mount, projectDir: string, home: string): void {
  const folder = join(projectDir, "imports", alias);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  if (zipped) unpackArchive(path, folder);
  else copyFolder(path, folder, (entry) => entry === home);
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** A default alias has only the last part of a name such as `database.schema.project`. */
function shortName(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1);
}

/** A leading `@` looks only among the deployed projects. */
async function findFiles(source: string, baseDir: string, store: Store): Promise<Mount> {
  const parts = source.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
  const local = resolvePath(baseDir, source);
  if (!source.startsWith("@") && isFolder(local)) {
    const names = parts.filter((part) => part !== "..");
    return { alias: names.slice(-2).join("_") || "files", path: local, origin: local };
  }
  const [name = "", ...inner] = parts;
  const deployment = await findDeployment(store, name.replace(/^@/, ""));
  if (!deployment) return bad(`The import '${source}' is neither a folder nor a deployed project.`);
  const path = join(store.projectFolder(deployment.name, deployment.live.number), ...inner);
  if (inner.includes("..") || !isFolder(path)) {
    bad(`The deployed project ${deployment.name} has no folder '${inner.join("/")}'.`);
  }
  return { alias: [shortName(deployment.name), ...inner.slice(-1)].join("_"), path, origin: source };
}

async function findRun({ kind, source }: Import, baseDir: string, store: Store): Promise<Mount> {
  const run =
    kind === "artifacts" || kind === "archive"
      ? await getRun(store, source)
      : await latestRun(kind, source, baseDir, store);
  const folder = store.runFolder(run.id);
  const name = shortName(run.name);
  const origin = `run ${run.id} of ${run.name}`;
  if (run.status === "running") bad(`Run ${run.id} has not ended, so it has no artifacts yet.`);
  if (!existsSync(join(folder, ARCHIVE))) bad(`Run ${run.id} left no artifacts.`);
  if (kind === "archive") return { alias: `${name}_dbt_artifacts`, path: join(folder, ARCHIVE), zipped: true, origin };
  if (kind === "artifacts") return { alias: `${name}_${run.id}`, path: folder, origin };
  return { alias: `${name}_target`, path: join(folder, "target"), origin };
}

/** A name means this folder's job, else a deployed project, else the one job or workspace that has it. */
async function latestRun(kind: Import["kind"], name: string, baseDir: string, store: Store): Promise<RecordedRun> {
  const all = (await listRuns(store, {})).filter(({ trigger }) => trigger !== "redirected");
  const named = all.filter((run) => run.name === (run.kind === "project" ? name.toLowerCase() : name));
  const meanings = [
    named.filter((run) => run.kind === "job" && run.scope === baseDir),
    named.filter((run) => run.kind === "project"),
    named.filter((run) => run.kind === "job"),
    named.filter((run) => run.scope === baseDir),
    named,
  ];
  const runs = meanings.find((meaning) => meaning.length > 0) ?? [];
  const scopes = [...new Set(runs.map((run) => run.scope))];
  if (scopes.length > 1) {
    bad(`'${name}' has run in several folders: ${scopes.join(", ")}.`, "Rename one, or import artifacts:RUN_ID.");
  }
  const status = kind === "last-success" ? "success" : kind === "last-failure" ? "error" : undefined;
  const found = runs.find((run) => run.hasManifest && (status ? run.status === status : run.status !== "running"));
  if (found) return found;
  const wanted = status ? { success: "successful run", error: "failed run" }[status] : "run";
  return bad(`'${name}' has no ${wanted} that left a manifest.`, "`whorl runs` lists the runs that are kept.");
}
