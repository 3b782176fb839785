// What went wrong in a run, from the artifacts of its steps: names and counts. An engine's message may quote a row, so none is read.

import { ownerOf, ownerText, partsOfId, reachable, WITHHELD } from "@whorl/core";
import { type ManifestNodes, nodesOf } from "../store/run-manifest.ts";
import type { RecordedStep } from "../store/runs.ts";
import { isFailedCheck, resultsOf, type StepResult } from "../store/step-results.ts";
import type { Store } from "../store/store.ts";

export interface NodeFinding {
  readonly id: string;
  readonly name: string;
  /** A `blocked` node did not run. */
  readonly status: "error" | "withheld" | "blocked";
}

export interface CheckFinding {
  readonly id: string;
  /** Its unique id, where two checks share a name. */
  readonly name: string;
  readonly kind: "audit" | "unit test" | "freshness";
  /** `error` is a check that could not run. A source past `error_after` has `fail`. */
  readonly status: "fail" | "warn" | "waived" | "error";
  /** For an audit, the number of bad rows, or what its `fail_calc` gave. */
  readonly failures?: number;
  /** For a source, the time since it was loaded. */
  readonly ageSeconds?: number;
}

export interface ExposureFinding {
  readonly name: string;
  readonly owner: string | undefined;
  /** Whether something that it reads was not built. Otherwise it reads rows that a check found fault with. */
  readonly blocked: boolean;
}

export interface Findings {
  readonly nodes: readonly NodeFinding[];
  readonly checks: readonly CheckFinding[];
  readonly exposures: readonly ExposureFinding[];
}

const CHECK_KINDS: Readonly<Record<string, CheckFinding["kind"]>> = { test: "audit", unit_test: "unit test" };

const NO_FINDINGS: Findings = { nodes: [], checks: [], exposures: [] };

function nameOf(id: string, nodes: ManifestNodes): string {
  const node = nodes.get(id);
  // Tasks and assets are in no manifest.
  if (!node) return id.split(".")[2] ?? id;
  if (node.source_name) return `${node.source_name}.${node.name}`;
  return partsOfId(id).type === "model" && node.version ? `${node.name}.v${node.version}` : node.name;
}

function checkKindOf(result: StepResult): CheckFinding["kind"] | undefined {
  const isFreshness = result.max_loaded_at_time_ago_in_s !== undefined || result.status === "runtime error";
  return isFreshness ? "freshness" : CHECK_KINDS[partsOfId(result.unique_id).type];
}

function checkFindings(results: readonly StepResult[], nodes: ManifestNodes): CheckFinding[] {
  const named = new Map<string, number>();
  for (const [id, { name }] of nodes) if (id.startsWith("test.")) named.set(name, (named.get(name) ?? 0) + 1);
  return results.flatMap((result): CheckFinding | [] => {
    const { unique_id: id, status, failures, max_loaded_at_time_ago_in_s: ageSeconds } = result;
    const kind = checkKindOf(result);
    if (!kind || status === "skipped") return [];
    const name = nameOf(id, nodes);
    const warning = result.adapter_response?.waived ? "waived" : "warn";
    return {
      id,
      name: kind === "audit" && named.get(name) !== 1 ? id : name,
      kind,
      status: isFailedCheck(result) ? "fail" : status === "warn" ? warning : "error",
      failures: kind === "audit" ? (failures ?? undefined) : undefined,
      ageSeconds,
    };
  });
}

function nodeFindings(results: readonly StepResult[], nodes: ManifestNodes): NodeFinding[] {
  return results.flatMap((result): NodeFinding | [] => {
    const { unique_id: id, status } = result;
    const isBuilt = !["exposure", "metric", "semantic_model", "saved_query"].includes(partsOfId(id).type);
    if (checkKindOf(result) || !isBuilt || status === "warn") return [];
    const isWithheld = result.adapter_response?.code === WITHHELD;
    return {
      id,
      name: nameOf(id, nodes),
      status: status === "skipped" ? "blocked" : isWithheld ? "withheld" : "error",
    };
  });
}

function exposureFindings(
  unbuilt: readonly NodeFinding[],
  checks: readonly CheckFinding[],
  nodes: ManifestNodes,
): ExposureFinding[] {
  const children = new Map<string, string[]>();
  for (const [id, node] of nodes) {
    for (const parent of node.depends_on?.nodes ?? []) children.get(parent)?.push(id) ?? children.set(parent, [id]);
  }
  const subjectsOf = ({ id, kind }: CheckFinding): readonly string[] => {
    const { attached_node: attached, depends_on: parents } = nodes.get(id) ?? {};
    return kind === "freshness" ? [id] : attached ? [attached] : (parents?.nodes ?? []);
  };
  const blocked = reachable(
    children,
    unbuilt.map(({ id }) => id),
  );
  const affected = reachable(children, checks.flatMap(subjectsOf));
  return [...new Set([...blocked, ...affected])].flatMap((id) => {
    const node = id.startsWith("exposure.") && nodes.get(id);
    const owner = node ? ownerOf(node) : undefined;
    return node ? { name: node.name, owner: owner && ownerText(owner), blocked: blocked.has(id) } : [];
  });
}

/** Where several steps reached a node, the last one counts. */
export function findingsOf(store: Store, runId: number, steps: readonly RecordedStep[]): Findings {
  // A check has `success` where it was only compiled, which takes back no verdict.
  const all = steps
    .flatMap(({ position }) => resultsOf(store, runId, position))
    .filter((result) => !(checkKindOf(result) && result.status === "success"));
  // A source may be both loaded and checked.
  const last = new Map(all.map((result) => [`${result.unique_id} ${checkKindOf(result)}`, result]));
  const results = [...last.values()].filter(({ status }) => !["success", "pass", "no-op"].includes(status));
  if (results.length === 0) return NO_FINDINGS;

  const nodes = nodesOf(store, runId);
  const [unbuilt, checks] = [nodeFindings(results, nodes), checkFindings(results, nodes)];
  return { nodes: unbuilt, checks, exposures: exposureFindings(unbuilt, checks, nodes) };
}
