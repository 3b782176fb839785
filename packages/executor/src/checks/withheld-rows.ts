// Notes in the warehouse where the rows lie that an audit kept from being published, so that a later command on any machine
// can show them.
import {
  type DataNode,
  isDataNode,
  type Node,
  type NodeResult,
  refusalOf,
  relationOf,
  storesFailures,
} from "@whorl/core";
import type { KeptRows, WithheldNode, Withholding } from "@whorl/state";
import type { StagedRelation, Survey, Surveyed } from "@whorl/survey";
import { auditIn, buildsFor, type NodeGroup } from "../lifecycle/node-group.ts";
import type { UnitMember } from "../lifecycle/unit-member.ts";
import type { Staging } from "../publish/staging.ts";
import type { Worker } from "../worker.ts";
import type { AuditResult } from "./audits.ts";

/** The config whose text can be part of the query for a delta's outcome. */
const SQL_CONFIG = /^(unique_key|(incremental_)?predicates|merge_\w+|partitions|dbt_valid_to_current)$/;
/** In the JSON of such a config: what is more than the names of columns. */
const EXPRESSION = /[^\w",:[\]{}]/;

/** `published` changes with each write under the node's name. */
function asPublished({ state }: Survey, node: DataNode): WithheldNode {
  const { dataVersion, writeId } = state.record(relationOf(node)) ?? {};
  return { id: node.unique_id, published: [dataVersion, writeId].join(" ") };
}

/** State holds no text that may have been made from an environment variable or a secret. */
function mayBeStored({ request }: Worker, { node, storedSql }: Surveyed, query: string): boolean {
  const isPrivate = request.project.privateInputs.inSettings || storedSql?.isTemplate;
  const hasExpression = Object.entries(node.config).some(
    ([key, value]) => SQL_CONFIG.test(key) && EXPRESSION.test(JSON.stringify(value ?? null)),
  );
  return !(isPrivate && hasExpression) && request.mask(query) === query;
}

function keptRowsOf(worker: Worker, surveyed: Surveyed, { kind, rows }: StagedRelation, evidence: Staging): KeptRows {
  const node = asPublished(worker.survey, surveyed.node);
  if ("table" in rows) return { ...node, table: rows.table };
  if (kind !== "table") return node;
  const query = mayBeStored(worker, surveyed, rows.query) ? rows.query : undefined;
  return { ...node, table: evidence.tableOf(node.id), query };
}

function withholdingOf(
  worker: Worker,
  group: NodeGroup,
  result: AuditResult,
  evidence: Staging | undefined,
): Withholding | undefined {
  const { survey, request } = worker;
  const audit = auditIn(group, result);
  const builds = new Set(buildsFor(audit ? [audit] : []));
  const held = group.members
    .flatMap(({ build }) => (build && builds.has(build) ? build : []))
    .filter(({ node }) => request.invocation.atomic || audit?.holds.includes(node.unique_id));
  if (held.length === 0) return undefined;
  const stagedAs = ({ build }: UnitMember): StagedRelation | undefined =>
    build && result.staged?.get(request.engine.dialect.key(build.surveyed.relation));
  // The audit reads through views, but nothing that a staged table was made from. An atomic build stages far more.
  const read = new Set(audit?.needs);
  for (const member of read)
    if (stagedAs(member)?.kind !== "table") for (const parent of member.after) read.add(parent);
  const kept = group.members.flatMap((member) => {
    const [{ build }, staged] = [member, read.has(member) && stagedAs(member)];
    return build && staged && evidence ? keptRowsOf(worker, build.surveyed, staged, evidence) : [];
  });
  const isStored = Boolean(result.audit) && storesFailures(result.node, request.invocation);
  const hasChange = held.some(({ isSameView }) => !isSameView);
  return {
    held: held.map(({ node, isSameView }) => ({
      ...asPublished(survey, node),
      isSameView: (hasChange && isSameView) || undefined,
    })),
    kept,
    hasBadRows: Boolean(result.outcome.failures),
    isStored,
  };
}

async function append(
  { survey: { state, relationIndex }, session }: Worker,
  byAudit: readonly (readonly [string, Withholding | undefined])[],
): Promise<void> {
  if (byAudit.length === 0) return;
  await state.prepare(session, relationIndex.home);
  const rows = byAudit.map(([id, withholding]) => state.withholdingRow(relationIndex.home, id, withholding));
  await state.store.append(session, rows);
}

/** For those of the audits that did not pass. `evidence` is what was kept of the group's rows. Call it outside a transaction. */
export async function noteWithheld(
  worker: Worker,
  group: NodeGroup,
  checked: readonly AuditResult[],
  evidence: Staging | undefined,
): Promise<void> {
  const notes = checked.flatMap((result) => {
    const withholding = result.outcome.status !== "pass" && withholdingOf(worker, group, result, evidence);
    return withholding ? [[result.node.unique_id, withholding] as const] : [];
  });
  const error = await refusalOf(append(worker, notes));
  if (!error || worker.request.signal.aborted) return;
  const text = `Where the withheld rows lie could not be recorded, so a later command cannot show them: ${error.message}`;
  worker.request.emit({ kind: "log", level: "info", text });
}

/** None, once only unchanged views are left. */
export function stillHolding<Noted extends WithheldNode>(held: readonly Noted[]): readonly Noted[] {
  return held.some(({ isSameView }) => !isSameView) ? held : [];
}

/**
 * Takes a node out of a withholding if this run has built it or found it up to date, or if the audit has passed on its new
 * rows. The withholding ends with its last node.
 */
export async function endWithholdings(worker: Worker, results: readonly NodeResult[]): Promise<void> {
  const { state, relationIndex } = worker.survey;
  const open = state.withholdings(relationIndex.home);
  // Such a build succeeds without the rows that were withheld.
  if (open.size === 0 || worker.request.invocation.empty) return;
  const statuses = new Map(results.map(({ node, status }) => [node.unique_id, status]));
  const changed = [...open].flatMap(([audit, withholding]) => {
    const isFreed = (id: string): boolean =>
      statuses.get(id) === "success" || (statuses.has(id) && statuses.get(audit) === "pass");
    const held = stillHolding(withholding.held.filter(({ id, isSameView }) => isSameView || !isFreed(id)));
    if (held.length === withholding.held.length) return [];
    return [[audit, held.length > 0 ? { ...withholding, held } : undefined] as const];
  });
  await append(worker, changed);
}

/** The nodes under whose names nothing has been published since they were noted. */
export async function stillWithheld<Noted extends WithheldNode>(
  { request, survey, session }: Worker,
  noted: readonly Noted[],
): Promise<(Noted & { readonly node: DataNode })[]> {
  const found = noted.flatMap((each) => {
    const node: Node | undefined = request.project.nodes.get(each.id);
    return node && isDataNode(node) ? { ...each, node } : [];
  });
  await survey.state.load(
    session,
    found.map(({ node }) => relationOf(node)),
  );
  return found.filter(({ node, published }) => asPublished(survey, node).published === published);
}
