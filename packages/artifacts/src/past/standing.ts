// Adds a run to a target's earlier ones. A failure stands until a command deals with it; until then, later results go beside it.
import {
  type AuditNode,
  isCheck,
  isPastFailure,
  type LaterEvent,
  type PastResult,
  type PastRun,
  type Project,
  type StandingResult,
  standingResults,
  throughViews,
  UNCHANGED,
} from "@whorl/core";
import { withCauses } from "./causes.ts";

/** What the new run makes of a node's standing result. */
interface Update {
  readonly events: readonly Omit<LaterEvent, "command" | "at">[];
  readonly withholds?: readonly string[];
}

/** The new run, and how the nodes stood before it. */
interface Comparison {
  readonly project: Project;
  readonly before: ReadonlyMap<string, StandingResult>;
  readonly now: ReadonlyMap<string, PastResult>;
  /** By each node whose rows the run may have changed: the node that it wrote. */
  readonly changedBy: ReadonlyMap<string, string>;
}

function isVerdict({ status }: PastResult): boolean {
  return status === "pass" || status === "warn" || status === "fail";
}

function isStale({ nodes }: Project, { id, status }: PastResult): boolean {
  return (status === "warn" || status === "fail") && nodes.get(id)?.resource_type === "source";
}

/** Whether the node's table now holds what its SQL gives. */
function isUpToDate(result: PastResult | undefined): boolean {
  return result?.status === "success" && !result.wroteNothing;
}

function isWritten(result: PastResult | undefined): boolean {
  return isUpToDate(result) && result?.code !== UNCHANGED;
}

/** Whether the run's audits read the node's new rows, published or not. */
function wasTried(result: PastResult | undefined): boolean {
  return isUpToDate(result) || result?.status === "error";
}

function oldRowsOf(audit: AuditNode, { before, now }: Comparison): string[] {
  const isBehind = (id: string): boolean => /^(error|skipped)$/.test(before.get(id)?.result.status ?? "");
  const { withholds = [] } = before.get(audit.unique_id)?.result ?? {};
  const behind = new Set([...withholds, ...audit.depends_on.nodes].filter(isBehind));
  return [...behind].filter((id) => !wasTried(now.get(id)));
}

function skipEvent({ blockedBy, stoppedBy }: PastResult): Update["events"][number] {
  return { kind: "skipped", nodes: blockedBy ?? stoppedBy ?? [] };
}

/** An audit's verdict is on some rows, so it matters what became of those. */
function auditUpdate(audit: AuditNode, last: PastResult, comparison: Comparison): Update | undefined {
  const { project, now, changedBy } = comparison;
  const own = now.get(last.id);
  const held = last.withholds?.filter((id) => project.nodes.has(id)) ?? [];
  if (own && own.status !== "skipped") {
    const untried = held.filter((id) => !wasTried(now.get(id)));
    if (untried.length === 0) return undefined;
    const withholds = held.filter((id) => !isUpToDate(now.get(id)));
    return { events: [{ kind: "old rows", nodes: untried, status: own.status, message: own.message }], withholds };
  }
  if (own && !isPastFailure(last) && !last.waived) return undefined;
  const read = [...new Set([...held, ...audit.depends_on.nodes])];
  const current = read.filter((id) => isUpToDate(now.get(id)));
  const written = [...new Set(read.flatMap((id) => (isWritten(now.get(id)) ? id : (changedBy.get(id) ?? []))))];
  const unchanged = current.filter((id) => held.includes(id) && !written.includes(id));
  const events: Update["events"] = [
    ...(own ? [skipEvent(own)] : []),
    ...(written.length > 0 ? [{ kind: "written", nodes: written } as const] : []),
    ...(unchanged.length > 0 ? [{ kind: "unchanged", nodes: unchanged } as const] : []),
  ];
  return { events, withholds: last.withholds && held.filter((id) => !current.includes(id)) };
}

