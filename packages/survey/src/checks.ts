// Gathers the facts of an audit or a unit test, and asks the planner whether it runs.
import {
  type Action,
  type AuditNode,
  canonicalJson,
  type Node,
  nodeFault,
  type Rendered,
  relationOf,
  storesFailures,
  type UnitTestNode,
  unlessRefused,
} from "@whorl/core";
import { areAllVersioned, type CheckFacts, configParts, decideCheck, hashEntries } from "@whorl/planner";
import type { Clean, Template } from "./keys.ts";
import type { TablesRead } from "./measure-again.ts";
import { readSql } from "./reading.ts";
import type { SurveyOptions, SurveyScope } from "./scope.ts";
import { withoutTrustedReads } from "./trusted-reads.ts";

export interface SurveyedCheck<N extends Node> extends Pick<CheckFacts, "definition" | "version"> {
  readonly node: N;
  readonly action: Action;
  /** Absent for a unit test. */
  readonly read?: TablesRead;
}

/** The facts that only an audit has. */
type AuditFacts = Pick<CheckFacts, "isCustom" | "written" | "toBeWritten" | "hasFailuresTable">;

/** `isRendered` is false for a unit test whose model could not be. */
async function surveyCheck<N extends Node>(
  { context, versions, relationIndex, state, settingsHash }: SurveyScope,
  node: N,
  options: SurveyOptions,
  { definition, sql, footprints, refs }: Template,
  ofAudit: AuditFacts = {},
  isRendered: boolean = true,
): Promise<SurveyedCheck<N>> {
  const { hash, invocation } = context;
  const { label, home } = relationIndex;
  // A unit test reads fixtures in place of its inputs' rows.
  const readsRows = node.resource_type === "test";
  const runnable = ofAudit.isCustom ? undefined : { node, sql };
  const { epoch } = versions;
  const inputs = await versions.gather({ ...options, runnable }, footprints, refs);
  const version =
    isRendered && areAllVersioned(inputs) ? hashEntries({ ...inputs.versions, "": settingsHash }, hash) : "";
  const last = state.lastRun(home, node);
  const action = decideCheck({ node, definition, version, invocation, inputs, isRendered, last, label, ...ofAudit });
  return { node, definition, version, action, read: readsRows ? { ...inputs, epoch } : undefined };
}

async function auditFacts(
  { context, state }: SurveyScope,
  node: AuditNode,
  { session, written, toBeWritten }: SurveyOptions,
): Promise<AuditFacts> {
  const failuresTable = storesFailures(node, context.invocation) ? relationOf(node) : undefined;
  if (failuresTable) await state.load(session, [failuresTable]);
  return {
    isCustom: context.renderer.customMaterialization(node) !== undefined,
    written: written && node.depends_on.nodes.find((id) => written.has(id)),
    toBeWritten: toBeWritten && node.depends_on.nodes.find((id) => toBeWritten.has(id)),
    hasFailuresTable: failuresTable && state.entry(failuresTable) !== undefined,
  };
}

export type SurveyedAudit = SurveyedCheck<AuditNode> & { readonly rendered: Rendered };

export async function surveyAudit(
  survey: SurveyScope,
  node: AuditNode,
  options: SurveyOptions,
): Promise<SurveyedAudit> {
  const { context } = survey;
  if (node.whorl.fault) throw nodeFault(node, "CANNOT_RUN", node.whorl.fault);
  const rendered = await context.renderer.render(node, {
    warehouse: options.warehouse,
    empty: context.invocation.empty && !options.afterHooks,
  });
  const { sql, reads } = rendered;
  const { hash, footprint } = readSql(context, sql);
  const parts = configParts(node, context.hash);
  parts.sql = hash;
  if (rendered.header) parts.header = readSql(context, rendered.header).hash;
  const template = { definition: hashEntries(parts, context.hash), sql, footprints: [footprint], refs: reads.nodes };
  survey.keys.keep(node, template, [reads]);
  return { ...(await surveyCheck(survey, node, options, template, await auditFacts(survey, node, options))), rendered };
}

/** A unit test's key holds its model too. */
function modelDigest({ context }: SurveyScope, { depends_on }: Node): string | undefined {
  return context.project.digests.get(depends_on.nodes[0] ?? "");
}

/** Its definition is its fixtures and its model's SQL under its overrides. The inputs' versions stand for their column types. */
export async function surveyUnitTest(
  survey: SurveyScope,
  node: UnitTestNode,
  options: SurveyOptions,
): Promise<SurveyedCheck<UnitTestNode>> {
  const { context } = survey;
  const model = context.project.nodes.get(node.depends_on.nodes[0] ?? "");
  const fixtures = canonicalJson([node.given, node.expect, node.overrides]);
  const footprints = [...node.given, node.expect].flatMap(({ rows }) =>
    typeof rows === "string" ? [readSql(context, rows).footprint] : [],
  );
  const incremental = node.overrides?.macros.is_incremental === true;
  const rendering = { warehouse: options.warehouse, unitTest: node, incremental, silent: true };
  // Without its fixtures the model may not render. The test then runs, and gives any real error.
  const rendered = model?.resource_type === "model" && (await unlessRefused(context.renderer.render(model, rendering)));
  const asModel = { ...options, self: model?.unique_id };
  if (!rendered || rendered.python) {
    const unrendered = { definition: hashEntries({ fixtures }, context.hash), footprints, refs: [] };
    return surveyCheck(survey, node, asModel, unrendered, {}, false);
  }
  const { reads, pieces } = rendered;
  const { hash, footprint } = readSql(context, rendered.sql);
  // A template that queries sees the fixtures when the test runs, so this render does not stand for that one.
  const parts = reads.queried ? { ...reads.macros, ...reads.vars, ...reads.env, code: model.raw_code } : {};
  footprints.push(withoutTrustedReads(context, model, footprint, reads.nodes, pieces));
  const definition = hashEntries({ ...parts, fixtures, sql: hash }, context.hash);
  const template = { definition, footprints, refs: reads.nodes };
  survey.keys.keep(node, template, [reads], modelDigest(survey, node));
  return surveyCheck(survey, node, asModel, template);
}

/** Undefined unless the check's key is the same, and it has passed on the rows that it would read now. */
export async function cleanCheck(
  survey: SurveyScope,
  node: AuditNode | UnitTestNode,
  options: SurveyOptions,
): Promise<Clean | undefined> {
  const isAudit = node.resource_type === "test";
  const template = survey.keys.get(node, isAudit ? undefined : modelDigest(survey, node));
  if (!template) return undefined;
  const { action } = isAudit
    ? await surveyCheck(survey, node, options, template, await auditFacts(survey, node, options))
    : await surveyCheck(survey, node, { ...options, self: node.depends_on.nodes[0] }, template);
  return action.kind === "skip" ? { node, action, sql: template.sql } : undefined;
}
