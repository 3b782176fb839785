// Settles a group whose audits stopped it: which members are withheld, with what evidence. The others are tried again.
import { type Failure, labelOf, type ResultEntry, WITHHELD } from "@whorl/core";
import type { AuditResult } from "../checks/audits.ts";
import type { BatchStop } from "../checks/batch-audits.ts";
import { ageOfFailures, type FailureAge } from "../checks/old-failures.ts";
import { withStoredFailures } from "../checks/stored-failures.ts";
import { noteWithheld } from "../checks/withheld-rows.ts";
import type { Staging } from "../publish/staging.ts";
import type { RunResults } from "../run-results.ts";
import type { Worker } from "../worker.ts";
import { gatingEntry } from "./conclusion.ts";
import { findingsOf, type GateStop } from "./findings.ts";
import { keepCapture } from "./kept-capture.ts";
import { above, auditIn, below, type NodeGroup, withholds } from "./node-group.ts";
import type { UnitMember } from "./unit-member.ts";

/** The members whose change the audit holds back. */
function heldBy(group: NodeGroup, result: AuditResult): UnitMember[] {
  const holds = auditIn(group, result)?.holds ?? [];
  return group.members.filter(({ id, build }) => build && holds.includes(id));
}

async function ageOf(worker: Worker, group: NodeGroup, result: AuditResult, evidence?: Staging): Promise<FailureAge> {
  const changing = heldBy(group, result).filter(({ build }) => !build?.isSameView);
  const isHooked = heldBy(group, result).some(({ id }) => auditIn(group, result)?.hooked.includes(id));
  // Whatever is published, the audit reads the same rows.
  if (changing.length === 0 && !isHooked) return "old";
  // No staging table shows what another node's hook writes.
  if (!evidence || isHooked || group.tolerated.has(result.node)) return "new";
  const surveyed = changing.flatMap((member) => member.surveyed ?? []);
  return ageOfFailures(worker, result, evidence.relations, surveyed);
}

/** An audit whose failures are all in the published rows withholds nothing, but still blocks what it does not read. */
function tolerate(worker: Worker, group: NodeGroup, result: AuditResult): void {
  const { holds = [], needs = [] } = auditIn(group, result) ?? {};
  const read = above(needs);
  group.tolerated.set(result.node, result.outcome.failures ?? Infinity);
  for (const member of below(group, holds)) if (!read.has(member)) member.skip(worker);
}

function failureFor({ node }: UnitMember, causes: readonly AuditResult[], isOpenView: boolean): Failure {
  const broken = causes.filter(({ outcome }) => outcome.status === "error").map((each) => each.node.name);
  const cause = `${causes.map((each) => each.node.name).join(", ")} ${broken.length === causes.length ? "could not run" : "failed"}`;
  const mend = `An audit that cannot run cannot be waived. Mend it, or build with --exclude ${broken.join(" ")}.`;
  const open = `${labelOf(node)} is a view, and failing rows show through its old query too. To hold such rows back, make it a table.`;
  return {
    phase: "audit",
    message: isOpenView ? `It keeps its old query, because ${cause}` : `Withheld, because ${cause}`,
    place: { file: node.whorl.file },
    query: causes.map(({ outcome }) => outcome.failure?.query).find(Boolean),
    audits: broken.length > 0 ? undefined : causes.map((each) => each.node.unique_id),
    hint: [broken.length > 0 && mend, isOpenView && open].filter(Boolean).join("\n") || undefined,
  };
}

async function withheldEntry(
  worker: Worker,
  member: UnitMember,
  causes: readonly AuditResult[],
  isOpenView: boolean,
  evidence: Staging | undefined,
): Promise<ResultEntry> {
  const { id, node, build } = member;
  const table = evidence?.tableOf(id);
  const kept = { kept: table && worker.request.engine.dialect.name(table), ...(build && (await keepCapture(build))) };
  const failure = { ...failureFor(member, causes, isOpenView), ...kept };
  const code = isOpenView ? undefined : WITHHELD;
  return { ...build?.entry(false), node, status: "error", code, message: failure.message, failure };
}

export async function withhold(
  worker: Worker,
  results: RunResults,
  group: NodeGroup,
  stop: GateStop | BatchStop,
): Promise<void> {
  const { signal, invocation } = worker.request;
  const suspects = stop.kind === "audit refused" ? stop.gate.running : stop.kind === "refused" ? group.audits : [];
  const cannotPass = (signal.aborted ? group.audits : suspects).filter(({ hasBrokenParent }) => hasBrokenParent);
  results.skip(
    cannotPass.map(({ node }) => node),
    worker.id,
  );
  if (signal.aborted || cannotPass.length > 0) return;

  const { checked, evidence } = await findingsOf(worker, group, stop);
  const ages = new Map<AuditResult, FailureAge>();
  for (const result of checked.filter((each) => stop.kind === "batch failed" || withholds(group, each))) {
    const isFinal = stop.kind === "batch failed" || result.outcome.status === "error";
    ages.set(result, isFinal ? "new" : await ageOf(worker, group, result, evidence));
  }
  const causes = [...ages].flatMap(([result, age]) => (age === "old" ? [] : result));
  const held = new Set(causes.flatMap((cause) => auditIn(group, cause)?.holds ?? []));
  const isReported = (each: AuditResult): boolean => {
    const { hasBrokenParent, holds = [] } = auditIn(group, each) ?? {};
    return causes.includes(each) || (!hasBrokenParent && holds.length > 0 && holds.every((id) => held.has(id)));
  };
  const reported = await withStoredFailures(worker, checked.filter(isReported));
  await noteWithheld(worker, group, reported, evidence);
  const entries = reported.map((each) => gatingEntry(worker, auditIn(group, each), each));
  for (const member of new Set(causes.flatMap((cause) => heldBy(group, cause)))) {
    const own = causes.filter((cause) => heldBy(group, cause).includes(member));
    const isOpen = (cause: AuditResult): boolean =>
      ages.get(cause) === "old and new" && heldBy(group, cause).every(({ build }) => build?.isView);
    const stored = reported.filter((each) => own.some((cause) => cause.node === each.node));
    entries.push(await withheldEntry(worker, member, stored, own.every(isOpen), evidence));
  }
  for (const entry of entries) results.settle(entry, worker.id);
  for (const id of held) results.block(id);
  if (!invocation.atomic) for (const [result, age] of ages) if (age === "old") tolerate(worker, group, result);
}
