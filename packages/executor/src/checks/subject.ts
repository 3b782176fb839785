// The relation that a generic audit is declared on.
import { type AuditNode, type DataNode, isDataNode, isEphemeral, relationOf } from "@whorl/core";
import type { Request } from "../request.ts";

export function subjectOf({ project }: Request, node: AuditNode): DataNode | undefined {
  const subject = project.nodes.get(node.whorl.subject ?? "");
  return subject && isDataNode(subject) && !isEphemeral(subject) ? subject : undefined;
}

/** The name of the relation that the audit reads, where that is a deferred one. */
export function deferredNote(request: Request, node: AuditNode): string | undefined {
  const { renderer, engine, invocation } = request;
  const subject = invocation.defer || invocation.deferTo ? subjectOf(request, node) : undefined;
  const read = subject && renderer.resolve(subject);
  const isDeferred = subject && read && engine.dialect.key(read) !== engine.dialect.key(relationOf(subject));
  return isDeferred ? engine.dialect.name(read) : undefined;
}
