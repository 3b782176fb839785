// What the audits that stopped a group have found, with queries that still show those rows after the rollback.
import { storesFailures, type WhorlError } from "@whorl/core";
import { type AuditResult, checkAudits } from "../checks/audits.ts";
import type { BatchStop } from "../checks/batch-audits.ts";
import { failedEntry, ifPossible } from "../failure.ts";
import type { Staging } from "../publish/staging.ts";
import type { Worker } from "../worker.ts";
import type { AuditGate } from "./audit-gate.ts";
import { stageAgain } from "./evidence.ts";
import { auditIn, type GroupAudit, type NodeGroup, onWritten } from "./node-group.ts";

/** `staging` is there when the staging tables have outlived the attempt. */
export type GateStop = { readonly gate: AuditGate; readonly staging: Staging | undefined } & (
  | { readonly kind: "withheld" }
  | { readonly kind: "audit refused"; readonly error: WhorlError }
);

interface Findings {
  readonly checked: readonly AuditResult[];
  /** The rows that they were found in, where those could be kept. */
  readonly evidence: Staging | undefined;
}

/** Stages again what these audits read, and gives what they find there. */
async function findAgain(
  worker: Worker,
  group: NodeGroup,
  audits: readonly GroupAudit[],
  kept: Staging | undefined,
): Promise<Findings> {
  const needs = [...new Set(audits.flatMap((audit) => audit.needs))];
  const evidence = await stageAgain(worker, group, needs, "audits", kept);
  const nodes = audits.map(({ node }) => node);
  const check = (): Promise<AuditResult[]> => checkAudits(worker, nodes, onWritten(audits));
  return {
    evidence,
    checked: (evidence && (await ifPossible(worker.request, () => worker.reading(evidence, check)))) ?? [],
  };
}

/** The outcomes are those of the attempt itself. The queries for the bad rows are those over what was kept. */
function withKeptRows(result: AuditResult, found: readonly AuditResult[]): AuditResult {
  const { node, surveyed, outcome } = result;
  const again = found.find((each) => each.node === node && each.outcome.status === outcome.status);
  const failure = outcome.failure && { ...outcome.failure, query: again?.outcome.failure?.query };
  return { node, surveyed, audit: again?.audit, staged: again?.staged, outcome: { ...outcome, failure } };
}

export async function findingsOf(worker: Worker, group: NodeGroup, stop: GateStop | BatchStop): Promise<Findings> {
  if (stop.kind === "batch failed") {
    // The delta table is made again under the name that these read.
    const evidence = await stageAgain(worker, group, group.members, "nobody", undefined);
    return { evidence, checked: stop.checked.map((each) => (evidence ? each : withKeptRows(each, []))) };
  }
  const { gate, staging }: Partial<GateStop> = "gate" in stop ? stop : {};
  const suspects = stop.kind === "withheld" ? [] : (gate?.running ?? group.audits);
  const results = gate?.results.filter(({ node }) => !suspects.some((audit) => audit.node === node)) ?? [];
  const isKept = (result: AuditResult): boolean => staging !== undefined && gate?.readStaged(result) === true;
  const hasRowsToShow = ({ node, outcome }: AuditResult): boolean =>
    outcome.status !== "pass" || storesFailures(node, worker.request.invocation);
  const lost = results.flatMap((each) => (!isKept(each) && hasRowsToShow(each) && auditIn(group, each)) || []);
  const found = await findAgain(worker, group, [...lost, ...suspects], staging);
  const checked = results.map((each) => (isKept(each) ? each : withKeptRows(each, found.checked)));
  const evidence = found.evidence ?? staging;
  if (stop.kind === "withheld") return { checked, evidence };

  // The engine refused a statement for several audits. Outside the transaction, each can be tried alone.
  const tried = found.checked.filter(({ node }) => suspects.some((audit) => audit.node === node));
  if (tried.some(({ outcome }) => outcome.status === "error")) return { checked: [...checked, ...tried], evidence };
  for (const { node } of suspects)
    checked.push({ node, outcome: await failedEntry(worker.request, node, "audit", stop.error) });
  return { checked, evidence };
}
