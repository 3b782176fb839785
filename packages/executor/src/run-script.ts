// Runs a task, or an asset unless its file is up to date.
import { canonicalJson, type ResultEntry, resolvePath, type ScriptNode, UNCHANGED } from "@whorl/core";
import { launchOf, makingFile, outputVersion, runTask, scriptVersion, sharedContext } from "@whorl/loaders";
import { type Survey, type SurveyedScript, type SurveyOptions, surveyScript } from "@whorl/survey";
import { failedEntry } from "./failure.ts";
import type { Request } from "./request.ts";
import type { RunResults } from "./run-results.ts";
import type { Worker } from "./worker.ts";

function outputOf({ project, cache }: Request, { output }: ScriptNode): string | undefined {
  return output === null ? undefined : outputVersion(project.dir, output, cache);
}

/** Hashes the script and its output, which the survey cannot reach, and has it surveyed. */
export async function surveyScriptFiles(
  request: Request,
  survey: Survey,
  node: ScriptNode,
  surveyOptions: SurveyOptions,
): Promise<SurveyedScript> {
  const { project, hash } = request;
  const definition = canonicalJson([scriptVersion(project.dir, node.script, hash), await sharedContext(request, node)]);
  return surveyScript(survey, node, surveyOptions, { definition, output: outputOf(request, node) });
}

/** Gives the queries that it sent. */
async function run(worker: Worker, { node, inputs }: SurveyedScript): Promise<string[]> {
  const { request, watcher } = worker;
  const queries: string[] = [];
  const port = watcher.portFor(node);
  const context = { ...(await sharedContext(request, node)), inputs };
  const start = (output: string | null): Promise<void> =>
    runTask(launchOf(request, node, node.script, { ...context, output }), (sql) => {
      queries.push(sql);
      return port.query(sql);
    });
  await (node.output === null ? start(null) : makingFile(resolvePath(request.project.dir, node.output), node, start));
  await worker.commit();
  // It may have written files that models read.
  worker.survey.versions.forget([]);
  return queries;
}

export async function runScript(worker: Worker, results: RunResults, node: ScriptNode): Promise<ResultEntry> {
  const { request, survey } = worker;
  const startedAt = Date.now();
  try {
    const surveyed = await surveyScriptFiles(request, survey, node, worker.surveyOptions(node));
    const { action } = surveyed;
    if (action.kind === "skip") return { node, status: "success", code: UNCHANGED, message: "unchanged", action };
    request.emit({ kind: "started", node });
    const executed = await run(worker, surveyed);
    if (node.resource_type === "asset") {
      const { version, unknown } = await surveyed.made(outputOf(request, node), executed);
      results.remember({ ...surveyed, version }, true);
      if (unknown) request.emit({ kind: "notice", about: "asset always made", name: node.name, unknown });
    }
    return { node, status: "success", code: "OK", message: "OK", action, startedAt, executed };
  } catch (error) {
    await worker.rollback();
    return { node, startedAt, ...(await failedEntry(request, node, "script", error)) };
  }
}
