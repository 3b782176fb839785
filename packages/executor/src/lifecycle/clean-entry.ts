// The result of a node that its key and its record show to be unchanged.
import { isCheck, isScript, type Node, type ResultEntry, relationOf, UNCHANGED } from "@whorl/core";
import { isBuilt, type SurveyOptions } from "@whorl/survey";
import { deferredNote } from "../checks/subject.ts";
import { leftoversOf } from "../publish/work-tables.ts";
import type { Worker } from "../worker.ts";

/** Undefined for a node that has to be rendered, or has work tables to sweep up. */
export async function cleanEntry(worker: Worker, node: Node, options: SurveyOptions): Promise<ResultEntry | undefined> {
  if (!isCheck(node) && !isBuilt(node)) return isScript(node) ? undefined : { node, status: "no-op" };
  if (!isCheck(node) && leftoversOf(worker, relationOf(node)).length > 0) return undefined;
  const clean = await worker.survey.clean(node, options);
  if (!clean) return undefined;
  const { action, sql: compiled } = clean;
  if (!isCheck(node)) return { node, status: "success", code: UNCHANGED, message: "unchanged", action, compiled };
  const note = node.resource_type === "test" ? deferredNote(worker.request, node) : undefined;
  return { node, status: "pass", code: UNCHANGED, failures: 0, action, compiled, note };
}
