// Settles a unit that something outside its nodes has stopped: Ctrl-C, a lost connection or a full disk.

import { failedEntry, failureOf } from "../failure.ts";
import type { Request } from "../request.ts";
import type { RunResults } from "../run-results.ts";
import type { Layout } from "../schedule/layout.ts";
import type { Unit } from "../schedule/unit-graph.ts";

/** The first node that was ready gets the error. The rest are skipped, and `retry` takes up both. */
export async function abandon(
  request: Request,
  layout: Layout,
  results: RunResults,
  unit: Unit,
  error: unknown,
): Promise<void> {
  const tests = unit.members.flatMap(({ unique_id: id }) => layout.unitTests.get(id) ?? []);
  const open = [...unit.members, ...tests, ...unit.audits.map(({ node }) => node)].filter(
    (node) => !results.isSettled(node.unique_id),
  );
  const blamed = open.find((node) => results.reports(node) && !results.isBlocked(node));
  for (const node of open) {
    const failure = await failureOf(request, node, "build", error);
    results.settle({ node, ...(node === blamed ? failedEntry(request, failure) : { status: "skipped" }) }, 0);
  }
}
