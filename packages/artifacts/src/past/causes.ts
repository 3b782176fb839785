// How the failures of one run bear on its other nodes: what each audit withheld, and what kept a node from running.
import {
  graphOf,
  isPastFailure,
  type PastResult,
  type PastRun,
  type Project,
  subjectsOf,
  topologicalOrder,
  WITHHELD,
} from "@whorl/core";

const MOST_CAUSES = 4;

function add(lists: Map<string, string[]>, key: string, id: string): void {
  if (!lists.get(key)?.push(id)) lists.set(key, [id]);
}

/** By the audit. A node does not name an audit that could not run, nor under `--atomic` any. */
function withheldNodes({ nodes }: Project, failures: readonly PastResult[]): Map<string, string[]> {
  const withheld = new Map<string, string[]>();
  const unexplained = new Set(failures.flatMap(({ id, code, audits }) => (code === WITHHELD && !audits ? id : [])));
  for (const { id, audits = [] } of failures) {
    for (const audit of audits) add(withheld, audit, id);
    const node = nodes.get(id);
    if (node?.resource_type !== "test") continue;
    for (const parent of node.depends_on.nodes) if (unexplained.has(parent)) add(withheld, id, parent);
  }
  return withheld;
}

/** By each node that was skipped. One that has no result, such as an ephemeral model, passes its blockers on. */
function blockers(project: Project, results: readonly PastResult[]): Map<string, string[]> {
  const byId = new Map(results.map((result) => [result.id, result]));
  const [unitTests, audits] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const { id } of results.filter(isPastFailure)) {
    const node = project.nodes.get(id);
    const checks = node?.resource_type === "unit_test" ? unitTests : audits;
    for (const subject of (node && subjectsOf(node)) ?? []) add(checks, subject, id);
  }
  const graph = graphOf(project.nodes);
  const found = new Map<string, string[]>();
  const stopsReaders = (id: string): string[] => {
    const result = byId.get(id);
    return result && isPastFailure(result) ? [id] : [...(found.get(id) ?? []), ...(audits.get(id) ?? [])];
  };
  for (const id of topologicalOrder(graph)) {
    if ((byId.get(id)?.status ?? "skipped") !== "skipped") continue;
    const causes = new Set([...(unitTests.get(id) ?? []), ...(graph.parents.get(id) ?? []).flatMap(stopsReaders)]);
    if (causes.size > 0) found.set(id, [...causes].slice(0, MOST_CAUSES));
  }
  return found;
}

export function withCauses(project: Project, run: PastRun): PastRun {
  const failures = run.results.filter(isPastFailure);
  if (failures.length === 0) return run;
  const [withheld, blocked] = [withheldNodes(project, failures), blockers(project, run.results)];
  const first = failures.flatMap(({ id, code }) => (code === WITHHELD ? [] : id)).slice(0, MOST_CAUSES);
  const results = run.results.map((result): PastResult => {
    if (result.code === WITHHELD && !result.audits) return { ...result, stoppedBy: first };
    if (isPastFailure(result)) return { ...result, withholds: withheld.get(result.id) };
    if (result.status !== "skipped") return result;
    const blockedBy = blocked.get(result.id);
    return { ...result, blockedBy, stoppedBy: blockedBy || run.wasInterrupted ? undefined : first };
  });
  return { ...run, results };
}
