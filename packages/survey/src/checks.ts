// Whether an audit or a unit test has already passed on exactly this SQL and these rows.
import {
  type AuditNode,
  canonicalJson,
  type Node,
  type Rendered,
  type UnitTestNode,
  type Verdict,
  WhorlError,
} from "@whorl/core";
import { configParts, type Footprint, hashEntries } from "@whorl/planner";
import type { FingerprintRow } from "@whorl/state";
import { vouched } from "./define.ts";
import { readSql } from "./reading.ts";
import type { Asker, Survey } from "./survey.ts";

/** A check's row in the fingerprint table has this before its unique id, where a relation's has its name. */
const CHECK_PREFIX = "check:";

export interface SurveyedCheck<N extends Node = AuditNode | UnitTestNode> {
  readonly node: N;
  readonly rendered: Rendered | undefined;
  readonly definition: string;
  /** A hash of all that it reads; empty when some of that is unknown. */
  readonly version: string;
  readonly awaited: readonly string[];
  readonly verdict: Verdict;
}

export function checkRow(survey: Survey, node: Node): FingerprintRow | undefined {
  return survey.state.row(survey.relationIndex.home, CHECK_PREFIX + node.unique_id);
}

async function judge<N extends Node>(
  survey: Survey,
  node: N,
  asker: Asker,
  content: { rendered: Rendered | undefined; parts: Record<string, string>; footprints: readonly Footprint[] },
): Promise<SurveyedCheck<N>> {
  const { hash, invocation } = survey.context;
  const { rendered, parts, footprints } = content;
  const definition = hashEntries(parts, hash);
  const { versions, unknowns, awaited } = await survey.versions.gather(asker, footprints, rendered?.reads.nodes ?? []);
  const known = rendered !== undefined && unknowns.length + awaited.length === 0;
  const version = known ? hashEntries({ ...versions, "": survey.settings }, hash) : "";
  const row = checkRow(survey, node);
  const verdict = (action: Verdict["action"], reason: string): SurveyedCheck<N> => {
    return {
      node,
      rendered,
      definition,
      version,
      awaited,
      verdict: { action, reasons: [reason], fingerprint: definition },
    };
  };

  if (invocation.command === "test") return verdict("build", "asked for");
  if (invocation.force || invocation.fullRefresh)
    return verdict("build", invocation.force ? "--force" : "--full-refresh");
  if (node.resource_type === "test" && survey.context.renderer.customMaterialization(node))
    return verdict("build", "uses a custom materialization, whose effect whorl cannot see");
  if (!row) return verdict("build", "never run");
  if (row.definition !== definition) return verdict("build", "it changed");
  if (unknowns[0]) return verdict("build", unknowns[0].cause);
  if (row.dataVersion === "" || !rendered) return verdict("build", "has not passed");
  if (awaited.length > 0)
    return verdict("maybe", `runs if ${awaited.map(survey.relationIndex.label).join(" or ")} changes`);
  return row.dataVersion === version ? verdict("skip", "unchanged") : verdict("build", "its rows changed");
}

export async function surveyAudit(
  survey: Survey,
  node: AuditNode,
  asker: Asker,
): Promise<SurveyedCheck<AuditNode> & { readonly rendered: Rendered }> {
  const { context } = survey;
  if (node.whorl.fault) throw new WhorlError("CANNOT_RUN", node.whorl.fault, { place: node.whorl });
  const rendered = await context.renderer.render(node, {
    warehouse: asker.warehouse,
    overrides: asker.overrides,
    empty: context.invocation.empty,
  });
  const { hash, footprint } = readSql(context, rendered.sql);
  const parts = configParts(node, context.hash);
  parts.sql = hash;
  if (rendered.header) parts.header = readSql(context, rendered.header).hash;
  return { ...(await judge(survey, node, asker, { rendered, parts, footprints: [footprint] })), rendered };
}

/** Its definition is its fixtures and its model's SQL under its overrides. The inputs' versions stand for their column types. */
export async function surveyUnitTest(
  survey: Survey,
  node: UnitTestNode,
  asker: Asker,
): Promise<SurveyedCheck<UnitTestNode>> {
  const { context } = survey;
  const model = context.project.nodes.get(node.depends_on.nodes[0] ?? "");
  const parts: Record<string, string> = { fixtures: canonicalJson([node.given, node.expect, node.overrides]) };
  if (model?.resource_type !== "model")
    return judge(survey, node, asker, { rendered: undefined, parts, footprints: [] });

  const incremental = node.overrides?.macros.is_incremental === true;
  const options = { warehouse: asker.warehouse, unitTest: node, incremental, silent: true };
  // Without its fixtures the model may not render. The test then runs, and gives any real error.
  const rendered = await context.renderer.render(model, options).catch((error: unknown) => {
    if (error instanceof WhorlError) return undefined;
    throw error;
  });
  const footprints = [...node.given, node.expect].flatMap(({ rows }) =>
    typeof rows === "string" ? [readSql(context, rows).footprint] : [],
  );
  if (rendered) {
    const { hash, footprint } = readSql(context, rendered.sql);
    parts.sql = hash;
    footprints.push(vouched(context, model, footprint, rendered.reads.nodes, rendered.pieces));
  }
  // A template that queries sees the fixtures when the test runs, so this render does not stand for that one.
  const stable = rendered?.reads.queried
    ? { ...rendered.reads.macros, ...rendered.reads.vars, ...rendered.reads.env, code: model.raw_code }
    : {};
  return judge(
    survey,
    node,
    { ...asker, self: model.unique_id },
    { rendered, parts: { ...stable, ...parts }, footprints },
  );
}

/** The row that remembers a check's outcome, unless the latest one says the same. Only a pass keeps its version. */
export function outcomeRow(survey: Survey, check: SurveyedCheck<Node>, passed: boolean): FingerprintRow | undefined {
  const { node, definition } = check;
  const dataVersion = passed ? check.version : "";
  const latest = checkRow(survey, node);
  if (latest?.definition === definition && latest.dataVersion === dataVersion) return undefined;
  const content = { node: node.unique_id, definition, dataVersion, body: "{}" };
  return survey.state.nextRow(survey.relationIndex.home, CHECK_PREFIX + node.unique_id, content);
}
