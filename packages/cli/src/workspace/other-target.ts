// The project as another target has it, and how it differs from that target's fingerprints.
import { WhorlError } from "@whorl/core";
import { compareWithRecords, type History } from "@whorl/planner";
import { type LoadedProject, loadProject } from "@whorl/project";
import { badUsage } from "../flags/args.ts";
import { openWarehouse } from "./warehouse.ts";
import type { Workspace } from "./workspace.ts";

/** It needs none of that target's secrets, and its warnings have been given for this one. */
export function loadOtherTarget({ invocation, project, context, hash }: Workspace, target: string): LoadedProject {
  if (target === project.target.name) {
    throw badUsage(
      `'${target}' is the active target, so it cannot be deferred to, compared with or cloned.`,
      "Name another one, or change --target.",
    );
  }
  return loadProject({ ...invocation, target }, { env: context.host.env, hash, emit: () => {}, withoutSecrets: true });
}

function maySelectByState({ invocation: { select, exclude }, project }: Workspace): boolean {
  return /\bstate\b/.test(JSON.stringify([select, exclude, project.selectors]));
}

/**
 * The `state:` selector under `--defer-to` without `--state`. Selection is synchronous, so the comparison is made ahead,
 * on a read-only engine of its own; what goes wrong is thrown only if a selector does ask for it.
 */
export async function stateOfOtherTarget(ws: Workspace): Promise<History["state"] | undefined> {
  const { invocation, project, context, hash, origin } = ws;
  if (invocation.deferTo === undefined || invocation.state !== undefined || !maySelectByState(ws)) return undefined;
  const other = ws.otherTarget(invocation.deferTo);
  const { env, signal } = context.host;
  const emit = (): void => {};
  const { differencesFromRecords } = await import("@whorl/executor");
  const options = { profile: ws.loaded.profile, projectDir: project.dir, lockTimeout: invocation.lockTimeout };
  const engine = await openWarehouse(project.target.type, context.host, {
    ...options,
    readOnly: true,
    hash,
    emit: ws.emit,
    signal,
  });
  try {
    const plain = { ...invocation, fullRefresh: false, empty: false };
    const renderer = other.createRenderer({
      ...origin,
      invocation: plain,
      deferred: new Map(),
      selected: other.project.nodes.keys(),
      emit,
    });
    const request = {
      ...origin,
      ...other,
      invocation: plain,
      selected: new Set<string>(),
      engine,
      renderer,
      hash,
      emit,
      env,
      self: ws.context.host.self,
      signal,
      abort: ws.site.abort,
    };
    const differences = await differencesFromRecords(request);
    return (value) => compareWithRecords(differences, value);
  } catch (error) {
    if (!(error instanceof WhorlError)) throw error;
    return () => {
      throw error;
    };
  } finally {
    await engine.close();
  }
}
