// A plan, for programs. Its keys are a public format.
import {
  actionWord,
  cureText,
  describedEffect,
  type LeftRelation,
  labelOf,
  type Project,
  partsOfId,
  reasonText,
} from "@whorl/core";
import type { Plan, PlannedNode } from "@whorl/workspace";

const FORMAT_VERSION = 1;

function entryOf(planned: PlannedNode): object {
  const {
    node,
    action,
    under,
    caveats,
    failure,
    statements,
    previousSql,
    previousTemplate,
    sql,
    effects = [],
  } = planned;
  return {
    unique_id: node.unique_id,
    name: labelOf(node),
    resource_type: node.resource_type,
    action: actionWord(action),
    reasons: action.reasons.map(reasonText),
    effects: effects.map(describedEffect),
    fingerprint: action.fingerprint ?? null,
    gates: under,
    caveats,
    error: failure && { message: failure.message, ...failure.place },
    ...(statements && { sql, previous_sql: previousSql, previous_template: previousTemplate, statements }),
  };
}

function orphanEntry({ nodeId, effect }: LeftRelation): object {
  const { type, name } = partsOfId(nodeId);
  return {
    ...{ unique_id: nodeId, name, resource_type: type, action: "skip" },
    reasons: [reasonText({ kind: "no longer built" })],
    effects: [describedEffect(effect)],
    fingerprint: null,
  };
}

export function planJson({ nodes, orphans, stale, unknowns }: Plan, { target }: Project): string {
  const plan = {
    version: FORMAT_VERSION,
    target: target.name,
    nodes: [...nodes.map(entryOf), ...orphans.map(orphanEntry)],
    stale_upstreams: stale.map(({ node, action }) => entryOf({ node, action })),
    unknowns: unknowns.map(({ unknown, ...held }) => ({
      cause: reasonText(unknown),
      cure: cureText(unknown),
      ...held,
    })),
  };
  return JSON.stringify(plan, null, 2);
}
