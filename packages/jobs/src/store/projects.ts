// Deployed projects: named, versioned copies, each with its defaults.

import { realpathSync, rmSync } from "node:fs";
import { didYouMean, WhorlError } from "@whorl/core";
import type { Selectable } from "kysely";
import { connectionOf, readCommand } from "../config/command.ts";
import { readEnvFile, selectEnvironment } from "../config/env-file.ts";
import { readProjectFolders } from "../config/project-folders.ts";
import { checkDbtVersion, checkHosts, checkName, refuse } from "../config/values.ts";
import { copyProject } from "../run/copy.ts";
import type { Services } from "../run/plan.ts";
import { holdsSecret } from "../run/variables.ts";
import { keptFiles } from "./kept-files.ts";
import { withLock } from "./lock.ts";
import { listRuns, markCutOffRuns } from "./runs.ts";
import type { Store } from "./store.ts";
import type { Tables } from "./tables.ts";

/** What an execution uses unless it says otherwise. */
export interface Defaults {
  readonly args?: string;
  readonly environment?: string;
  readonly writeback?: boolean;
  readonly dbtVersion?: string;
  readonly externalAccess?: readonly string[];
}

export type DeployedVersion = Selectable<Tables["versions"]>;

export interface Deployment {
  readonly name: string;
  readonly defaults: Defaults;
  readonly live: DeployedVersion;
  /** Oldest first. */
  readonly versions: readonly DeployedVersion[];
}

export interface Alteration {
  readonly set: Defaults;
  readonly unset?: readonly (keyof Defaults)[];
  readonly liveVersion?: number;
}

export async function listDeployments(store: Store): Promise<Deployment[]> {
  const projects = await store.db.selectFrom("projects").selectAll().orderBy("name").execute();
  const all = await store.db.selectFrom("versions").selectAll().orderBy("number").execute();
  return projects.flatMap(({ name, liveVersion, defaults }) => {
    const versions = all.filter((version) => version.project === name);
    const live = versions.find((version) => version.number === liveVersion);
    return live ? [{ name, defaults: JSON.parse(defaults) as Defaults, live, versions }] : [];
  });
}

/** Names ignore case. */
export async function findDeployment(store: Store, name: string): Promise<Deployment | undefined> {
  return (await listDeployments(store)).find((deployment) => deployment.name === name.toLowerCase());
}

export async function getDeployment(store: Store, name: string): Promise<Deployment> {
  const deployment = await findDeployment(store, name);
  if (deployment) return deployment;
  const names = (await listDeployments(store)).map((known) => known.name);
  throw new WhorlError("UNKNOWN_PROJECT", `No project is deployed as '${name}'.`, {
    hint: didYouMean(name, names) ?? "`whorl project list` shows the deployed projects.",
  });
}

/** Adds a version and makes it live. Defaults that `set` leaves out stay as they were. */
export async function deploy(
  services: Services,
  givenName: string,
  folder: string,
  set: Defaults,
): Promise<Deployment> {
  const { store, host } = services;
  await checkDefaults(set, services);
  const name = checkName(givenName).toLowerCase();
  const layout = readProjectFolders(folder, host.env);
  const sourceDir = realpathSync(folder);
  refuseSecrets(set, sourceDir, sourceDir, services);
  return withLock(store.lockFile("project", name), async () => {
    const old = await findDeployment(store, name);
    const defaults = merged(old?.defaults ?? {}, { set }, sourceDir);
    const number = (old?.versions.at(-1)?.number ?? 0) + 1;
    const copy = store.projectFolder(name, number);
    rmSync(copy, { recursive: true, force: true });
    copyProject(sourceDir, copy, [layout.target, layout.logs, store.home, ...keptFiles(store, sourceDir).keys()]);
    await store.db.transaction().execute(async (db) => {
      const row = { name, liveVersion: number, defaults };
      await db
        .insertInto("projects")
        .values(row)
        .onConflict((conflict) => conflict.column("name").doUpdateSet(row))
        .execute();
      await db.insertInto("versions").values({ project: name, number, sourceDir, createdAt: Date.now() }).execute();
    });
    return getDeployment(store, name);
  });
}

export async function alter(services: Services, givenName: string, alteration: Alteration): Promise<Deployment> {
  const { store } = services;
  await checkDefaults(alteration.set, services);
  return withLock(store.lockFile("project", givenName.toLowerCase()), async () => {
    const { name, live, versions, defaults: old } = await getDeployment(store, givenName);
    const liveVersion = alteration.liveVersion ?? live.number;
    const version = versions.find(({ number }) => number === liveVersion);
    if (!version) {
      throw new WhorlError("UNKNOWN_VERSION", `${name} has no version ${liveVersion}; it has 1 to ${versions.length}.`);
    }
    refuseSecrets(alteration.set, store.projectFolder(name, liveVersion), version.sourceDir, services);
    const defaults = merged(old, alteration, store.projectFolder(name, liveVersion));
    await store.db.updateTable("projects").set({ liveVersion, defaults }).where("name", "=", name).execute();
    return getDeployment(store, name);
  });
}

/** Its runs stay in the history, and its data where it is. */
export function drop(store: Store, givenName: string): Promise<void> {
  return withLock(store.lockFile("project", givenName.toLowerCase()), async () => {
    const { name } = await getDeployment(store, givenName);
    await markCutOffRuns(store);
    const [running] = await listRuns(store, { kind: "project", name, status: "running" }, 1);
    if (running) {
      throw new WhorlError("ALREADY_RUNNING", `${name} is running.`, {
        hint: `Wait for it, or end it with \`whorl job cancel ${running.id}\`.`,
      });
    }
    await store.db.deleteFrom("projects").where("name", "=", name).execute();
    rmSync(store.projectFolder(name), { recursive: true, force: true });
  });
}

async function checkDefaults({ args, dbtVersion, externalAccess }: Defaults, services: Services): Promise<void> {
  if (dbtVersion !== undefined) checkDbtVersion(dbtVersion);
  checkHosts(externalAccess ?? []);
  if (args === undefined) return;
  await services.checkCommand(readCommand(args));
}

/** Default arguments are stored as they are, since every execution reads them back. So they may hold no secret. */
function refuseSecrets({ args }: Defaults, projectDir: string, dataDir: string, services: Services): void {
  if (args === undefined) return;
  const command = readCommand(args);
  const request = { ...connectionOf(command), projectDir, dataDir, env: services.host.env };
  if (holdsSecret([args, ...command], request, services)) {
    refuse(
      "The arguments hold a secret, so they cannot be stored.",
      "List it under 'secrets' in env.yml, or pass it to each run: whorl execute NAME --vars ….",
    );
  }
}

/** The new defaults as JSON, checked against the project in `folder`. */
function merged(old: Defaults, { set, unset = [] }: Alteration, folder: string): string {
  const kept = Object.entries(old).filter(([key]) => !unset.includes(key as keyof Defaults));
  const given = Object.entries(set).filter(([, value]) => value !== undefined);
  const defaults: Defaults = Object.fromEntries([...kept, ...given]);
  selectEnvironment(readEnvFile(folder), defaults.environment);
  return JSON.stringify(defaults);
}
