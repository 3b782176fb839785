// `run-operation`: calls one macro against the warehouse. `macroArgs` is YAML text.
import { operate } from "@whorl/executor";
import type { CommandResult } from "../call.ts";
import { requestFor } from "../request.ts";
import { writeArtifacts } from "../running/stored-run.ts";
import { command, type Workspace } from "../workspace.ts";

export async function runMacro(ws: Workspace, macro: string, macroArgs: string | undefined): Promise<CommandResult> {
  const result = await operate(await requestFor(ws, new Set()), macro, macroArgs);
  for (const sql of result.executed ?? [])
    ws.emit({ kind: "log", level: "debug", text: `On ${result.node.unique_id}: ${sql}` });
  writeArtifacts(ws, [result], { macro, macroArgs });
  return { kind: "run-operation", macro, results: [result] };
}

export const runOperation = command(runMacro);
