// Calls one macro against the warehouse, for `run-operation` and its retry.
import { hasFailed, placeText } from "@whorl/core";
import type { Workspace } from "../workspace/index.ts";
import { conclude } from "./run-nodes.ts";

export async function runMacro(ws: Workspace, macro: string, macroArgs: string | undefined): Promise<number> {
  const { printer } = ws.context;
  const { operate } = await import("@whorl/executor");
  const result = await operate(await ws.request(new Set()), macro, macroArgs);
  for (const statement of result.executed ?? []) printer.debug(`On ${result.node.unique_id}: ${statement}`);
  if (hasFailed(result)) {
    const { place, message = result.message, hint } = result.failure ?? {};
    printer.error(`${place ? `${placeText(place)}: ` : ""}${macro} failed: ${message}${hint ? `\n${hint}` : ""}`);
  }
  return conclude(ws, [result], { macro, macroArgs });
}
