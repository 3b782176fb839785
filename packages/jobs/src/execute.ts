// `whorl execute`: one command on a deployed project or on the working folder.

import { existsSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { resolvePath } from "@whorl/core";
import {
  type ConnectionFlags,
  connectionOf,
  connectionWords,
  readCommand,
  type StepCommand,
  withFlags,
} from "./config/command.ts";
import { readOverrides } from "./config/env-file.ts";
import { readImports } from "./config/imports.ts";
import { needsPackages, readProjectFolders } from "./config/project-folders.ts";
import { checkDbtVersion, checkHosts, refuse } from "./config/values.ts";
import { perform, preflight, type RunOutcome } from "./run/perform.ts";
import type { RunPlan, Services } from "./run/plan.ts";
import { type Defaults, type Deployment, findDeployment, getDeployment } from "./store/projects.ts";
import type { Store } from "./store/store.ts";

export interface Execution extends Defaults {
  /** A deployed project; without one, the working folder. */
  readonly name?: string;
  readonly projectRoot?: string;
  readonly ifExists?: boolean;
  /** Each is `KEY=VALUE`. */
  readonly envVars?: readonly string[];
  readonly imports?: readonly string[];
}

type Origin = Pick<RunPlan, "subject" | "dataDir"> & {
  readonly source: Extract<RunPlan["source"], { kind: "folder" }>;
  readonly defaults: Defaults;
};

/** Gives undefined if there is no such project and `ifExists` allows that. */
export async function execute(execution: Execution, services: Services): Promise<RunOutcome | undefined> {
  const origin = await findOrigin(execution, services);
  if (!origin) return undefined;
  const { defaults, ...place } = origin;
  const written = readCommand(execution.args ?? defaults.args ?? "run");
  await services.checkCommand(written);
  const command = withFlags(written, services.flags);
  await services.checkCommand(command);
  const installs = command[0] !== "deps" && needsPackages(place.source.dir, services.host.env);
  const dbtVersion = execution.dbtVersion ?? defaults.dbtVersion;
  const hosts = execution.externalAccess ?? defaults.externalAccess;
  const plan: RunPlan = {
    ...place,
    baseDir: realpathSync(services.host.cwd),
    fallbackDir: execution.name === undefined ? services.host.cwd : undefined,
    steps: [
      ...(installs ? [{ command: withFlags(depsCommand(connectionOf(written)), services.flags) }] : []),
      { command },
    ],
    connection: connectionOf(command),
    environment: execution.environment ?? defaults.environment,
    envVars: readOverrides(execution.envVars ?? [], services.host.env),
    imports: readImports(execution.imports ?? []),
    dbtVersion: dbtVersion === undefined ? undefined : checkDbtVersion(dbtVersion),
    allowedHosts: hosts && checkHosts(hosts),
    writeback: execution.writeback ?? defaults.writeback ?? true,
  };
  await preflight(plan, services);
  return perform(plan, "manual", services);
}

export function depsCommand({ vars }: ConnectionFlags): StepCommand {
  return ["deps", ...connectionWords({ vars })];
}

/** A deployed project reaches no host that is not listed. */
export function deployedOrigin({ name, live, defaults }: Deployment, store: Store): Origin {
  const dir = store.projectFolder(name, live.number);
  return {
    subject: { kind: "project", scope: "", name },
    source: { kind: "folder", dir, origin: live.sourceDir, project: name, version: live.number },
    dataDir: live.sourceDir,
    defaults: { externalAccess: [], ...defaults },
  };
}

async function findOrigin(
  { name, projectRoot, ifExists }: Execution,
  { host, store }: Services,
): Promise<Origin | undefined> {
  if (name !== undefined) {
    if (projectRoot !== undefined) {
      refuse("--project-root is for the working folder, not a deployed project.", "Deploy that folder itself.");
    }
    const deployment = await (ifExists ? findDeployment : getDeployment)(store, name);
    return deployment && deployedOrigin(deployment, store);
  }
  const folder = resolvePath(host.cwd, projectRoot ?? "");
  if (ifExists && !existsSync(join(folder, "dbt_project.yml"))) return undefined;
  const layout = readProjectFolders(folder, host.env);
  const dir = realpathSync(folder);
  return {
    subject: { kind: "workspace", scope: dir, name: layout.name ?? basename(dir) },
    source: { kind: "folder", dir, origin: dir },
    dataDir: dir,
    defaults: {},
  };
}