/** Undefined where the new run gives the node's state. */
function updateOf(last: PastResult, comparison: Comparison): Update | undefined {
  const [node, own] = [comparison.project.nodes.get(last.id), comparison.now.get(last.id)];
  if (node?.resource_type === "test") return auditUpdate(node, last, comparison);
  // A load that is skipped leaves a source as stale as it was.
  if (own?.code === UNCHANGED && isStale(comparison.project, last))
    return { events: [{ kind: "not written", nodes: [], status: own.status }] };
  if (!own || !isPastFailure(last)) return undefined;
  if (own.status === "skipped" && !isPastFailure(own)) return { events: [skipEvent(own)] };
  // A source has verdicts on its freshness beside the results of its loads.
  const isOnlyLookedAt = own.wroteNothing ? own.status === "success" : isVerdict(own) && !isVerdict(last);
  if (!isOnlyLookedAt || isCheck(node)) return undefined;
  const message = isVerdict(own) ? own.message : undefined;
  return { events: [{ kind: "not written", nodes: [], status: own.status, message }] };
}

function updated(last: PastResult, { events, withholds }: Update, { command, finishedAt: at }: PastRun): PastResult {
  if (events.length === 0) return last;
  const earlier = last.since?.filter(({ kind }) => !events.some((event) => event.kind === kind)) ?? [];
  return { ...last, withholds, since: [...earlier, ...events.map((event) => ({ ...event, command, at }))] };
}

/** The last build stays whole, and the other runs keep the results that give a node's state. */
function pruned(project: Project, runs: readonly PastRun[]): PastRun[] {
  const lastBuild = runs.find(({ builds }) => builds);
  const unseen = new Set(project.nodes.keys());
  return runs.flatMap((run) => {
    const kept = unseen.size === 0 ? [] : run.results.filter(({ id, isAside }) => !isAside && unseen.delete(id));
    return run === lastBuild ? run : kept.length > 0 ? { ...run, results: kept } : [];
  });
}

/** Whether no earlier result can outlast the run or be changed by it. An idle build then has nothing to compare. */
function isQuiet(project: Project, earlier: readonly PastRun[], { results }: PastRun): boolean {
  const { nodes } = project;
  const isOpen = (result: PastResult): boolean =>
    isPastFailure(result) || result.status === "skipped" || result.waived === true || isStale(project, result);
  const isWrite = (result: PastResult): boolean =>
    isWritten(result) && nodes.get(result.id)?.resource_type !== "operation";
  return !results.some(isWrite) && !earlier.some((run) => run.results.some(isOpen));
}

/** `earlier` are the runs of the same target, newest first. */
export function withRun(project: Project, earlier: readonly PastRun[], given: PastRun): PastRun[] {
  const run = withCauses(project, given);
  if (isQuiet(project, earlier, run)) return pruned(project, [run, ...earlier]);
  const now = new Map(run.results.map((result) => [result.id, result]));
  const written = run.results.filter(isWritten).map(({ id }) => id);
  const changedBy = throughViews(project.nodes, written);
  const comparison: Comparison = { project, before: standingResults(earlier), now, changedBy };
  const standing = new Map<PastResult, PastResult>();
  for (const { result } of comparison.before.values()) {
    const update = updateOf(result, comparison);
    if (update) standing.set(result, updated(result, update, run));
  }
  const results = run.results.map((result): PastResult => {
    const [node, last] = [project.nodes.get(result.id), comparison.before.get(result.id)?.result];
    const old = node?.resource_type === "test" && isVerdict(result) ? oldRowsOf(node, comparison) : [];
    const marked = old.length > 0 ? { ...result, oldRowsOf: old } : result;
    return last && standing.has(last) ? { ...marked, isAside: true } : marked;
  });
  const withUpdates = (each: PastRun): PastRun => ({
    ...each,
    results: each.results.map((result) => standing.get(result) ?? result),
  });
  return pruned(project, [{ ...run, results }, ...(standing.size > 0 ? earlier.map(withUpdates) : earlier)]);
}
