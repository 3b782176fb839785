// `run-operation`: calls one macro, or runs SQL, against the warehouse.
import { operate, operateInline } from "@whorl/executor";
import type { CommandResult } from "../call.ts";
import { requestFor } from "../request.ts";
import { type Operation, writeArtifacts } from "../running/stored-run.ts";
import { command, type Workspace } from "../workspace.ts";

export async function performOperation(ws: Workspace, operation: Operation): Promise<CommandResult> {
  const { macro, macroArgs } = operation;
  const inline = operation.sql === undefined ? undefined : ws.load().inlineNode(operation.sql, "--sql");
  const request = await requestFor(ws, new Set());
  const result = await (inline ? operateInline(request, inline) : operate(request, macro ?? "", macroArgs));
  for (const sql of result.executed ?? [])
    ws.emit({ kind: "log", level: "debug", text: `On ${result.node.unique_id}: ${sql}` });
  writeArtifacts(ws, [result], operation);
  return { kind: "run-operation", macro, results: [result] };
}

export const runOperation = command(performOperation);
