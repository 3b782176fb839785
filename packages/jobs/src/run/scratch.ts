// A run's own copy of its project: makes it, runs steps in it, and returns what they wrote.

import { copyFileSync, existsSync, rmSync } from "node:fs";
import { join, parse, relative } from "node:path";
import { createMask, type Environment, isSecretName, type Mask, resolvePath } from "@whorl/core";
import type { StepCommand } from "../config/command.ts";
import { type ProjectFolders, readProjectFolders } from "../config/project-folders.ts";
import { keptFiles } from "../store/kept-files.ts";
import { withLock } from "../store/lock.ts";
import { type RecordedRun, stepFile, updateRun } from "../store/runs.ts";
import { RESULT_FILES } from "../store/step-results.ts";
import { packArchive } from "./archive.ts";
import { type ChildOptions, runChild } from "./child.ts";
import { clone } from "./clone.ts";
import { copyProject, linkLibraries } from "./copy.ts";
import { completeSettings, keepDestination } from "./keep-settings.ts";
import { findMounts, mount } from "./mounts.ts";
import { keepOutput, outputPaths, type StepOutput, watchOutputs, writeBack, writeBackPackages } from "./outputs.ts";
import type { RunPlan, Services } from "./plan.ts";
import { restoreArtifacts } from "./resume.ts";
import { readVariables, withQueried } from "./variables.ts";
import { linkKeptFiles, type OwnPaths, type RunFolders, watchFiles } from "./watch-files.ts";

export type Log = ChildOptions["onLine"];

/** Output is masked a line at a time, so each line of a long secret, such as a key, is masked too. */
function lineMask(env: Environment): Mask {
  const secrets = Object.keys(env).filter((name) => isSecretName(name, env));
  const lines = secrets.flatMap((name) => env[name]?.split(/\r?\n/) ?? []);
  return createMask(
    env,
    lines.filter((line) => line.length >= 8),
  );
}

export class ScratchCopy {
  /** Learns env.yml's secrets as soon as they are read. */
  mask: Mask;
  private readonly plan: RunPlan;
  private readonly run: RecordedRun;
  private readonly services: Services;
  private readonly signal: AbortSignal;
  /** The copy, or the clone. */
  private readonly top: string;
  /** The project's folder in it. */
  private readonly dir: string;
  private readonly places: RunFolders;
  private readonly outputs: StepOutput[] = [];
  private env: Environment;
  /** The name of the one that was chosen from env.yml. */
  private environment: string | undefined;
  private installed = false;

  constructor(plan: RunPlan, run: RecordedRun, services: Services, signal: AbortSignal) {
    this.plan = plan;
    this.run = run;
    this.services = services;
    this.signal = signal;
    const { source, dataDir } = plan;
    const isClone = source.kind === "repository";
    const folder = isClone ? dataDir : source.origin;
    this.top = join(services.store.copyRoot(run.token), relative(parse(folder).root, folder));
    this.dir = join(this.top, isClone ? source.root : "");
    this.places = { copy: this.dir, folder, dataDir, isClone };
    this.env = services.host.env;
    this.mask = lineMask(this.env);
  }

  /** Fetches the project, mounts the imports and settles the variables. */
  async prepare(log: Log): Promise<void> {
    const { plan, dir, signal, services } = this;
    const { store } = services;
    // An earlier try may have left a part.
    rmSync(store.copyRoot(this.run.token), { recursive: true, force: true });
    await updateRun(store, this.run.id, { revision: await this.fetch(log) });
    this.layout();
    linkLibraries(this.places.folder, dir);
    linkKeptFiles(store, this.places);
    const variables = readVariables(plan, dir, services.host);
    this.mask = lineMask(variables.env);
    this.environment = variables.name;
    await updateRun(store, this.run.id, { environment: variables.name ?? null });
    if (variables.name) log(`Environment: ${variables.name}`, "stdout");
    for (const found of await findMounts(plan.imports, plan.baseDir, store)) {
      mount(found, dir, store.home);
      log(`imports/${found.alias}: ${found.origin}`, "stdout");
    }
    this.env = await withQueried(variables, { ...plan.connection, projectDir: dir, signal }, services);
    completeSettings(plan, this.run, { dir, env: this.env, queried: [...variables.queries.keys()] }, services);
    if (plan.resumes) restoreArtifacts(store, this.run, plan.resumes, this.targetFolder());
    watchFiles(store, this.run, this.places, this.ownPaths());
  }

