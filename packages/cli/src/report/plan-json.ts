// A plan, for programs. Its keys are a public format.
import { actionWord, cureText, labelOf, type Project, reasonText } from "@whorl/core";
import type { Plan, PlannedNode } from "@whorl/workspace";

const FORMAT_VERSION = 1;

function entryOf(planned: PlannedNode): object {
  const { node, action, under, caveats, failure, statements, previousSql, previousTemplate, sql } = planned;
  return {
    unique_id: node.unique_id,
    name: labelOf(node),
    resource_type: node.resource_type,
    action: actionWord(action),
    reasons: action.reasons.map(reasonText),
    fingerprint: action.fingerprint ?? null,
    gates: under,
    caveats,
    error: failure && { message: failure.message, ...failure.place },
    ...(statements && { sql, previous_sql: previousSql, previous_template: previousTemplate, statements }),
  };
}

export function planJson({ nodes, stale, unknowns }: Plan, { target }: Project): string {
  const plan = {
    version: FORMAT_VERSION,
    target: target.name,
    nodes: nodes.map(entryOf),
    stale_upstreams: stale.map(({ node, action }) => entryOf({ node, action })),
    unknowns: unknowns.map(({ unknown, ...held }) => ({
      cause: reasonText(unknown),
      cure: cureText(unknown),
      ...held,
    })),
  };
  return JSON.stringify(plan, null, 2);
}
