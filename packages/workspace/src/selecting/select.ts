// Gives the planner's selection what it reads: the invocation, the project's files, and an earlier state to compare with.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { perObject, type ResourceType, WhorlError } from "@whorl/core";
import { compareWithRecords, type History, selectNodes } from "@whorl/planner";
import type { Workspace } from "../workspace.ts";
import { differencesFromTarget } from "./other-target.ts";
import { savedHistory } from "./saved-state.ts";

export interface Selectable {
  readonly types: readonly ResourceType[];
  /** Taken only when `--resource-type` asks for them. */
  readonly optionalTypes?: readonly ResourceType[];
  /** Replaces `--select` and `--selector`. */
  readonly instead?: readonly string[];
}

/** Compares the project with the records of another target. An error is thrown only if a selector asks for the result. */
async function compareWithTarget(ws: Workspace, target: string): Promise<History["state"]> {
  const differences = await differencesFromTarget(ws, target);
  return (value) => {
    if (differences instanceof WhorlError) throw differences;
    return compareWithRecords(differences, value);
  };
}

/** Under `--defer-to` without `--state`, `state:` compares with that target. Selectors cannot wait, so that is done first. */
const historyOf = perObject(async (ws: Workspace): Promise<History> => {
  const { deferTo, state, select, exclude } = ws.invocation;
  const mayUseState = /\bstate\b/.test(JSON.stringify([select, exclude, ws.project.selectors]));
  if (deferTo === undefined || state !== undefined || !mayUseState) return savedHistory(ws);
  return { ...savedHistory(ws), state: await compareWithTarget(ws, deferTo) };
});

/** The unique ids that the invocation selects. Call it before opening the warehouse, which it may open to read. */
export async function select(ws: Workspace, { instead, ...types }: Selectable): Promise<Set<string>> {
  const { project, invocation, emit } = ws;
  return selectNodes({
    ...{ ...types, project, emit },
    options: instead ? { ...invocation, select: instead, selector: undefined, indirectSelection: "eager" } : invocation,
    history: await historyOf(ws),
    exists: (path) => existsSync(join(project.dir, path)),
  });
}
