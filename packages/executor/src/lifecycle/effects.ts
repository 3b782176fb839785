// What a build says has happened to the rows that a warehouse had.
import { type DataEffect, type NodeResult, ViewInTheWay } from "@whorl/core";
import type { Written } from "@whorl/materialize";
import { orphansOf } from "@whorl/survey";
import type { Worker } from "../worker.ts";
import type { NodeBuild } from "./node-build.ts";

/** Old rows are named by the build that finds them, and after that only by a plan. */
export function publishedEffects({ surveyed, columnEffects }: NodeBuild, written: Written | undefined): DataEffect[] {
  const namesOldRows = surveyed.logic?.isNews && !written?.replacedAll;
  const ofRows = surveyed.effects?.filter(({ kind }) => kind !== "keeps_old_rows" || namesOldRows) ?? [];
  return [...ofRows, ...columnEffects.values()];
}

/** A node that fails has changed nothing, unless it has published some of its batches. */
export function failedEffects(build: NodeBuild | undefined, error: unknown): DataEffect[] {
  const hasPublished = Boolean(build?.entry(false).batches?.successful.length);
  const blocker = error instanceof ViewInTheWay ? error.effect : undefined;
  return [...(build && hasPublished ? publishedEffects(build, undefined) : []), ...(blocker ? [blocker] : [])];
}

/** After a build of the whole project, or of a new node, which may be a renamed one. Only the second counts their rows. */
export async function nameOrphans({ request, survey, session }: Worker, results: readonly NodeResult[]): Promise<void> {
  const { command, select, selector, isRetry } = request.invocation;
  const isWhole = (command === "build" || command === "run") && select.length === 0 && !selector && !isRetry;
  const hasNew = results.some(({ action }) => action?.reasons[0]?.kind === "new");
  if (!isWhole && !hasNew) return;
  for (const orphan of await orphansOf(survey, hasNew ? session : undefined))
    request.emit({ kind: "notice", about: "orphan", ...orphan });
}
