// Gathers the facts of a task or an asset, and asks the planner whether it runs.
import { canonicalJson, isDataNode, isEphemeral, labelOf, nodesIn, type ScriptNode } from "@whorl/core";
import { type AssetVersion, assetVersion, decideScript, hashEntries, type ScriptFacts } from "@whorl/planner";
import type { SurveyedCheck } from "./checks.ts";
import type { InputVersions } from "./input-versions.ts";
import { readSql } from "./reading.ts";
import type { SurveyOptions, SurveyScope } from "./scope.ts";
import { withoutTrustedReads } from "./trusted-reads.ts";

export interface SurveyedScript extends SurveyedCheck<ScriptNode> {
  /** By name, what follows `from` to read each input. */
  readonly inputs: Readonly<Record<string, string>>;
  /** The version to record once it has made this file with these queries. */
  made(output: string | undefined, queries: readonly string[]): Promise<AssetVersion>;
}

async function inputsOf(
  { context }: SurveyScope,
  node: ScriptNode,
  { warehouse }: SurveyOptions,
): Promise<Record<string, string>> {
  const { project, renderer, engine } = context;
  const inputs: Record<string, string> = {};
  for (const parent of nodesIn(project, node.depends_on.nodes).filter(isDataNode)) {
    let sql = engine.dialect.name(renderer.resolve(parent));
    if (parent.resource_type === "model" && isEphemeral(parent)) {
      sql = `(${(await renderer.render(parent, { warehouse, silent: true })).sql}\n) as ${engine.dialect.quote(parent.name)}`;
    }
    if (parent.resource_type === "source") inputs[labelOf(parent)] = parent.whorl.location ?? sql;
    else inputs[parent.name] = sql;
  }
  return inputs;
}

/** `files.definition` is a hash of the script, and of what it is handed. */
export async function surveyScript(
  survey: SurveyScope,
  node: ScriptNode,
  options: SurveyOptions,
  files: Pick<ScriptFacts, "definition" | "output">,
): Promise<SurveyedScript> {
  const { context, relationIndex } = survey;
  const { hash, invocation } = context;
  const inputs = await inputsOf(survey, node, options);
  const gather = (queries: readonly string[]): Promise<InputVersions> => {
    const refs = node.depends_on.nodes;
    const footprints = queries.map((sql) => withoutTrustedReads(context, node, readSql(context, sql).footprint, refs));
    return survey.versions.gather(options, footprints, refs);
  };
  const { epoch } = survey.versions;
  const read = await gather(Object.values(inputs).map((sql) => `select * from ${sql}`));
  const definition = hash(canonicalJson([files.definition, inputs, node.output, survey.settingsHash]));
  const facts: ScriptFacts = {
    ...{ node, invocation, definition, output: files.output, label: relationIndex.label },
    inputs: read,
    inputsHash: hashEntries(read.versions, hash),
    last: survey.state.lastRun(relationIndex.home, node),
  };
  const made: SurveyedScript["made"] = async (output, queries) =>
    assetVersion({ ...facts, output }, await gather(queries));
  return { node, definition, version: "", action: decideScript(facts), inputs, made, read: { ...read, epoch } };
}
