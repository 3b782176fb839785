// Whether an asset's file is what its script would make now. A task runs every time.
import { canonicalJson, isDataNode, isEphemeral, type ScriptNode, type Verdict } from "@whorl/core";
import { hashEntries } from "@whorl/planner";
import { checkRow, type SurveyedCheck } from "./checks.ts";
import { vouched } from "./define.ts";
import { readSql } from "./reading.ts";
import type { Asker, Survey } from "./survey.ts";
import type { Gathered } from "./versions.ts";

export interface ScriptFacts {
  /** A hash of the script, and of what it is handed. */
  readonly definition: string;
  /** A hash of the asset's file; undefined where there is none. */
  readonly output: string | undefined;
}

export interface SurveyedScript extends SurveyedCheck<ScriptNode> {
  /** By name, what follows `from` to read each input. */
  readonly inputs: Readonly<Record<string, string>>;
  /** What to remember once it has made this file with these queries, and why that is nothing, if so. */
  made(output: string | undefined, queries: readonly string[]): Promise<{ version: string; doubt?: string }>;
}

async function inputsOf({ context }: Survey, node: ScriptNode, { warehouse }: Asker): Promise<Record<string, string>> {
  const { project, renderer, engine } = context;
  const inputs: Record<string, string> = {};
  for (const parent of node.depends_on.nodes.flatMap((id) => project.nodes.get(id) ?? []).filter(isDataNode)) {
    let sql = engine.dialect.name(renderer.resolve(parent));
    if (parent.resource_type === "model" && isEphemeral(parent)) {
      sql = `(${(await renderer.render(parent, { warehouse, silent: true })).sql}\n) as ${engine.dialect.quote(parent.name)}`;
    }
    if (parent.resource_type === "source")
      inputs[`${parent.source_name}.${parent.name}`] = parent.whorl.location ?? sql;
    else inputs[parent.name] = sql;
  }
  return inputs;
}

export async function surveyScript(
  survey: Survey,
  node: ScriptNode,
  asker: Asker,
  facts: ScriptFacts,
): Promise<SurveyedScript> {
  const { context, relationIndex } = survey;
  const { hash, invocation } = context;
  context.readElsewhere?.();
  const inputs = await inputsOf(survey, node, asker);
  const gather = (queries: readonly string[]): Promise<Gathered> => {
    const refs = node.depends_on.nodes;
    const footprints = queries.map((sql) => vouched(context, node, readSql(context, sql).footprint, refs));
    return survey.versions.gather(asker, footprints, refs);
  };
  const { versions, unknowns, awaited } = await gather(Object.values(inputs).map((sql) => `select * from ${sql}`));
  const definition = hash(canonicalJson([facts.definition, inputs, node.output, survey.settings]));
  const read = hashEntries(versions, hash);
  const row = checkRow(survey, node);
  const [readBefore, madeBefore] = row?.dataVersion.split(" ") ?? [];

  const decide = (): [Verdict["action"], string] => {
    if (node.resource_type === "task") return ["build", "a task runs every time"];
    if (invocation.force || invocation.fullRefresh) return ["build", invocation.force ? "--force" : "--full-refresh"];
    if (node.config.skip_unchanged === false) return ["build", "skip_unchanged: false"];
    if (!row) return ["build", "new"];
    if (facts.output === undefined) return ["build", "its file is gone"];
    if (row.definition !== definition) return ["build", "its script or its vars changed"];
    if (unknowns[0]) return ["build", unknowns[0].cause];
    if (madeBefore === undefined) return ["build", "its last run cannot be vouched for"];
    if (madeBefore !== facts.output) return ["build", "something else has written its file"];
    if (awaited.length > 0) return ["maybe", `runs if ${awaited.map(relationIndex.label).join(" or ")} changes`];
    return readBefore === read ? ["skip", "unchanged"] : ["build", "its inputs changed"];
  };
  const [action, reason] = decide();
  const made: SurveyedScript["made"] = async (output, queries) => {
    if (unknowns.length + awaited.length > 0) return { version: "" };
    const asked = await gather(queries);
    const stranger = [...Object.keys(asked.versions), ...asked.awaited].find((key) => !(key in versions));
    const doubt = stranger
      ? `reads ${relationIndex.label(stranger)}, which is not in its depends_on`
      : asked.unknowns[0]?.cause;
    return { version: doubt ? "" : `${read} ${output}`, doubt };
  };
  const verdict = { action, reasons: [reason], fingerprint: definition };
  return { node, rendered: undefined, definition, version: "", awaited, verdict, inputs, made };
}
