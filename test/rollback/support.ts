// What the tests of history and rollback share.
import type { Project } from "../support/project.ts";

export const lastRunId = (p: Pick<Project, "read">): string =>
  JSON.parse(p.read("target/run_results.json")).metadata.invocation_id;

export async function runsOf(p: Pick<Project, "ok">, args = "") {
  return JSON.parse((await p.ok(`history --output json ${args}`.trim())).stdout).runs;
}

/** Rows added, changed and removed by the latest run, by node name. */
export async function latestCounts(p: Pick<Project, "ok">) {
  const [{ nodes }] = await runsOf(p, "--limit 1");
  return Object.fromEntries(
    nodes.map((node) => [node.unique_id.split(".").at(-1), [node.rows_added, node.rows_changed, node.rows_removed]]),
  );
}
