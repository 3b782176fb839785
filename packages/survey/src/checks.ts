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
import {
  areAllVersioned,
  type CheckFacts,
  configParts,
  decideCheck,
  type Footprint,
  hashEntries,
} from "@whorl/planner";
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

/** What a check is made of, and the facts that only an audit has. */
interface CheckContent extends Pick<CheckFacts, "isCustom" | "written" | "toBeWritten" | "hasFailuresTable"> {
  readonly rendered?: Rendered;
  readonly parts: Readonly<Record<string, string>>;
  readonly footprints: readonly Footprint[];
}

async function surveyCheck<N extends Node>(
  { context, versions, relationIndex, state, settingsHash }: SurveyScope,
  node: N,
  options: SurveyOptions,
  { rendered, parts, footprints, ...ofAudit }: CheckContent,
): Promise<SurveyedCheck<N>> {
  const { hash, invocation } = context;
  const { label, home } = relationIndex;
  // A unit test reads fixtures in place of its inputs' rows.
  const readsRows = node.resource_type === "test";
  const runnable = ofAudit.isCustom ? undefined : { node, sql: readsRows ? rendered?.sql : undefined };
  const { epoch } = versions;
  const inputs = await versions.gather({ ...options, runnable }, footprints, rendered?.reads.nodes ?? []);
  const isRendered = rendered !== undefined;
  const version =
    isRendered && areAllVersioned(inputs) ? hashEntries({ ...inputs.versions, "": settingsHash }, hash) : "";
  const run = { node, definition: hashEntries(parts, hash), version };
  const last = state.lastRun(home, node);
  const action = decideCheck({ ...run, ...ofAudit, invocation, inputs, isRendered, last, label });
  return { ...run, action, read: readsRows ? { ...inputs, epoch } : undefined };
}

export type SurveyedAudit = SurveyedCheck<AuditNode> & { readonly rendered: Rendered };

export async function surveyAudit(
  survey: SurveyScope,
  node: AuditNode,
  options: SurveyOptions,
): Promise<SurveyedAudit> {
  const { context, state } = survey;
  const { session, warehouse } = options;
  if (node.whorl.fault) throw nodeFault(node, "CANNOT_RUN", node.whorl.fault);
  const rendered = await context.renderer.render(node, {
    warehouse,
    empty: context.invocation.empty && !options.afterHooks,
  });
  const { hash, footprint } = readSql(context, rendered.sql);
  const parts = configParts(node, context.hash);
  parts.sql = hash;
  if (rendered.header) parts.header = readSql(context, rendered.header).hash;
  const failuresTable = storesFailures(node, context.invocation) ? relationOf(node) : undefined;
  if (failuresTable) await state.load(session, [failuresTable]);
  const check = await surveyCheck(survey, node, options, {
    ...{ rendered, parts, footprints: [footprint] },
    isCustom: context.renderer.customMaterialization(node) !== undefined,
    written: node.depends_on.nodes.find((id) => options.written?.has(id)),
    toBeWritten: node.depends_on.nodes.find((id) => options.toBeWritten?.has(id)),
    hasFailuresTable: failuresTable && state.entry(failuresTable) !== undefined,
  });
  return { ...check, rendered };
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
  if (!rendered) return surveyCheck(survey, node, asModel, { parts: { fixtures }, footprints });

  const { reads, pieces } = rendered;
  const { hash, footprint } = readSql(context, rendered.sql);
  // A template that queries sees the fixtures when the test runs, so this render does not stand for that one.
  const template = reads.queried ? { ...reads.macros, ...reads.vars, ...reads.env, code: model.raw_code } : {};
  footprints.push(withoutTrustedReads(context, model, footprint, reads.nodes, pieces));
  return surveyCheck(survey, node, asModel, { rendered, parts: { ...template, fixtures, sql: hash }, footprints });
}
