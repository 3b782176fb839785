// Keeps what a job's run was given, as each part becomes known, so that a retry goes on in the same place with the same values.

import { createHash } from "node:crypto";
import { type Environment, isSecretName } from "@whorl/core";
import { connectionOf, onlyFlags, type StepCommand } from "../config/command.ts";
import { type RunSettings, readSettings, saveSettings } from "../store/run-settings.ts";
import type { RecordedRun } from "../store/runs.ts";
import { listedSteps, type RunPlan, type Services } from "./plan.ts";
import { chosenBy, holdsSecret, knownVariables, targetVariables } from "./variables.ts";

/** The typed flags that a retry takes from its run. How to print is for whoever retries. */
const LASTING_FLAGS = [
  ...["target", "profile", "profiles-dir", "target-path", "version-check"],
  ...["concurrency", "warn-error", "warn-error-options"],
];

/** A run's copy of the project, with the variables of its steps. */
interface FetchedProject {
  readonly dir: string;
  readonly env: Environment;
}

/** The words themselves are not kept, as `--vars` and `--args` may hold a secret. */
export function hashOfStep(command: StepCommand): string {
  return createHash("sha256").update(JSON.stringify(command)).digest("hex");
}

/** What is known before the run starts. */
export function settingsOf(plan: RunPlan, { host, flags }: Services): RunSettings {
  return {
    listed: listedSteps(plan).map(({ position, written }) => ({ position, hash: hashOfStep(written) })),
    ...chosenBy(plan.connection, knownVariables(plan, host)),
    flags: onlyFlags(flags, LASTING_FLAGS),
    lacksVars: "vars" in flags,
    variables: targetVariables(host.env),
    queried: {},
  };
}

/** Adds what is known only once the project is fetched: whether the typed vars hold a secret, and the values from SQL. */
export function completeSettings(
  { settings, connection, dataDir }: RunPlan,
  { id }: RecordedRun,
  { dir, env, queried }: FetchedProject & { readonly queried: readonly string[] },
  services: Services,
): void {
  if (!settings) return;
  const { vars } = services.flags;
  const request = { ...connection, projectDir: dir, dataDir, env };
  const keepsVars = typeof vars === "string" && !holdsSecret([vars], request, services);
  const values = queried.filter((name) => !isSecretName(name, env)).map((name) => [name, env[name]]);
  saveSettings(services.store, id, {
    ...settings,
    ...(keepsVars && { flags: { ...settings.flags, vars }, lacksVars: false }),
    queried: { ...settings.queried, ...Object.fromEntries(values) },
  });
}

/** Called as a listed step starts. Until then nothing is built, and an edit that chooses another target may be the fix. */
export function keepDestination(
  plan: RunPlan,
  { id }: RecordedRun,
  { dir, env, environment }: FetchedProject & { readonly environment: string | undefined },
  { store, targetOf }: Services,
): void {
  const settings = readSettings(store, id);
  if (!settings) return;
  const profiles = new Set(listedSteps(plan).map(({ command }) => connectionOf(command).profile));
  // The profile's default may hang on a variable that whoever retries does not have. One name cannot serve two profiles.
  const usual = targetOf?.({ ...plan.connection, target: undefined, projectDir: dir, env, pending: [] });
  const variables = targetVariables(usual && profiles.size === 1 ? { ...env, DBT_ENGINE_TARGET: usual } : env);
  saveSettings(store, id, {
    ...settings,
    target: plan.connection.target ?? usual ?? settings.target,
    destination: { environment: environment ?? "NO_ENV", variables },
  });
}
