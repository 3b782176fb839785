// `plan`: what `build` would do with the same options, and why. It writes nothing to the warehouse.
import type { Project } from "@whorl/core";
import { type Plan, plan as planRequest } from "@whorl/executor";
import { buildRequest } from "../running/build-request.ts";
import { checkWaivers, selectRunnable } from "../selecting/runnable.ts";
import { command } from "../workspace.ts";

/** A `verbose` plan also has each node's previous SQL, and the statements that would run. */
export const plan = command(async (ws, verbose: boolean): Promise<{ plan: Plan; project: Project }> => {
  checkWaivers(ws);
  const selected = await selectRunnable(ws);
  if (selected.size === 0) ws.warnNothingToDo();
  const planned = await planRequest(await buildRequest(ws, selected, true), { verbose });
  const at = { status: "no-op", startedAt: 0, finishedAt: 0, worker: 0 } as const;
  if (ws.call.options.manifest)
    ws.writeManifest(planned.nodes.map(({ node, action, sql }) => ({ ...at, node, action, compiled: sql })));
  return { plan: planned, project: ws.project };
});
