// `run-operation`: calls one macro against the warehouse. `macroArgs` is YAML text.
import { operate } from "@whorl/executor";
import type { Call, CommandResult } from "../call.ts";
import { requestFor } from "../request.ts";
import { writeArtifacts } from "../running/stored-run.ts";
import { type Workspace, withWorkspace } from "../workspace.ts";

export async function runMacro(ws: Workspace, macro: string, macroArgs: string | undefined): Promise<CommandResult> {
  const result = await operate(await requestFor(ws, new Set()), macro, macroArgs);
  for (const sql of result.executed ?? [])
    ws.emit({ kind: "log", level: "debug", text: `On ${result.node.unique_id}: ${sql}` });
  writeArtifacts(ws, [result], { macro, macroArgs });
  return { kind: "run-operation", macro, results: [result] };
}

export function runOperation(call: Call, macro: string, macroArgs: string | undefined): Promise<CommandResult> {
  return withWorkspace(call, (ws) => runMacro(ws, macro, macroArgs));
}
