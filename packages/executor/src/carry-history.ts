// Before its first node, a build copies the history that selected nodes are to go on from. A plan reads as if it had.
import { ifRefused, labelOf, nodeFault, nodesIn, relationOf } from "@whorl/core";
import {
  type Carry,
  Carrying,
  readOnlyPort,
  type StagedRelation,
  type Survey,
  type SurveyOptions,
} from "@whorl/survey";
import { type Session, StatementError } from "@whorl/warehouse";
import { originalAt, publishCopy, recordFor } from "./publish/copies.ts";
import type { Request } from "./request.ts";
import { StagedReads } from "./staged-reads.ts";
import type { Worker } from "./worker.ts";

function announce({ emit, engine }: Request, { node, from, target }: Carry, verb: "starts" | "would start"): void {
  const whose = target === undefined ? "" : `, from '${target}'`;
  const text = `${labelOf(node)} ${verb} from a copy of ${engine.dialect.name(from)}${whose}.`;
  emit({ kind: "log", level: "info", text, nodeId: node.unique_id });
}

async function copy(worker: Worker, carrying: Carrying, planned: Carry): Promise<void> {
  const { request, survey, session } = worker;
  const { node } = planned;
  const relation = relationOf(node);
  await survey.state.prepare(session, relation);
  const unlock = await session.lock([relation]);
  try {
    // Another build may have made the table meanwhile.
    const carry = (await survey.state.refresh(session, [relation])) ? await carrying.of(node) : planned;
    if (!carry) return;
    announce(request, carry, "starts");
    const { from } = carry;
    await publishCopy(worker, { node, kind: "table", sql: `select * from ${request.engine.dialect.name(from)}`, from });
  } finally {
    survey.versions.forget([relation]);
    await unlock();
  }
}

/** A copy that fails stops the command, since its node would otherwise be built from nothing. */
export async function carryHistory(worker: Worker): Promise<void> {
  const { request, survey, session } = worker;
  if (request.invocation.command === "test") return;
  const carrying = new Carrying(survey, session, request.deferredTarget);
  for (const carry of await carrying.all(nodesIn(request.project, request.selected))) {
    const refuse = ({ message }: Error): never => {
      const fault = `${labelOf(carry.node)} cannot start from ${request.engine.dialect.name(carry.from)}: ${message}`;
      throw nodeFault(
        carry.node,
        "COPY_FAILED",
        fault,
        "No node was built. This connection must be able to read that table.",
      );
    };
    await copy(worker, carrying, carry).catch(ifRefused(refuse, StatementError));
  }
}

/** Gives the survey the copies' records, in memory alone, and a session that reads the originals in their place. */
export async function asIfCarried(
  request: Request,
  survey: Survey,
  plain: Session,
): Promise<SurveyOptions & { readonly session: Session }> {
  const { dialect } = request.engine;
  const carrying = new Carrying(survey, plain, request.deferredTarget);
  const staged = new Map<string, StagedRelation>();
  for (const carry of await carrying.all(nodesIn(request.project, request.selected))) {
    const { node, from } = carry;
    const relation = relationOf(node);
    const sealed = { kind: "table", stamp: request.invocationId } as const;
    const copying = { original: await originalAt(survey, plain, from), stage: "begun", clonedFrom: undefined } as const;
    survey.state.draft(relation, recordFor(request, survey, node, sealed, copying));
    survey.state.place(relation, { relation, ...sealed });
    staged.set(dialect.key(relation), { relation, kind: "table", rows: { table: from } });
    announce(request, carry, "would start");
  }
  if (staged.size > 0) survey.versions.forget([]);
  const reads = new StagedReads(survey, plain);
  reads.staged = staged;
  return { session: reads.session, warehouse: readOnlyPort(dialect.syntax, reads.session) };
}
