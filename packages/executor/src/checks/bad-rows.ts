// Decides where an audit's bad rows are read: among those that a build withheld, or else the published ones.
import {
  type AuditNode,
  type BadRows,
  type DataNode,
  hasFailed,
  labelOf,
  type NodeResult,
  nodeFault,
  relationOf,
  unlessRefused,
  type WhorlError,
} from "@whorl/core";
import type { Withholding } from "@whorl/state";
import type { Request } from "../request.ts";
import { type Worker, withWorker } from "../worker.ts";
import { BadRowReader, type Found } from "./bad-row-reader.ts";
import { stillHolding, stillWithheld } from "./withheld-rows.ts";

/** Each takes a query, which may be slow or billed. */
const MOST_PREVIEWS = 10;

function hasRows({ rows, hasMore }: Found): boolean {
  return rows.length > 0 || hasMore;
}

function withholdings({ survey: { state, relationIndex } }: Worker): Map<string, Withholding> {
  return state.withholdings(relationIndex.home);
}

async function heldNodes(worker: Worker, { held }: Withholding): Promise<readonly DataNode[]> {
  return stillHolding(await stillWithheld(worker, held)).map(({ node }) => node);
}

/** With the names of the audit's parents that any audit still withholds, whose new rows these are not. */
async function fromPublished(worker: Worker, audit: AuditNode, reader: BadRowReader): Promise<BadRows> {
  const isParent = (id: string): boolean => audit.depends_on.nodes.includes(id);
  const parents = new Set<DataNode>();
  for (const withholding of withholdings(worker).values()) {
    if (!withholding.held.some(({ id }) => isParent(id))) continue;
    for (const node of await heldNodes(worker, withholding)) if (isParent(node.unique_id)) parents.add(node);
  }
  const unpublished = [...parents].find((node) => !worker.survey.state.entry(relationOf(node)));
  if (unpublished) {
    const message = `${audit.name} has no rows to read: ${labelOf(unpublished)} has never been published, and another audit withholds it.`;
    throw nodeFault(audit, "BAD_ROWS_LOST", message, "Give --failures the audit that failed, or build again.");
  }
  return { audit, withheld: [...parents].map(labelOf), ...(await reader.published()) };
}

/** That the old rows pass says nothing of the new ones, so it is an error to find no bad row. */
function lostRows(audit: AuditNode, withheld: readonly string[], areKept: boolean): WhorlError {
  const [cause, hint] = areKept
    ? [
        "it now finds no bad row in what was kept",
        "The audit, a view or a table that it reads has changed since, or that build had other --vars. Build again to see whether it still fails.",
      ]
    : [
        "its bad rows are no longer there, or could not be kept",
        "Build again. Rows that only a hook or a project's own materialization makes are never kept.",
      ];
  const message = `The new rows of ${withheld.join(", ")} are still withheld, and did not pass ${audit.name}, but ${cause}.`;
  return nodeFault(audit, "BAD_ROWS_LOST", message, hint);
}

/** Without `noted`, or once its nodes are published, it reads the published rows. */
async function badRowsOf(
  worker: Worker,
  audit: AuditNode,
  noted: Withholding | undefined,
  limit: number,
): Promise<BadRows> {
  await worker.actFor(audit);
  const reader = new BadRowReader(worker, audit, limit);
  const withheld = noted ? (await heldNodes(worker, noted)).map(labelOf) : [];
  if (!noted || withheld.length === 0) return fromPublished(worker, audit, reader);

  const kept = await reader.withheld(await stillWithheld(worker, noted.kept));
  if (kept && (hasRows(kept) || !noted.hasBadRows)) return { audit, withheld, ...kept };
  const stored = noted.isStored ? await unlessRefused(reader.stored()) : undefined;
  const other = stored && hasRows(stored) ? stored : await unlessRefused(reader.published());
  if (other && hasRows(other)) return { audit, withheld, ...other };
  throw lostRows(audit, withheld, kept !== undefined);
}

/** For `show --failures`. */
export function readBadRows(request: Request, audit: AuditNode, limit: number): Promise<BadRows> {
  return withWorker(request, (worker) => badRowsOf(worker, audit, withholdings(worker).get(audit.unique_id), limit));
}

/** The unique ids of the nodes that the audit read when it last withheld any. */
export function withheldFor(request: Request, audit: AuditNode): Promise<string[]> {
  return withWorker(request, async (worker) => {
    const { held = [], kept = [] } = withholdings(worker).get(audit.unique_id) ?? {};
    return [...held, ...kept].map(({ id }) => id);
  });
}

/** At the end of a run that someone watches: emits the first bad rows of the audits that failed. */
export async function previewBadRows(worker: Worker, results: readonly NodeResult[]): Promise<void> {
  const { badRowsToShow: limit, emit } = worker.request;
  if (!limit) return;
  const failed = results.flatMap(({ node, status }) =>
    status === "fail" && node.resource_type === "test" ? node : [],
  );
  const stopped = new Set(results.filter(hasFailed).map(({ node }) => node.unique_id));
  for (const audit of failed.slice(0, MOST_PREVIEWS)) {
    const noted = withholdings(worker).get(audit.unique_id);
    // What an earlier run withheld is not what has failed now, as under `whorl test`.
    const own = noted?.held.some(({ id }) => stopped.has(id)) ? noted : undefined;
    const found = await unlessRefused(badRowsOf(worker, audit, own, limit));
    if (found) emit({ kind: "bad rows", ...found });
  }
}
