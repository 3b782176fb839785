// Publishes a relation that no node's lifecycle makes: a clone, or an audit's stored failures.
import { type AuditNode, builderOf, type DataNode, type Json, type RelationKind } from "@whorl/core";
import type { Change } from "@whorl/materialize";
import { recordOfCopy } from "@whorl/planner";
import type { Worker } from "../worker.ts";
import { applyToTable } from "./apply.ts";
import type { Recording } from "./group.ts";
import { NodeWork } from "./node-work.ts";
import { publishAlone } from "./publisher.ts";

export interface Copy {
  readonly node: DataNode | AuditNode;
  readonly kind: Exclude<RelationKind, "materialized_view">;
  readonly sql: string;
  readonly grants?: Json;
  /** For a clone, the name of the target that it came from. */
  readonly clonedFrom?: string;
}

/** Call it under the relation's lock, outside a transaction, and once `state.prepare` has made the schema. */
export async function publishCopy(worker: Worker, { node, kind, sql, grants, clonedFrom }: Copy): Promise<void> {
  const { project, hash, invocationId } = worker.request;
  const { state } = worker.survey;
  const work = new NodeWork(worker, node);
  const { relation } = work;
  await state.refresh(worker.session, [relation]);
  const content = { kind, sql };
  const change: Change = kind === "view" ? { kind, content } : { kind: "replace", rows: { from: "query", content } };
  const recording: Recording = {
    kind,
    grantsAndComments: { config: { grants: grants ?? {} } },
    areApplied: grants === undefined,
    checksumLimit: Infinity,
    record(sealed) {
      const builder = builderOf(project, state.record(relation)?.builder);
      return recordOfCopy(node, { ...sealed, builder, buildId: invocationId }, clonedFrom, hash);
    },
  };
  await publishAlone({
    work,
    cannotBeStaged: true,
    change: async () => ({ kind: "opaque", run: () => applyToTable(work, change, relation) }),
    afterWrite: async () => recording,
  });
}