  keepDestination(): void {
    const { dir, env, environment } = this;
    keepDestination(this.plan, this.run, { dir, env, environment }, this.services);
  }

  /** Runs the step in a child process, keeps what it wrote, and gives its exit code. */
  async execute(command: StepCommand, position: number, onLine: Log): Promise<number> {
    const { dir, env, signal } = this;
    const { host, store } = this.services;
    const written = watchOutputs(command, dir, this.layout(), env);
    const code = await runChild({
      words: [...host.self, ...command],
      cwd: dir,
      env,
      signal,
      stopsWithParent: true,
      onLine,
    });
    this.installed ||= command[0] === "deps" && code === 0;
    for (const output of written()) {
      this.outputs.push(output);
      keepOutput(output, store.runFolder(this.run.id));
      // The next step replaces these files in the run's target folder.
      for (const name of RESULT_FILES.filter((each) => output.kind === "target" && output.files.includes(each))) {
        copyFileSync(join(output.folder, name), stepFile(store, this.run.id, position, name));
      }
    }
    return code;
  }

  async finish(): Promise<void> {
    const { store } = this.services;
    const { source, writeback } = this.plan;
    const kept = store.runFolder(this.run.id);
    if (this.outputs.length === 0) return;
    packArchive(kept);
    await updateRun(store, this.run.id, { hasManifest: Number(existsSync(join(kept, "target", "manifest.json"))) });
    if (!writeback || source.kind === "repository") return;
    await withLock(store.lockFile("folder", source.dir), () => {
      writeBack(this.outputs, this.dir, source.dir);
      if (this.installed) writeBackPackages(this.layout(), this.dir, source.dir);
    });
  }

  private layout(): ProjectFolders {
    return readProjectFolders(this.dir, this.env);
  }

  /** That of the last step, which every listed step shares unless it names its own. */
  private targetFolder(): string {
    const command = this.plan.steps.at(-1)?.command ?? ["run"];
    return resolvePath(this.dir, outputPaths(command, this.layout(), this.env).target);
  }

  private ownPaths(): OwnPaths {
    const layout = this.layout();
    const outputs = this.plan.steps.flatMap(({ command }) => Object.values(outputPaths(command, layout, this.env)));
    const packages = [layout.packages, "package-lock.yml", "packages.yml", "dependencies.yml"];
    const inCopy = (path: string): string => resolvePath(this.dir, path);
    return { outputs: [layout.target, layout.logs, ...outputs].map(inCopy), packages: packages.map(inCopy) };
  }

  /** Gives the commit or deployed version, if there is one. */
  private async fetch(onLine: Log): Promise<string | null> {
    const { source } = this.plan;
    const { host, store } = this.services;
    const cwd = this.top;
    if (source.kind === "repository") return clone(source, { cwd, env: host.env, signal: this.signal, onLine });
    // `target/` comes too, for `retry`, `--state target` and the cache; but not its SQL, so that the run writes its own.
    const { logs, target } = readProjectFolders(source.dir, host.env);
    const omit = [
      logs,
      join(target, "compiled"),
      join(target, "run"),
      store.home,
      ...keptFiles(store, source.origin).keys(),
    ];
    await withLock(store.lockFile("folder", source.dir), () => copyProject(source.dir, cwd, omit));
    return source.version ? `v${source.version}` : null;
  }
}
