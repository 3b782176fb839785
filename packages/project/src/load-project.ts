// The ways into a project: all of it, its dbt_project.yml alone, or its profile.
import {
  createMask,
  type Emit,
  type Environment,
  type Node,
  type Project,
  type ProjectOptions,
  secretsInVars,
} from "@whorl/core";
import { cachedParse } from "./cache/cached-parse.ts";
import { openCache } from "./cache/file-cache.ts";
import type { ProjectMemory } from "./cache/memory.ts";
import type { CommandRun, Setup } from "./context/setup.ts";
import { type ProjectSources, readSources } from "./files/project-sources.ts";
import { furtherFaults } from "./further-faults.ts";
import { deprecationWarnings } from "./graph/deprecations.ts";
import type {
  LoadContext,
  LoadedProfile,
  LoadedProject,
  OpenedProject,
  ProjectCache,
  ProjectSummary,
} from "./loaded-project.ts";
import { inlineNode } from "./nodes/inline.ts";
import { startParse } from "./parse-context.ts";
import { parseProject } from "./parse-project.ts";
import { openSecrets, privateInputsOf } from "./privacy.ts";
import { Problems } from "./problems.ts";
import { createRenderer } from "./render/renderer.ts";
import { createYamlRenderer, type YamlRenderer } from "./render/yaml-renderer.ts";
import { readProjectFile, renderSummaryKeys, summaryOf } from "./settings/package-settings.ts";
import { loadProfile } from "./settings/profile.ts";
import { NO_CACHE, type ProjectSettings, readSettings, setupOf, startSession } from "./settings/project-settings.ts";
import { withoutKeysInUse } from "./warnings/keys.ts";

/** Reads the settings, and throws all of their errors at once. It writes nothing until `cache.save()`. */
export function readProjectSettings(options: ProjectOptions, context: LoadContext): OpenedProject {
  const session = startSession(options, context.env, context.hash, context.emit);
  const settings = soundSettings(session, context.withoutSecrets ?? false);
  const cache = cacheFor(session, settings, context.memory);
  const known = setupOf({ ...session, cache }, settings);
  return {
    ...settings.profile,
    summary: settings.summary,
    cache,
    load: () => load(known, cache, readSources(settings)),
  };
}

export function loadProject(options: ProjectOptions, context: LoadContext): LoadedProject {
  return readProjectSettings(options, context).load();
}

function load(known: Omit<Setup, "macros">, cache: ProjectCache, sources: ProjectSources): LoadedProject {
  const { summary, profile, root } = sources.settings;
  const { parsed, digest, digests } = cachedParse(known, sources, () => parseProject(known, sources));
  const project: Project = {
    name: root.name,
    dir: summary.dir,
    targetPath: summary.targetPath,
    logPath: summary.logPath,
    target: profile.target,
    flags: summary.flags,
    quoting: known.quoting,
    nodes: byId(parsed.nodes),
    disabled: parsed.disabled,
    macros: byId(parsed.macros),
    docs: parsed.docs,
    groups: parsed.groups,
    selectors: parsed.selectors,
    digest,
    digests,
    privateInputs: privateInputsOf(known, profile),
  };
  const warnings = withoutKeysInUse(parsed.warnings, parsed.macros, parsed.nodes);
  for (const warning of [...warnings, ...deprecationWarnings(parsed.nodes, known.startedAt)]) known.emit(warning);

  const setup: Setup = { ...known, macros: project.macros };
  return {
    project,
    profile: profile.profile,
    secrets: profile.secrets,
    isOpenSecret: openSecrets(known, project, sources),
    cache,
    cleanTargets: summary.cleanTargets,
    createRenderer: ({ deferred, selected, ...command }) =>
      createRenderer({ ...setup, ...command }, project, { deferred, selected: [...selected] }),
    inlineNode: (sql, flag) => inlineNode(startParse(setup, sources), project, sql, flag),
  };
}

function soundSettings(session: CommandRun, withoutSecrets: boolean): ProjectSettings {
  const problems = new Problems();
  const settings = problems.attempt(() => readSettings(session, withoutSecrets));
  if (!settings) for (const fault of furtherFaults(session)) problems.add(fault);
  problems.throwErrors();
  return settings as ProjectSettings;
}

function byId<T extends Pick<Node, "unique_id">>(items: readonly T[]): Map<string, T> {
  return new Map(items.map((item) => [item.unique_id, item]));
}

function cacheFor(
  { invocation, env }: CommandRun,
  { summary, profile, target }: ProjectSettings,
  memory?: ProjectMemory,
): ProjectCache {
  // A template can turn a secret into text that no search would find.
  if (!invocation.cache || secretsInVars(invocation.vars, env).length > 0) return { ...NO_CACHE, save: () => {} };
  // A password that is also the name of the database or the user is in every artifact already.
  const open = new Set(Object.values(target));
  const secrets = profile.secrets.filter((secret) => !open.has(secret));
  return openCache(summary.targetPath, createMask(env, secrets), memory);
}

/** `keys` are those of dbt_project.yml to render, for a command that needs fewer than the usual. */
export function readProjectSummary(
  options: ProjectOptions,
  env: Environment,
  keys?: readonly string[],
): ProjectSummary {
  const file = readProjectFile(options.projectDir);
  const renderer = createYamlRenderer(startSession(options, env), { fileVars: file.fileVars });
  return summaryOf({ ...file, entry: renderSummaryKeys(file.entry, renderer, keys) }, options, env);
}

/** For the Jinja in a list of packages, which `deps` reads before the project can be loaded. */
export function packagesRenderer(options: ProjectOptions, env: Environment, emit: Emit): YamlRenderer {
  const { fileVars } = readProjectFile(options.projectDir);
  return createYamlRenderer(startSession(options, env, undefined, emit), { fileVars, secrets: true });
}

export function readProfile(options: ProjectOptions, env: Environment): LoadedProfile {
  return loadProfile(startSession(options, env), readProjectFile(options.projectDir).entry);
}
