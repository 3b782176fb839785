// Gathers the facts of an audit or a unit test, and asks the planner whether it runs.
import {
  type Action,
  type AuditNode,
  canonicalJson,
  type Node,
  type Rendered,
  relationOf,
  storesFailures,
  type UnitTestNode,
  WhorlError,
} from "@whorl/core";
import { type CheckFacts, configParts, decideCheck, type Footprint, hashEntries } from "@whorl/planner";
import { renderIfPossible, withoutTrustedReads } from "./define.ts";
import { readSql } from "./reading.ts";
import type { SurveyOptions, SurveyScope } from "./scope.ts";

export interface SurveyedCheck<N extends Node = AuditNode | UnitTestNode> {
  readonly node: N;
  readonly rendered: Rendered | undefined;
  readonly definition: string;
  /** A hash of all that it reads; empty when some of that is unknown. */
  readonly version: string;
  readonly action: Action;
}

interface CheckContent {
  readonly rendered: Rendered | undefined;
  readonly parts: Readonly<Record<string, string>>;
  readonly footprints: readonly Footprint[];
}

async function factsOf(
  survey: SurveyScope,
  node: Node,
  options: SurveyOptions,
  content: CheckContent,
): Promise<CheckFacts> {
  const { hash, invocation } = survey.context;
  const { label, home } = survey.relationIndex;
  const { rendered, parts, footprints } = content;
  const inputs = await survey.versions.gather(options, footprints, rendered?.reads.nodes ?? []);
  const isRendered = rendered !== undefined;
  const isKnown = isRendered && inputs.unknowns.length + inputs.awaited.length === 0;
  const version = isKnown ? hashEntries({ ...inputs.versions, "": survey.settings }, hash) : "";
  const last = survey.state.lastRun(home, node);
  return { node, invocation, definition: hashEntries(parts, hash), version, inputs, isRendered, last, label };
}

async function hasFailuresTable(
  survey: SurveyScope,
  node: AuditNode,
  options: SurveyOptions,
): Promise<boolean | undefined> {
  if (!storesFailures(node, survey.context.invocation)) return undefined;
  await survey.state.load(options.session, [relationOf(node)]);
  return survey.state.entry(relationOf(node)) !== undefined;
}

export async function surveyAudit(
  survey: SurveyScope,
  node: AuditNode,
  options: SurveyOptions,
): Promise<SurveyedCheck<AuditNode> & { readonly rendered: Rendered }> {
  const { context } = survey;
  const { warehouse, overrides } = options;
  if (node.whorl.fault) throw new WhorlError("CANNOT_RUN", node.whorl.fault, { place: node.whorl });
  const rendered = await context.renderer.render(node, { warehouse, overrides, empty: context.invocation.empty });
  const { hash, footprint } = readSql(context, rendered.sql);
  const parts = configParts(node, context.hash);
  parts.sql = hash;
  if (rendered.header) parts.header = readSql(context, rendered.header).hash;
  const facts = await factsOf(survey, node, options, { rendered, parts, footprints: [footprint] });
  const action = decideCheck({
    ...facts,
    isCustom: context.renderer.customMaterialization(node) !== undefined,
    written: node.depends_on.nodes.find((id) => options.written?.has(id)),
    toBeWritten: node.depends_on.nodes.find((id) => options.toBeWritten?.has(id)),
    hasFailuresTable: await hasFailuresTable(survey, node, options),
  });
  return { node, rendered, definition: facts.definition, version: facts.version, action };
}

/** Its definition is its fixtures and its model's SQL under its overrides. The inputs' versions stand for their column types. */
async function unitTestContent(
  { context }: SurveyScope,
  node: UnitTestNode,
  options: SurveyOptions,
): Promise<CheckContent> {
  const model = context.project.nodes.get(node.depends_on.nodes[0] ?? "");
  const fixtures = canonicalJson([node.given, node.expect, node.overrides]);
  const footprints = [...node.given, node.expect].flatMap(({ rows }) =>
    typeof rows === "string" ? [readSql(context, rows).footprint] : [],
  );
  const incremental = node.overrides?.macros.is_incremental === true;
  const rendering = { warehouse: options.warehouse, unitTest: node, incremental };
  // Without its fixtures the model may not render. The test then runs, and gives any real error.
  const rendered = model?.resource_type === "model" ? await renderIfPossible(context, model, rendering) : undefined;
  if (!rendered || model?.resource_type !== "model") return { rendered, parts: { fixtures }, footprints };

  const { reads, pieces } = rendered;
  const { hash, footprint } = readSql(context, rendered.sql);
  // A template that queries sees the fixtures when the test runs, so this render does not stand for that one.
  const template = reads.queried ? { ...reads.macros, ...reads.vars, ...reads.env, code: model.raw_code } : {};
  footprints.push(withoutTrustedReads(context, model, footprint, reads.nodes, pieces));
  return { rendered, parts: { ...template, fixtures, sql: hash }, footprints };
}

export async function surveyUnitTest(
  survey: SurveyScope,
  node: UnitTestNode,
  options: SurveyOptions,
): Promise<SurveyedCheck<UnitTestNode>> {
  const content = await unitTestContent(survey, node, options);
  const facts = await factsOf(survey, node, { ...options, self: node.depends_on.nodes[0] }, content);
  const { definition, version } = facts;
  return { node, rendered: content.rendered, definition, version, action: decideCheck(facts) };
}
